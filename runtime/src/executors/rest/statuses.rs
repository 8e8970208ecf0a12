//! Turns a back end's refusal, or its silence, into one of the catalog's errors. Its own words reach
//! the client only where the catalog asks for them, by `reasons` or as a detail.

use std::cell::LazyCell;
use std::time::{Duration, SystemTime};

use reqwest::StatusCode;
use reqwest::header::{HeaderMap, RETRY_AFTER};
use serde_json::{Value, json};
use toolcat_spec::http::{DetailSource, StatusRule};
use toolcat_spec::locale::Arg;
use toolcat_spec::{Builtin, Effect, ErrorId, Locale};

use super::answer::rewrite_strings;
use super::exchange::Exchange;
use super::receive::Received;
use super::request::Unsendable;
use super::{Applied, ExecutionError, reasons};
use crate::error::ErrorBuilder;
use crate::{Failure, InvalidArgument};

/// The wait that is suggested where the back end names none.
const USUAL_WAIT: Duration = Duration::from_secs(2);
const LONGEST_WAIT: Duration = Duration::from_secs(366 * 24 * 3600);
const MAX_DETAIL_BYTES: usize = 2_000;

impl Exchange<'_> {
    /// The error that a response stands for. `None` is a success.
    pub(super) fn refusal(&self, received: &Received) -> Option<ExecutionError> {
        let status = received.status.as_u16();
        let body = LazyCell::new(|| self.error_body(received));
        let holds = |(pointer, wanted): &(String, Option<Value>)| match (body.pointer(pointer), wanted) {
            (Some(found), Some(wanted)) => found == wanted,
            (Some(found), None) => {
                ![json!(null), json!(false), json!(""), json!([]), json!({})].contains(found)
            }
            (None, _) => false,
        };
        // A range such as `5XX` must not hide that a write may have been applied, nor `4XX` a rate limit.
        let is_special = status >= 400 && (self.applied(status) == Applied::Unknown || status == 429);
        let matches = |rule: &&StatusRule| {
            let (first, last) = rule.statuses;
            (first..=last).contains(&status) && (!is_special || first == last) && rule.when.iter().all(holds)
        };
        let rule = self.binding.errors.iter().find(matches);
        (status >= 400 || rule.is_some()).then(|| self.error(received, rule, &body))
    }

    /// The body as JSON, or else as text, with no secret and no address in it.
    fn error_body(&self, received: &Received) -> Value {
        let text = String::from_utf8_lossy(received.body.as_deref().unwrap_or_default());
        let mut body = self.parse(&text).unwrap_or_else(|| text.into());
        rewrite_strings(&mut body, &|text| self.request.hide_secrets_and_address(text));
        body
    }

    /// Whether a call that got this status has changed anything.
    fn applied(&self, status: u16) -> Applied {
        let writes = self.tool.effect != Effect::Read;
        match status {
            _ if writes && self.redirected => Applied::Unknown,
            502 | 504 if writes => Applied::Unknown,
            // A proxy such as Envoy also answers this when the back end fails after it has the request.
            503 if !self.tool.idempotent => Applied::Unknown,
            408 | 429 => Applied::No,
            _ => Applied::AsHandler,
        }
    }

    fn error(&self, received: &Received, rule: Option<&StatusRule>, body: &Value) -> ExecutionError {
        let status = received.status.as_u16();
        // What a 401 or a 5xx says is about the server's own credentials, or the back end's insides.
        let tells = self.request.connection.spec.reasons && status < 500 && ![401, 407].contains(&status);
        let reasons = if tells { reasons::read(body, self.binding, &self.arguments) } else { Vec::new() };
        let draft = |error, wait| self.draft(error, status, wait, &reasons);
        let wait = retry_after(&received.headers).or([408, 429, 503].contains(&status).then_some(USUAL_WAIT));
        let applied = self.applied(status);
        if let Some(rule) = rule {
            let mut draft = draft(rule.error, wait);
            draft.details.extend(self.details(rule, body));
            return ExecutionError::Backend(draft, applied);
        }
        let cause = format!("the back end answered {status}");
        match status {
            _ if applied == Applied::Unknown => self.no_response(&cause, true),
            401 if self.request.is_callers => self.without_credential(),
            401 | 407 => {
                let env = &self.request.connection.spec.env;
                internal(format!(
                    "{cause}: it did not take the credentials ({env}_TOKEN, and `auth` in catalog.yaml)"
                ))
            }
            429 => ExecutionError::Backend(draft(Builtin::RateLimited.id(), wait), applied),
            408 | 502..=504 => {
                tracing::warn!(tool = self.tool.name, cause, "the back end is unavailable");
                ExecutionError::Backend(draft(Builtin::Unavailable.id(), wait.or(Some(USUAL_WAIT))), applied)
            }
            405 | 406 | 411 | 415 | 500.. => internal(cause),
            _ => ExecutionError::Backend(draft(Builtin::InvalidArguments.id(), wait), Applied::No),
        }
    }

    /// The error for a caller whose own credential is not taken.
    pub(super) fn without_credential(&self) -> ExecutionError {
        Failure::InvalidArgument(
            Unsendable::credential(&self.request.connection.spec).explain(&self.tool.name, self.locale()),
        )
        .into()
    }

    pub(super) fn locale(&self) -> &Locale {
        self.context.locale()
    }

    /// The error for a request that got no usable response. It was `sent` if the back end may have it.
    pub(super) fn no_response(&self, cause: &str, sent: bool) -> ExecutionError {
        tracing::warn!(tool = self.tool.name, cause, "the back end gave no usable answer");
        if sent && self.tool.effect != Effect::Read {
            return ExecutionError::Backend(
                ErrorBuilder::timeout(self.tool.limits.timeout_error, self.elapsed()),
                Applied::Unknown,
            );
        }
        ExecutionError::Backend(ErrorBuilder::new(Builtin::Unavailable.id()).wait(USUAL_WAIT), Applied::No)
    }

    pub(super) fn unfollowed(&self, status: StatusCode) -> ExecutionError {
        let cause = format!(
            "the back end answered {}, a redirect that leaves its address, loops, or would turn a write into a read",
            status.as_u16()
        );
        if self.tool.effect == Effect::Read { internal(cause) } else { self.no_response(&cause, true) }
    }

    /// Fills every placeholder that a back end's answer can, whichever of them the error's texts use.
    fn draft(
        &self,
        error: ErrorId,
        status: u16,
        wait: Option<Duration>,
        reasons: &[InvalidArgument],
    ) -> ErrorBuilder {
        let locale = self.locale();
        let problem = locale.phrase(match status {
            402 => "invalid.refused.payment",
            403 | 451 => "invalid.refused.forbidden",
            404 | 410 => "invalid.refused.missing",
            409 | 412 | 423 | 428 => "invalid.refused.conflict",
            413 | 414 | 431 => "invalid.refused.large",
            _ => "invalid.refused",
        });
        let says = |text: &str| locale.say("invalid.refused.reason", &[("reason", Arg::Text(text))]);
        let draft = if error == Builtin::InvalidArguments.id() {
            let fault = |reason: &InvalidArgument| match &*reason.path {
                "" => InvalidArgument::new("", says(&reason.message)),
                _ => reason.clone(),
            };
            let kind = (reasons.is_empty() || ![200, 400, 422].contains(&status))
                .then(|| InvalidArgument::new("", problem));
            ErrorBuilder::invalid(&Vec::from_iter(kind.into_iter().chain(reasons.iter().map(fault))))
        } else if reasons.is_empty() {
            ErrorBuilder::new(error).text("problems", problem.to_owned())
        } else {
            let mut draft = ErrorBuilder::new(error).text("problems", problem.to_owned());
            let reason = Vec::from_iter(reasons.iter().take(3).map(ToString::to_string)).join(" ");
            if reasons.iter().any(|reason| !reason.path.is_empty()) {
                draft = draft.faults(reasons);
            }
            draft.remark = Some(says(&reason));
            draft.details.insert("reason".into(), reason.into());
            draft
        };
        let draft = match wait {
            Some(wait) => draft.wait(wait),
            None => draft.figure("wait", Arg::Duration(USUAL_WAIT)),
        };
        // A back end does not say what its rate is.
        draft.figure("timeout", Arg::Duration(self.elapsed())).or_else("invalid.refused.rate")
    }

    fn details(&self, rule: &StatusRule, body: &Value) -> Vec<(String, Value)> {
        let value = |source: &DetailSource| match source {
            DetailSource::Argument(name) => self.arguments.get(name).filter(|value| is_short(value)).cloned(),
            DetailSource::Response(pointer) => body.pointer(pointer).filter(|value| is_short(value)).cloned(),
        };
        let detail = |(name, source): &(String, DetailSource)| {
            (name.clone(), value(source).unwrap_or_else(|| "".into()))
        };
        rule.details.iter().map(detail).collect()
    }

    /// How long the call has run, in whole milliseconds.
    fn elapsed(&self) -> Duration {
        let ran = self.tool.limits.timeout.saturating_sub(self.time_left());
        Duration::from_millis(ran.as_millis() as u64)
    }
}

/// Whether a value is short enough for an error to repeat.
fn is_short(value: &Value) -> bool {
    serde_json::to_writer(&mut [0; MAX_DETAIL_BYTES][..], value).is_ok()
}

pub(super) fn internal(cause: String) -> ExecutionError {
    Failure::Internal(cause.into()).into()
}

/// `Retry-After`, which holds seconds or a date.
fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let text = headers.get(RETRY_AFTER)?.to_str().ok()?.trim();
    let wait = match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok()?,
        Err(_) => httpdate::parse_http_date(text).ok()?.duration_since(SystemTime::now()).unwrap_or_default(),
    };
    Some(wait.min(LONGEST_WAIT))
}
