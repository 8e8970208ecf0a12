//! What stands in for traces without the `opentelemetry` feature.

#[derive(Clone, Default)]
pub(crate) struct Trace {}

impl Trace {
    pub fn current() -> Self {
        Self {}
    }

    pub fn is_on(&self) -> bool {
        false
    }

    pub fn id(&self) -> Option<String> {
        None
    }

    #[cfg(feature = "backend")]
    pub fn as_parent(&self) -> Option<super::TraceParent> {
        None
    }

    pub fn around<F: Future>(self, work: F) -> F {
        work
    }

    pub fn end_call(&self, _: &str, _: &str, _: bool, _: u64) {}
}
