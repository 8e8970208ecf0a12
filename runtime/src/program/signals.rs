//! The signals that ask a program to end.

use std::io;

#[cfg(unix)]
use tokio::signal::unix::{Signal, SignalKind, signal};

/// Catches SIGTERM and Ctrl-C from the moment that it is made.
pub(super) struct Signals {
    #[cfg(unix)]
    caught: [Signal; 2],
}

#[cfg(unix)]
impl Signals {
    pub fn catch() -> io::Result<Self> {
        Ok(Self { caught: [signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?] })
    }

    pub async fn next(&mut self) {
        let [terminate, interrupt] = &mut self.caught;
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    }
}

#[cfg(not(unix))]
impl Signals {
    pub fn catch() -> io::Result<Self> {
        Ok(Self {})
    }

    pub async fn next(&mut self) {
        if tokio::signal::ctrl_c().await.is_err() {
            std::future::pending().await
        }
    }
}
