//! MCP sessions that any replica can serve. Redis says which there are, and each replica keeps the
//! requests that it runs for them.

use std::sync::Arc;

use serde_json::{Value, json};

use super::Claimant;
use super::local::Local;
use crate::Caller;
use crate::http::response::Rejection;
use crate::mcp::{Revision, Session};
use crate::store::redis::Redis;
use crate::store::redis::sessions::Action;

/// The longest id of a session or a request that is passed to Redis.
const MOST_ID_BYTES: usize = 1024;

pub(super) struct Shared {
    redis: Arc<Redis>,
    local: Arc<Local>,
}

impl Shared {
    pub fn new(redis: Arc<Redis>, local: Local) -> Self {
        let local = Arc::new(local);
        let here = Arc::downgrade(&local);
        redis.on_cancellation(move |session, request| {
            let Some(here) = here.upgrade() else { return false };
            match (here.get(session), request) {
                (Some(session), Some(request)) => session.cancel_here(request),
                (Some(session), None) => session.cancel_all(),
                (None, _) => {}
            }
            true
        });
        Self { redis, local }
    }

    pub async fn open(&self, session: &Session, claimant: &Claimant<'_>) -> Result<(), Rejection> {
        let handshake = json!([session.revision().name(), session.capabilities()]).to_string();
        self.ask(Action::Open(handshake), &session.id, Some(claimant.caller), claimant).await.map(drop)
    }

    pub async fn find(&self, id: &str, claimant: &Claimant<'_>) -> Result<Option<Arc<Session>>, Rejection> {
        let Some(handshake) = self.ask(Action::Find, id, claimant.owner(), claimant).await? else {
            return Ok(None);
        };
        Ok(Some(self.local.adopt(id, claimant, || {
            let redis = Arc::downgrade(&self.redis);
            let relay = move |session: &str, request: &Value| {
                let is_id =
                    request.is_number() || request.as_str().is_some_and(|id| id.len() <= MOST_ID_BYTES);
                if let Some(redis) = redis.upgrade().filter(|_| is_id) {
                    redis.announce_cancellation(session, Some(request));
                }
            };
            let session = Session::relayed(id, Some(Arc::new(relay)));
            let (revision, capabilities): (String, _) = serde_json::from_str(&handshake).unwrap_or_default();
            session.agree(Revision::with_handshake(&revision).unwrap_or_default(), capabilities);
            session
        })))
    }

    pub async fn close(&self, id: &str, claimant: &Claimant<'_>) -> Result<bool, Rejection> {
        let was_open = self.ask(Action::Close, id, claimant.owner(), claimant).await?.is_some();
        if was_open {
            self.local.close(id, claimant).inspect(|session| session.cancel_all());
            self.redis.announce_cancellation(id, None);
        }
        Ok(was_open)
    }

    async fn ask(
        &self,
        action: Action,
        id: &str,
        owner: Option<&Caller>,
        claimant: &Claimant<'_>,
    ) -> Result<Option<String>, Rejection> {
        if id.len() > MOST_ID_BYTES {
            return Ok(None);
        }
        let answer =
            self.redis.session(action, id, (owner, claimant.endpoint), &self.local.bounds).wait().await;
        answer.map_err(|_| Rejection::unavailable("MCP sessions cannot be reached for now."))
    }
}
