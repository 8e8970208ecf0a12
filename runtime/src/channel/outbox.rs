//! The messages that wait for a transport to send them.

use bytes::Bytes;
use tokio::sync::mpsc;

/// One message to a client, in pieces, so that prepared bytes are never copied.
pub(crate) type Chunks = Vec<Bytes>;

/// Where a transport takes the messages that it sends.
pub(crate) type Outbox = mpsc::Sender<Chunks>;

/// Makes an [`Outbox`] and its other end.
pub(crate) fn outbox() -> (Outbox, mpsc::Receiver<Chunks>) {
    mpsc::channel(256)
}
