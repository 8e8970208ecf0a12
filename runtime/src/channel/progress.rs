//! Progress notifications.

use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use super::Outbox;
use crate::lock;

/// Sends a call's progress to the client. It never waits and never fails.
///
/// A report is dropped if the client has not asked for progress, has fallen behind or has its answer
/// already, and if `done` is no higher than in the last report. A job's status has the latest.
#[derive(Clone, Debug, Default)]
pub struct Progress(Option<Arc<Mutex<Listener>>>);

#[derive(Debug)]
struct Listener {
    token: Value,
    outbox: Option<Outbox>,
    done: f64,
    /// The latest report, for a job's status.
    latest: Value,
}

impl Progress {
    pub(crate) fn new(token: Value, outbox: Option<Outbox>) -> Self {
        Self(Some(Arc::new(Mutex::new(Listener {
            token,
            outbox,
            done: f64::NEG_INFINITY,
            latest: Value::Null,
        }))))
    }

    /// The `progress`, `total` and `message` of the latest report, or null.
    pub(crate) fn latest(&self) -> Value {
        self.0.as_ref().map(|listener| lock(listener).latest.clone()).unwrap_or_default()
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
        if !done.is_finite() || done <= listener.done {
            return;
        }
        listener.done = done;
        let mut params = json!({"progress": done});
        if let Some(total) = total.filter(|total| total.is_finite()) {
            params["total"] = total.into();
        }
        if let Some(message) = message {
            params["message"] = message.into();
        }
        listener.latest = params.clone();
        let Some(outbox) = &listener.outbox else { return };
        params["progressToken"] = listener.token.clone();
        let notification = json!({"jsonrpc": "2.0", "method": "notifications/progress", "params": params});
        let _ = outbox.try_send(vec![notification.to_string().into()]);
    }

    /// Drops all later reports.
    pub(super) fn close(&self) {
        self.0.iter().for_each(|listener| lock(listener).outbox = None);
    }
}
