//! A store in Redis or Valkey, which several replicas share.
//!
//! The steps of a call are scripts that compare and count. All others are the steps of every store,
//! run on a [snapshot]. The connection lives on a thread of its own, so a step runs to its
//! end whatever becomes of the task that asked for it.

mod address;
mod admit;
mod backend;
mod calls;
mod connection;
mod durability;
mod encoding;
mod ledger;
mod link;
mod part;
mod primary;
mod records;
mod replication;
mod sentinel;
#[cfg(feature = "http")]
mod sessions;
mod settle;
mod snapshot;
mod tokens;
mod transfer;
mod usage;

use std::sync::atomic::{AtomicI64, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use redis::{FromRedisValue, cmd};
use serde_json::Value;
use tokio::runtime::Handle;
use tokio::sync::{mpsc, oneshot};
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};

use self::address::{Address, Partition};
use self::calls::Calls;
use self::link::{Link, Lua};
use super::backend::Subscriber;
use super::error::Result;
use super::pending::{pause_test_time, receive};
use super::{Pending, StoreError};
use crate::clock::{Micros, Moment, to_micros};
use crate::{Clock, lock};

/// The layout of the keys, kept in the key `format`.
const FORMAT: &str = "2";

/// The format before it. That one only lacks some keys, so nothing has to be rewritten.
const OLDER_FORMAT: &str = "1";

/// What that key holds in format 1 after a move that failed.
const OLDER_FILLING: &str = "filling";

/// The most items in one command, so that other commands never wait long.
const PAGE: usize = 1000;

/// How many requests of one bulk operation are on their way at once.
const BULK: usize = 256;

/// A script that works on one [`Partition`].
macro_rules! lua {
    ($file:literal) => {{
        static LUA: std::sync::LazyLock<super::link::Lua> = std::sync::LazyLock::new(|| {
            super::link::Lua::new(concat!(include_str!("scripts/common.lua"), include_str!($file)))
        });
        &*LUA
    }};
}
use lua;

pub(super) struct Redis {
    shared: Arc<Shared>,
    runtime: Handle,
    clock: Mutex<Clock>,
    /// Dropping it ends the thread.
    _running: oneshot::Sender<()>,
}

struct Shared {
    link: Arc<Link>,
    calls: Calls,
    subscribers: Mutex<Vec<Subscriber>>,
    /// The store's clock less this machine's.
    skew: AtomicI64,
    unfinished_jobs: AtomicUsize,
}

/// What a step works with, on the store's thread.
#[derive(Clone)]
struct Job {
    shared: Arc<Shared>,
    /// The time by a test's clock, which stands in for the store's.
    test_time: Option<Moment>,
}

impl Redis {
    pub(super) fn open(url: &str, must_exist: bool) -> Result<Self> {
        let address = Address::parse(url)?;
        let failed = |error| StoreError::unavailable(format!("cannot start the store's thread: {error}"));
        let (opened, opening) = std::sync::mpsc::channel();
        let (_running, dropped) = oneshot::channel();
        let serve = async move {
            let (sender, notices) = mpsc::unbounded_channel();
            let shared = Shared::open(address, sender, must_exist).await;
            let _ = opened.send(shared.clone().map(|shared| (shared, Handle::current())));
            if let Ok(shared) = shared {
                tokio::select! {
                    _ = async { tokio::join!(shared.link.maintain(), shared.renew_leases(), shared.hear(notices)) } => {}
                    _ = async { (dropped.await, shared.finish_jobs(0).await) } => {}
                }
            }
        };
        let run = move || {
            tokio::runtime::Builder::new_current_thread().enable_all().build().map(|on| on.block_on(serve))
        };
        std::thread::Builder::new()
            .name("toolcat-redis".into())
            .spawn(run)
            .map_err(|error| failed(error.to_string()))?;
        let (shared, runtime) = opening.recv().map_err(|error| failed(error.to_string()))??;
        Ok(Self { shared, runtime, clock: Mutex::default(), _running })
    }

    fn start<T: Send + 'static, Work>(&self, work: impl FnOnce(Job) -> Work) -> Pending<T>
    where
        Work: Future<Output = Result<T>> + Send + 'static,
    {
        let (answer, answered) = oneshot::channel();
        let job = self.job();
        let pause = job.test_time.and_then(|_| pause_test_time());
        let work = work(job);
        self.shared.spawn(&self.runtime, async move {
            let _ = answer.send(work.await);
            drop(pause);
        });
        Pending::Running(Box::pin(receive(answered)))
    }

    fn job(&self) -> Job {
        let clock = lock(&self.clock);
        Job { shared: self.shared.clone(), test_time: (!clock.is_system()).then(|| clock.moment(0)) }
    }
}

