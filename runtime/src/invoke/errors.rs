//! Makes the error that a call ends with.

use serde_json::Value;
use toolcat_spec::{Builtin, Tool};

use super::{CallResult, Invocation};
use crate::error::{ErrorBuilder, find_failure};
use crate::text::with_sources;
use crate::{Cause, Failure, Refusal, lock};

/// The most bytes of one id, and the most ids of one list, that an error repeats.
const MAX_ID_BYTES: usize = 256;
const MAX_IDS: usize = 50;

impl Invocation {
    pub(super) fn describe(&self, refusal: &Refusal) -> ErrorBuilder {
        ErrorBuilder::refusal(refusal, &self.pipeline.env.contract, self.context.request.language)
    }

    /// The error of a call that has changed nothing.
    pub(super) fn refused(&self, error: ErrorBuilder) -> CallResult {
        self.error(error, true)
    }

    /// The error of a call whose handler ran.
    pub(super) fn failed(&self, error: ErrorBuilder) -> CallResult {
        self.error(error, self.spec().idempotent)
    }

    /// The error for what the app's code has failed with. `ran` says whether the handler has started.
    pub(super) fn report(&self, failure: Failure, ran: bool) -> CallResult {
        let (contract, tool) = (&self.pipeline.env.contract, self.spec());
        let error = match failure {
            Failure::Declared { code, details } => {
                match tool.errors.iter().find(|error| contract.error(**error).code == code) {
                    Some(error) => ErrorBuilder::new(*error).with_details(details),
                    None => self.internal(&format_args!(
                        "the tool does not declare {code}: add it to `errors` in its manifest"
                    )),
                }
            }
            Failure::InvalidArgument(argument) => return self.refused(ErrorBuilder::invalid(&[argument])),
            Failure::MissingCapability(missing) => return CallResult::MissingCapability(missing),
            Failure::NeedsInput => {
                let dialog = self.context.request.channel.dialog.as_ref();
                if dialog.is_some_and(|dialog| !dialog.state.borrow().open.is_empty()) {
                    return CallResult::NeedsInput;
                }
                self.internal(&"the handler passed on a question that this call has not asked")
            }
            Failure::Refused(refusal) if refusal.error.0 < contract.errors.len() => {
                // A handler reserves before it works.
                let was_short =
                    lock(&self.context.state).reserved.as_ref().is_some_and(|it| it.was_refused());
                // It also asks before it works.
                if (was_short || refusal.cause == Cause::Declined) && self.context.work() == 0 {
                    return self.refused(self.describe(&refusal));
                }
                self.describe(&refusal)
            }
            Failure::Refused(refusal) => {
                self.internal(&format_args!("a limit of another catalog refused: {refusal}"))
            }
            Failure::Internal(cause) => match find_failure(&cause) {
                Some(inner) => return self.report(inner, ran),
                None => self.internal(&with_sources(&*cause)),
            },
        };
        if ran { self.failed(error) } else { self.refused(error) }
    }

    /// Logs a fault of the service. The client learns only that there was one.
    pub(super) fn internal(&self, cause: &dyn std::fmt::Display) -> ErrorBuilder {
        tracing::error!(tool = self.spec().name, %cause, "the call failed with an internal error");
        ErrorBuilder::new(Builtin::InternalError.id())
    }

    fn error(&self, mut error: ErrorBuilder, retry_safe: bool) -> CallResult {
        let tool = self.spec();
        for (at, id) in ids(tool, &self.arguments).iter().chain(&self.ids) {
            error.details.entry(&tool.id_arguments[*at]).or_insert_with(|| id.clone());
        }
        CallResult::Error(error.finish(
            &self.pipeline.env.contract,
            self.context.request.language,
            retry_safe,
        ))
    }
}

/// The ids that were sent and are short enough to repeat, each with its position in the tool's list.
pub(super) fn ids(tool: &Tool, arguments: &Value) -> Vec<(usize, Value)> {
    // A larger float has lost digits.
    let is_exact = |id: &Value| id.as_f64().is_some_and(|number| !id.is_f64() || number.abs() < 1e15);
    let is_id = |id: &Value| is_exact(id) || id.as_str().is_some_and(|id| id.len() <= MAX_ID_BYTES);
    let are_ids =
        |ids: &Value| ids.as_array().is_some_and(|ids| ids.len() <= MAX_IDS && ids.iter().all(is_id));
    let sent = tool.id_arguments.iter().enumerate().filter_map(|(at, name)| Some((at, arguments.get(name)?)));
    sent.filter(|(_, id)| is_id(id) || are_ids(id)).map(|(at, id)| (at, id.clone())).collect()
}
