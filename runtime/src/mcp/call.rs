//! `tools/call`: finds the tool, and starts an invocation of it.

use std::sync::Arc;

use serde_json::{Map, Value};
use toolcat_spec::discovery::Gateway;

use super::discovery::{Resolved, Visit};
use super::methods::invalid_params;
use super::operation::{self, Form, Target};
use super::{Answer, Handling, Message, Peer, Protocol, Revision, tasks};
use crate::text::shorten;

pub(super) fn call(server: &Arc<Protocol>, peer: Peer, mut message: Message, revision: Revision) -> Handling {
    let target = target(server, &peer, &mut message, revision);
    operation::start(server, peer, message, revision, target)
}

/// The arguments of a tool or a prompt.
pub(super) fn arguments(Message { id, params, .. }: &mut Message) -> Result<Value, Answer> {
    match params.arguments.take() {
        Value::Null => Ok(Map::new().into()),
        arguments @ Value::Object(_) => Ok(arguments),
        _ => Err(invalid_params(id, "`arguments` must be an object.".into())),
    }
}

/// The tool that a call names, directly or through discovery, and its arguments. Any other call has its
/// answer here: one that names no tool, or that a built-in tool of discovery serves.
fn target(
    server: &Protocol,
    peer: &Peer,
    message: &mut Message,
    revision: Revision,
) -> Result<Target, Answer> {
    let (arguments, Message { id, params, .. }) = (arguments(message)?, message);
    let Some(name) = params.name.as_str() else {
        return Err(invalid_params(id, "`name` must be a string.".into()));
    };
    let (position, arguments) = match Visit::of(server, peer).zip(Gateway::named(name)) {
        Some((visit, gateway)) => {
            // Arguments that come as a string have their digits there.
            let as_text = arguments.get("arguments").filter(|inner| inner.is_string()).cloned();
            let exact = params.exact_arguments.as_mut().and_then(|exact| exact.get_mut("arguments"));
            params.exact_arguments = exact.map(Value::take).or(as_text);
            match visit.resolve(gateway, arguments) {
                Resolved::Call(tool, arguments) => (tool, arguments),
                Resolved::Answered(result) => return Err(server.results.call(id, revision, result.into())),
            }
        }
        None => match peer.offered_tool(server, name) {
            Some(tool) => (tool, arguments),
            None => return Err(invalid_params(id, format!("There is no tool `{}`.", shorten(name)))),
        },
    };
    let is_job = server.env.contract.tools[position].limits.job.is_some();
    Ok(Target {
        position,
        arguments,
        form: Form::Tool(is_job && revision.is_stateless() && tasks::are_declared(params)),
    })
}
