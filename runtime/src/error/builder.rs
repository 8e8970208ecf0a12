//! Builds the error object of each failure that the server itself reports.

use std::time::Duration;

use serde_json::{Map, Value, json};
use toolcat_spec::envelope::{Occurrence, Wait};
use toolcat_spec::locale::{Arg, Piece, pieces};
use toolcat_spec::pointer::escape;
use toolcat_spec::{Builtin, Contract, ErrorId, Locale};

use super::refusal::UNAVAILABLE_WAIT;
use super::{Cause, InvalidArgument, Refusal};
use crate::clock;

/// How many validation errors the message repeats.
const PROBLEMS_IN_MESSAGE: usize = 3;

/// Collects the details and placeholders of an error. The call adds its ids and `retry_safe` at the end.
pub(crate) struct ErrorBuilder {
    error: ErrorId,
    pub details: Map<String, Value>,
    placeholders: Vec<(&'static str, Placeholder)>,
    /// The phrase that stands in for a text with a placeholder that nothing fills.
    fallback: Option<&'static str>,
    /// What follows the message.
    pub remark: Option<String>,
    /// The whole object, if another call has built it already.
    finished: Option<Box<Map<String, Value>>>,
}

enum Placeholder {
    Text(String),
    Figure(Arg<'static>),
}

impl ErrorBuilder {
    pub fn new(error: ErrorId) -> Self {
        Self {
            error,
            details: Map::new(),
            placeholders: Vec::new(),
            fallback: None,
            remark: None,
            finished: None,
        }
    }

    pub fn unavailable() -> Self {
        Self::new(Builtin::Unavailable.id()).wait(UNAVAILABLE_WAIT)
    }

    pub fn invalid(faults: &[InvalidArgument]) -> Self {
        Self::new(Builtin::InvalidArguments.id()).faults(faults)
    }

    pub fn timeout(error: ErrorId, timeout: Duration) -> Self {
        Self::new(error).detail("timeout_ms", millis(timeout)).figure("timeout", Arg::Duration(timeout))
    }

    pub fn refusal(refusal: &Refusal, contract: &Contract, language: usize) -> Self {
        let builder = Self::new(refusal.error);
        match refusal.cause {
            Cause::Busy { limit, wait } => builder.limit(limit.into()).wait(wait),
            Cause::Rate { limit, window, wait } => {
                let seconds: Value = if window.subsec_nanos() == 0 {
                    window.as_secs().into()
                } else {
                    window.as_secs_f64().into()
                };
                let builder =
                    builder.detail("window_seconds", seconds).figure("window", Arg::Duration(window));
                builder.limit(limit.into()).wait(wait)
            }
            Cause::Quota { ref quota, limit, resets_at, wait } => builder
                .detail("quota", &**quota)
                .detail("resets_at", clock::rfc3339(clock::to_micros(resets_at)).to_string())
                .limit(limit)
                .wait(wait),
            Cause::Credits { cost, balance } => builder.credits("cost", cost).credits("balance", balance),
            Cause::Plan { ref plans } => {
                builder.detail("plans", plans.clone()).text("plans", plans.join(", "))
            }
            Cause::Disabled { reason: Some(ref reason) } => {
                Self { remark: Some(reason.clone()), ..builder.detail("reason", &**reason) }
            }
            Cause::Disabled { reason: None } | Cause::Suspended | Cause::Declined | Cause::Cancelled => {
                builder
            }
            Cause::PageTooDeep { limit } => builder.limit(limit),
            Cause::PageSize { ref argument, min, max } => {
                builder.faults(&[page_size_fault(argument, min, max, &contract.locales[language])])
            }
            Cause::Unavailable { wait } => builder.wait(wait),
            Cause::Unsettled { ran } => Self::timeout(refusal.error, ran),
            Cause::Guard { ref object } => Self { finished: Some(object.clone().into()), ..builder },
        }
    }

    pub fn with_details(self, details: Map<String, Value>) -> Self {
        Self { details, ..self }
    }

