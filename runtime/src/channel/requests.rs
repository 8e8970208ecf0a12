//! The requests that a server has sent in one MCP session, until the client responds.

use std::collections::HashMap;
use std::sync::Mutex;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde_json::Value;
use tokio::sync::oneshot;

use super::Outbox;
use crate::lock;

#[derive(Default)]
pub(crate) struct Requests(Mutex<State>);

#[derive(Default)]
struct State {
    waiting: HashMap<String, oneshot::Sender<Value>>,
    is_closed: bool,
}

/// A request that waits for its response. Dropping it forgets the request.
struct PendingRequest<'a> {
    requests: &'a Requests,
    id: String,
    response: oneshot::Receiver<Value>,
}

impl Requests {
    /// Sends a request, and gives its result. `None` if the client refuses it or has gone.
    pub async fn send(&self, outbox: &Outbox, mut request: Value) -> Option<Value> {
        let mut pending = self.start()?;
        (request["jsonrpc"], request["id"]) = ("2.0".into(), pending.id.as_str().into());
        outbox.send(vec![request.to_string().into()]).await.ok()?;
        tokio::select! {
            response = &mut pending.response => response.ok()?.get_mut("result").map(Value::take),
            () = outbox.closed() => None,
        }
    }

    /// `None` if no response can come any more.
    fn start(&self) -> Option<PendingRequest<'_>> {
        // Random, as other replicas send requests in the same session.
        let mut random = [0; 12];
        getrandom::fill(&mut random).ok()?;
        let (id, (sender, response)) = (URL_SAFE_NO_PAD.encode(random), oneshot::channel());
        let mut state = lock(&self.0);
        if state.is_closed {
            return None;
        }
        state.waiting.insert(id.clone(), sender);
        Some(PendingRequest { requests: self, id, response })
    }

    /// Hands a JSON-RPC response to its request. It comes back if no request of this process waits for it.
    pub fn respond(&self, response: Value) -> Option<Value> {
        match response["id"].as_str().and_then(|id| lock(&self.0).waiting.remove(id)) {
            Some(waiting) => waiting.send(response).ok().and(None),
            None => Some(response),
        }
    }

    /// Fails the requests that wait and all later ones, as the client has gone.
    pub fn close(&self) {
        *lock(&self.0) = State { is_closed: true, ..State::default() };
    }
}

impl Drop for PendingRequest<'_> {
    fn drop(&mut self) {
        lock(&self.requests.0).waiting.remove(&self.id);
    }
}
