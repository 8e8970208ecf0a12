//! Stands in for the network between a service and its back end.

use std::sync::Arc;
use std::time::Duration;

/// How long a round trip to a back end takes. The examples' data is in memory, so without it no
/// call would last long enough to meet a concurrency or a time limit.
#[derive(Clone)]
pub struct Latency(Arc<dyn Fn() -> Duration + Send + Sync>);

impl Latency {
    /// Asks `next` for the length of each round trip.
    pub fn new(next: impl Fn() -> Duration + Send + Sync + 'static) -> Self {
        Self(Arc::new(next))
    }

    pub(crate) async fn round_trip(&self) {
        let length = (self.0)();
        if !length.is_zero() {
            tokio::time::sleep(length).await;
        }
    }
}
