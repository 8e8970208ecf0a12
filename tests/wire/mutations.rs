//! Seeded, mutated requests get a well-formed answer or none, and leave the server whole.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::lab::Lab;
use crate::transports::{Http, Pipe, call, cancel, initialize, request, stateless, with_id, with_progress};

const ROUNDS: usize = 4_000;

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

fn assert_nothing_runs(lab: &Lab) {
    let counts = lab.counts();
    assert!(counts.finished > 50 && counts.gone == counts.started, "{counts:?}");
}

#[tokio::test(start_paused = true)]
async fn over_http() {
    let (lab, mut dice) = (Lab::new(), Dice(Rng::with_seed(1)));
    let http = Http::local(&lab.server);
    let session = http.session("2025-03-26").await;
    for _ in 0..ROUNDS {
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
    assert_nothing_runs(&lab);
}

#[tokio::test(start_paused = true)]
async fn over_stdio() {
    let (lab, mut dice) = (Lab::new(), Dice(Rng::with_seed(2)));
    let mut pipe = Pipe::open(lab.server.stdio());
    for _ in 0..ROUNDS {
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
    pipe.close().await.iter().for_each(assert_well_formed);
    assert_nothing_runs(&lab);
}
