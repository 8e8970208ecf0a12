//! One connection to a node or a cluster.

use std::collections::{BTreeMap, HashMap};

use redis::aio::MultiplexedConnection;
use redis::cluster::ClusterClient;
use redis::cluster_async::ClusterConnection;
use redis::cluster_routing::{MultipleNodeRoutingInfo, ResponsePolicy, RoutingInfo};
use redis::{AsyncConnectionConfig, Client, Cmd, ConnectionInfo, FromRedisValue, Pipeline, PushInfo};
use redis::{RedisResult, Value, cmd};

use super::address::Address;
use super::durability::Settings;

/// Takes what a server pushes. An error means that it wants no more.
pub(super) trait Listener: Fn(PushInfo) -> Result<(), ()> + Send + Sync + 'static {}

impl<F: Fn(PushInfo) -> Result<(), ()> + Send + Sync + 'static> Listener for F {}

#[derive(Clone)]
pub(super) enum Connection {
    Node(MultiplexedConnection),
    /// It replaces its connections to nodes by itself.
    Cluster(ClusterConnection),
}

impl Connection {
    pub async fn to_node(
        address: &Address,
        server: ConnectionInfo,
        listener: Option<impl Listener>,
    ) -> RedisResult<Self> {
        let client = match &address.certificates {
            Some(certificates) => Client::build_with_tls(server, certificates.clone()),
            None => Client::open(server),
        };
        let config = AsyncConnectionConfig::new()
            .set_connection_timeout(None)
            .set_response_timeout(None)
            .set_pipeline_buffer_size(1024);
        let config = listener.into_iter().fold(config, AsyncConnectionConfig::set_push_sender);
        client?.get_multiplexed_async_connection_with_config(&config).await.map(Self::Node)
    }

    pub async fn to_cluster(address: &Address, listener: impl Listener) -> RedisResult<Self> {
        let mut builder = ClusterClient::builder([address.server.clone()])
            .connection_timeout(address.timeout)
            .response_timeout(address.timeout)
            .retries(4)
            .min_retry_wait(10)
            .max_retry_wait(100)
            .push_sender(listener);
        if let Some(certificates) = &address.certificates {
            builder = builder.certs(certificates.clone());
        }
        builder.build()?.get_async_connection().await.map(Self::Cluster)
    }

    pub async fn query<T: FromRedisValue>(&mut self, command: &Cmd) -> RedisResult<T> {
        match self {
            Self::Node(node) => command.query_async(node).await,
            Self::Cluster(cluster) => command.query_async(cluster).await,
        }
    }

    /// In a cluster, all commands go to the node of the one that has a key.
    pub async fn query_all<T: FromRedisValue>(&mut self, commands: &Pipeline) -> RedisResult<T> {
        match self {
            Self::Node(node) => commands.query_async(node).await,
            Self::Cluster(cluster) => commands.query_async(cluster).await,
        }
    }

    pub async fn subscribe(&mut self, channel: &str) -> RedisResult<()> {
        match self {
            Self::Node(node) => node.subscribe(channel).await,
            Self::Cluster(cluster) => cluster.subscribe(channel).await,
        }
    }

    pub async fn unsubscribe(&mut self, channel: &str) -> RedisResult<()> {
        match self {
            Self::Node(node) => node.unsubscribe(channel).await,
            Self::Cluster(cluster) => cluster.unsubscribe(channel).await,
        }
    }

    /// The settings of each primary as far as it shows them, by its address in a cluster. There, `slots`
    /// has the ranges that it serves.
    pub async fn settings(&mut self) -> RedisResult<BTreeMap<String, Settings>> {
        let mut nodes = BTreeMap::<String, Settings>::new();
        for (node, info) in self.ask_each::<String>(&cmd("INFO")).await? {
            let lines = info.lines().filter_map(|line| line.split_once(':'));
            nodes.entry(node).or_default().extend(lines.map(|(name, value)| (name.into(), value.into())));
        }
        for (node, config) in self.ask_each::<Settings>(cmd("CONFIG").arg("GET").arg("*appendfsync*")).await?
        {
            nodes.entry(node).or_default().extend(config);
        }
        if matches!(self, Self::Cluster(_)) {
            for (node, lines) in self.ask_each::<String>(cmd("CLUSTER").arg("NODES")).await? {
                let own = lines.lines().find(|line| line.contains("myself")).unwrap_or_default();
                let slots = own.splitn(9, ' ').nth(8).unwrap_or_default();
                nodes.entry(node).or_default().insert("slots".into(), slots.into());
            }
        }
        if nodes.is_empty() {
            nodes.insert(String::new(), Settings::new());
        }
        Ok(nodes)
    }

    /// Each primary's answer, or none if the command is not allowed.
    pub async fn ask_each<T: FromRedisValue>(&mut self, command: &Cmd) -> RedisResult<Vec<(String, T)>> {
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

/// For a connection that subscribes to nothing.
pub(super) const NO_LISTENER: Option<fn(PushInfo) -> Result<(), ()>> = None;

/// An error of toolcat's own, among those of the client.
pub(super) fn failure(text: impl Into<String>) -> redis::RedisError {
    std::io::Error::other(text.into()).into()
}
