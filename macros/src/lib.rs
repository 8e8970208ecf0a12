//! The `#[handler]` attribute. Use it through the `toolcat` crate.
