//! A span as W3C Trace Context names it to another service.

use serde_json::Value;

/// The length of `tracestate` that the standard asks a receiver to take.
const MAX_STATE_BYTES: usize = 512;

#[cfg_attr(not(any(feature = "backend", feature = "opentelemetry")), expect(dead_code))]
#[derive(Clone)]
pub(crate) struct TraceParent {
    pub trace: u128,
    pub span: u64,
    pub is_sampled: bool,
    pub state: String,
}

impl TraceParent {
    /// The span that a request's `_meta` names in `traceparent` and `tracestate`.
    pub fn read(meta: &Value) -> Option<Self> {
        let mut parts = meta["traceparent"].as_str()?.trim().split('-');
        let mut hex = |digits: usize| {
            let is_hex =
                |part: &&str| part.len() == digits && part.bytes().all(|byte| byte.is_ascii_hexdigit());
            u128::from_str_radix(parts.next().filter(is_hex)?, 16).ok()
        };
        let (version, trace, span, flags) = (hex(2)?, hex(32)?, hex(16)? as u64, hex(2)?);
        let state = meta["tracestate"].as_str().filter(|state| state.len() <= MAX_STATE_BYTES);
        let parent =
            Self { trace, span, is_sampled: flags & 1 == 1, state: state.unwrap_or_default().into() };
        (version != 0xff && trace != 0 && span != 0).then_some(parent)
    }

    #[cfg(feature = "backend")]
    pub fn headers(&self) -> impl Iterator<Item = (&'static str, String)> {
        let parent = format!("00-{:032x}-{:016x}-{:02x}", self.trace, self.span, u8::from(self.is_sampled));
        [("traceparent", parent), ("tracestate", self.state.clone())]
            .into_iter()
            .filter(|(_, value)| !value.is_empty())
    }
}
