//! Seeded, mutated requests get a well-formed answer or none, and leave the server whole and no larger.

use fastrand::Rng;
use serde_json::{Value, json};
use toolcat::Bounds;
use tracing_subscriber::util::SubscriberInitExt;

use crate::lab::Lab;
use crate::transports::{Http, Pipe, call, cancel, initialize, request, stateless, with_id, with_progress};

const ROUNDS: usize = 2_000;

/// Less than any leak of two bytes a request.
const MOST_GROWTH: i64 = 2 * ROUNDS as i64;

struct Dice(Rng);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.0.usize(..limit)
    }

    fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }

    fn message(&mut self) -> Value {
        let arguments = json!({"work": 1, "progress": [1, "2"], "sleep": 1, "item_id": "a", "item_ids": [1]});
        self.pick(&[
            call("read", arguments.clone()),
            with_progress(call("write", arguments.clone())),
            stateless(with_progress(call("queued", arguments.clone()))),
            stateless(call("routed", json!({"region": "eu", "place": "{\"floor\":1}"}))),
            stateless(request("server/discover", json!({}))),
            request("tools/list", json!({"cursor": null})),
            initialize("2025-03-26"),
            cancel(1),
            stateless(call("search_tools", json!({"query": "a queued test", "limit": 2}))),
            call("describe_tool", json!({"name": "read"})),
            call("call_write_tool", json!({"name": "write", "arguments": arguments})),
            json!([call("single", arguments), cancel(1), request("ping", json!({}))]),
        ])
    }

    /// Replaces, removes or wraps one value somewhere in a message.
    fn mutate(&mut self, value: &mut Value) {
        let deeper = self.below(6) > 0;
        match value {
            Value::Array(items) if deeper && !items.is_empty() => {
                let at = self.below(items.len());
                self.mutate(&mut items[at]);
            }
            Value::Object(members) if deeper && !members.is_empty() => {
                let name = self.pick(&members.keys().cloned().collect::<Vec<_>>());
                match self.below(8) {
                    0 => drop(members.remove(&name)),
                    _ => self.mutate(&mut members[&name]),
                }
            }
            _ => {
                let numbers = [json!(-1), json!(u64::MAX), json!(1e308), json!(0.5), json!(true)];
                let others = [
                    json!(null),
                    json!(""),
                    json!("é\0~/"),
                    json!({"": {}}),
                    json!([value]),
                    json!(value.to_string()),
                ];
                *value = self.pick(&[&numbers[..], &others].concat());
            }
        }
    }

    fn bytes(&mut self, mut message: Value) -> Vec<u8> {
        (0..self.below(3)).for_each(|_| self.mutate(&mut message));
        let mut bytes = message.to_string().into_bytes();
        let at = self.below(bytes.len());
        match self.below(12) {
            0 => bytes.truncate(at),
            1 => bytes[at] = self.pick(b"\0\"\\{}[],:9e\xff"),
            2 => drop(bytes.remove(at)),
            _ => {}
        }
        bytes
    }
}

fn assert_well_formed(message: &Value) {
    for message in message.as_array().map_or(std::slice::from_ref(message), Vec::as_slice) {
        let kinds = ["result", "error", "method"].iter().filter(|key| message.get(key).is_some()).count();
        assert!(message["jsonrpc"] == "2.0" && kinds == 1, "{message}");
        assert_ne!(message["result"]["structuredContent"]["error_code"], "INTERNAL_ERROR");
    }
}

/// Sends mutated requests with what `connect` gives. The first ones fill what a server prepares on first use,
/// and later ones must then leave nothing behind.
fn assert_survives<Round: AsyncFnMut(&mut Dice)>(seed: u64, connect: impl AsyncFnOnce(&Lab) -> Round) {
    // One thread, as memory is counted by thread.
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_time().start_paused(true).build().unwrap();
    let _unkept_log = tracing_subscriber::fmt().with_writer(std::io::sink).set_default();
    let (lab, mut dice) =
        (Lab::unmetered(Bounds { sessions: 32, ..Bounds::default() }), Dice(Rng::with_seed(seed)));
    let mut send = runtime.block_on(connect(&lab));
    let mut run = |rounds: usize| {
        runtime.block_on(async {
            for _ in 0..rounds {
                send(&mut dice).await;
            }
            tokio::time::sleep(std::time::Duration::from_secs(600)).await;
        });
    };
    run(ROUNDS);
    let before = lab.counts();
    // A leak shows in both periods. A table with random keys may grow once, at any time.
    let [first, second] = [(); 2].map(|()| allocation_counter::measure(|| run(ROUNDS)).bytes_current);
    let growth = first.min(second);
    let after = lab.counts();
    assert!(
        after.finished > before.finished + 50 && after.gone == after.started,
        "{before:?}, then {after:?}"
    );
    assert!(growth < MOST_GROWTH, "{growth} more bytes are in use");
}

#[test]
fn over_http() {
    assert_survives(1, async |lab| {
        let http = Http::local(&lab.server).at("/find");
        let session = http.session("2025-03-26").await;
        async move |dice: &mut Dice| {
            let message = dice.message();
            let is_stateless = message.to_string().contains("clientCapabilities");
            let mut request = if is_stateless { http.stateless(message.clone()) } else { session.clone() };
            if dice.below(5) == 0 {
                let name = dice.pick(&[
                    "mcp-name",
                    "mcp-method",
                    "mcp-protocol-version",
                    "mcp-session-id",
                    "accept",
                    "origin",
                    "host",
                ]);
                request = request.header(
                    name,
                    dice.pick(&["", "=?base64??=", "=?base64?=", "é", ":", "[::1", "*/*;q", "2026-07-28"]),
                );
            }
            let answer = request.bytes(dice.bytes(message)).send().await;
            assert!(answer.status < 500, "{answer:?}");
            answer.messages().iter().for_each(assert_well_formed);
        }
    });
}

#[test]
fn over_stdio() {
    assert_survives(2, async |lab| {
        let mut pipe = Pipe::open(lab.server.stdio().with_endpoint("find").unwrap());
        async move |dice: &mut Dice| {
            let message = dice.message();
            pipe.write(dice.bytes(message)).await;
            pipe.write("\n").await;
            pipe.send(with_id(request("ping", json!({})), "mark")).await;
            loop {
                let message = pipe.next().await.expect("the server is still there");
                assert_well_formed(&message);
                if message["id"] == "mark" {
                    break;
                }
            }
            tokio::time::advance(std::time::Duration::from_millis(400)).await;
        }
    });
}
