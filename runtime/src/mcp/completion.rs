//! `completion/complete`: values for an argument of a prompt or a resource template.

use std::sync::Arc;

use serde_json::{Value, json};
use toolcat_spec::{Builtin, COMPLETION_SUFFIX};

use super::methods::invalid_params;
use super::operation::{self, Form, Target};
use super::{Answer, Handling, Message, Peer, Protocol, Revision, content};
use crate::invoke::{CallResult, Finished};
use crate::text::shorten;

const MOST_VALUES: usize = 100;

pub(super) fn complete(server: &Arc<Protocol>, peer: Peer, message: Message, revision: Revision) -> Handling {
    let target = target(server, &peer, &message, revision);
    operation::start(server, peer, message, revision, target)
}

/// The call of the handler that completes the argument. Any other request has its answer here.
fn target(
    server: &Protocol,
    peer: &Peer,
    Message { id, params, .. }: &Message,
    revision: Revision,
) -> Result<Target, Answer> {
    let (contract, params) = (&server.env.contract, &params.other);
    let Some((name, value)) = params["argument"]["name"].as_str().zip(params["argument"]["value"].as_str())
    else {
        return Err(invalid_params(id, "`argument` needs a `name` and a `value`, both strings.".into()));
    };
    let owner = match (params["ref"]["type"].as_str(), params["ref"]["uri"].as_str()) {
        (Some("ref/prompt"), _) => content::prompt(server, peer, id, &params["ref"]["name"])?,
        (Some("ref/resource"), Some(uri)) => (contract.endpoints[peer.endpoint].others.iter().copied())
            .find(|at| content::uri(&contract.tools[*at]) == Some(uri) && peer.is_offered(server, *at))
            .ok_or_else(|| {
                invalid_params(id, format!("There is no resource template `{}`.", shorten(uri)))
            })?,
        _ => return Err(invalid_params(id, "`ref` must name a prompt or a resource template.".into())),
    };
    peer.require_scopes(server, owner, id)?;
    let tool = &contract.tools[owner];
    let content = tool.content.as_deref().filter(|_| peer.sees(contract, owner));
    let handler = content.filter(|it| it.completed.iter().any(|completed| completed == name));
    if let Some(position) =
        handler.and_then(|_| server.env.catalog.position(contract, &[&tool.name, COMPLETION_SUFFIX].concat()))
    {
        let context = params["context"]["arguments"].as_object().cloned().unwrap_or_default();
        let mut arguments = json!({"argument": name, "value": value, "context": context});
        let guarded = tool.guards.iter().flat_map(|guard| &contract.guard_arguments[guard]);
        guarded
            .filter_map(|name| context.get_key_value(name))
            .for_each(|(name, value)| arguments[name] = value.clone());
        return Ok(Target { position, arguments, form: Form::Completion });
    }
    let (typed, choices) =
        (value.to_lowercase(), content.and_then(|it| it.choices.get(name)).into_iter().flatten());
    let values = choices.filter(|choice| choice.to_lowercase().starts_with(&typed));
    Err(answer(server, id, revision, values.map(|choice| choice.as_str().into()).collect()))
}

pub(super) fn write(server: &Protocol, id: &Value, revision: Revision, finished: Finished) -> Answer {
    match finished.result {
        CallResult::Structured(mut output, _) => answer(
            server,
            id,
            revision,
            output["values"].as_array_mut().map(std::mem::take).unwrap_or_default(),
        ),
        // The person has not yet typed an argument that a guard needs.
        CallResult::Error(object)
            if object["error_code"] == *server.env.contract.error(Builtin::InvalidArguments.id()).code =>
        {
            answer(server, id, revision, Vec::new())
        }
        failed => content::failure(server, id, revision, None, failed),
    }
}

fn answer(server: &Protocol, id: &Value, revision: Revision, values: Vec<Value>) -> Answer {
    let total = values.len();
    let completion =
        json!({"values": values[..total.min(MOST_VALUES)], "total": total, "hasMore": total > MOST_VALUES});
    let mut open = server.results.open_for(id, revision, None, false);
    open.key("completion").value(&completion);
    open.close_with(None)
}
