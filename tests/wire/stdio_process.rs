//! A process that serves on its real standard streams, where the reading thread runs a lone call itself.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::Barrier;
use std::time::Duration;

use serde_json::{Value, json};
use toolcat::{Call, Reply, ServerBuilder};

use crate::lab::bundle;
use crate::transports::{call, with_id, with_progress};

/// Set in the copy of a test that is to be the server.
const SERVE: &str = "TOOLCAT_TEST_SERVE_STDIO";

/// More than a pipe holds.
const LARGE: usize = 1 << 20;

/// Two calls of `meet` wait here for each other, and block their threads.
static MEETING: Barrier = Barrier::new(2);

async fn handle(call: Call<()>, arguments: Value) -> Result<Reply, toolcat::Failure> {
    call.progress().report(1.0, None);
    match call.tool() {
        "meet" => {
            println!("{}", json!({"id": "meeting"}));
            MEETING.wait();
        }
        "wait" => tokio::task::yield_now().await,
        _ => {}
    }
    Ok(Reply::Content(arguments["text"].as_str().unwrap_or_default().into()))
}

fn serve() -> ! {
    // A server that hangs ends, so that its test fails.
    std::thread::spawn(|| {
        std::thread::sleep(Duration::from_secs(60));
        std::process::exit(1)
    });
    let tool = |name| {
        format!("{name}\neffect: read\nconcurrency: 100\ninput: {{properties: {{text: {{type: string}}}}}}")
    };
    let server = ServerBuilder::from_fn(bundle("", &["echo", "meet", "wait"].map(tool)), handle);
    println!("\nserving");
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap();
    runtime.block_on(async { server.build().unwrap().stdio().serve().await }).unwrap();
    std::process::exit(0)
}

struct Process {
    child: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

impl Process {
    /// Runs the current test again, as a server.
    fn start() -> Self {
        if std::env::var_os(SERVE).is_some() {
            serve();
        }
        let mut child = Command::new(std::env::current_exe().unwrap())
            .args([std::thread::current().name().unwrap(), "--exact", "--nocapture"])
            .env(SERVE, "1")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (input, mut output) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()));
        assert!((&mut output).lines().any(|line| line.unwrap() == "serving"));
        Self { child, input, output }
    }

    fn send(&mut self, message: Value) {
        self.input.write_all(format!("{message}\n").as_bytes()).unwrap();
    }

    fn receive(&mut self) -> Value {
        serde_json::from_str(&(&mut self.output).lines().next().expect("the server answers").unwrap())
            .unwrap()
    }

    /// Closes the input, and gives the ids of the answers that follow, sorted.
    fn finish(mut self) -> Vec<u64> {
        drop(self.input);
        let answers = self.output.lines().map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
        let mut ids =
            Vec::from_iter(answers.filter_map(|answer| answer.get("result").and(answer["id"].as_u64())));
        assert!(self.child.wait().unwrap().success());
        ids.sort_unstable();
        ids
    }
}

#[test]
fn a_handler_that_blocks_its_thread_does_not_stop_the_reading() {
    let mut server = Process::start();
    server.send(with_id(call("meet", json!({})), 1));
    assert_eq!(server.receive()["id"], "meeting");
    server.send(with_id(call("meet", json!({})), 2));
    assert_eq!(server.finish(), [1, 2]);
}

#[test]
fn a_client_may_send_all_its_calls_before_it_reads() {
    let (mut server, large) = (Process::start(), json!({"text": "a".repeat(LARGE)}));
    server.send(with_id(call("echo", large.clone()), 1));
    // The server has begun an answer that it cannot finish.
    server.output.fill_buf().unwrap();
    (2..=4).for_each(|id| server.send(with_id(call("echo", large.clone()), id)));
    assert_eq!(server.finish(), [1, 2, 3, 4]);
}

#[test]
fn an_answer_never_overtakes_its_progress() {
    let mut server = Process::start();
    for id in 0..1_000 {
        server.send(with_id(with_progress(call(["echo", "wait"][id % 2], json!({}))), id));
        assert_eq!(server.receive()["method"], "notifications/progress");
        assert_eq!(server.receive()["id"], id);
    }
    assert!(server.finish().is_empty());
}

#[test]
fn a_client_that_stops_reading_ends_the_server() {
    let Process { mut child, mut input, output } = Process::start();
    drop(output);
    input.write_all(format!("{}\n", call("echo", json!({}))).as_bytes()).unwrap();
    assert!(child.wait().unwrap().success());
}
