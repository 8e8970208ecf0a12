//! Tells one client of changes to the lists and to resources.
//!
//! A watcher compares what its client would be given now with what it saw last. So it does not matter where a change
//! came from: a command, another replica or a reload.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use foldhash::HashMap;
use serde_json::{Value, json};
use tokio::sync::watch;
use tokio::time::{Instant, sleep};
use toolcat_spec::Kind;

use super::subscriptions::{self, SUBSCRIPTION_TIME};
use super::{Answer, Peer, Protocol};
use crate::admission::Controls;
use crate::channel::Outbox;
use crate::store::topics::{CONTROLS, Listener, resource_topic};
use crate::{BoxFuture, lock};

pub(super) const SUBSCRIPTION_ID: &str = "io.modelcontextprotocol/subscriptionId";

/// How often a watcher looks at the controls, which its process has cached.
const TICK: Duration = Duration::from_secs(1);

/// How often it has its token checked again, unless the store says sooner that one has changed.
const RECHECK: Duration = Duration::from_secs(10);

const MOST_STREAMS_PER_TOKEN: usize = 100;

/// What all versions of a server's catalog share.
#[derive(Default)]
pub(super) struct Changes {
    /// The version that has last replaced another.
    pub latest: watch::Sender<Weak<Protocol>>,
    /// How many streams are open: in all, and for each account and token.
    streams: Mutex<(usize, HashMap<Owner, usize>)>,
}

type Owner = (Arc<str>, Arc<str>);

pub(super) struct Interests {
    /// For each of [`Kind::DECLARED`], whether its list is one.
    pub lists: [bool; 3],
    pub uris: BTreeSet<String>,
}

pub(super) struct Watcher {
    server: Arc<Protocol>,
    peer: Peer,
    owner: Owner,
    outbox: Outbox,
    /// The id of its `subscriptions/listen`. It is null for the stream of an MCP session.
    id: Value,
    interests: Interests,
    listener: Listener,
    reloads: watch::Receiver<Weak<Protocol>>,
    controls: Controls,
    /// A hash of what the client sees of each kind.
    seen: [u64; 3],
    /// When its token was checked, and the store's count of changes to tokens then.
    checked: (Instant, Option<i64>),
    renewed_at: Instant,
}

/// The stream of an MCP session, unless there is nothing to tell it or no room for it. It has no answer.
pub(crate) async fn watch_session(
    server: &Arc<Protocol>,
    mut peer: Peer,
    outbox: Outbox,
) -> Option<BoxFuture<'static, Option<Answer>>> {
    let can = Some(server.capabilities).filter(|can| can.notifies())?;
    // No request has this id, so only the session's end cancels it.
    let closed = peer.session.as_ref()?.cancellation(&json!([]));
    peer.caller = peer.caller.expanded(&server.env.contract.scopes);
    let lists = [true, can.resources, can.prompts].map(|has| has && can.lists_change);
    let watcher =
        Watcher::start(server, peer, outbox, Value::Null, Interests { lists, uris: BTreeSet::new() }).await?;
    Some(Box::pin(async {
        tokio::select! {
            () = closed => None,
            () = watcher.run() => None,
        }
    }))
}

impl Interests {
    pub fn to_json(&self) -> Value {
        let lists = Kind::DECLARED.into_iter().zip(self.lists).filter(|(_, is_wanted)| *is_wanted);
        let mut json =
            Value::from_iter(lists.map(|(kind, _)| (format!("{}ListChanged", kind.folder()), true)));
        if !self.uris.is_empty() {
            json["resourceSubscriptions"] = json!(self.uris);
        }
        json
    }
}

impl Watcher {
    /// `None` if too many are open. Streams leave half of the connections to calls.
    pub async fn start(
        server: &Arc<Protocol>,
        peer: Peer,
        outbox: Outbox,
        id: Value,
        interests: Interests,
    ) -> Option<Self> {
        let (owner, store) =
            ((peer.caller.account.clone(), peer.caller.token_id.clone()), server.env.admission.counts());
        {
            let (all, by_owner) = &mut *lock(&server.changes.streams);
            if *all >= server.env.bounds.connections.div_ceil(2)
                || by_owner.get(&owner) >= Some(&MOST_STREAMS_PER_TOKEN)
            {
                return None;
            }
            *all += 1;
            *by_owner.entry(owner.clone()).or_default() += 1;
        }
        let mut watcher = Self {
            server: server.clone(),
            listener: store.listen(Vec::new()),
            reloads: server.changes.latest.subscribe(),
            controls: None,
            seen: [0; 3],
            checked: (Instant::now(), server.env.admission.store().and_then(|store| store.token_changes())),
            renewed_at: Instant::now(),
            peer,
            owner,
            outbox,
            id,
            interests,
        };
        watcher.follow();
        watcher.read_subscriptions(false).await;
        watcher.controls = server.env.admission.controls().await;
        watcher.seen = watcher.look();
        Some(watcher)
    }

    /// Ends when the client has gone, its token no longer holds, or the server shuts down.
    pub async fn run(mut self) {
        while self.step().await.is_some() {}
    }

