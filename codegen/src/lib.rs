//! Turns a folder of YAML manifests into typed Rust, JSON Schemas and docs.

pub mod emit;
pub mod json;
pub mod model;
pub mod source;
