//! Messages between replicas, by `NOTIFY`. They may be lost.

use std::future::poll_fn;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use tokio_postgres::AsyncMessage;

use super::Shared;
use super::connection::{Statement, statement};
use crate::lock;

/// A payload has less than 8,000 bytes, and a character up to 4.
const PART_CHARS: usize = 1900;

const RECONNECT_PAUSE: Duration = Duration::from_millis(500);

/// The payload that tells a call that a slot has passed to it.
pub(super) fn turn(call: &str) -> String {
    format!("turn {call}")
}

/// The payloads of a message, each after the number of those that follow it.
pub(super) fn parts(message: &str) -> Vec<String> {
    let characters = Vec::from_iter(message.chars());
    let parts = characters.chunks(PART_CHARS);
    (0..parts.len())
        .rev()
        .zip(parts)
        .map(|(left, part)| format!("{left} {}", String::from_iter(part)))
        .collect()
}

/// The payloads of one transaction arrive together, and in their order.
pub(super) fn send(shared: &Shared, payloads: Vec<String>) -> Statement {
    statement!("SELECT count(pg_notify($1, payload)) FROM unnest($2) payload", channel(shared), payloads)
}

/// Listens for good, on a connection of its own. `tried` ends when it first listens, or has failed to.
pub(super) async fn listen(shared: Arc<Shared>, tried: mpsc::Sender<()>) {
    let mut tried = Some(tried);
    loop {
        if let Err(error) = listen_once(&shared, &mut tried).await {
            tracing::debug!(%error, "the store's notices cannot be heard");
        }
        tried = None;
        tokio::time::sleep(RECONNECT_PAUSE).await;
    }
}

async fn listen_once(
    shared: &Shared,
    tried: &mut Option<mpsc::Sender<()>>,
) -> Result<(), tokio_postgres::Error> {
    let address = &shared.connections.address;
    let (client, mut connection) = address.listener.connect(address.tls.clone()).await?;
    let subscribe = async {
        client.batch_execute(&format!("LISTEN {}", channel(shared))).await?;
        *tried = None;
        std::future::pending().await
    };
    let hear = async {
        let mut message = String::new();
        while let Some(event) = poll_fn(|context| connection.poll_message(context)).await {
            let AsyncMessage::Notification(notice) = event? else { continue };
            match notice.payload().split_once(' ').unwrap_or_default() {
                ("turn", call) => shared.wake(call),
                ("0", last) => {
                    let message = std::mem::take(&mut message) + last;
                    lock(&shared.subscribers).retain(|subscriber| subscriber(&message));
                }
                (_, part) => message.push_str(part),
            }
        }
        Ok(())
    };
    tokio::select! {
        failed = subscribe => failed,
        ended = hear => ended,
    }
}

fn channel(shared: &Shared) -> String {
    format!("toolcat_{:x}", shared.connections.address.lock_key())
}
