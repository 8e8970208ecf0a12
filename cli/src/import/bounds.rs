//! How large a document to import may be.

pub const MAX_BYTES: u64 = 32 << 20;
pub const MAX_VALUES: usize = 2_000_000;
/// A manifest may nest a little deeper, which leaves room for what an import adds.
pub const MAX_DEPTH: usize = 90;

pub const HOW_TO_SHRINK: &str = "split it, and import the parts one by one";
