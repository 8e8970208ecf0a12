//! Holds a value to a schema without holding up other calls: a check that takes long moves to a thread
//! of its own, under a time limit.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use serde_json::Value;
use tokio::sync::Semaphore;
use tokio::task::spawn_blocking;
use tokio::time::timeout;
use toolcat_spec::Contract;
use toolcat_spec::validation::{GaveUp, TimeLimit};

use super::repair::RepairOptions;
use super::{Schema, wording};
use crate::memory::weight;
use crate::{Bounds, InvalidArgument};

/// How long the patterns of one value may take.
const PATTERN_TIME: Duration = Duration::from_secs(2);

/// How long arguments wait for a thread.
const QUEUE_TIME: Duration = Duration::from_secs(5);

/// Up to this many JSON values are checked where the call runs.
const BRIEF_VALUES: usize = 10_000;

/// Up to this weight, a value is repaired and its faults are found where the call runs.
const LIGHT_BYTES: usize = 64 << 10;

/// Arguments are checked before any limit applies, so their slow checks get only half of the cores.
static THREADS: LazyLock<Semaphore> = LazyLock::new(|| {
    Semaphore::new(std::thread::available_parallelism().map_or(1, |cores| cores.get().div_ceil(2)))
});

/// What is checked, and so whether it is repaired.
#[derive(Clone, Copy)]
pub(crate) enum Check {
    /// They are repaired unless the catalog is strict. The faults are worded in this language.
    Arguments { language: usize },
    /// The arguments of a resource or a prompt are always repaired, as numbers and booleans come as text.
    Texts { language: usize },
    /// A handler's result is never repaired.
    Result,
    /// A back end's answer is, as many write null for a field that they leave out.
    #[cfg(feature = "backend")]
    Answer,
}

pub(crate) enum Validation {
    Fits,
    /// It fits now, and this is what it was.
    Repaired(Value),
    /// The first faults, or that a pattern took too long. They quote the schema, never the value.
    Breaks(Vec<InvalidArgument>),
    /// Too many other values are being checked.
    Busy,
}

impl Check {
    pub fn repair(self, contract: &Contract, bounds: &Bounds) -> Option<RepairOptions> {
        let repair = |is_from_host| RepairOptions { max_values: bounds.message_values, is_from_host };
        match self {
            Self::Arguments { .. } => (!contract.strict_arguments).then(|| repair(true)),
            Self::Texts { .. } => Some(repair(true)),
            Self::Result => None,
            #[cfg(feature = "backend")]
            Self::Answer => Some(repair(false)),
        }
    }
}

impl Validation {
    /// What the log says of a result that cannot be sent.
    pub fn fault_of_result(self) -> Option<String> {
        match self {
            Self::Fits | Self::Repaired(_) => None,
            Self::Breaks(faults) => {
                let faults = Vec::from_iter(faults.iter().map(ToString::to_string));
                Some(format!("the result does not pass the output schema. {}", faults.join(" ")))
            }
            Self::Busy => Some("the result could not be checked".into()),
        }
    }
}

impl Schema {
    pub async fn check(
        self: &Arc<Self>,
        value: &mut Value,
        check: Check,
        contract: &Arc<Contract>,
        bounds: &Bounds,
    ) -> Validation {
        let is_small = values_left(value, BRIEF_VALUES).is_some();
        match is_small.then(|| TimeLimit::Brief.apply(|| self.accepts(value)).ok()).flatten() {
            Some(true) => Validation::Fits,
            // Boxed, so that every call does not carry its size.
            brief => Box::pin(self.examine(value, check, contract, bounds, brief.is_some())).await,
        }
    }

    async fn examine(
        self: &Arc<Self>,
        value: &mut Value,
        check: Check,
        contract: &Arc<Contract>,
        bounds: &Bounds,
        was_brief: bool,
    ) -> Validation {
        let language =
            if let Check::Arguments { language } | Check::Texts { language } = check { language } else { 0 };
        let repair = check.repair(contract, bounds);
        if was_brief
            && weight(value) <= LIGHT_BYTES
            && let Ok(diagnosis) =
                TimeLimit::Brief.apply(|| self.diagnose(value, repair, &contract.locales[language]))
        {
            return diagnosis.apply(value);
        }
        let thread = match check {
            Check::Arguments { .. } | Check::Texts { .. } => {
                match timeout(QUEUE_TIME, THREADS.acquire()).await {
                    Ok(thread) => thread.ok(),
                    Err(_) => return Validation::Busy,
                }
            }
            _ => None,
        };
        let (schema, contract, mut taken) = (self.clone(), contract.clone(), value.take());
        let judged = spawn_blocking(move || {
            let (_thread, locale) = (thread, &contract.locales[language]);
            let verdict = TimeLimit::Of(PATTERN_TIME).apply(|| schema.judge(&mut taken, repair, locale));
            let unfinished =
                |GaveUp { pattern }| vec![InvalidArgument::new("", wording::unfinished(locale, &pattern))];
            (taken, verdict.map_err(unfinished))
        });
        let Ok((repaired, verdict)) = judged.await else { return Validation::Busy };
        *value = repaired;
        verdict.unwrap_or_else(Validation::Breaks)
    }
}

/// What is left of a number of JSON values after these, if anything.
fn values_left(value: &Value, most: usize) -> Option<usize> {
    let left = most.checked_sub(1)?;
    match value {
        Value::Array(items) => items.iter().try_fold(left, |left, item| values_left(item, left)),
        Value::Object(members) => members.values().try_fold(left, |left, member| values_left(member, left)),
        _ => Some(left),
    }
}
