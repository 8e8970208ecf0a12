//! The MCP sessions that replicas share, and the cancellations that they pass to each other.

use std::sync::LazyLock;

use redis::cmd;
use serde_json::{Value, json};

use super::link::Lua;
use super::{Redis, records};
use crate::store::Pending;
use crate::{Bounds, Caller, lock};

static SESSIONS: LazyLock<Lua> = LazyLock::new(|| Lua::new(include_str!("scripts/sessions.lua")));

/// What to do with a session.
pub(crate) enum Action {
    /// Keep it, with what its handshake agreed.
    Open(String),
    Find,
    Close,
}

impl Redis {
    /// Gives the session's handshake, if it is at this endpoint and, if one is named, this caller's.
    pub(crate) fn session(
        &self,
        action: Action,
        id: &str,
        (caller, endpoint): (Option<&Caller>, &str),
        bounds: &Bounds,
    ) -> Pending<Option<String>> {
        let (action, handshake) = match action {
            Action::Open(handshake) => ("open", handshake),
            Action::Find => ("find", String::new()),
            Action::Close => ("close", String::new()),
        };
        let owner = |caller: &Caller| json!([&*caller.account, &*caller.token_id]).to_string().into();
        let ask = json!({
            "action": action,
            "id": id,
            "owner": caller.map_or(Value::Bool(false), owner),
            "endpoint": endpoint,
            "handshake": handshake,
            "most": bounds.sessions,
            "most_per_owner": bounds.sessions_per_token,
            "idle_time": bounds.session_idle_time.as_secs_f64() * 1000.0,
        });
        self.start(|job| async move {
            let keys = ["records", "by-use", "by-owner"]
                .map(|name| job.address().key(format_args!("{{sessions}}:{name}")));
            job.link().evaluate(&SESSIONS, &keys, &[ask.to_string()]).await
        })
    }

    /// Tells the other replicas to cancel these requests of a session: one, or all.
    pub(crate) fn announce_cancellation(&self, session: &str, request: Option<&Value>) {
        let notice = json!([self.shared.calls.replica, session, request]).to_string();
        self.start(|job| async move {
            job.link().send::<()>(cmd("PUBLISH").arg(&job.link().channel).arg(notice)).await
        });
    }

    /// Passes on the cancellations of other replicas, until `cancel` answers false.
    pub(crate) fn on_cancellation(&self, cancel: impl Fn(&str, Option<&Value>) -> bool + Send + 'static) {
        let own = self.shared.calls.replica.clone();
        lock(&self.shared.listeners).push(Box::new(move |notice| {
            match records::parse::<(String, String, Option<Value>)>(notice) {
                Ok((replica, session, request)) if replica != own => cancel(&session, request.as_ref()),
                _ => true,
            }
        }));
    }
}
