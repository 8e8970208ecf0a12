//! What a store that replicas share is asked about MCP sessions.

use super::Store;
use super::backend::Subscriber;
use super::error::Result;
use crate::{Bounds, Caller};

/// A request for one session.
#[cfg_attr(not(feature = "redis"), expect(dead_code))]
pub(crate) struct SessionRequest<'a> {
    pub action: SessionAction,
    pub id: &'a str,
    /// Whose the session must be. `None` is anybody's.
    pub owner: Option<&'a Caller>,
    /// The path of the endpoint that it must be at.
    pub endpoint: &'a str,
    pub bounds: &'a Bounds,
}

#[cfg_attr(not(feature = "redis"), expect(dead_code))]
pub(crate) enum SessionAction {
    /// Keeps the session, with what its handshake agreed.
    Open(String),
    Find,
    Close,
}

impl Store {
    /// The session's handshake, if there is such a session.
    pub(crate) async fn session(&self, request: SessionRequest<'_>) -> Result<Option<String>> {
        self.backend().session(request).wait().await
    }

    /// Sends a message to the subscribers of all replicas, this one too. It may be lost.
    pub(crate) fn notify(&self, message: String) {
        self.backend().notify(message);
    }

    pub(crate) fn subscribe(&self, subscriber: Subscriber) {
        self.backend().subscribe(subscriber);
    }

    /// Tests that the store can be read and written.
    pub(crate) async fn probe(&self) -> Result<()> {
        self.backend().probe().wait().await
    }
}
