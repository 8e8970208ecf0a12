//! The requests by which a client asks to hear of changes.

use std::collections::BTreeSet;
use std::future::pending;
use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};

use super::changes::{Interests, SUBSCRIPTION_ID, Watcher};
use super::methods::invalid_params;
use super::operation::Target;
use super::{Answer, Handling, Message, Peer, Protocol, ProtocolError, Revision, Status, code, content};
use crate::call::Request;
use crate::invoke::{CallResult, Delivery, Invocation};
use crate::store::records::RecordKey;

/// The most resources that one stream or one MCP session follows.
const MOST_URIS: usize = 100;

/// How long a session's subscriptions last with no stream open. An open one renews them.
pub(super) const SUBSCRIPTION_TIME: Duration = Duration::from_secs(3600);

/// `subscriptions/listen`. It stays open until the client cancels it or the server shuts down.
pub(super) fn listen(
    server: &Arc<Protocol>,
    mut peer: Peer,
    Message { id, params, .. }: Message,
    _: Revision,
) -> Handling {
    let wanted = params.other["notifications"].clone();
    let uris = BTreeSet::from_iter(
        wanted["resourceSubscriptions"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(Value::as_str)
            .map(str::to_owned),
    );
    let Some(outbox) = peer.outbox.take().filter(|_| wanted.is_object() && uris.len() <= MOST_URIS) else {
        let text = format!(
            "This needs a stream to answer on, and `notifications` with at most {MOST_URIS} resources."
        );
        return invalid_params(&id, text).into();
    };
    let (server, can) = (server.clone(), server.capabilities);
    let cancellation = peer.session.as_ref().map(|session| session.cancellation(&id));
    peer.memory = None;
    let work = async move {
        let wants = |name: &str, has: bool| wanted[name] == true && has && can.lists_change;
        let lists = [
            wants("toolsListChanged", true),
            wants("resourcesListChanged", can.resources),
            wants("promptsListChanged", can.prompts),
        ];
        let mut interests = Interests { lists, uris: BTreeSet::new() };
        for uri in uris {
            if let Some(target) = content::resource(&server, &peer, &uri)
                .filter(|it| peer.caller.may_use(&server.env.contract.tools[it.position]))
                && check(&server, &peer, target).await.is_ok()
            {
                interests.uris.insert(uri);
            }
        }
        let honoured = json!({"notifications": interests.to_json()});
        let Some(watcher) = Watcher::start(&server, peer, outbox, id.clone(), interests).await else {
            return Some(
                ProtocolError::new(code::REFUSED, "Too many streams are open.")
                    .answer(&id, Status::Unavailable),
            );
        };
        watcher.send("notifications/subscriptions/acknowledged", honoured).await;
        tokio::select! {
            () = async { match cancellation { Some(it) => it.await, None => pending().await } } => return None,
            () = watcher.run() => {}
        }
        let result = json!({"resultType": "complete", "_meta": {SUBSCRIPTION_ID: id}});
        Some(Answer {
            chunks: vec![json!({"jsonrpc": "2.0", "id": id, "result": result}).to_string().into()],
            status: Status::Served,
        })
    };
    Handling::Running(Box::pin(work), Delivery::default())
}

/// `resources/subscribe` and `resources/unsubscribe`. The store has the URIs, as the session's stream may be open on
/// another replica.
pub(super) fn subscribe(
    server: &Arc<Protocol>,
    peer: Peer,
    message: Message,
    revision: Revision,
) -> Handling {
    let server = server.clone();
    let work = async move {
        let answer = change(&server, &peer, &message, revision).await;
        Some(answer.err().unwrap_or_else(|| server.results.empty(&message.id, revision)))
    };
    Handling::Running(Box::pin(work), Delivery::default())
}

async fn change(server: &Protocol, peer: &Peer, message: &Message, revision: Revision) -> Result<(), Answer> {
    let (id, uri, adds) = (
        &message.id,
        message.params.uri.as_str().unwrap_or_default(),
        message.method == "resources/subscribe",
    );
    if adds {
        let target = content::requested(server, peer, message, revision)?;
        peer.require_scopes(server, target.position, id)?;
        check(server, peer, target)
            .await
            .map_err(|result| content::failure(server, id, revision, Some(uri), result))?;
    }
    let key = record(peer).ok_or_else(|| {
        invalid_params(id, "A subscription needs the `Mcp-Session-Id` of a handshake.".into())
    })?;
    let change = |uris: &mut BTreeSet<String>| {
        uris.remove(uri);
        !adds || (uris.len() < MOST_URIS && uris.insert(uri.into()))
    };
    let store = server.env.admission.counts();
    match store.change_record(key.clone(), SUBSCRIPTION_TIME, change).await {
        Ok(true) => {
            store.publish(&key.name);
            Ok(())
        }
        Ok(false) => {
            Err(invalid_params(id, format!("An MCP session subscribes to at most {MOST_URIS} resources.")))
        }
        Err(_) => Err(ProtocolError::new(code::REFUSED, "Subscriptions cannot be reached for now.")
            .answer(id, Status::Unavailable)),
    }
}

/// The record of a session's subscriptions. Its name is the topic of changes to it.
pub(super) fn record(peer: &Peer) -> Option<RecordKey> {
    Some(RecordKey {
        account: peer.caller.account.clone(),
        name: format!("subscriptions {}", peer.session.as_ref()?.id),
    })
}

/// Only a caller who may read a resource learns when it changes.
async fn check(
    server: &Protocol,
    peer: &Peer,
    Target { position, arguments, .. }: Target,
) -> Result<(), CallResult> {
    let language = server.env.contract.endpoints[peer.endpoint].language;
    let request = Request { http: peer.http.clone(), ..Request::new(peer.caller.clone(), language) };
    let mut invocation =
        Invocation::new(&server.pipeline, server.pipeline.operation(position).clone(), request, arguments);
    invocation.check_access(&server.env.admission.controls().await)?;
    invocation.check().await
}
