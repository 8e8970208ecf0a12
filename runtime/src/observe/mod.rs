//! What an operator sees of a server: a log line per call, metrics, traces and health.

#[cfg(feature = "http")]
pub(crate) mod health;
mod metrics;
#[cfg_attr(not(feature = "opentelemetry"), path = "untraced.rs")]
pub(crate) mod trace;
mod trace_parent;
mod watch;

use std::sync::Arc;

use toolcat_spec::Contract;

pub use self::metrics::Metrics;
use self::metrics::ToolMetrics;
use self::trace::Tracer;
pub(crate) use self::trace_parent::TraceParent;
pub(crate) use self::watch::Watch;

/// Where a server reports its calls.
pub(crate) struct Observer {
    /// One for each of the contract's tools, or none if no metrics are kept.
    tools: Vec<Arc<ToolMetrics>>,
    #[cfg_attr(not(feature = "opentelemetry"), expect(dead_code))]
    tracer: Tracer,
    #[cfg(feature = "http")]
    health: health::Health,
}

impl Observer {
    pub fn new(contract: &Contract, metrics: Option<&Metrics>) -> Self {
        Self {
            tools: metrics.map(|metrics| metrics.register(contract)).unwrap_or_default(),
            tracer: Tracer::new(),
            #[cfg(feature = "http")]
            health: health::Health::default(),
        }
    }
}
