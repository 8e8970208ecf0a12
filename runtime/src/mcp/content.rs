//! Resources and prompts: their lists, `resources/read` and `prompts/get`.

use std::sync::Arc;

use percent_encoding::percent_decode_str;
use serde_json::{Map, Value, json};
use toolcat_spec::{Binding, Builtin, Kind, Tool};

use super::methods::{invalid_params, list_result};
use super::operation::{self, Form, Target};
use super::result::adapt;
use super::{Answer, Handling, Message, Peer, Protocol, ProtocolError, Revision, Status, call, code};
use crate::content::{Block, Resource};
use crate::invoke::{CallResult, Finished};
use crate::text::shorten;
use crate::{Messages, encode};

const MAX_URI_BYTES: usize = 4096;

pub(super) fn list_resources(
    server: &Arc<Protocol>,
    peer: Peer,
    message: Message,
    revision: Revision,
) -> Handling {
    list(server, &peer, &message, revision, "resources", |tool| {
        uri(tool).is_some_and(|uri| !uri.contains('{'))
    })
}

pub(super) fn list_templates(
    server: &Arc<Protocol>,
    peer: Peer,
    message: Message,
    revision: Revision,
) -> Handling {
    list(server, &peer, &message, revision, "resourceTemplates", |tool| {
        uri(tool).is_some_and(|uri| uri.contains('{'))
    })
}

pub(super) fn list_prompts(
    server: &Arc<Protocol>,
    peer: Peer,
    message: Message,
    revision: Revision,
) -> Handling {
    list(server, &peer, &message, revision, "prompts", |tool| tool.kind == Kind::Prompt)
}

fn list(
    server: &Protocol,
    peer: &Peer,
    message: &Message,
    revision: Revision,
    key: &str,
    has: fn(&Tool) -> bool,
) -> Handling {
    let (contract, catalog) = (&server.env.contract, &server.env.catalog);
    let endpoint = &contract.endpoints[peer.endpoint];
    let listed =
        endpoint.others.iter().copied().filter(|at| has(&contract.tools[*at]) && peer.sees(contract, *at));
    list_result(server, peer, message, revision, key, catalog.list_of(listed, endpoint))
}

pub(super) fn uri(tool: &Tool) -> Option<&str> {
    tool.content.as_ref()?.uri.as_deref()
}

pub(super) fn read(server: &Arc<Protocol>, peer: Peer, message: Message, revision: Revision) -> Handling {
    let target = requested(server, &peer, &message, revision);
    operation::start(server, peer, message, revision, target)
}

/// The resource that a request's `uri` names.
pub(super) fn requested(
    server: &Protocol,
    peer: &Peer,
    Message { id, params, .. }: &Message,
    revision: Revision,
) -> Result<Target, Answer> {
    let uri = params.uri.as_str().ok_or_else(|| invalid_params(id, "`uri` must be a string.".into()))?;
    resource(server, peer, uri).ok_or_else(|| {
        let error =
            ProtocolError::new(not_found(revision), format!("There is no resource `{}`.", shorten(uri)));
        error
            .with_data(json!({"uri": toolcat_spec::text::cut(uri, MAX_URI_BYTES)}))
            .answer(id, Status::Served)
    })
}

/// The resource at a URI, if it is here for a token with the right scopes.
pub(super) fn resource(server: &Protocol, peer: &Peer, uri: &str) -> Option<Target> {
    let uri =
        Some(uri).filter(|uri| uri.len() <= MAX_URI_BYTES && !uri.contains(|c: char| c.is_control()))?;
    let (position, values) = server.env.catalog.resource(&server.env.contract, uri)?;
    let argument = |(name, value): (&str, &str)| {
        let value = percent_decode_str(value).decode_utf8().ok()?;
        // A handler may join it to a folder's path.
        let escapes = value.starts_with(['/', '\\'])
            || value.contains('\0')
            || value.split(['/', '\\']).any(|step| step == "..");
        (!escapes).then(|| (name.to_owned(), value.into()))
    };
    let arguments = values.into_iter().map(argument).collect::<Option<Map<_, _>>>()?.into();
    peer.is_offered(server, position).then(|| Target {
        position,
        arguments,
        form: Form::Resource(uri.into()),
    })
}

pub(super) fn get(server: &Arc<Protocol>, peer: Peer, mut message: Message, revision: Revision) -> Handling {
    let target = call::arguments(&mut message).and_then(|arguments| {
        let position = prompt(server, &peer, &message.id, &message.params.name)?;
        Ok(Target { position, arguments, form: Form::Prompt })
    });
    operation::start(server, peer, message, revision, target)
}

/// The position of the named prompt, if it is here for a token with the right scopes.
pub(super) fn prompt(server: &Protocol, peer: &Peer, id: &Value, name: &Value) -> Result<usize, Answer> {
    let name = name.as_str().ok_or_else(|| invalid_params(id, "`name` must be a string.".into()))?;
    let position = server.env.catalog.position(&server.env.contract, &Kind::Prompt.qualify(name));
    position
        .filter(|at| server.env.contract.tools[*at].kind == Kind::Prompt && peer.is_offered(server, *at))
        .ok_or_else(|| invalid_params(id, format!("There is no prompt `{}`.", shorten(name))))
}