impl Shared {
    async fn open(
        address: Address,
        notices: mpsc::UnboundedSender<String>,
        must_exist: bool,
    ) -> Result<Arc<Self>> {
        let link = Link::open(address, notices).await?;
        let (key, name) = (link.address.key("format"), &link.address.name);
        let problem = match link.send::<Option<String>>(cmd("GET").arg(&key)).await?.as_deref() {
            Some(FORMAT) => None,
            Some(OLDER_FORMAT) => link.send(cmd("SET").arg(&key).arg(FORMAT)).await.map(|()| None)?,
            None if must_exist => Some(format!("there is no store at {name}")),
            None => link.send(cmd("SET").arg(&key).arg(FORMAT).arg("NX")).await.map(|()| None)?,
            Some(OLDER_FILLING) => {
                link.send::<()>(cmd("SET").arg(link.address.key("catalog")).arg(super::catalog::FILLING))
                    .await?;
                link.send(cmd("SET").arg(&key).arg(FORMAT)).await.map(|()| None)?
            }
            Some(format) => Some(format!(
                "the store {name} has format {format}, and toolcat {} reads format {FORMAT}; use the newer toolcat that wrote it",
                env!("CARGO_PKG_VERSION")
            )),
        };
        if let Some(problem) = problem {
            return Err(StoreError::unavailable(problem));
        }
        let (subscribers, skew, unfinished_jobs) = Default::default();
        Ok(Arc::new(Self { link, calls: Calls::new()?, subscribers, skew, unfinished_jobs }))
    }

    fn spawn(self: &Arc<Self>, runtime: &Handle, work: impl Future<Output = ()> + Send + 'static) {
        let shared = self.clone();
        shared.unfinished_jobs.fetch_add(1, Ordering::Relaxed);
        runtime.spawn(async move {
            work.await;
            shared.unfinished_jobs.fetch_sub(1, Ordering::Relaxed);
        });
    }

    /// Waits until only this many jobs are left, or Redis has had its time to answer them.
    async fn finish_jobs(&self, left: usize) {
        let finished = async {
            while self.unfinished_jobs.load(Ordering::Relaxed) > left {
                sleep(Duration::from_millis(2)).await;
            }
        };
        let _ = timeout(self.link.address.timeout, finished).await;
    }

    async fn hear(&self, mut notices: mpsc::UnboundedReceiver<String>) {
        while let Some(notice) = notices.recv().await {
            match notice.strip_prefix("turn ") {
                Some(call) => self.calls.wake(call),
                None => lock(&self.subscribers).retain(|subscriber| subscriber(&notice)),
            }
        }
    }
}

impl Job {
    fn link(&self) -> &Link {
        &self.shared.link
    }

    fn address(&self) -> &Address {
        &self.shared.link.address
    }

    /// About what the store's clock shows.
    fn now(&self) -> Moment {
        self.test_time.unwrap_or_else(|| {
            let wall = to_micros(SystemTime::now()) + self.shared.skew.load(Ordering::Relaxed);
            Moment { wall, steady: wall }
        })
    }

    /// Runs a script on a partition and these windows of it. It gives the store's time too.
    async fn run<T: FromRedisValue>(
        &self,
        lua: &Lua,
        partition: &Partition,
        windows: &[String],
        ask: &Value,
    ) -> Result<(Micros, T)> {
        let mut keys =
            Vec::from(["account", "live", "expiry", "queue", "ledger"].map(|name| partition.key(name)));
        keys.extend_from_slice(windows);
        let mut arguments = vec![ask.to_string(), self.link().channel.clone()];
        arguments
            .extend(self.test_time.iter().flat_map(|time| [time.wall.to_string(), time.steady.to_string()]));
        let (now, woken, result): (Micros, Vec<String>, T) =
            self.link().evaluate(lua, &keys, &arguments).await?;
        if self.test_time.is_none() {
            self.shared.skew.store(now - to_micros(SystemTime::now()), Ordering::Relaxed);
        }
        woken.iter().for_each(|call| self.shared.calls.wake(call));
        Ok((now, result))
    }
}

/// Does the same work for many items, some at a time, and gives the results in no order.
async fn in_bulk<I, T: Send + 'static, Work>(items: Vec<I>, work: impl Fn(I) -> Work) -> Result<Vec<T>>
where
    Work: Future<Output = Result<T>> + Send + 'static,
{
    let (mut results, mut items, mut running) = (Vec::new(), items.into_iter(), JoinSet::new());
    loop {
        running.extend(items.by_ref().take(BULK - running.len()).map(&work));
        let Some(result) = running.join_next().await else { return Ok(results) };
        results.push(result.map_err(|error| StoreError::unavailable(error.to_string()))??);
    }
}
