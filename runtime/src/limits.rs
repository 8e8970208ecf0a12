//! A catalog's limits and ledger, for a service's routes that do not speak MCP.

use std::fmt;
use std::sync::Arc;

use serde_json::{Map, Value};
use toolcat_spec::{Builtin, Bundle, Condition, Contract, Cost, Effect, ErrorId, Spend, Tool};

use crate::admission::{Admission, Applicant, Rejected};
pub use crate::admission::{Outcome, Permit, Receipt};
use crate::call::Request;
use crate::catalog::Catalog;
use crate::executors::Environment;
use crate::invoke::{Invocation, Pipeline};
use crate::operation::Operation;
use crate::store::StoreError;
use crate::{Caller, Cause, Clock, Refusal, Store};

/// Enforces a catalog's limits. Get it from [`Server::limiter`](crate::Server::limiter). Clones share their
/// counts.
#[derive(Clone)]
pub struct Limiter(pub(crate) Arc<Pipeline>);

/// Admits calls that do not come over MCP, against the same counts and balances.
#[derive(Clone)]
pub struct Route {
    pub(crate) pipeline: Arc<Pipeline>,
    pub(crate) operation: Arc<Operation>,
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
    /// The tool has this guard, and the limiter has no server that could run it.
    Unguarded(String),
}

impl Limiter {
    /// A limiter with no server. The store takes its clock.
    ///
    /// A catalog with credits, quotas, or rates of an hour or longer keeps its counts in the store.
    /// Given none, it opens `<catalog name>.db` in the working directory. Any other catalog counts
    /// in memory and opens nothing. A store that replicas share has all counts.
    #[doc(hidden)]
    pub fn new(contract: Arc<Contract>, store: Option<Store>, clock: Clock) -> Result<Self, StoreError> {
        let (admission, catalog) =
            (Admission::new(None, &contract, store, clock)?, Catalog::new(Bundle::default(), &contract));
        let (bounds, responses) = Default::default();
        Ok(Self(Arc::new(Pipeline::new(Environment { contract, catalog, admission, bounds, responses }))))
    }

    /// The store that was given, or that the catalog needed and the limiter opened.
    pub fn store(&self) -> Option<&Store> {
        self.0.env.admission.store()
    }

    /// The caller's plan and balance, and its use of each limit that spans tools. This is the account tool's
    /// output.
    pub async fn account_report(&self, caller: &Caller) -> Result<Value, Refusal> {
        self.0.env.admission.account_report(caller, None).await
    }

    /// Refuses the calls that wait and all later ones, then waits until the store has written what
    /// it was given. Calls that are running can still settle.
    pub async fn shutdown(&self) {
        self.0.env.admission.shutdown().await;
    }

    /// A route that counts as a call of this tool: it shares the tool's slots and rates, and has its
    /// price, quotas, paging and guards.
    pub fn tool_route(&self, tool: &str) -> Result<Route, RouteError> {
        let position =
            self.0.env.contract.tool_index(tool).ok_or_else(|| RouteError::NoSuchTool(tool.to_owned()))?;
        let operation = self.0.operation(position).clone();
        match self.0.guards.missing(&operation.spec) {
            Some(guard) => Err(RouteError::Unguarded(guard.clone())),
            None => Ok(Route { pipeline: self.0.clone(), operation }),
        }
    }

    /// A route with no tool behind it. It counts against the limits that span tools, costs `credits`
    /// and spends the named quotas. The ledger calls it `name`.
    pub fn route(&self, name: &str, credits: u64, spends: &[&str]) -> Result<Route, RouteError> {
        let Environment { contract, admission, .. } = &*self.0.env;
        if credits > 0 && !admission.bills() {
            return Err(RouteError::NoCredits);
        }
        let spend = |name: &&str| match contract.policy.quotas.iter().position(|quota| quota.name == *name) {
            Some(quota) => Ok(Spend { quota, when: Condition::default() }),
            None => Err(RouteError::NoSuchQuota(name.to_string())),
        };
        let mut spec = Tool::unlimited(name, Effect::Write);
        spec.limits.cost = Cost::fixed(credits);
        spec.limits.spends = spends.iter().map(spend).collect::<Result<_, _>>()?;
        Ok(Route { pipeline: self.0.clone(), operation: Operation::new(contract, spec).into() })
    }
}

impl Route {
    /// Takes all that a call needs, as a tool's call does. A tool's conditions and paging look
    /// at `arguments`, so give them the names and types of its schema. If the tool has guards, the arguments
    /// must pass its schema, and then the guards run.
    ///
    /// # Errors
    ///
    /// The [`Refusal`] of the limit or the guard that turns the call down. Nothing is spent.
    pub async fn admit(&self, caller: &Caller, arguments: &Map<String, Value>) -> Result<Permit, Refusal> {
        let Operation { spec, subject, .. } = &*self.operation;
        let (admission, tool) = (&self.pipeline.env.admission, spec);
        let controls = &admission.controls().await;
        admission.check_access(tool, caller, controls)?;
        let checked =
            if spec.guards.is_empty() { None } else { Some(Box::pin(self.guard(caller, arguments)).await?) };
        let arguments = checked.as_ref().and_then(Value::as_object).unwrap_or(arguments);
        let applicant =
            Applicant { tool, subject, caller, session: None, arguments, controls, repeats: None };
        admission.admit(applicant).await.map_err(|rejected| match rejected {
            Rejected::Refused(refusal) => refusal,
            Rejected::Repeat => unreachable!("the call names no record"),
        })
    }

    /// Gives the arguments as the guards have seen them.
    async fn guard(&self, caller: &Caller, arguments: &Map<String, Value>) -> Result<Value, Refusal> {
        let request = Request::new(caller.clone(), self.language());
        let mut call =
            Invocation::new(&self.pipeline, self.operation.clone(), request, arguments.clone().into());
        let Err(result) = call.check().await else { return Ok(call.take_arguments()) };
        let object = result.into_object();
        let code = object.get("error_code").and_then(Value::as_str);
        let error = self.contract().errors.iter().position(|error| Some(&*error.code) == code);
        Err(Refusal {
            error: error.map_or(Builtin::InvalidArguments.id(), ErrorId),
            cause: Cause::Guard { object },
        })
    }

    /// The catalog, for [`Refusal::to_object`].
    pub fn contract(&self) -> &Contract {
        &self.operation.contract
    }

    /// That of the catalog's first endpoint.
    pub(crate) fn language(&self) -> usize {
        self.contract().endpoints[0].language
    }
}

impl fmt::Debug for Limiter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Limiter")
            .field("catalog", &self.0.env.contract.name)
            .field("store", &self.store())
            .finish()
    }
}

impl fmt::Debug for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Route").field("name", &self.operation.spec.name).finish_non_exhaustive()
    }
}

impl fmt::Display for RouteError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoSuchTool(name) => write!(f, "the catalog serves no tool {name:?}"),
            Self::NoSuchQuota(name) => write!(f, "the catalog has no quota {name:?}"),
            Self::Unguarded(name) => {
                write!(f, "the tool has the guard {name:?}, which only its server can run")
            }
            Self::NoCredits => {
                f.write_str("the route has a price, but no plan or tool of the catalog has credits")
            }
        }
    }
}

impl std::error::Error for RouteError {}
