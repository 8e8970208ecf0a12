//! One MCP session: what its handshake agreed, and the requests that it can cancel.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use serde_json::Value;
use tokio::sync::oneshot;

use super::Revision;
use crate::lock;

/// Tells apart sessions within this process, and running requests that share an id.
static SERIAL: AtomicU64 = AtomicU64::new(0);

pub(crate) struct Session {
    pub id: Arc<str>,
    state: Mutex<State>,
    relay: Option<Relay>,
}

/// Passes the cancellation of a session's request on to other replicas.
pub(crate) type Relay = Arc<dyn Fn(&str, &Value) + Send + Sync>;

#[derive(Default)]
struct State {
    /// `None` until the handshake.
    revision: Option<Revision>,
    /// What the client has said of itself, [packed](crate::channel::ClientInfo::pack).
    client: Option<Arc<str>>,
    /// By request id and serial. Dropping an entry cancels its request.
    running: BTreeMap<(String, u64), oneshot::Sender<()>>,
}

impl Session {
    pub fn new(id: impl Into<Arc<str>>) -> Arc<Self> {
        Self::relayed(id, None)
    }

    /// A session whose requests may run on other replicas too.
    pub fn relayed(id: impl Into<Arc<str>>, relay: Option<Relay>) -> Arc<Self> {
        Arc::new(Self { id: id.into(), state: Mutex::default(), relay })
    }

    /// The session of a stdio connection or an in-process client, whose id no client sees.
    pub fn of_connection() -> Arc<Self> {
        // Random, as processes on other machines may share the store and have this one's id.
        let process = RandomState::new().hash_one(std::process::id());
        Self::new(format!("local:{process:x}:{}", SERIAL.fetch_add(1, Ordering::Relaxed)))
    }

    pub fn agree(&self, revision: Revision, client: Arc<str>) {
        let mut state = lock(&self.state);
        (state.revision, state.client) = (Some(revision), Some(client));
    }

    pub fn revision(&self) -> Revision {
        lock(&self.state).revision.unwrap_or_default()
    }

    pub fn has_agreed(&self) -> bool {
        lock(&self.state).revision.is_some()
    }

    pub fn client(&self) -> Option<Arc<str>> {
        lock(&self.state).client.clone()
    }

    /// Notes a running request from now on. The future ends when the client cancels it.
    pub fn cancellation(self: &Arc<Self>, id: &Value) -> impl Future<Output = ()> + Send + use<> {
        let (sender, cancelled) = oneshot::channel();
        let key = (id.to_string(), SERIAL.fetch_add(1, Ordering::Relaxed));
        lock(&self.state).running.insert(key.clone(), sender);
        let entry = Entry { session: self.clone(), key };
        async move {
            let _entry = entry;
            let _ = cancelled.await;
        }
    }

    pub fn cancel(&self, id: &Value) {
        self.cancel_here(id);
        if let Some(relay) = &self.relay {
            relay(&self.id, id);
        }
    }

    pub fn cancel_here(&self, id: &Value) {
        let id = id.to_string();
        let running = &mut lock(&self.state).running;
        let keys: Vec<_> =
            running.range((id.clone(), 0)..=(id, u64::MAX)).map(|(key, _)| key.clone()).collect();
        for key in &keys {
            running.remove(key);
        }
    }

    pub fn cancel_all(&self) {
        lock(&self.state).running.clear();
    }
}

struct Entry {
    session: Arc<Session>,
    key: (String, u64),
}

impl Drop for Entry {
    fn drop(&mut self) {
        lock(&self.session.state).running.remove(&self.key);
    }
}
