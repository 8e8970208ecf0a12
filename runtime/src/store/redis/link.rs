//! The connection to a node or a cluster, which comes back by itself.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use redis::{Cmd, ConnectionInfo, FromRedisValue, PushKind, RedisError, RedisResult, Script, Value, cmd};
use tokio::sync::{mpsc, watch};
use tokio::time::{sleep, timeout};

use super::address::Address;
use super::connection::{Connection, Listener, failure};
use super::durability::hazard;
use super::replication::Replication;
use super::sentinel::find_primary;
use crate::lock;
use crate::store::StoreError;
use crate::store::error::Result;

const RECONNECT_PAUSE: Duration = Duration::from_millis(200);

/// How often the settings and the replicas of Redis are read. A new replica must be known before it can be promoted.
const CHECK_INTERVAL: Duration = Duration::from_secs(1);

/// How long Redis must work before the log says that it is back.
const RECOVERY_TIME: Duration = Duration::from_secs(5);

const VERSION_PREFIX: &str = "catalog:";

pub(super) struct Link {
    pub address: Arc<Address>,
    pub replication: Replication,
    server: Mutex<ConnectionInfo>,
    version_channel: Mutex<Option<String>>,
    /// Where replicas tell each other of free slots and cancellations.
    pub channel: String,
    state: watch::Sender<State>,
    notices: mpsc::UnboundedSender<String>,
    hazard: Mutex<Option<String>>,
    failed_at: Mutex<Option<Instant>>,
}

#[derive(Clone)]
enum State {
    /// The number tells this connection from those before it.
    Up(u64, Connection),
    /// The connection has just been lost. Commands wait for one try at another.
    Connecting,
    /// Commands fail at once.
    Down(RedisError),
}

impl Link {
    pub async fn open(address: Address, notices: mpsc::UnboundedSender<String>) -> Result<Arc<Self>> {
        if address.certificates.is_some() {
            // A program that has installed another provider keeps that one.
            #[allow(deprecated, reason = "rustls marks it for having no post-quantum key exchange")]
            let _ = rustls::crypto::ring::default_provider().install_default();
        }
        let (channel, state) = (address.key("notices"), watch::Sender::new(State::Connecting));
        let (hazard, failed_at, replication, version_channel) = Default::default();
        let (server, address) = (Mutex::new(address.server.clone()), Arc::new(address));
        let link = Arc::new(Self {
            address,
            replication,
            server,
            version_channel,
            channel,
            state,
            notices,
            hazard,
            failed_at,
        });
        let connection = link.connect(0).await.map_err(|error| {
            StoreError::caused_by(format!("cannot open the store {}: {error}", link.address.name), error)
        })?;
        link.state.send_replace(State::Up(0, connection));
        Ok(link)
    }

    /// Reconnects when the connection is lost, and watches the settings while it is not.
    pub async fn maintain(self: &Arc<Self>) {
        let mut states = self.state.subscribe();
        for serial in 1.. {
            let state = states.borrow_and_update().clone();
            if let State::Up(serial, mut connection) = state {
                if timeout(CHECK_INTERVAL, states.changed()).await.is_err()
                    && self.within_time(self.check(&mut connection)).await.is_err()
                {
                    self.give_up(serial);
                }
                continue;
            }
            match self.connect(serial).await {
                Ok(connection) => drop(self.state.send_replace(State::Up(serial, connection))),
                Err(error) => {
                    self.state.send_replace(State::Down(error));
                    sleep(RECONNECT_PAUSE).await;
                }
            }
        }
    }

    /// Fails if Redis is known to be out of reach.
    pub fn require_up(&self) -> Result<()> {
        match &*self.state.borrow() {
            State::Down(error) => self.report(Err(error.clone())),
            _ => Ok(()),
        }
    }

    /// Fails if Redis may lose what it acknowledges.
    pub fn require_durable(&self) -> Result<()> {
        lock(&self.hazard).as_ref().map_or(Ok(()), |hazard| {
            Err(StoreError::unavailable(format!(
                "the store {} cannot keep a ledger: {hazard}",
                self.address.name
            )))
        })
    }

