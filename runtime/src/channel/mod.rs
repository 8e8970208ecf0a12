//! The way from a running call to its client. Each transport supplies an [`Outbox`], and the rest is
//! the same for all of them.
//!
//! A notification, such as progress, is dropped if the client has fallen behind. A request waits for room,
//! and then for its response.

mod client_info;
mod dialog;
mod outbox;
mod progress;
mod requests;

use std::sync::Arc;

pub(crate) use self::client_info::ClientInfo;
pub(crate) use self::dialog::{Dialog, Modes};
pub(crate) use self::outbox::{Chunks, Outbox, outbox};
pub use self::progress::Progress;
pub(crate) use self::requests::Requests;

/// One call's way to its client. The default leads nowhere.
#[derive(Clone, Default)]
pub(crate) struct Channel {
    pub client: ClientInfo,
    pub progress: Progress,
    /// Only a call that may ask, or become a job, has one.
    pub dialog: Option<Arc<Dialog>>,
}

/// Closes a call's channel when it is dropped, though a write may run on. That ends its HTTP response.
pub(crate) struct CloseOnDrop(Progress);

impl Channel {
    pub fn close_on_drop(&self) -> CloseOnDrop {
        CloseOnDrop(self.progress.clone())
    }
}

impl Drop for CloseOnDrop {
    fn drop(&mut self) {
        self.0.close();
    }
}