    pub fn text(mut self, name: &'static str, text: String) -> Self {
        self.placeholders.push((name, Placeholder::Text(text)));
        self
    }

    #[cfg(feature = "backend")]
    pub fn or_else(self, phrase: &'static str) -> Self {
        Self { fallback: Some(phrase), ..self }
    }

    pub fn figure(mut self, name: &'static str, figure: Arg<'static>) -> Self {
        self.placeholders.push((name, Placeholder::Figure(figure)));
        self
    }

    fn detail(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.details.insert(name.into(), value.into());
        self
    }

    fn limit(self, limit: u64) -> Self {
        self.detail("limit", limit).figure("limit", Arg::Number(limit))
    }

    fn credits(self, name: &'static str, credits: u64) -> Self {
        self.detail(name, credits).figure(name, Arg::Count(credits, "credit"))
    }

    pub fn wait(self, wait: Duration) -> Self {
        let Wait { details, spoken } = Wait::of(wait);
        let builder = details.into_iter().fold(self, |builder, (name, value)| builder.detail(name, value));
        builder.figure("wait", Arg::Duration(spoken))
    }

    pub fn faults(self, faults: &[InvalidArgument]) -> Self {
        let entries = faults.iter().map(|fault| json!({"path": fault.path, "message": fault.message}));
        let first: Vec<_> = faults.iter().take(PROBLEMS_IN_MESSAGE).map(ToString::to_string).collect();
        self.detail("validation_errors", Value::from_iter(entries)).text("problems", first.join(" "))
    }

    pub fn finish(self, contract: &Contract, language: usize, retry_safe: bool) -> Map<String, Value> {
        if let Some(object) = self.finished {
            return *object;
        }
        let args = self.placeholders.iter().map(|(name, placeholder)| match placeholder {
            Placeholder::Text(text) => (*name, Arg::Text(text)),
            Placeholder::Figure(figure) => (*name, *figure),
        });
        let (error, args) = (contract.error(self.error), args.collect::<Vec<_>>());
        let locale = &contract.locales[language];
        let is_unfilled = |piece| {
            matches!(piece, Piece::Placeholder { name, .. }
                if !self.details.contains_key(name) && args.iter().all(|arg| arg.0 != name))
        };
        let stand_ins = [("message", &error.message), ("hint", &error.hint)].map(|(field, texts)| {
            let phrase = self.fallback.filter(|_| pieces(&texts[language]).any(is_unfilled))?;
            Some((field.to_owned(), locale.say(phrase, &args).into()))
        });
        let caution = &contract.error(Builtin::WriteOutcomeUnknown.id()).hint[language];
        let occurrence = Occurrence { error, retry_safe, caution, details: self.details, args: &args };
        let mut object = occurrence.into_object(language, locale);
        object.extend(stand_ins.into_iter().flatten());
        if let (Some(remark), Some(Value::String(message))) = (self.remark, object.get_mut("message")) {
            *message = format!("{message} {remark}");
        }
        object
    }
}

impl Refusal {
    /// The error object that a client gets for it. `language` is a position in the contract's locales.
    pub fn to_object(&self, contract: &Contract, language: usize) -> Map<String, Value> {
        let retry_safe = !matches!(self.cause, Cause::Unsettled { .. });
        ErrorBuilder::refusal(self, contract, language).finish(contract, language, retry_safe)
    }
}

/// Says which page sizes a caller's plan allows.
pub(crate) fn page_size_fault(argument: &str, min: u64, max: u64, locale: &Locale) -> InvalidArgument {
    let range = [("min", Arg::Json(&min.into())), ("max", Arg::Json(&max.into()))];
    InvalidArgument::new(format!("/{}", escape(argument)), locale.say("invalid.number.range", &range))
}

fn millis(duration: Duration) -> u64 {
    u64::try_from(duration.as_nanos().div_ceil(1_000_000)).unwrap_or(u64::MAX)
}
