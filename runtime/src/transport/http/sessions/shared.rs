//! MCP sessions that any replica can serve. The store says which there are, and each replica keeps the
//! requests that it runs for them.

use std::sync::Arc;

use serde_json::{Value, json};

use super::Claimant;
use super::local::Local;
use crate::Caller;
use crate::channel::ClientInfo;
use crate::mcp::{Revision, Session};
use crate::store::{SessionAction, SessionRequest, Store};
use crate::transport::http::response::Rejection;

/// The longest id of a session or a request that is passed to the store.
const MOST_ID_BYTES: usize = 1024;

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
            if let Ok((replica, session, request)) = serde_json::from_str::<(String, String, Value)>(message)
                && let Some(session) = here.get(&session).filter(|_| replica != *own)
            {
                if request.is_null() { session.cancel_all() } else { session.cancel_here(&request) }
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
            let relay = move |session: &str, request: &Value| {
                let is_id =
                    request.is_number() || request.as_str().is_some_and(|id| id.len() <= MOST_ID_BYTES);
                if is_id {
                    store.notify(json!([&*replica, session, request]).to_string());
                }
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
