//! The MCP sessions of an HTTP service: in memory, or in the store if replicas share it.

mod local;
mod shared;

use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;

use self::local::Local;
use super::response::Rejection;
use crate::mcp::Session;
use crate::{Caller, Server};

pub(super) struct Sessions(Kind);

enum Kind {
    Local(Box<Local>),
    Shared(shared::Shared),
}

/// Who asks for a session, and where.
pub(super) struct Claimant<'a> {
    pub caller: &'a Caller,
    /// False if a client may be another caller next time, so that knowing the id must be enough.
    pub is_stable: bool,
    /// The endpoint's path, which another version of the catalog keeps where its position may change.
    pub endpoint: &'a str,
}

impl Claimant<'_> {
    /// Whose the session must be.
    fn owner(&self) -> Option<&Caller> {
        self.is_stable.then_some(self.caller)
    }
}

/// A session with an id that nobody can guess.
pub(super) fn new_session() -> Result<Arc<Session>, getrandom::Error> {
    let mut random = [0; 24];
    getrandom::fill(&mut random)?;
    Ok(Session::new(URL_SAFE_NO_PAD.encode(random)))
}

impl Sessions {
    pub fn new(server: &Server) -> Self {
        let local = Local::new(server.protocol.env.bounds);
        if let Some(store) = server.limiter().store().filter(|store| store.is_shared()) {
            return Self(Kind::Shared(shared::Shared::new(store.clone(), local)));
        }
        Self(Kind::Local(Box::new(local)))
    }

    /// Keeps a session, and forgets the idlest if there is no room. Its running calls go on.
    pub async fn open(&self, session: Arc<Session>, claimant: &Claimant<'_>) -> Result<(), Rejection> {
        match &self.0 {
            Kind::Local(local) => local.open(session, claimant.caller, claimant.endpoint),
            Kind::Shared(shared) => shared.open(&session, claimant).await?,
        }
        Ok(())
    }

    /// The session with this id, if it is the claimant's.
    pub async fn find(&self, id: &str, claimant: &Claimant<'_>) -> Result<Option<Arc<Session>>, Rejection> {
        match &self.0 {
            Kind::Local(local) => Ok(local.find(id, claimant)),
            Kind::Shared(shared) => shared.find(id, claimant).await,
        }
    }

    /// Ends the session with this id and cancels its calls. False if the claimant has no such session.
    pub async fn close(&self, id: &str, claimant: &Claimant<'_>) -> Result<bool, Rejection> {
        match &self.0 {
            Kind::Local(local) => {
                Ok(local.close(id, claimant).inspect(|session| session.cancel_all()).is_some())
            }
            Kind::Shared(shared) => shared.close(id, claimant).await,
        }
    }
}
