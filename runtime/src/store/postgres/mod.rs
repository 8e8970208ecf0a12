//! A store in PostgreSQL, which several replicas share.
//!
//! The rules are the [steps](super::steps) of every store. The [writer] runs them in groups, on rows that it has
//! fetched ahead. The connections live on a thread of their own, so a step runs to its end whatever becomes of
//! the task that asked for it.

mod activity;
mod address;
mod backend;
mod batch;
mod calls;
mod connection;
mod format;
mod job;
mod notices;
mod rows;
#[cfg(feature = "http")]
mod sessions;
mod tables;
mod windows;
mod writer;

use std::sync::atomic::{AtomicBool, AtomicI64};
use std::sync::{Arc, Mutex, Once, mpsc};
use std::thread::Builder;
use std::time::{Duration, Instant};

use foldhash::HashMap;
use tokio::runtime::Handle;
use tokio::sync::{Notify, oneshot};

use self::address::Address;
use self::connection::Connections;
use self::job::Job;
use self::writer::Writer;
use super::StoreError;
use super::backend::Subscriber;
use super::claim::Claim;
use super::error::Result;
use super::tokens::random_hex;
use crate::{Clock, lock};

/// How long dropping the store waits for the writer to end.
const CLOSING_TIME: Duration = Duration::from_secs(1);

pub(super) struct Postgres {
    shared: Arc<Shared>,
    runtime: Handle,
    /// Dropping it ends the writer.
    queue: Option<mpsc::Sender<Job>>,
    writer_ended: Mutex<mpsc::Receiver<()>>,
    clock: Mutex<Clock>,
    listening: Once,
}

struct Shared {
    connections: Connections,
    /// Tells this replica from every other.
    replica: String,
    /// The script that begins a writer's transaction.
    begin: String,
    /// The version of the catalog that this process serves.
    version: Mutex<Option<String>>,
    /// The calls that have a lease.
    calls: Mutex<HashMap<i64, Call>>,
    has_had_calls: AtomicBool,
    /// The latest time that any replica has counted a rate window by.
    steady_time: AtomicI64,
    subscribers: Mutex<Vec<Subscriber>>,
    /// The store's count of changes to tokens, and when that was asked for.
    token_changes: Mutex<Option<(i64, Instant)>>,
}

struct Call {
    claim: Arc<Claim>,
    /// Wakes it while it is in a queue.
    waiter: Option<Arc<Notify>>,
}

impl Postgres {
    pub fn open(url: &str, must_exist: bool) -> Result<Self> {
        let shared = Arc::new(Shared::new(Address::parse(url)?)?);
        let failed = |error: &dyn std::fmt::Display| {
            StoreError::unavailable(format!("cannot start the store's thread: {error}"))
        };
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()
            .map_err(|error| failed(&error))?;
        let (handle, (keep_running, stop)) = (runtime.handle().clone(), oneshot::channel::<()>());
        Builder::new()
            .name("toolcat-postgres".into())
            .spawn(move || runtime.block_on(stop))
            .map_err(|error| failed(&error))?;

        let ((opened, opening), connections) = (mpsc::channel(), shared.connections.clone());
        handle.spawn(async move { opened.send(format::prepare(&connections, must_exist).await) });
        opening.recv().map_err(|error| failed(&error))??;

        let ((queue, jobs), (ended, writer_ended)) = (mpsc::channel(), mpsc::channel());
        let writer = Writer::new(shared.clone(), handle.clone());
        let write = move || {
            writer.run(jobs);
            drop((keep_running, ended));
        };
        Builder::new().name("toolcat-writer".into()).spawn(write).map_err(|error| failed(&error))?;
        Ok(Self {
            shared,
            runtime: handle,
            queue: Some(queue),
            writer_ended: writer_ended.into(),
            clock: Mutex::default(),
            listening: Once::new(),
        })
    }

    /// Starts to listen for notices, which a command has no use for. It blocks until that has been tried once.
    fn listen(&self) {
        self.listening.call_once(|| {
            let (tried, trying) = mpsc::channel();
            self.runtime.spawn(notices::listen(self.shared.clone(), tried));
            let _ = trying.recv_timeout(self.shared.connections.address.timeout);
        });
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        self.queue = None;
        let _ = lock(&self.writer_ended).recv_timeout(CLOSING_TIME);
    }
}

impl Shared {
    fn new(address: Address) -> Result<Self> {
        // A replica that stalls with the lock is cut off. Plans are fixed, as tables start empty and grow fast.
        let begin = format!(
            "BEGIN ISOLATION LEVEL READ COMMITTED;
             SET LOCAL idle_in_transaction_session_timeout = {stall}; SET LOCAL lock_timeout = {wait};
             SET LOCAL plan_cache_mode = force_generic_plan; SET LOCAL enable_seqscan = off; SET LOCAL jit = off;
             SELECT pg_advisory_xact_lock({key}), CASE current_setting('synchronous_commit')
                WHEN 'off' THEN set_config('synchronous_commit', 'on', true) END",
            stall = (address.timeout / 2).as_millis(),
            wait = address.timeout.as_millis(),
            key = address.lock_key(),
        );
        let (version, calls, has_had_calls, steady_time, subscribers, token_changes) = Default::default();
        let (connections, replica) = (Connections::new(address), random_hex::<6>()?);
        Ok(Self {
            connections,
            replica,
            begin,
            version,
            calls,
            has_had_calls,
            steady_time,
            subscribers,
            token_changes,
        })
    }

    /// Whether this process is a server, and not a command.
    fn is_serving(&self) -> bool {
        lock(&self.version).is_some()
    }

    /// Tells a call, if it is this replica's, that a slot has passed to it.
    fn wake(&self, call: &str) {
        let lease = call
            .strip_prefix(&self.replica)
            .and_then(|rest| i64::from_str_radix(rest.strip_prefix('-')?, 16).ok());
        lease.and_then(|lease| self.waiter(lease)).inspect(|waiter| waiter.notify_one());
    }

    fn waiter(&self, lease: i64) -> Option<Arc<Notify>> {
        lock(&self.calls).get(&lease)?.waiter.clone()
    }

    fn wake_waiting(&self) {
        lock(&self.calls)
            .values()
            .filter_map(|call| call.waiter.as_ref())
            .for_each(|waiter| waiter.notify_one());
    }
}
