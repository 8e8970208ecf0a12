//! Starts the work of each line that a client sends.

use std::sync::Arc;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::Stdio;
use super::lines::Line;
use crate::channel::{Chunks, Outbox};
use crate::mcp::{self, Handling, Peer, too_long};

pub(super) struct Connection {
    stdio: Stdio,
    outbox: Outbox,
    /// A place for each message that is not yet answered.
    room: Arc<Semaphore>,
    pub max_bytes: usize,
}

/// A message that has been read, and not yet answered.
pub(super) struct Received {
    handling: Handling,
    outbox: Outbox,
    _place: Option<OwnedSemaphorePermit>,
}

impl Connection {
    pub fn new(stdio: &Stdio, outbox: Outbox) -> Self {
        let bounds = &stdio.server.protocol.env.bounds;
        let room = Arc::new(Semaphore::new(bounds.calls.clamp(1, Semaphore::MAX_PERMITS)));
        let stdio =
            Stdio { server: stdio.server.clone(), peer: stdio.peer.clone(), latest: stdio.latest.clone() };
        Self { max_bytes: bounds.message_bytes, stdio, outbox, room }
    }

    /// Waits while there is no room for another call or its answer.
    pub async fn receive(&self, line: Line) -> Received {
        let _place = self.room.clone().acquire_owned().await.ok();
        let Stdio { server, peer, latest } = &self.stdio;
        let handling = match line {
            Line::Whole(bytes) if bytes.trim_ascii().is_empty() => Handling::Done(None),
            Line::Whole(bytes) => {
                // PowerShell starts what it pipes with a byte order mark.
                let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
                let peer = Peer { outbox: Some(self.outbox.clone()), ..peer.clone() };
                match latest.as_ref().map(|latest| latest.borrow().clone()) {
                    Some((latest, endpoint)) => {
                        mcp::receive(&latest.protocol, Peer { endpoint, ..peer }, json)
                    }
                    None => mcp::receive(&server.protocol, peer, json),
                }
            }
            Line::TooLong => too_long(&server.protocol.env.bounds).into(),
        };
        Received { handling, outbox: self.outbox.clone(), _place }
    }
}

impl Received {
    /// Queues an answer that is ready, which keeps such answers in order. A call gets a task.
    pub async fn hand_over(self) {
        match self.handling {
            Handling::Done(_) => self.answer(|_, _| false).await,
            Handling::Running(..) => drop(tokio::spawn(self.answer(|_, _| false))),
        }
    }

    /// Runs the message to its end. The answer is queued unless `write` says that it has written it.
    pub async fn answer(mut self, write: impl FnOnce(&Outbox, &Chunks) -> bool) {
        let mut delivery = self.handling.take_delivery();
        let Some(answer) = self.handling.finish().await else { return };
        if write(&self.outbox, &answer.chunks) {
            delivery.sent();
        } else if let Ok(room) = self.outbox.reserve().await {
            delivery.sent();
            room.send(answer.chunks);
        }
    }
}
