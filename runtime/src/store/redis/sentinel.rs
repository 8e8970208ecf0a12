//! Asks Sentinels which node is the primary.

use std::sync::Arc;

use redis::{ConnectionAddr, ConnectionInfo, RedisResult, cmd};
use tokio::task::JoinSet;
use tokio::time::timeout;

use super::address::{Address, Sentinels};
use super::connection::{Connection, NO_LISTENER, failure};

/// What a Sentinel says.
pub(super) struct Answer {
    pub primary: ConnectionInfo,
    /// Whether it reaches enough others for a failover. If not, they may have made one without it.
    pub has_quorum: bool,
}

/// The first answer of a Sentinel with a quorum, or else of any.
pub(super) async fn find_primary(address: &Arc<Address>, sentinels: &Sentinels) -> RedisResult<Answer> {
    let mut asking = JoinSet::from_iter(sentinels.servers.iter().map(|server| {
        timeout(address.timeout / 2, ask(address.clone(), server.clone(), sentinels.primary.clone()))
    }));
    let mut best = Err(failure("no Sentinel answers"));
    while let Some(answer) = asking.join_next().await {
        match answer {
            Ok(Ok(Ok(answer))) if answer.has_quorum => return Ok(answer),
            Ok(Ok(answer)) if best.is_err() => best = answer,
            _ => {}
        }
    }
    best
}

async fn ask(address: Arc<Address>, sentinel: ConnectionInfo, name: String) -> RedisResult<Answer> {
    let mut connection = Connection::to_node(&address, sentinel, NO_LISTENER).await?;
    let found: Option<(String, u16)> =
        connection.query(cmd("SENTINEL").arg("GET-MASTER-ADDR-BY-NAME").arg(&name)).await?;
    let (found_host, found_port) =
        found.ok_or_else(|| failure(format!("the Sentinel watches no `{name}`")))?;
    // A user who may not ask this has to be taken at the Sentinel's word.
    let quorum = connection.query::<()>(cmd("SENTINEL").arg("CKQUORUM").arg(&name)).await;
    let has_quorum = quorum.err().is_none_or(|error| error.code() == Some("NOPERM"));
    let mut location = address.server.addr().clone();
    if let ConnectionAddr::Tcp(host, port) | ConnectionAddr::TcpTls { host, port, .. } = &mut location {
        (*host, *port) = (found_host, found_port);
    }
    Ok(Answer { primary: address.server.clone().set_addr(location), has_quorum })
}
