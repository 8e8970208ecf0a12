//! The tests that a call's arguments pass before it is admitted.

use serde_json::Value;
use toolcat_spec::{Tool, Unmet, envelope};

use super::{CallResult, Errors, ToolCall, internal_error};
use crate::error_object::{Draft, page_size_fault};
use crate::server::Shared;

/// The most bytes of one id, and the most ids of one list, that an error repeats.
const MAX_ID_BYTES: usize = 256;
const MAX_IDS: usize = 50;

/// Leaves arguments that fit the tool's schema, or gives the answer to those that do not.
pub(super) fn check(server: &Shared, call: &mut ToolCall) -> Result<(), CallResult> {
    check_requirements(server, call)?;
    let contract = &server.contract;
    let refuse = |call: &ToolCall, draft| Errors::of(server, call).refused(server, draft);
    let schema = (server.tools.input(call.tool))
        .map_err(|cause| refuse(call, internal_error(&contract.tools[call.tool].name, &cause)))?;
    if schema.accepts(&call.arguments) {
        return Ok(());
    }
    if !contract.strict_arguments && schema.repair(&mut call.arguments, server.bounds.message_values) {
        // The text `[]` has become an empty list, which meets no requirement.
        return check_requirements(server, call);
    }
    let locale = &contract.locales[call.language];
    let mut faults = schema.explain(&call.arguments, locale);
    // The schema has the page sizes of the most generous plan, which would mislead this caller.
    let paged = contract.tools[call.tool].limits.paging.as_ref().zip(call.arguments.as_object());
    if let Some((paging, sent)) = paged
        && let Some((min, max)) = server.limiter.missed_page_sizes(&call.caller, paging, sent)
    {
        let own = page_size_fault(&paging.size_argument, min, max, locale);
        faults.retain(|fault| fault.path != own.path);
        faults.insert(0, own);
    }
    Err(refuse(call, Draft::invalid(&faults)))
}

/// [`check`], for a request that is not an MCP call. The answer is the error object or the notice.
#[cfg(feature = "http")]
pub(crate) fn check_arguments(
    server: &Shared,
    tool: usize,
    language: usize,
    caller: &crate::Caller,
    arguments: crate::Map<String, Value>,
) -> Result<crate::Map<String, Value>, Value> {
    let (caller, arguments) = (caller.clone(), arguments.into());
    let (session, progress, capabilities, held) = Default::default();
    let mut call = ToolCall { tool, language, caller, session, arguments, progress, capabilities, held };
    match (check(server, &mut call), call.arguments) {
        (Ok(()), Value::Object(arguments)) => Ok(arguments),
        (Err(CallResult::Error(object) | CallResult::Notice { object, .. }), _) => Err(object.into()),
        _ => unreachable!("the check leaves an object, or gives an error or a notice"),
    }
}

fn check_requirements(server: &Shared, call: &ToolCall) -> Result<(), CallResult> {
    let contract = &server.contract;
    let is_given = |name: &String| match call.arguments.get(name) {
        None | Some(Value::Null) => false,
        Some(Value::String(text)) => !text.trim().is_empty(),
        Some(Value::Array(items)) => !items.is_empty(),
        Some(_) => true,
    };
    let requirements = &contract.tools[call.tool].limits.requires;
    let Some(unmet) = requirements.iter().find(|requirement| !requirement.any_of.iter().any(is_given)) else {
        return Ok(());
    };
    Err(match unmet.otherwise {
        Unmet::Error(error) => Errors::of(server, call)
            .refused(server, Draft::new(error).text("inputs", unmet.any_of.join(", "))),
        Unmet::Notice(notice) => {
            let (notice, locale) = (&contract.notices[notice.0], &contract.locales[call.language]);
            let (text, object) = envelope::notice(notice, &unmet.any_of, call.language, locale);
            CallResult::Notice { text, object }
        }
    })
}

/// The ids that were sent and are short enough to repeat, each with its position in the tool's list.
pub(super) fn ids(tool: &Tool, arguments: &Value) -> Vec<(usize, Value)> {
    let is_id = |id: &Value| id.is_number() || id.as_str().is_some_and(|id| id.len() <= MAX_ID_BYTES);
    let are_ids =
        |ids: &Value| ids.as_array().is_some_and(|ids| ids.len() <= MAX_IDS && ids.iter().all(is_id));
    let sent = tool.id_arguments.iter().enumerate().filter_map(|(at, name)| Some((at, arguments.get(name)?)));
    sent.filter(|(_, id)| is_id(id) || are_ids(id)).map(|(at, id)| (at, id.clone())).collect()
}