    /// Sends a command, and again if the connection breaks first. So it must be safe to repeat.
    pub async fn send<T: FromRedisValue>(&self, command: &Cmd) -> Result<T> {
        self.report(self.deliver(command).await)
    }

    /// Runs a script, which Redis forgets when it restarts.
    pub async fn evaluate<T: FromRedisValue>(
        &self,
        lua: &Lua,
        keys: &[String],
        arguments: &[String],
    ) -> Result<T> {
        let command = |name, script: &str| {
            let mut command = cmd(name);
            command.arg(script).arg(keys.len()).arg(keys).arg(arguments);
            command
        };
        self.report(match self.deliver(&command("EVALSHA", lua.script.get_hash())).await {
            Err(error) if error.code() == Some("NOSCRIPT") => {
                self.deliver(&command("EVAL", lua.source)).await
            }
            result => result,
        })
    }

    async fn deliver<T: FromRedisValue>(&self, command: &Cmd) -> RedisResult<T> {
        let (mut used, mut pause) = (None, Duration::ZERO);
        let attempts = async {
            loop {
                let (serial, mut connection) = self.connection().await?;
                used = Some(serial);
                match (connection.query::<Value>(command).await, connection) {
                    (Err(error), Connection::Node(_)) if is_lost(&error) => self.give_up(serial),
                    (result, _) => return Ok(T::from_redis_value(result?)?),
                }
                sleep(pause).await;
                pause = RECONNECT_PAUSE.min(pause * 2 + Duration::from_millis(1));
            }
        };
        let result = self.within_time(attempts).await;
        if let Some(serial) = used.filter(|_| result.as_ref().is_err_and(RedisError::is_timeout)) {
            self.give_up(serial);
        }
        result
    }

    pub async fn connection(&self) -> RedisResult<(u64, Connection)> {
        let mut states = self.state.subscribe();
        loop {
            let state = states.borrow_and_update().clone();
            match state {
                State::Up(serial, connection) => return Ok((serial, connection)),
                State::Down(error) => return Err(error),
                State::Connecting => drop(states.changed().await),
            }
        }
    }

    fn give_up(&self, broken: u64) {
        self.state.send_if_modified(|state| {
            let is_current = matches!(state, State::Up(serial, Connection::Node(_)) if *serial == broken);
            if is_current {
                *state = State::Connecting;
            }
            is_current
        });
    }

    pub fn report<T>(&self, result: RedisResult<T>) -> Result<T> {
        let mut failed_at = lock(&self.failed_at);
        match &result {
            Err(error) if failed_at.replace(Instant::now()).is_none() => {
                tracing::error!(%error, "the store is failing; calls that need it are refused");
            }
            // Not at once, as one node of a cluster may fail while the others answer.
            Ok(_) if failed_at.take_if(|at| at.elapsed() >= RECOVERY_TIME).is_some() => {
                tracing::info!("the store works again");
            }
            _ => {}
        }
        result.map_err(|error| {
            StoreError::caused_by(format!("the store {} fails: {error}", self.address.name), error)
        })
    }

    pub async fn within_time<T>(&self, work: impl Future<Output = RedisResult<T>>) -> RedisResult<T> {
        let late = |_| Err(std::io::Error::from(std::io::ErrorKind::TimedOut).into());
        timeout(self.address.timeout, work).await.unwrap_or_else(late)
    }

    /// The node that was connected to last.
    pub fn server(&self) -> ConnectionInfo {
        lock(&self.server).clone()
    }

    /// Whether the connected node is known to be the primary. It fails if Sentinels name another.
    pub async fn is_still_primary(&self) -> RedisResult<bool> {
        let Some(sentinels) = &self.address.sentinels else { return Ok(true) };
        match find_primary(&self.address, sentinels).await {
            Ok(answer)
                if answer.has_quorum
                    && answer.primary.addr().to_string() != self.server().addr().to_string() =>
            {
                tracing::warn!(primary = %answer.primary.addr(), "the Sentinels name another primary");
                Err(failure("it is no longer the primary"))
            }
            answer => Ok(answer.is_ok_and(|answer| answer.has_quorum)),
        }
    }

