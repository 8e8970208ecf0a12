use crate::source::Span;

/// What a catalog tells `toolcat lint`.
#[derive(Clone, Debug, Default)]
pub struct Lint {
    /// The exceptions that hold for the whole catalog.
    pub exceptions: Vec<Exception>,
    /// The most tools on an endpoint, if not the usual number.
    pub max_tools: Option<u64>,
    /// The most bytes in an endpoint's tool list, likewise.
    pub max_list_bytes: Option<u64>,
}

/// Findings of `toolcat lint` that the author accepts.
#[derive(Clone, Debug)]
pub struct Exception {
    /// The id of a rule. A build does not check it, so that a newer command's rules stop no build.
    pub rule: String,
    /// Where the id is written.
    pub span: Span,
    /// The names that it is for, and where each is written. With none, it is for all.
    pub names: Vec<(String, Span)>,
}
