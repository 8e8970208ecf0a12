//! Makes the error that a call ends with.

use serde_json::Value;
use toolcat_spec::{Builtin, Tool};

use super::CallResult;
use crate::error_object::Draft;
use crate::refusal::UNAVAILABLE_WAIT;
use crate::server::Core;
use crate::text::with_sources;
use crate::{Failure, InvalidArgument, MissingCapability, Refusal};

/// The most bytes of one id, and the most ids of one list, that an error repeats.
const MAX_ID_BYTES: usize = 256;
const MAX_IDS: usize = 50;

pub(super) fn unavailable() -> Draft {
    Draft::new(Builtin::Unavailable.id()).wait(UNAVAILABLE_WAIT)
}

/// Makes the errors of one call. It keeps the ids that were sent, as the handler takes the arguments.
pub(super) struct Errors {
    tool: usize,
    language: usize,
    ids: Vec<(usize, Value)>,
}

impl Errors {
    pub fn of(server: &Core, tool: usize, language: usize, arguments: &Value) -> Self {
        let ids = ids(&server.contract.tools[tool], arguments);
        Self { tool, language, ids }
    }

    pub fn draft(&self, server: &Core, refusal: &Refusal) -> Draft {
        Draft::refusal(refusal, &server.contract, self.language)
    }

    /// The error of a call that has changed nothing.
    pub fn refused(&self, server: &Core, draft: Draft) -> CallResult {
        self.finish(server, draft, true)
    }

    /// The error of a call whose handler ran.
    pub fn failed(&self, server: &Core, draft: Draft) -> CallResult {
        self.finish(server, draft, server.contract.tools[self.tool].idempotent)
    }

    /// The error of a call whose handler gave one.
    pub fn report(&self, server: &Core, failure: Failure) -> CallResult {
        let tool = &server.contract.tools[self.tool];
        let draft = match failure {
            Failure::Declared { code, details } => {
                match tool.errors.iter().find(|error| server.contract.error(**error).code == code) {
                    Some(error) => {
                        let mut draft = Draft::new(*error);
                        draft.details = details;
                        draft
                    }
                    None => internal_error(&tool.name, &format_args!("the tool does not declare {code}")),
                }
            }
            Failure::InvalidArgument(fault) => return self.refused(server, Draft::invalid(&[fault])),
            Failure::Refused(refusal) => self.draft(server, &refusal),
            Failure::Internal(cause) => {
                if let Some(fault) = cause.downcast_ref::<InvalidArgument>() {
                    return self.report(server, Failure::InvalidArgument(fault.clone()));
                }
                if let Some(missing) = cause.downcast_ref::<MissingCapability>() {
                    return CallResult::MissingCapability(missing.clone());
                }
                internal_error(&tool.name, &with_sources(&*cause))
            }
        };
        self.failed(server, draft)
    }

    fn finish(&self, server: &Core, mut draft: Draft, retry_safe: bool) -> CallResult {
        let names = &server.contract.tools[self.tool].id_arguments;
        for (at, id) in &self.ids {
            draft.details.entry(&names[*at]).or_insert_with(|| id.clone());
        }
        CallResult::Error(draft.finish(&server.contract, self.language, retry_safe))
    }
}

/// Logs a fault of the service. The client learns only that there was one.
pub(super) fn internal_error(tool: &str, cause: &dyn std::fmt::Display) -> Draft {
    tracing::error!(tool, %cause, "the call failed with an internal error");
    Draft::new(Builtin::InternalError.id())
}

/// The ids that were sent and are short enough to repeat, each with its position in the tool's list.
fn ids(tool: &Tool, arguments: &Value) -> Vec<(usize, Value)> {
    // A larger float has lost digits.
    let is_exact = |id: &Value| id.as_f64().is_some_and(|number| !id.is_f64() || number.abs() < 1e15);
    let is_id = |id: &Value| is_exact(id) || id.as_str().is_some_and(|id| id.len() <= MAX_ID_BYTES);
    let are_ids =
        |ids: &Value| ids.as_array().is_some_and(|ids| ids.len() <= MAX_IDS && ids.iter().all(is_id));
    let sent = tool.id_arguments.iter().enumerate().filter_map(|(at, name)| Some((at, arguments.get(name)?)));
    sent.filter(|(_, id)| is_id(id) || are_ids(id)).map(|(at, id)| (at, id.clone())).collect()
}
