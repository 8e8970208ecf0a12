//! The connection to a node or a cluster, which comes back by itself.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use redis::aio::MultiplexedConnection;
use redis::cluster::ClusterClient;
use redis::cluster_async::ClusterConnection;
use redis::cluster_routing::{MultipleNodeRoutingInfo, ResponsePolicy, RoutingInfo};
use redis::{AsyncConnectionConfig, Client, Cmd, FromRedisValue, PushInfo, PushKind};
use redis::{RedisError, RedisResult, Script, Value, cmd};
use tokio::sync::{mpsc, watch};
use tokio::time::{sleep, timeout};

use super::address::Address;
use super::durability::{Settings, hazard};
use crate::lock;
use crate::store::StoreError;
use crate::store::error::Result;

const RECONNECT_PAUSE: Duration = Duration::from_millis(200);

/// How often the settings are read again, as an operator or a failover may change them.
const CHECK_INTERVAL: Duration = Duration::from_secs(5);

pub(super) struct Link {
    pub address: Address,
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

#[derive(Clone)]
enum Connection {
    Node(MultiplexedConnection),
    /// It replaces its connections to nodes by itself.
    Cluster(ClusterConnection),
}

impl Link {
    pub async fn open(address: Address, notices: mpsc::UnboundedSender<String>) -> Result<Arc<Self>> {
        if address.certificates.is_some() {
            // A program that has installed another provider keeps that one.
            #[allow(deprecated, reason = "rustls marks it for having no post-quantum key exchange")]
            let _ = rustls::crypto::ring::default_provider().install_default();
        }
        let (channel, state) = (address.key("notices"), watch::Sender::new(State::Connecting));
        let (hazard, failed_at) = Default::default();
        let link = Arc::new(Self { address, channel, state, notices, hazard, failed_at });
        let connection = link.connect(0).await.map_err(|error| {
            StoreError::Unavailable(format!("cannot open the store {}: {error}", link.address.name))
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
            Err(StoreError::Unavailable(format!(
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

    async fn connection(&self) -> RedisResult<(u64, Connection)> {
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

    fn report<T>(&self, result: RedisResult<T>) -> Result<T> {
        let mut failed_at = lock(&self.failed_at);
        match &result {
            Err(error) if failed_at.replace(Instant::now()).is_none() => {
                tracing::error!(%error, "the store is failing; calls that need it are refused");
            }
            // Not at once, as one node of a cluster may fail while the others answer.
            Ok(_) if failed_at.take_if(|at| at.elapsed() >= CHECK_INTERVAL).is_some() => {
                tracing::info!("the store works again");
            }
            _ => {}
        }
        result.map_err(|error| {
            StoreError::Unavailable(format!("the store {} fails: {error}", self.address.name))
        })
    }

    async fn within_time<T>(&self, work: impl Future<Output = RedisResult<T>>) -> RedisResult<T> {
        let late = |_| Err(std::io::Error::from(std::io::ErrorKind::TimedOut).into());
        timeout(self.address.timeout, work).await.unwrap_or_else(late)
    }

    async fn connect(self: &Arc<Self>, serial: u64) -> RedisResult<Connection> {
        self.within_time(async {
            let mut connection = Connection::Node(self.connect_to_node(serial).await?);
            if connection
                .settings()
                .await?
                .iter()
                .any(|node| node.get("cluster_enabled").is_some_and(|on| on == "1"))
            {
                connection = Connection::Cluster(self.connect_to_cluster(serial).await?);
            }
            // It fails for as long as Redis is loading its data.
            connection.query::<()>(cmd("EXISTS").arg(&self.channel)).await?;
            self.check(&mut connection).await?;
            match &mut connection {
                Connection::Node(node) => node.subscribe(&self.channel).await?,
                Connection::Cluster(cluster) => cluster.subscribe(&self.channel).await?,
            }
            Ok(connection)
        })
        .await
    }

    async fn connect_to_node(self: &Arc<Self>, serial: u64) -> RedisResult<MultiplexedConnection> {
        let Address { server, certificates, .. } = &self.address;
        let client = match certificates {
            Some(certificates) => Client::build_with_tls(server.clone(), certificates.clone()),
            None => Client::open(server.clone()),
        };
        let config = AsyncConnectionConfig::new()
            .set_connection_timeout(None)
            .set_response_timeout(None)
            .set_pipeline_buffer_size(1024)
            .set_push_sender(self.listener(serial));
        client?.get_multiplexed_async_connection_with_config(&config).await
    }

    async fn connect_to_cluster(self: &Arc<Self>, serial: u64) -> RedisResult<ClusterConnection> {
        let Address { server, certificates, timeout, .. } = &self.address;
        let mut builder = ClusterClient::builder([server.clone()])
            .connection_timeout(*timeout)
            .response_timeout(*timeout)
            .retries(4)
            .min_retry_wait(10)
            .max_retry_wait(100)
            .push_sender(self.listener(serial));
        if let Some(certificates) = certificates {
            builder = builder.certs(certificates.clone());
        }
        builder.build()?.get_async_connection().await
    }

    fn listener(
        self: &Arc<Self>,
        serial: u64,
    ) -> impl Fn(PushInfo) -> std::result::Result<(), ()> + Send + Sync + use<> {
        let link = Arc::downgrade(self);
        move |mut push| {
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
        let found = connection.settings().await?.iter().find_map(|node| hazard(node, self.address.vouched));
        let before = std::mem::replace(&mut *lock(&self.hazard), found.clone());
        if let Some(hazard) = found.filter(|_| before.is_none()) {
            tracing::warn!(hazard, "nothing will be billed on this store");
        }
        Ok(())
    }
}

impl Connection {
    async fn query<T: FromRedisValue>(&mut self, command: &Cmd) -> RedisResult<T> {
        match self {
            Self::Node(node) => command.query_async(node).await,
            Self::Cluster(cluster) => command.query_async(cluster).await,
        }
    }

    /// The settings of each primary node, as far as it shows them.
    async fn settings(&mut self) -> RedisResult<Vec<Settings>> {
        let mut nodes = BTreeMap::<String, Settings>::new();
        for (node, info) in self.ask_each::<String>(&cmd("INFO")).await? {
            let lines = info.lines().filter_map(|line| line.split_once(':'));
            nodes.entry(node).or_default().extend(lines.map(|(name, value)| (name.into(), value.into())));
        }
        for (node, config) in self.ask_each::<Settings>(cmd("CONFIG").arg("GET").arg("*appendfsync*")).await?
        {
            nodes.entry(node).or_default().extend(config);
        }
        Ok(if nodes.is_empty() { vec![Settings::new()] } else { nodes.into_values().collect() })
    }

    /// Each primary node's answer, or none if the command is not allowed.
    async fn ask_each<T: FromRedisValue>(&mut self, command: &Cmd) -> RedisResult<Vec<(String, T)>> {
        let answers = match self {
            Self::Node(node) => command.query_async(node).await.map(|answer| vec![(String::new(), answer)]),
            Self::Cluster(cluster) => {
                let all = (MultipleNodeRoutingInfo::AllMasters, Some(ResponsePolicy::Special));
                let answers = cluster.route_command(command.clone(), RoutingInfo::MultiNode(all)).await;
                answers.and_then(Value::extract_error).and_then(|answers| {
                    Ok(HashMap::<String, T>::from_redis_value(answers)?.into_iter().collect())
                })
            }
        };
        match answers {
            Err(error) if matches!(error.code(), Some("ERR" | "NOPERM")) => Ok(Vec::new()),
            answers => answers,
        }
    }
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