pub(super) fn write_resource(
    server: &Protocol,
    id: &Value,
    revision: Revision,
    (position, language): (usize, usize),
    uri: &str,
    finished: Finished,
) -> Answer {
    let blocks = match finished.result {
        CallResult::Content(content) => content.0,
        CallResult::Structured(value, attached) => {
            [vec![Block::Text { text: encode::to_json(&value) }], attached.0].concat()
        }
        CallResult::Encoded(json, attached) => [vec![Block::Text { text: json.into() }], attached.0].concat(),
        failed => return failure(server, id, revision, Some(uri), failed),
    };
    let (contract, tool) = (&server.env.contract, &server.env.contract.tools[position]);
    let content = tool.content.as_deref();
    let mut open = server.results.open_for(id, revision, finished.receipt, finished.is_replay);
    let Tool { binding, scopes, guards, limits, .. } = tool;
    // No cache may answer for what the server would check, count or charge.
    let is_open_to_all =
        scopes.is_empty() && guards.is_empty() && limits.plans.is_empty() && limits.spends.is_empty();
    let is_shared = *binding == Binding::Static && is_open_to_all && limits.cost.max == 0;
    server.results.cache_hints(&mut open, revision, is_shared, is_shared);
    open.key("contents").raw("[");
    for (at, block) in blocks.iter().enumerate() {
        let (own_uri, own_type, key, data) = match block {
            Block::Text { text } => (uri, "", "text", text),
            Block::Image { data, mime_type } | Block::Audio { data, mime_type } => {
                (uri, &**mime_type, "blob", data)
            }
            Block::Resource { resource: Resource::Text { uri, mime_type, text } } => {
                (&**uri, &**mime_type, "text", text)
            }
            Block::Resource { resource: Resource::Binary { uri, mime_type, blob } } => {
                (&**uri, &**mime_type, "blob", blob)
            }
            Block::ResourceLink { uri: link, .. } => (uri, "text/uri-list", "text", link),
        };
        let declared = content.and_then(|it| it.mime_type.as_deref()).unwrap_or("text/plain");
        // A static file has no URI of its own, and a back end's has one that toolcat made up.
        let own_uri = if own_uri.is_empty() || own_uri.starts_with("toolcat:") { uri } else { own_uri };
        open.raw(if at == 0 { "{" } else { ",{" }).key("uri").value(own_uri);
        open.key("mimeType").value(if own_type.is_empty() { declared } else { own_type }).key(key);
        let is_fixed =
            at == 0 && *binding == Binding::Static && self::uri(tool).is_some_and(|uri| !uri.contains('{'));
        match is_fixed.then(|| server.env.catalog.content_json(contract, position, language)).flatten() {
            Some(json) => open.prepared(json.get_or_init(|| Value::from(&**data).to_string().into())),
            None => open.string(data),
        };
        if let Some(meta) = content.map(|it| &it.meta).filter(|meta| !meta.is_null()) {
            open.key("_meta").value(meta);
        }
        open.raw("}");
    }
    open.raw("]");
    open.close_with(finished.share)
}

pub(super) fn write_prompt(server: &Protocol, id: &Value, revision: Revision, finished: Finished) -> Answer {
    let Messages(mut messages) = match finished.result {
        CallResult::Messages(messages) => messages,
        CallResult::Content(content) => content.into(),
        failed => return failure(server, id, revision, None, failed),
    };
    messages.iter_mut().for_each(|message| adapt(&mut message.content, revision));
    let mut open = server.results.open_for(id, revision, finished.receipt, finished.is_replay);
    open.key("messages").value(&messages);
    open.close_with(finished.share)
}

/// Only a tool's result can hold an error. For the rest, the error object is the `data` of a JSON-RPC error.
pub(super) fn failure(
    server: &Protocol,
    id: &Value,
    revision: Revision,
    uri: Option<&str>,
    result: CallResult,
) -> Answer {
    let mut data = Value::from(result.into_object());
    let is = |error: Builtin| data["error_code"] == *server.env.contract.error(error.id()).code;
    let code = match data["http_status"].as_u64() {
        Some(404) if uri.is_some() => not_found(revision),
        Some(404) => code::INVALID_PARAMS,
        _ if is(Builtin::InvalidArguments) => code::INVALID_PARAMS,
        _ if is(Builtin::InternalError) => code::INTERNAL_ERROR,
        _ => code::REFUSED,
    };
    uri.into_iter().for_each(|uri| data["uri"] = uri.into());
    ProtocolError::new(code, data["message"].as_str().unwrap_or_default())
        .with_data(data)
        .answer(id, Status::Served)
}

fn not_found(revision: Revision) -> i32 {
    if revision.is_stateless() { code::INVALID_PARAMS } else { code::RESOURCE_NOT_FOUND }
}
