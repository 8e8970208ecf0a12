//! Confirms a write only once a failover would keep it.
//!
//! Redis answers before it replicates. `WAIT` closes that gap, but blocks its connection, so it has one of
//! its own. Replicas apply writes in order, so one `WAIT` after a write of its own confirms all earlier ones.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use redis::{RedisResult, cmd, pipe};

use super::connection::{Connection, NO_LISTENER};
use super::durability::Settings;
use super::link::Link;
use super::primary::{GRACE, Primary};
use crate::lock;
use crate::store::StoreError;
use crate::store::error::Result;

/// The longest `WAIT`. A failover is noticed between two of them.
const LONGEST_WAIT: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(super) struct Replication {
    /// By their addresses in a cluster. A single node has none.
    primaries: Mutex<BTreeMap<String, Arc<Primary>>>,
    /// The connection for `WAIT`, and the serial of the main connection that it goes with.
    waiting: tokio::sync::Mutex<Option<(u64, Connection)>>,
}

impl Link {
    /// Runs `write`, and waits until the replicas have what it wrote to `key`, or with no key, anywhere.
    /// After an error the write may be there, and may yet be lost.
    pub async fn replicated<T>(
        &self,
        key: Option<&str>,
        write: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        // Before the write, so that a failover in between shows as another process.
        let primaries = self.primaries_with_replicas(key);
        let written = write.await?;
        self.confirm(primaries).await.map(|()| written)
    }

    /// The primaries of `key`, or of all keys, whose writes need confirming.
    pub fn primaries_with_replicas(&self, key: Option<&str>) -> Vec<Arc<Primary>> {
        let primaries = lock(&self.replication.primaries);
        let needed = primaries.values().filter(|it| it.required(&self.address) > 0 && it.holds(key));
        needed.cloned().collect()
    }

    /// Fails if a write to this key could not be confirmed now.
    pub fn require_replicas(&self, key: &str) -> Result<()> {
        let mut primaries = self.primaries_with_replicas(Some(key)).into_iter();
        match primaries.find(|primary| primary.online < primary.expected.min(primary.required(&self.address)))
        {
            Some(primary) => Err(self.too_few(primary.online, &primary)),
            None => Ok(()),
        }
    }

    /// Waits until the replicas of these primaries have all that was written so far. Writes that wait at
    /// the same time share one `WAIT`.
    pub async fn confirm(&self, primaries: Vec<Arc<Primary>>) -> Result<()> {
        let written = Instant::now();
        for primary in primaries {
            let mut latest = primary.confirmation.lock().await;
            if latest.as_ref().is_none_or(|(began, _)| *began <= written) {
                *latest = Some((Instant::now(), self.wait_for_replicas(&primary).await));
            }
            latest.iter().try_for_each(|(_, result)| result.clone())?;
        }
        Ok(())
    }

    async fn wait_for_replicas(&self, primary: &Primary) -> Result<()> {
        let (required, time) = (primary.required(&self.address), LONGEST_WAIT.min(self.address.timeout / 2));
        let mut commands = pipe();
        commands.cmd("SET").arg(&primary.probe_key).arg(&["", "PX", "1000"]).ignore();
        commands.cmd("WAIT").arg(required).arg(time.as_millis() as u64);
        if !primary.run_id.is_empty() {
            commands.cmd("INFO").arg("server");
        }
        let answers =
            self.within_time(async { self.waiting_connection().await?.query_all(&commands).await }).await;
        if answers.is_err() {
            *self.replication.waiting.lock().await = None;
        }
        let answers: Vec<String> = self.report(answers)?;
        let confirmed = answers.first().and_then(|count| count.parse().ok()).unwrap_or(0);
        if answers.get(1).is_some_and(|info| !info.contains(&primary.run_id)) {
            *self.replication.waiting.lock().await = None;
            return Err(StoreError::unavailable(format!("the store {} has failed over", self.address.name)));
        }
        if confirmed < required { Err(self.too_few(confirmed, primary)) } else { Ok(()) }
    }

    async fn waiting_connection(&self) -> RedisResult<Connection> {
        let (serial, main) = self.connection().await?;
        let mut waiting = self.replication.waiting.lock().await;
        if let Some((_, connection)) = waiting.as_ref().filter(|(own, _)| *own == serial) {
            return Ok(connection.clone());
        }
        let connection = match main {
            Connection::Node(_) => Connection::to_node(&self.address, self.server(), NO_LISTENER).await?,
            Connection::Cluster(_) => Connection::to_cluster(&self.address, |_| Ok(())).await?,
        };
        Ok(waiting.insert((serial, connection)).1.clone())
    }

    fn too_few(&self, confirmed: usize, primary: &Primary) -> StoreError {
        StoreError::unavailable(format!(
            "only {confirmed} of the {} replicas of {} confirm changes, so a failover could lose this one",
            primary.required(&self.address),
            self.address.name
        ))
    }

    /// Whether any primary has replicas, or should have.
    pub fn has_replicas(&self) -> bool {
        lock(&self.replication.primaries).values().any(|primary| primary.expected > 0)
    }

    /// Notes each primary's replicas. It fails if Sentinels name another primary.
    pub async fn watch_replicas(
        &self,
        connection: &mut Connection,
        nodes: &BTreeMap<String, Settings>,
    ) -> RedisResult<()> {
        let known = lock(&self.replication.primaries).clone();
        let mut primaries = BTreeMap::new();
        for (node, settings) in nodes {
            let before = known.get(node).map(|primary| &**primary);
            let mut primary = Primary::observe(&self.address, settings, before, Instant::now());
            if matches!(connection, Connection::Node(_)) {
                let is_new = before.is_none_or(|before| before.run_id != primary.run_id);
                self.share_replica_count(connection, &mut primary, is_new).await;
            }
            if primary.online < primary.expected {
                if self.address.replicas.is_none() && before.is_none_or(|it| it.online == it.expected) {
                    tracing::warn!(
                        node,
                        "a replica of Redis is gone; priced calls are refused in case it was promoted"
                    );
                }
                if self.is_still_primary().await? {
                    primary.forget_lost_replicas();
                }
            }
            primaries.insert(node.clone(), Arc::new(primary));
        }
        *lock(&self.replication.primaries) = primaries;
        Ok(())
    }

    /// Keeps the count on the primary too, for a server or a command that connects in the middle of a
    /// failover. It is only a hint, so a Redis that is full or read-only may refuse it.
    async fn share_replica_count(&self, connection: &mut Connection, primary: &mut Primary, is_new: bool) {
        let key = self.address.key(format_args!("replicas:{}", primary.run_id));
        if is_new && let Ok(Some(count)) = connection.query(cmd("GET").arg(&key)).await {
            primary.expected = primary.expected.max(count);
        }
        if primary.expected > 0 && primary.online == primary.expected {
            let _ = connection
                .query::<()>(cmd("SET").arg(key).arg(primary.online).arg("EX").arg(GRACE.as_secs()))
                .await;
        }
    }
}
