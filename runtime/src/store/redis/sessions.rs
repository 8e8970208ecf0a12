//! The MCP sessions that replicas share.

use std::sync::LazyLock;

use serde_json::{Value, json};

use super::Redis;
use super::link::Lua;
use crate::Caller;
use crate::store::{Pending, SessionAction, SessionRequest};

static SESSIONS: LazyLock<Lua> = LazyLock::new(|| Lua::new(include_str!("scripts/sessions.lua")));

impl Redis {
    pub(super) fn start_session_request(&self, request: SessionRequest<'_>) -> Pending<Option<String>> {
        let SessionRequest { action, id, owner: caller, endpoint, bounds } = request;
        let (action, handshake) = match action {
            SessionAction::Open(handshake) => ("open", handshake),
            SessionAction::Find => ("find", String::new()),
            SessionAction::Close => ("close", String::new()),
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
}
