//! Counts the memory that large requests and responses hold, against the server's bounds.

use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use bytes::Bytes;
use serde_json::Value;
use tokio::sync::Notify;

use crate::channel::Chunks;

/// A message up to this weight is not counted, so that large ones cannot crowd out ordinary calls.
pub(crate) const UNCOUNTED_BYTES: usize = 32 << 10;

/// About what a parsed JSON value takes beside its text.
pub(crate) const VALUE_BYTES: usize = 100;

/// What a client is told when its response does not fit.
pub(crate) const NO_ROOM: &str = "Too many large responses are still being sent.";

/// The bytes that messages of one kind hold together.
#[derive(Clone, Default)]
pub(crate) struct Memory(Arc<Count>);

#[derive(Default)]
struct Count {
    bytes: AtomicUsize,
    freed: Notify,
}

/// One message's part of a [`Memory`].
pub(crate) struct Share {
    memory: Memory,
    bytes: usize,
}

impl Memory {
    /// An empty share.
    pub fn share(&self) -> Share {
        Share { memory: self.clone(), bytes: 0 }
    }

    pub fn bytes(&self) -> usize {
        self.0.bytes.load(SeqCst)
    }

    /// The same bytes, counted until they are dropped. `None` if they would take the memory past `most`.
    /// Bytes that a cache shares take nothing more.
    pub fn hold(&self, bytes: Bytes, most: usize) -> Option<Bytes> {
        if !bytes.is_unique() {
            return Some(bytes);
        }
        let mut share = self.share();
        share.try_resize(bytes.len(), most).then(|| share.tie(bytes))
    }
}

impl Share {
    pub fn is_empty(&self) -> bool {
        self.bytes == 0
    }

    /// Takes this size, unless that would take the memory past `most`. A share that is alone always fits.
    pub fn try_resize(&mut self, bytes: usize, most: usize) -> bool {
        let (count, bytes) = (&self.memory.0, if bytes > UNCOUNTED_BYTES { bytes } else { 0 });
        if bytes == self.bytes {
            return true;
        }
        let resized = count.bytes.fetch_update(SeqCst, SeqCst, |all| {
            let others = all - self.bytes;
            others.checked_add(bytes).filter(|&all| bytes < self.bytes || others == 0 || all <= most)
        });
        if resized.is_ok() && bytes < std::mem::replace(&mut self.bytes, bytes) {
            count.freed.notify_waiters();
        }
        resized.is_ok()
    }

    /// Takes this size, whatever the bound.
    pub fn resize(&mut self, bytes: usize) {
        self.try_resize(bytes, usize::MAX);
    }

    /// Takes this size once there is room.
    #[cfg_attr(not(feature = "backend"), expect(dead_code))]
    pub async fn await_room(&mut self, bytes: usize, most: usize) {
        let memory = self.memory.clone();
        loop {
            // It is made before the test, so that it misses no signal.
            let freed = pin!(memory.0.freed.notified());
            if self.try_resize(bytes, most) {
                return;
            }
            freed.await;
        }
    }

    /// Counts a message until its last chunk has been sent.
    pub fn follow(mut self, chunks: &mut Chunks) {
        self.resize(chunks.iter().map(Bytes::len).sum());
        if let Some(last) = chunks.last_mut() {
            *last = self.tie(std::mem::take(last));
        }
    }

    fn tie(self, bytes: Bytes) -> Bytes {
        struct Counted(Bytes, #[expect(dead_code)] Share);
        impl AsRef<[u8]> for Counted {
            fn as_ref(&self) -> &[u8] {
                &self.0
            }
        }
        if self.is_empty() { bytes } else { Bytes::from_owner(Counted(bytes, self)) }
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        self.resize(0);
    }
}

/// About the bytes that a parsed value takes.
pub(crate) fn weight(value: &Value) -> usize {
    VALUE_BYTES
        + match value {
            Value::String(text) => text.len(),
            Value::Array(items) => items.iter().map(weight).sum(),
            Value::Object(members) => members.iter().map(|(key, member)| key.len() + weight(member)).sum(),
            _ => 0,
        }
}
