//! The tests that a call's arguments pass before it is admitted.

use serde_json::Value;
use toolcat_spec::{Unmet, envelope};

use super::CallResult;
use super::errors::{Errors, internal_error, unavailable};
use crate::Caller;
use crate::error_object::{Draft, page_size_fault};
use crate::schema::{Check, Verdict};
use crate::server::Core;

/// Leaves arguments that fit the tool's schema, or gives the answer to those that do not. If they had to
/// be mended, it gives them as they were sent.
pub(crate) async fn check(
    server: &Core,
    tool: usize,
    language: usize,
    caller: &Caller,
    arguments: &mut Value,
) -> Result<Option<Value>, CallResult> {
    check_requirements(server, tool, language, arguments)?;
    let contract = &server.contract;
    let refuse =
        |arguments: &Value, draft| Errors::of(server, tool, language, arguments).refused(server, draft);
    let schema = (server.tools.input(tool))
        .map_err(|cause| refuse(arguments, internal_error(&contract.tools[tool].name, &cause)))?;
    schema.drop_host_keys(arguments, contract);
    let mut faults = match schema.check(arguments, Check::Arguments { language }, server).await {
        Verdict::Fits => return Ok(None),
        // The text `[]` has become an empty list, which meets no requirement.
        Verdict::Mended(sent) => {
            return check_requirements(server, tool, language, arguments).map(|()| Some(sent));
        }
        Verdict::Breaks(faults) => faults,
        Verdict::Busy => return Err(refuse(arguments, unavailable())),
    };
    let locale = &contract.locales[language];
    // The schema has the page sizes of the most generous plan, which would mislead this caller.
    let paged = contract.tools[tool].limits.paging.as_ref().zip(arguments.as_object());
    if let Some((paging, sent)) = paged
        && let Some((min, max)) = server.limiter.missed_page_sizes(caller, paging, sent)
    {
        let own = page_size_fault(&paging.size_argument, min, max, locale);
        faults.retain(|fault| fault.path != own.path);
        faults.insert(0, own);
    }
    Err(refuse(arguments, Draft::invalid(&faults)))
}

fn check_requirements(
    server: &Core,
    tool: usize,
    language: usize,
    arguments: &Value,
) -> Result<(), CallResult> {
    let contract = &server.contract;
    let is_given = |name: &String| match arguments.get(name) {
        None | Some(Value::Null) => false,
        Some(Value::String(text)) => !text.trim().is_empty(),
        Some(Value::Array(items)) => !items.is_empty(),
        Some(_) => true,
    };
    let requirements = &contract.tools[tool].limits.requires;
    let Some(unmet) = requirements.iter().find(|requirement| !requirement.any_of.iter().any(is_given)) else {
        return Ok(());
    };
    Err(match unmet.otherwise {
        Unmet::Error(error) => Errors::of(server, tool, language, arguments)
            .refused(server, Draft::new(error).text("inputs", unmet.any_of.join(", "))),
        Unmet::Notice(notice) => {
            let (notice, locale) = (&contract.notices[notice.0], &contract.locales[language]);
            let (text, object) = envelope::notice(notice, &unmet.any_of, language, locale);
            CallResult::Notice { text, object }
        }
    })
}
