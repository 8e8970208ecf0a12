//! The MCP sessions that replicas share.

use std::time::Duration;

use sha2::{Digest, Sha256};

use super::connection::{Statement, statement, text};
use crate::clock::length;
use crate::store::{SessionAction, SessionRequest};

/// An interval of more than this could not be subtracted from today.
const LONGEST_IDLE_TIME: Duration = Duration::from_secs(1000 * 365 * 24 * 3600);

/// The statement of a request. It gives the handshake, if there is such a session.
pub(super) fn statement(
    SessionRequest { action, id, owner, endpoint, bounds }: SessionRequest<'_>,
) -> Statement {
    let owner = owner.map(|caller| {
        Sha256::digest(serde_json::json!([&*caller.account, &*caller.token_id]).to_string()).to_vec()
    });
    let (id, endpoint, idle_time) =
        (text(id), text(endpoint), length(bounds.session_idle_time.min(LONGEST_IDLE_TIME)));
    let others = |most: usize| i64::try_from(most.saturating_sub(1)).unwrap_or(i64::MAX);
    match action {
        // The owner's idlest session makes room, and only otherwise anybody's.
        SessionAction::Open(handshake) => statement!(
            "WITH own AS (
                SELECT id FROM toolcat.sessions WHERE owner = $2 ORDER BY used_at DESC OFFSET $6
            ), ended AS (
                DELETE FROM toolcat.sessions WHERE id <> $1 AND id = ANY(ARRAY(
                    SELECT id FROM own
                    UNION (SELECT id FROM toolcat.sessions WHERE NOT EXISTS (SELECT FROM own) ORDER BY used_at DESC OFFSET $7)
                    UNION (SELECT id FROM toolcat.sessions WHERE used_at < now() - $4 * interval '1 microsecond' LIMIT 100)
                ))
            )
            INSERT INTO toolcat.sessions VALUES ($1, $2, $3, $5, now())
            ON CONFLICT (id) DO UPDATE SET used_at = now() RETURNING handshake",
            id,
            owner,
            endpoint,
            idle_time,
            text(&handshake),
            others(bounds.sessions_per_token),
            others(bounds.sessions),
        ),
        // The time of use is not written on every request, as each write waits for the disk.
        SessionAction::Find => statement!(
            "WITH found AS (
                SELECT id, handshake, used_at FROM toolcat.sessions
                WHERE id = $1 AND owner = coalesce($2, owner) AND endpoint = $3
                    AND used_at >= now() - $4 * interval '1 microsecond'
            ), used AS (
                UPDATE toolcat.sessions SET used_at = now() WHERE id = (SELECT id FROM found)
                    AND used_at < now() - least($4 / 10, 1000000) * interval '1 microsecond'
            )
            SELECT handshake FROM found",
            id,
            owner,
            endpoint,
            idle_time,
        ),
        SessionAction::Close => statement!(
            "DELETE FROM toolcat.sessions WHERE id = $1 AND owner = coalesce($2, owner) AND endpoint = $3
                AND used_at >= now() - $4 * interval '1 microsecond' RETURNING handshake",
            id,
            owner,
            endpoint,
            idle_time,
        ),
    }
}
