//! Runs `toolcat import` on a `tools/list` answer or an OpenAPI document. What it imports must load, and a
//! second import of the same file must succeed.
//!
//! The source is always a file, and the references of a file are followed only within its folder.

#![no_main]
// The command is a program, not a library, so its modules are compiled here. Not all of each is used.
#![allow(dead_code, unused_imports)]

#[path = "../../cli/src"]
mod cli {
    pub mod console;
    pub mod diagnostics;
    pub mod editor_schema;
    pub mod failure;
    pub mod import;
    pub mod locate;
    pub mod progress;
    pub mod subschemas;
    pub mod yaml_text;
    pub mod lint {
        pub mod rules;
    }
}

use cli::*;

libfuzzer_sys::fuzz_target!(|document: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    let (source, catalog) = (folder.path().join("source"), folder.path().join("shop"));
    std::fs::write(&source, document).unwrap();
    let run = || import::Args::with_defaults(source.as_os_str(), &catalog)?.run();
    if run().is_ok() {
        toolcat_codegen::internal::load(&catalog).unwrap();
        run().unwrap();
    }
});
