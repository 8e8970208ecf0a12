//! Progress notifications.

use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use super::Outbox;
use crate::lock;

/// Sends a call's progress to the client. It never waits and never fails.
///
/// A report is dropped if the client has not asked for progress, has fallen behind or has its answer
/// already, and if `done` is no higher than in the last report.
#[derive(Clone, Debug, Default)]
pub struct Progress(Option<Arc<Mutex<Listener>>>);

#[derive(Debug)]
struct Listener {
    token: Value,
    outbox: Option<Outbox>,
    done: f64,
}

impl Progress {
    pub(crate) fn new(token: Value, outbox: Outbox) -> Self {
        Self(Some(Arc::new(Mutex::new(Listener { token, outbox: Some(outbox), done: f64::NEG_INFINITY }))))
    }

    /// Reports that `done` of `total` is finished. `total` is a number, or `None` if it is unknown.
    pub fn report(&self, done: f64, total: impl Into<Option<f64>>) {
        self.send(done, total.into(), None);
    }

    /// Like [`report`](Self::report), with a message for people.
    pub fn report_with(&self, done: f64, total: impl Into<Option<f64>>, message: &str) {
        self.send(done, total.into(), Some(message));
    }

    fn send(&self, done: f64, total: Option<f64>, message: Option<&str>) {
        let Some(listener) = &self.0 else { return };
        let listener = &mut *lock(listener);
        let Some(outbox) = &listener.outbox else { return };
        if !done.is_finite() || done <= listener.done {
            return;
        }
        listener.done = done;
        let mut params = json!({"progressToken": listener.token, "progress": done});
        if let Some(total) = total.filter(|total| total.is_finite()) {
            params["total"] = total.into();
        }
        if let Some(message) = message {
            params["message"] = message.into();
        }
        let notification = json!({"jsonrpc": "2.0", "method": "notifications/progress", "params": params});
        let _ = outbox.try_send(vec![notification.to_string().into()]);
    }

    /// Drops all later reports.
    pub(super) fn close(&self) {
        self.0.iter().for_each(|listener| lock(listener).outbox = None);
    }
}
