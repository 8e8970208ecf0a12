//! Loads a catalog. Its diagnostics must render, and a sound one must generate and start a server.
//!
//! The input is `catalog.yaml`, then further files, each after a line `--> PATH`.

#![no_main]

use std::future::ready;

use toolcat::{Reply, ServerBuilder, Store};
use toolcat_codegen::internal::report::Format;
use toolcat_codegen::internal::{Report, emit, load_texts};
use toolcat_spec::validation;

fn render(report: &Report) {
    for format in [Format::Colored, Format::Json, Format::Github] {
        report.render(format);
    }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut parts = text.split("\n--> ");
    let root = ("catalog.yaml", parts.next().unwrap_or_default());
    let others = parts.filter_map(|part| part.split_once('\n'));
    let loaded = match load_texts(&Vec::from_iter([root].into_iter().chain(others))) {
        Ok(loaded) => loaded,
        Err(report) => {
            assert!(!report.is_empty(), "a refusal has a reason");
            return render(&report);
        }
    };
    render(&loaded.warnings);
    emit::export(&loaded.catalog);

    let bundle = emit::bundle(&loaded.catalog);
    // The server compiles a schema only at the first call, which is too late to refuse it.
    for line in bundle.inputs.lines().chain(bundle.outputs.lines()).filter(|line| *line != "null") {
        validation::compile(&serde_json::from_str(line).unwrap()).unwrap();
    }
    let server = ServerBuilder::from_fn(bundle, |_, _| ready(Ok(Reply::Content(String::new().into()))));
    server.without_guards().store(Store::memory()).build().unwrap();
});
