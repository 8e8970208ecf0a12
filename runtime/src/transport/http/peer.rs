//! The other end of a request's connection.

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use http::request::Parts;
use tokio::sync::OnceCell;

/// A client's socket. [`serve`](super::serve) puts it in the extensions of each request.
pub(super) struct Socket {
    address: SocketAddr,
    /// What it is connected to, if that is known.
    server: Option<SocketAddr>,
    is_foreign: OnceCell<bool>,
}

impl Socket {
    pub fn new(address: SocketAddr, server: Option<SocketAddr>) -> Self {
        Self { address, server, is_foreign: OnceCell::new() }
    }

    async fn is_foreign(&self) -> bool {
        *self.is_foreign.get_or_init(|| super::owner::is_foreign(self.address, self.server)).await
    }
}

/// What tells a service who its peer is.
#[derive(Clone, Copy)]
pub(super) enum PeerSource {
    Listener,
    Socket(fn(&Parts) -> Option<SocketAddr>),
    Address(fn(&Parts) -> Option<IpAddr>),
}

impl PeerSource {
    pub fn address(self, head: &Parts) -> Option<IpAddr> {
        let address = match self {
            Self::Listener => head.extensions.get::<Arc<Socket>>()?.address.ip(),
            Self::Socket(find) => find(head)?.ip(),
            Self::Address(find) => find(head)?,
        };
        Some(address.to_canonical())
    }

    /// Whether the system says that a loopback peer is neither this process's user nor root.
    pub async fn is_foreign(self, head: &Parts) -> bool {
        match (head.extensions.get::<Arc<Socket>>(), self) {
            (Some(socket), _) => socket.is_foreign().await,
            (None, Self::Socket(find)) => match find(head) {
                Some(address) => Socket::new(address, None).is_foreign().await,
                None => true,
            },
            (None, _) => false,
        }
    }
}