    async fn step(&mut self) -> Option<()> {
        let (mut topics, mut is_reloaded) = (BTreeSet::new(), false);
        tokio::select! {
            woken = self.listener.next() => topics = woken,
            _ = self.reloads.changed() => is_reloaded = true,
            () = sleep(TICK) => {}
            () = self.outbox.closed() => return None,
            () = self.server.pipeline.lifecycle.draining() => return None,
        }
        let had_own_lists = self.seen.map(|seen| seen != 0);
        if is_reloaded {
            self.reload()?;
        }
        let caller = self.peer.caller.clone();
        self.check_token().await?;
        let renews = self.renewed_at.elapsed() >= SUBSCRIPTION_TIME / 4;
        if renews || topics.iter().any(|topic| topic.starts_with("subscriptions ")) {
            topics.extend(self.read_subscriptions(renews).await);
        }
        let controls = self.server.env.admission.controls().await;
        let are_same = controls.as_ref().map(Arc::as_ptr) == self.controls.as_ref().map(Arc::as_ptr);
        if is_reloaded
            || !are_same
            || caller.plan != self.peer.caller.plan
            || caller.scopes != self.peer.caller.scopes
        {
            self.controls = controls;
            let before = self.seen;
            self.seen = self.look();
            for (at, kind) in
                Kind::DECLARED.into_iter().enumerate().filter(|(at, _)| self.interests.lists[*at])
            {
                // Any entry may have a new text after a reload, and other terms on another plan.
                let is_stale = (is_reloaded || caller.plan != self.peer.caller.plan) && had_own_lists[at];
                if is_stale || before[at] != self.seen[at] {
                    self.send(&format!("notifications/{}/list_changed", kind.folder()), Value::Null).await;
                }
            }
        }
        for uri in &self.interests.uris {
            if is_reloaded
                || [None, Some(&*self.owner.0)]
                    .iter()
                    .any(|account| topics.contains(&resource_topic(uri, *account)))
            {
                self.send("notifications/resources/updated", json!({"uri": uri})).await;
            }
        }
        Some(())
    }

    /// Moves to the latest version of the catalog, if that still has the endpoint.
    fn reload(&mut self) -> Option<()> {
        let latest = self.reloads.borrow_and_update().upgrade()?;
        let name = &self.server.env.contract.endpoints[self.peer.endpoint].name;
        // A catalog's one endpoint may have been renamed.
        let only = (latest.env.contract.endpoints.len() == 1).then_some(0);
        self.peer.endpoint = latest.env.contract.endpoints.iter().position(|it| it.name == *name).or(only)?;
        self.server = latest;
        self.follow();
        Some(())
    }

    async fn check_token(&mut self) -> Option<()> {
        let Some(recheck) = &self.peer.recheck else { return Some(()) };
        let changes = self.server.env.admission.store().and_then(|store| store.token_changes());
        if self.checked.0.elapsed() >= RECHECK || changes.is_some_and(|count| Some(count) != self.checked.1) {
            self.checked = (Instant::now(), changes.or(self.checked.1));
            self.peer.caller = recheck().await?.expanded(&self.server.env.contract.scopes);
        }
        Some(())
    }

    /// Takes up the subscriptions of an MCP session. It gives the topics that the former ones have had meanwhile.
    async fn read_subscriptions(&mut self, renews: bool) -> BTreeSet<String> {
        let store = self.server.env.admission.counts();
        let key = subscriptions::record(&self.peer)
            .filter(|_| self.id.is_null() && self.server.capabilities.resources);
        let uris = match key {
            Some(key) if renews => store
                .change_record(key, SUBSCRIPTION_TIME, |uris: &mut BTreeSet<String>| uris.clone())
                .await
                .ok(),
            Some(key) => store.json_record(key).await.ok(),
            None => None,
        };
        self.renewed_at = if renews { Instant::now() } else { self.renewed_at };
        uris.map(|uris| self.interests.uris = uris).map(|()| self.follow()).unwrap_or_default()
    }

    /// Listens to the topics of its interests, and gives those that the former listener has had.
    fn follow(&mut self) -> BTreeSet<String> {
        let accounts = [None, Some(&*self.owner.0)];
        let resources =
            self.interests.uris.iter().flat_map(|uri| accounts.map(|account| resource_topic(uri, account)));
        let session = subscriptions::record(&self.peer).map(|key| key.name).filter(|_| self.id.is_null());
        let listener = self
            .server
            .env
            .admission
            .counts()
            .listen(resources.chain(session).chain([CONTROLS.into()]).collect());
        std::mem::replace(&mut self.listener, listener).take()
    }

    /// It is 0 for a kind of which the client sees none.
    fn look(&self) -> [u64; 3] {
        let (contract, peer, mut seen) =
            (&self.server.env.contract, self.peer.clone().under(self.controls.clone()), [0_u64; 4]);
        for at in contract.endpoints[peer.endpoint].served().filter(|at| peer.sees(contract, *at)) {
            let hash = &mut seen[contract.tools[at].kind as usize];
            *hash = hash.wrapping_mul(0x0100_0000_01b3) ^ (at as u64 + 1);
        }
        [seen[0], seen[1], seen[2]]
    }

    pub async fn send(&self, method: &str, mut params: Value) {
        if !self.id.is_null() {
            params["_meta"] = json!({SUBSCRIPTION_ID: self.id});
        } else if !self.peer.session.as_ref().is_some_and(|session| session.has_agreed()) {
            return;
        }
        let mut message = json!({"jsonrpc": "2.0", "method": method});
        if !params.is_null() {
            message["params"] = params;
        }
        let _ = self.outbox.send(vec![message.to_string().into()]).await;
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        let (all, by_owner) = &mut *lock(&self.server.changes.streams);
        *all -= 1;
        if by_owner.get_mut(&self.owner).map(|own| std::mem::replace(own, *own - 1)) == Some(1) {
            by_owner.remove(&self.owner);
        }
    }
}
