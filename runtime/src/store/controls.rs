//! Controls: what an operator changes with no deploy.
//!
//! The store keeps them as a list that only grows, which is also the record of when and why. Each process
//! folds that list into what is [in force](super::in_force).

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use super::accounts::{checked_name, checked_reason, existing};
use super::catalog::{self, StoredCatalog};
use super::error::Result;
use super::tables::Tables;
use super::{Durability, ReadSet, Store, StoreError};
use crate::clock::{Moment, to_time};

/// One use of a control.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Control {
    /// When it was made.
    #[serde(with = "rfc3339")]
    pub at: SystemTime,
    /// What was done.
    pub action: Action,
    /// The account or the tool.
    pub name: String,
    /// The limits that were set.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub limits: Option<OwnLimits>,
    /// Why it was done.
    pub reason: Option<String>,
}

/// What a [`Control`] did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Action {
    /// [`Store::set_limits`].
    SetLimits,
    /// [`Store::clear_limits`].
    ClearLimits,
    /// [`Store::suspend`].
    Suspend,
    /// [`Store::resume`].
    Resume,
    /// [`Store::disable_tool`].
    DisableTool,
    /// [`Store::enable_tool`].
    EnableTool,
}

/// An account's own limits, in place of its plan's. What is left out stays as it is.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct OwnLimits {
    /// In place of all the plan's rates. An empty list is no limit.
    pub rates: Option<Vec<Rate>>,
    /// The allowance of each of these quotas. `None` is unlimited.
    pub quotas: BTreeMap<String, Option<u64>>,
    /// When the plan's limits apply again.
    #[serde(with = "rfc3339::optional")]
    pub until: Option<SystemTime>,
}

/// At most so many calls in any span of this length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rate {
    /// The most calls.
    pub calls: u32,
    /// The span's length.
    #[serde(rename = "window_ms", with = "toolcat_spec::millis")]
    pub window: Duration,
}

impl Store {
    /// Gives an account rates or quotas of its own. What it has used stays used.
    ///
    /// Like every control, it takes effect on all servers within a second, and enters the [history](Self::history).
    ///
    /// # Errors
    ///
    /// [`StoreError::Invalid`] if the catalog has no such quota, a rate allows nothing, or `until` has passed.
    pub async fn set_limits(
        &self,
        account: &str,
        limits: OwnLimits,
        reason: Option<&str>,
    ) -> Result<Control> {
        self.control(Action::SetLimits, account, Some(limits), reason).await
    }

    /// Puts an account back on its plan's limits.
    pub async fn clear_limits(&self, account: &str, reason: Option<&str>) -> Result<Control> {
        self.control(Action::ClearLimits, account, None, reason).await
    }

    /// Refuses an account's calls with `ACCOUNT_SUSPENDED`. Its callers do not learn the reason.
    pub async fn suspend(&self, account: &str, reason: Option<&str>) -> Result<Control> {
        self.control(Action::Suspend, account, None, reason).await
    }

    /// Ends a suspension.
    pub async fn resume(&self, account: &str, reason: Option<&str>) -> Result<Control> {
        self.control(Action::Resume, account, None, reason).await
    }

    /// Takes a tool off the list, and refuses its calls with `TOOL_DISABLED`. Its callers get the reason.
    ///
    /// # Errors
    ///
    /// [`StoreError::Invalid`] if the catalog has no such tool.
    pub async fn disable_tool(&self, tool: &str, reason: Option<&str>) -> Result<Control> {
        self.control(Action::DisableTool, tool, None, reason).await
    }

    /// Puts a tool back in service.
    pub async fn enable_tool(&self, tool: &str, reason: Option<&str>) -> Result<Control> {
        self.control(Action::EnableTool, tool, None, reason).await
    }

    /// Every use of a control, oldest first. Refunds and adjustments are in the ledger.
    pub async fn history(&self) -> Result<Vec<Control>> {
        let texts = self.run(Durability::Scan, ReadSet::Controls(0), |tables, _| tables.controls(0)).await?;
        texts.iter().map(|json| parse(json)).collect()
    }

