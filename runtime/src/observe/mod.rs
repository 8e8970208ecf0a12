//! What an operator sees of a server: metrics and traces.

mod metrics;
#[cfg_attr(not(feature = "opentelemetry"), path = "untraced.rs")]
pub(crate) mod trace;
mod trace_parent;

pub use self::metrics::Metrics;
pub(crate) use self::metrics::{Ended, ToolMetrics};
pub(crate) use self::trace_parent::TraceParent;
