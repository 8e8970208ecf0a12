//! The generated code, in a crate of its own, as `toolcat init` lays it out.

toolcat::include_catalog!("bench");
