//! MCP sessions that any replica can serve. The store says which there are, and each replica keeps the
//! requests that it runs for them.

use std::sync::Arc;

use serde_json::{Value, json};

use super::Claimant;
use super::local::Local;
use crate::Caller;
use crate::channel::ClientInfo;
use crate::mcp::{Relayed, Revision, Session};
use crate::store::{SessionAction, SessionRequest, Store};
use crate::transport::http::response::Rejection;

/// The longest id of a session or a request that is passed to the store.
const MOST_ID_BYTES: usize = 1024;

/// The largest response of a client that is passed to other replicas.
const MOST_RESPONSE_BYTES: usize = 256 << 10;

pub(super) struct Shared {
    store: Store,
    /// Tells this replica's notifications from those of the others.
    replica: Arc<str>,
    local: Arc<Local>,
}

impl Shared {
    pub fn new(store: Store, local: Local) -> Self {
        let (local, replica) = (Arc::new(local), Session::of_connection().id.clone());
        let (here, own) = (Arc::downgrade(&local), replica.clone());
        store.subscribe(Box::new(move |message| {
            let Some(here) = here.upgrade() else { return false };
            // It is `[replica, session, request]`. A response comes fourth, in place of a request to cancel.
            let mut message: Value = serde_json::from_str(message).unwrap_or_default();
            let session = message[1].as_str().filter(|_| message[0] != *own).and_then(|id| here.get(id));
            match (session, message.get_mut(3).map(Value::take), &message[2]) {
                (None, ..) => {}
                (Some(session), Some(response), _) => drop(session.requests().map(|it| it.respond(response))),
                (Some(session), None, Value::Null) => session.cancel_all(),
                (Some(session), None, request) => session.cancel_here(request),
            }
            true
        }));
        Self { store, replica, local }
    }

    pub async fn open(&self, session: &Session, claimant: &Claimant<'_>) -> Result<(), Rejection> {
        let handshake = json!([session.revision().name(), session.client().as_deref()]).to_string();
        self.ask(SessionAction::Open(handshake), &session.id, Some(claimant.caller), claimant).await.map(drop)
    }

    pub async fn find(&self, id: &str, claimant: &Claimant<'_>) -> Result<Option<Arc<Session>>, Rejection> {
        let Some(handshake) = self.ask(SessionAction::Find, id, claimant.owner(), claimant).await? else {
            return Ok(None);
        };
        Ok(Some(self.local.adopt(id, claimant, || {
            let (store, replica) = (self.store.clone(), self.replica.clone());
            let relay = move |session: &str, message: Relayed<'_>| {
                let (message, most) = match message {
                    Relayed::Cancellation(id) if id.is_number() || id.is_string() => {
                        (json!([&*replica, session, id]), 2 * MOST_ID_BYTES)
                    }
                    Relayed::Cancellation(_) => return,
                    Relayed::Response(response) => {
                        (json!([&*replica, session, null, response]), MOST_RESPONSE_BYTES)
                    }
                };
                Some(message.to_string())
                    .filter(|text| text.len() <= most)
                    .into_iter()
                    .for_each(|text| store.notify(text));
            };
            let session = Session::relayed(id, Some(Arc::new(relay)));
            let (revision, client): (String, Value) = serde_json::from_str(&handshake).unwrap_or_default();
            // A store of format 1 has only a list of the capabilities' names.
            let names = client.as_array().into_iter().flatten().filter_map(Value::as_str);
            let capabilities = Value::from_iter(names.map(|name| (name, json!({}))));
            let client =
                client.as_str().map_or_else(|| ClientInfo::pack(&Value::Null, &capabilities), Into::into);
            session.agree(Revision::with_handshake(&revision).unwrap_or_default(), client);
            session
        })))
    }

    pub async fn close(&self, id: &str, claimant: &Claimant<'_>) -> Result<bool, Rejection> {
        let was_open = self.ask(SessionAction::Close, id, claimant.owner(), claimant).await?.is_some();
        if was_open {
            self.local.close(id, claimant).inspect(|session| session.cancel_all());
            self.store.notify(json!([&*self.replica, id, null]).to_string());
        }
        Ok(was_open)
    }

    async fn ask(
        &self,
        action: SessionAction,
        id: &str,
        owner: Option<&Caller>,
        claimant: &Claimant<'_>,
    ) -> Result<Option<String>, Rejection> {
        if id.len() > MOST_ID_BYTES {
            return Ok(None);
        }
        let (endpoint, bounds) = (claimant.endpoint, &self.local.bounds);
        let answer = self.store.session(SessionRequest { action, id, owner, endpoint, bounds }).await;
        answer.map_err(|_| Rejection::unavailable("MCP sessions cannot be reached for now."))
    }
}
