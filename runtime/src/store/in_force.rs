//! The [controls](super::controls) that are in force, as this process last read them.

use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use foldhash::{HashMap, HashSet};

use super::controls::{self, Action, Control, OwnLimits, Rate};
use super::error::Result;
use super::{Durability, ReadSet, Store};
use crate::lock;

/// After this long, one call reads the controls again.
const FRESH: Duration = Duration::from_millis(400);

/// After this long, the other calls wait for that one.
const USABLE: Duration = Duration::from_millis(900);

#[derive(Clone, Debug, Default)]
pub(crate) struct InForce {
    suspended: HashSet<String>,
    limits: HashMap<String, AccountLimits>,
    /// The latest control of each name of a tool, with its position in the list.
    tools: HashMap<String, (usize, Control)>,
    /// How many controls are folded in, and the last of them.
    count: usize,
    last: Option<String>,
}

/// Each with its end, if it has one.
#[derive(Clone, Debug, Default)]
pub(crate) struct AccountLimits {
    rates: Option<(Vec<Rate>, Option<SystemTime>)>,
    quotas: HashMap<String, (Option<u64>, Option<SystemTime>)>,
}

#[derive(Default)]
pub(super) struct Cache {
    /// With the age of the clock at which they were read.
    known: Mutex<(Arc<InForce>, Option<Duration>)>,
    reading: tokio::sync::Mutex<()>,
}

impl InForce {
    pub fn is_suspended(&self, account: &str) -> bool {
        !self.suspended.is_empty() && self.suspended.contains(account)
    }

    pub fn limits(&self, account: &str) -> Option<&AccountLimits> {
        self.limits.get(account)
    }

    /// The control that has disabled a tool, under its name or an alias.
    pub fn disabled<'a>(&self, names: impl IntoIterator<Item = &'a str>) -> Option<&Control> {
        let latest =
            names.into_iter().filter_map(|name| self.tools.get(name)).max_by_key(|(position, _)| position);
        latest.map(|(_, control)| control).filter(|control| control.action == Action::DisableTool)
    }

    pub fn disables_any(&self) -> bool {
        self.tools.values().any(|(_, control)| control.action == Action::DisableTool)
    }

    pub(super) fn with(mut self, controls: Vec<String>) -> Result<Self> {
        for json in controls {
            self.apply(controls::parse(&json)?);
            (self.count, self.last) = (self.count + 1, Some(json));
        }
        Ok(self)
    }

    fn apply(&mut self, control: Control) {
        let name = control.name.clone();
        match control.action {
            Action::Suspend => _ = self.suspended.insert(name),
            Action::Resume => _ = self.suspended.remove(&name),
            Action::ClearLimits => _ = self.limits.remove(&name),
            Action::DisableTool | Action::EnableTool => _ = self.tools.insert(name, (self.count, control)),
            Action::SetLimits => {
                let OwnLimits { rates, quotas, until } = control.limits.unwrap_or_default();
                let own = self.limits.entry(name).or_default();
                own.rates = rates.map(|rates| (rates, until)).or(own.rates.take());
                own.quotas.extend(quotas.into_iter().map(|(name, limit)| (name, (limit, until))));
            }
        }
    }
}

impl AccountLimits {
    pub fn rates(&self, now: SystemTime) -> Option<&[Rate]> {
        self.rates.as_ref().filter(|(_, until)| until.is_none_or(|end| now < end)).map(|(rates, _)| &**rates)
    }

    /// The inner `None` is unlimited.
    pub fn quota(&self, name: &str, now: SystemTime) -> Option<Option<u64>> {
        self.quotas.get(name).filter(|(_, until)| until.is_none_or(|end| now < end)).map(|(limit, _)| *limit)
    }
}

impl Cache {
    /// Makes the next call read the controls.
    pub fn invalidate(&self) {
        lock(&self.known).1 = None;
    }

    pub fn set(&self, controls: Arc<InForce>, age: Duration) {
        *lock(&self.known) = (controls, Some(age));
    }

    fn younger_than(&self, longest: Duration, age: Duration) -> Option<Arc<InForce>> {
        let (controls, read_at) = &*lock(&self.known);
        read_at.filter(|read_at| age < *read_at + longest).map(|_| controls.clone())
    }
}

impl Store {
    /// The controls, unless it is time to read them again.
    pub(crate) fn fresh_controls(&self) -> Option<Arc<InForce>> {
        self.0.controls.younger_than(FRESH, self.age())
    }

    /// The controls as they were less than a second ago. While the store fails, they are the last that it gave.
    pub(crate) async fn controls(&self) -> Arc<InForce> {
        let cache = &self.0.controls;
        let _reading = match (cache.reading.try_lock(), cache.younger_than(USABLE, self.age())) {
            (Ok(reading), _) => reading,
            (Err(_), Some(usable)) => return usable,
            (Err(_), None) => cache.reading.lock().await,
        };
        if let Some(fresh) = self.fresh_controls() {
            return fresh;
        }
        let asked_at = self.age();
        let (controls, read_at) = match self.read_controls().await {
            Ok(controls) => (controls, asked_at),
            Err(_) => (lock(&cache.known).0.clone(), self.age()),
        };
        // After a slow answer, the calls that have waited must not each ask again.
        cache.set(controls.clone(), read_at.max(self.age().saturating_sub(FRESH / 2)));
        controls
    }

    /// The controls as they are now.
    pub(crate) async fn read_controls(&self) -> Result<Arc<InForce>> {
        let known = lock(&self.0.controls.known).0.clone();
        let read = |from| {
            self.run(Durability::Read, ReadSet::Controls(from), move |tables, _| tables.controls(from))
        };
        // The last one is read again, as a store that was restored has another in its place.
        let mut texts = read(known.count.saturating_sub(1)).await?;
        if known.last.is_some() && texts.first() != known.last.as_ref() {
            return Ok(InForce::default().with(read(0).await?)?.into());
        }
        texts.drain(..known.last.iter().len());
        Ok(if texts.is_empty() { known } else { InForce::clone(&known).with(texts)?.into() })
    }
}