    /// Shows which version of the catalog this process serves, by a subscription that ends with it.
    pub async fn show_version(&self, id: &str) -> Result<()> {
        let channel = self.address.key(format_args!("{VERSION_PREFIX}{id}"));
        let before = lock(&self.version_channel).replace(channel.clone());
        let shown = self.within_time(async {
            let (_, mut connection) = self.connection().await?;
            if let Some(before) = before {
                connection.unsubscribe(&before).await?;
            }
            announce(&mut connection, &channel).await
        });
        self.report(shown.await)
    }

    /// The versions of the catalog that living processes serve, as far as Redis tells.
    pub async fn served_versions(&self) -> Result<Vec<String>> {
        let prefix = self.address.key(VERSION_PREFIX);
        let channels: Vec<String> =
            match self.deliver(cmd("PUBSUB").arg("CHANNELS").arg(format!("{prefix}*"))).await {
                Err(error) if matches!(error.code(), Some("ERR" | "NOPERM")) => Vec::new(),
                channels => self.report(channels)?,
            };
        Ok(channels.iter().filter_map(|channel| channel.strip_prefix(&prefix)).map(str::to_owned).collect())
    }

    async fn connect(self: &Arc<Self>, serial: u64) -> RedisResult<Connection> {
        self.within_time(async {
            if let Some(sentinels) = &self.address.sentinels {
                *lock(&self.server) = find_primary(&self.address, sentinels).await?.primary;
            }
            let mut connection =
                Connection::to_node(&self.address, self.server(), Some(self.listener(serial))).await?;
            let node = connection.settings().await?.into_values().next().unwrap_or_default();
            let has = |name: &str, value: &str| node.get(name).is_some_and(|found| found == value);
            if has("redis_mode", "sentinel") || has("server_mode", "sentinel") {
                return Err(failure("it is a Sentinel: write redis+sentinel://HOST:PORT/NAME"));
            } else if self.address.sentinels.is_some() && has("role", "slave") {
                return Err(failure("the node that the Sentinels name is not the primary yet"));
            } else if has("cluster_enabled", "1") {
                connection = Connection::to_cluster(&self.address, self.listener(serial)).await?;
            }
            // It fails for as long as Redis is loading its data.
            connection.query::<()>(cmd("EXISTS").arg(&self.channel)).await?;
            self.check(&mut connection).await?;
            connection.subscribe(&self.channel).await?;
            let version = lock(&self.version_channel).clone();
            if let Some(channel) = version {
                announce(&mut connection, &channel).await?;
            }
            Ok(connection)
        })
        .await
    }

    fn listener(self: &Arc<Self>, serial: u64) -> impl Listener + use<> {
        let link = Arc::downgrade(self);
        move |mut push: redis::PushInfo| {
            let link = link.upgrade().ok_or(())?;
            match (push.kind, push.data.pop().map(String::from_redis_value)) {
                (PushKind::Message, Some(Ok(notice))) => drop(link.notices.send(notice)),
                (PushKind::Disconnection, _) => link.give_up(serial),
                _ => {}
            }
            Ok(())
        }
    }

    async fn check(&self, connection: &mut Connection) -> RedisResult<()> {
        let nodes = connection.settings().await?;
        let found = nodes.values().find_map(|node| hazard(node, self.address.vouched));
        let before = std::mem::replace(&mut *lock(&self.hazard), found.clone());
        if let Some(hazard) = found.filter(|_| before.is_none()) {
            tracing::warn!(hazard, "nothing will be billed on this store");
        }
        self.watch_replicas(connection, &nodes).await
    }
}

/// A user who may only use the channel of notices still gets a working store.
async fn announce(connection: &mut Connection, channel: &str) -> RedisResult<()> {
    connection
        .subscribe(channel)
        .await
        .or_else(|error| if error.code() == Some("NOPERM") { Ok(()) } else { Err(error) })
}

/// After a failover, the old primary may still answer, as a replica.
fn is_lost(error: &RedisError) -> bool {
    error.is_io_error() || error.is_unrecoverable_error() || error.code() == Some("READONLY")
}

/// A Lua script.
pub(super) struct Lua {
    source: &'static str,
    script: Script,
}

impl Lua {
    pub fn new(source: &'static str) -> Self {
        Self { source, script: Script::new(source) }
    }
}