    async fn control(
        &self,
        action: Action,
        name: &str,
        limits: Option<OwnLimits>,
        reason: Option<&str>,
    ) -> Result<Control> {
        let (name, reason) = (checked_name("a name", name)?, checked_reason(reason)?);
        let is_tool = matches!(action, Action::DisableTool | Action::EnableTool);
        // A tool that has left the catalog can still be enabled, in case it comes back.
        let is_known = is_tool && self.read_controls().await?.disabled([&*name]).is_some();
        let reads = if is_tool { ReadSet::Catalog } else { ReadSet::Account(name.clone()) };
        self.manage(reads, move |tables, now| {
            match (is_tool, is_known) {
                (false, _) => check_account(tables, now, &name, limits.as_ref())?,
                (true, false) => catalog::require_tool(tables, &name)?,
                (true, true) => {}
            }
            let reason = reason.as_deref().map(str::to_owned);
            let control = Control { at: to_time(now.wall), action, name: name.to_string(), limits, reason };
            tables.add_control(&serde_json::to_string(&control).expect("a control is plain data"))?;
            Ok(control)
        })
        .await
        .inspect(|_| self.wake(super::topics::CONTROLS))
    }
}

pub(super) fn parse(json: &str) -> Result<Control> {
    serde_json::from_str(json)
        .map_err(|error| StoreError::unavailable(format!("the store has a damaged control: {error}")))
}

fn check_account(
    tables: &mut dyn Tables,
    now: Moment,
    name: &Arc<str>,
    limits: Option<&OwnLimits>,
) -> Result<()> {
    existing(tables, now, name)?;
    let Some(OwnLimits { rates, quotas, until }) = limits else { return Ok(()) };
    let known = StoredCatalog::load(tables)?
        .map(|catalog| Vec::from_iter(catalog.policy.quotas.into_iter().map(|it| it.name)));
    let unknown =
        known.as_ref().and_then(|known| Some((quotas.keys().find(|name| !known.contains(name))?, known)));
    let problem = match unknown {
        Some((name, known)) if known.is_empty() => {
            format!("there is no quota {name:?}: the catalog has no quotas")
        }
        Some((name, known)) => format!("there is no quota {name:?}: the catalog has {}", known.join(", ")),
        _ if rates.is_none() && quotas.is_empty() => "name a rate or a quota".into(),
        _ if rates.iter().flatten().any(|rate| rate.calls == 0 || rate.window.as_millis() == 0) => {
            "a rate allows at least 1 call in at least 1 ms; to allow none, suspend the account".into()
        }
        _ if until.is_some_and(|until| until <= to_time(now.wall)) => {
            "the limits' end must be in the future".into()
        }
        _ => return Ok(()),
    };
    Err(StoreError::Invalid(problem))
}

mod rfc3339 {
    use std::time::SystemTime;

    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use crate::clock;

    pub fn serialize<S: Serializer>(time: &SystemTime, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&clock::rfc3339(clock::to_micros(*time)))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<SystemTime, D::Error> {
        humantime::parse_rfc3339(&String::deserialize(deserializer)?).map_err(D::Error::custom)
    }

    #[derive(Serialize, Deserialize)]
    struct Time(#[serde(with = "self")] SystemTime);

    pub mod optional {
        use super::{Deserialize, Deserializer, Serialize, Serializer, SystemTime, Time};

        pub fn serialize<S: Serializer>(time: &Option<SystemTime>, serializer: S) -> Result<S::Ok, S::Error> {
            time.map(Time).serialize(serializer)
        }

        pub fn deserialize<'de, D: Deserializer<'de>>(
            deserializer: D,
        ) -> Result<Option<SystemTime>, D::Error> {
            Ok(Option::<Time>::deserialize(deserializer)?.map(|time| time.0))
        }
    }
}
