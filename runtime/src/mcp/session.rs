//! One MCP session: what its handshake agreed, the requests that it can cancel, and those that wait for
//! the client.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use serde_json::Value;
use tokio::sync::oneshot;

use super::Revision;
use crate::channel::{ClientInfo, Requests};
use crate::lock;

/// Tells apart sessions within this process, and running requests that share an id.
static SERIAL: AtomicU64 = AtomicU64::new(0);

pub(crate) struct Session {
    pub id: Arc<str>,
    state: Mutex<State>,
    relay: Option<Relay>,
}

/// Passes a message of the session with this id on to other replicas.
pub(crate) type Relay = Arc<dyn Fn(&str, Relayed<'_>) + Send + Sync>;

/// A message for a call that may run on another replica.
#[cfg_attr(not(feature = "http"), expect(dead_code))]
pub(crate) enum Relayed<'a> {
    /// The id of a request that the client cancels.
    Cancellation(&'a Value),
    /// The client's response to a request of the server's.
    Response(&'a Value),
}

#[derive(Default)]
struct State {
    /// `None` until the handshake.
    revision: Option<Revision>,
    /// What the client has said of itself, [packed](ClientInfo::pack).
    client: Option<Arc<str>>,
    /// The server's own requests, if the client takes any.
    requests: Option<Arc<Requests>>,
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
        if ClientInfo::unpack(Some(client.clone())).capabilities().get("elicitation").is_some() {
            state.requests.get_or_insert_default();
        }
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

    pub fn requests(&self) -> Option<Arc<Requests>> {
        lock(&self.state).requests.clone()
    }

    /// Takes the client's response to a request of the server's.
    pub fn respond(&self, response: Value) {
        if let Some((unclaimed, relay)) =
            self.requests().and_then(|it| it.respond(response)).zip(self.relay.as_ref())
        {
            relay(&self.id, Relayed::Response(&unclaimed));
        }
    }

    /// Notes that no more responses will come.
    pub fn close_requests(&self) {
        self.requests().inspect(|requests| requests.close());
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
            relay(&self.id, Relayed::Cancellation(id));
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
        self.close_requests();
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
