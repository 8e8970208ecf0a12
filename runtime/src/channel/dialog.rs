//! The questions of a call and their answers, over all its rounds.
//!
//! A call that lacks an answer ends its round, and so frees all that it holds. It starts again once the answer
//! is there. Only a job waits where it is.

use serde_json::{Map, Value};
use tokio::sync::watch;

#[derive(Default)]
pub(crate) struct Dialog {
    pub modes: Modes,
    pub state: watch::Sender<DialogState>,
}

/// The questions that a client can show.
#[derive(Clone, Copy, Default)]
pub(crate) struct Modes {
    pub form: bool,
    pub url: bool,
    /// Whether its forms are those of 2025-06-18: with no multiple choice, and with `enumNames` for titles.
    pub has_old_forms: bool,
}

#[derive(Default)]
pub(crate) struct DialogState {
    /// The arguments that questions show.
    pub shown: Map<String, Value>,
    /// The requests that have no answer yet, by name.
    pub open: Map<String, Value>,
    /// Answers as the client has sent them.
    pub given: Map<String, Value>,
    /// Those that have been checked.
    pub answered: Map<String, Value>,
    pub is_job: bool,
    /// Whether the caller has asked the job to stop.
    pub is_cancelled: bool,
}

impl Dialog {
    /// Changes the state, and wakes whoever waits for it.
    pub fn change<T>(&self, change: impl FnOnce(&mut DialogState) -> T) -> T {
        let mut returned = None;
        self.state.send_modify(|state| returned = Some(change(state)));
        returned.expect("the closure has run")
    }

    pub async fn until(&self, holds: impl FnMut(&DialogState) -> bool) {
        let _ = self.state.subscribe().wait_for(holds).await;
    }
}
