//! Whether a server should be sent calls.

use std::time::Duration;

use tokio::sync::Mutex;
use tokio::time::{Instant, timeout};

use super::Server;

/// How long the store may take to answer a probe.
const PROBE_TIME: Duration = Duration::from_secs(2);

/// How long its answer stands. Anybody may ask for readiness, and must not load the store by that.
const PROBE_LIFETIME: Duration = Duration::from_secs(1);

/// When the store was last probed, and whether it answered.
#[derive(Default)]
pub(super) struct Health(Mutex<Option<(Instant, bool)>>);

impl Server {
    /// Why the server should be sent no calls for now, if that is so.
    pub(crate) async fn why_unready(&self) -> Option<&'static str> {
        if self.protocol.pipeline.lifecycle.is_leaving() {
            return Some("shutting down");
        }
        let store = self.limiter.store()?;
        let mut last = self.health.0.lock().await;
        let answers = match *last {
            Some((probed, answers)) if probed.elapsed() < PROBE_LIFETIME => answers,
            _ => {
                let answers = timeout(PROBE_TIME, store.probe()).await == Ok(Ok(()));
                *last = Some((Instant::now(), answers));
                answers
            }
        };
        (!answers).then_some("the store does not answer")
    }
}
