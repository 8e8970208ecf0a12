//! The two example services.

#[cfg(doctest)]
#[doc = include_str!("../docs/serving.md")]
mod serving_manual {}
