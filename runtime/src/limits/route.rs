//! The same limits and ledger for a service's other routes.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use serde_json::{Map, Value};
use toolcat_spec::{Builtin, Condition, Cost, Spend, ToolLimits};

use super::rules::Subject;
use super::{Limiter, Permit, Request};
use crate::{Caller, Refusal};

/// Admits calls that do not come over MCP, against the same counts and balances.
#[derive(Clone, Debug)]
pub struct Route {
    limiter: Limiter,
    terms: Terms,
}

#[derive(Clone, Debug)]
enum Terms {
    Tool(usize),
    Own(Arc<(Subject, ToolLimits)>),
}

/// Why a [`Route`] does not fit the catalog.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RouteError {
    /// The catalog serves no tool of this name.
    NoSuchTool(String),
    /// The catalog has no quota of this name.
    NoSuchQuota(String),
    /// The route has a price, but the catalog's accounts have no balances.
    NoCredits,
}

impl Limiter {
    /// A route that counts as a call of this tool: it shares the tool's slots and rates, and has its
    /// price, quotas and paging.
    pub fn tool_route(&self, tool: &str) -> Result<Route, RouteError> {
        let position =
            self.0.contract.tool_index(tool).ok_or_else(|| RouteError::NoSuchTool(tool.to_owned()))?;
        Ok(Route { limiter: self.clone(), terms: Terms::Tool(position) })
    }

    /// A route with no tool behind it. It counts against the limits that span tools, costs `credits`
    /// and spends the named quotas. The ledger calls it `name`.
    pub fn route(&self, name: &str, credits: u64, spends: &[&str]) -> Result<Route, RouteError> {
        let catalog = &self.0.rules.catalog;
        if credits > 0 && !catalog.bills {
            return Err(RouteError::NoCredits);
        }
        let spend = |name: &&str| match catalog.policy.quotas.iter().position(|quota| quota.name == *name) {
            Some(quota) => Ok(Spend { quota, when: Condition::default() }),
            None => Err(RouteError::NoSuchQuota(name.to_string())),
        };
        let limits = ToolLimits {
            concurrency: None,
            timeout: Duration::MAX,
            timeout_error: Builtin::Timeout.id(),
            cost: Cost { base: credits, each: 0, max: credits },
            rates: Vec::new(),
            spends: spends.iter().map(spend).collect::<Result<_, _>>()?,
            paging: None,
            max_result: None,
            requires: Vec::new(),
        };
        Ok(Route {
            limiter: self.clone(),
            terms: Terms::Own(Arc::new((Subject::new(name, &limits, &catalog.policy), limits))),
        })
    }
}

impl Route {
    /// Takes all that a call needs, as a tool's call does. A tool's conditions and paging look
    /// at `arguments`, so give them the names and types of its schema.
    pub async fn admit(&self, caller: &Caller, arguments: &Map<String, Value>) -> Result<Permit, Refusal> {
        match &self.terms {
            Terms::Tool(tool) => {
                self.limiter.admit(Request { caller, session: None, tool: *tool, arguments }).await
            }
            Terms::Own(own) => self.limiter.admit_to(&own.0, &own.1, caller, None, arguments).await,
        }
    }

    #[cfg(feature = "http")]
    pub(crate) fn limiter(&self) -> &Limiter {
        &self.limiter
    }

    /// The catalog, whose errors its refusals name.
    pub fn contract(&self) -> &toolcat_spec::Contract {
        &self.limiter.0.contract
    }

    /// The position of the tool that it counts as, if any.
    #[cfg(feature = "http")]
    pub(crate) fn position(&self) -> Option<usize> {
        if let Terms::Tool(tool) = self.terms { Some(tool) } else { None }
    }

    #[cfg(feature = "http")]
    pub(crate) fn tool(&self) -> Option<&toolcat_spec::Tool> {
        self.position().map(|tool| &self.contract().tools[tool])
    }
}

impl fmt::Display for RouteError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoSuchTool(name) => write!(f, "the catalog serves no tool {name:?}"),
            Self::NoSuchQuota(name) => write!(f, "the catalog has no quota {name:?}"),
            Self::NoCredits => {
                f.write_str("the route has a price, but no plan or tool of the catalog has credits")
            }
        }
    }
}

impl std::error::Error for RouteError {}
