//! The way from a running call to its client. Each transport supplies an [`Outbox`], and the rest is
//! the same for all of them.

mod client_info;
mod outbox;
mod progress;

pub(crate) use self::client_info::ClientInfo;
pub(crate) use self::outbox::{Chunks, Outbox, outbox};
pub use self::progress::Progress;

/// One call's way to its client. The default leads nowhere.
#[derive(Default)]
pub(crate) struct Channel {
    pub client: ClientInfo,
    pub progress: Progress,
}
