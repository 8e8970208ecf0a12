//! The program of a scratch project. The test appends its catalogs, their handlers, and `servers`.
//!
//! `probe replay CASES` makes each call in process, and prints a line of JSON for it. `probe stdio
//! CASES` and `probe http CASES` serve the first catalog, whose tools return the cases' results.

use std::collections::HashMap;
use std::error::Error;
use std::sync::{Arc, Mutex};

use toolcat::serde_json::{self, json};
use toolcat::{Call, Value};

#[derive(Default)]
struct Exchange {
    /// What each tool returns. One that has nothing here fails.
    results: HashMap<String, Value>,
    /// The input of the last handler that ran, encoded again.
    input: Option<Value>,
}

type Probe = Arc<Mutex<Exchange>>;

/// Notes a handler's input, and gives its result.
fn exchange(call: &Call<Probe>, input: serde_json::Result<Value>) -> Result<Value, Box<dyn Error>> {
    let mut exchange = call.state().lock().unwrap();
    exchange.input = Some(input?);
    Ok(exchange.results.get(call.tool()).ok_or("no result")?.clone())
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().collect();
    let cases: Vec<Value> = serde_json::from_str(&std::fs::read_to_string(&arguments[2])?)?;
    let probe = Probe::default();
    let servers = servers(&probe)?;
    for case in &cases {
        let tool = case["tool"].as_str().ok_or("no tool")?;
        probe.lock().unwrap().results.insert(tool.to_owned(), case["result"].clone());
        if arguments[1] == "replay" {
            let server = &servers[case["catalog"].as_u64().ok_or("no catalog")? as usize];
            let answer = server.client().call(tool, case["arguments"].clone()).await?;
            let input = probe.lock().unwrap().input.take();
            println!(
                "{}",
                json!({"input": input, "error": answer.error_code(), "answer": answer.structured})
            );
        }
    }
    if arguments[1] == "stdio" {
        servers[0].stdio().serve().await?;
    } else if arguments[1] == "http" {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await?;
        println!("http://{}/mcp", listener.local_addr()?);
        servers[0].http(toolcat::http::Access::local()).serve(listener, std::future::pending()).await?;
    }
    Ok(())
}
