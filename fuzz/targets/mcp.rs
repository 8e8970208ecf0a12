//! Sends lines to a server's stdio transport. It must end, and write only JSON-RPC messages.
//!
//! The first byte picks the catalog, and the rest is what the client sends.

#![no_main]

use std::collections::HashMap;
use std::future::ready;
use std::path::Path;
use std::sync::LazyLock;

use serde_json::Value;
use toolcat::{Reply, ServerBuilder, Store};
use toolcat_codegen::internal::{emit, load, sample};
use toolcat_spec::Bundle;

/// In the order that `seed.py` has them.
const CATALOGS: [&str; 4] = [
    "tests/wire/conformance",
    "tests/site/desk",
    "tests/generation/catalog/cases",
    "cli/tests/cli/every_key",
];

struct Service {
    bundle: Bundle,
    /// A valid result for each tool that has an output schema.
    outputs: HashMap<String, Value>,
}

static SERVICES: LazyLock<[Service; 4]> = LazyLock::new(|| {
    CATALOGS.map(|folder| {
        let catalog = load(Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(folder)).unwrap().catalog;
        let tools = catalog.tools.iter().filter(|tool| tool.output.is_some());
        let outputs =
            tools.filter_map(|tool| Some((tool.name.clone(), sample::output(&catalog, tool)?.to_value())));
        Service { bundle: emit::bundle(&catalog), outputs: outputs.collect() }
    })
});

impl Service {
    async fn answers(&'static self, input: &[u8]) -> String {
        // This function answers for HTTP-bound tools too, so nothing opens a socket.
        let server = ServerBuilder::from_fn(self.bundle.clone(), |call, arguments| {
            ready(Ok(match self.outputs.get(call.tool()) {
                Some(output) => Reply::Structured(output.clone()),
                None => Reply::Content(arguments.to_string().into()),
            }))
        });
        let server = server.without_guards().store(Store::memory()).build().unwrap();
        let mut output = Vec::new();
        server.stdio().serve_on(input, &mut output).await.unwrap();
        String::from_utf8(output).unwrap()
    }
}

fn assert_is_message(message: &Value) {
    assert_eq!(message["jsonrpc"], "2.0", "{message}");
    let kinds = ["method", "result", "error"].into_iter().filter(|key| message.get(key).is_some());
    assert_eq!(kinds.count(), 1, "{message}");
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((choice, input)) = data.split_first() else { return };
    let service = &SERVICES[usize::from(*choice) % CATALOGS.len()];
    // With the clock paused, a wait for a slot or an answer takes no real time.
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().start_paused(true).build();
    for line in runtime.unwrap().block_on(service.answers(input)).lines() {
        match serde_json::from_str(line).unwrap_or_else(|error| panic!("{error}: {line}")) {
            Value::Array(batch) => batch.iter().for_each(assert_is_message),
            message => assert_is_message(&message),
        }
    }
});
