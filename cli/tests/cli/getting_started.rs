//! Walks the manual's page on serving a REST API, block by block.

use std::net::{TcpListener, TcpStream};
use std::time::{Duration, Instant};
use std::{fs, thread};

use toolcat_test_support::{node, repo_root};

use crate::harness::{Desk, Ended};
use crate::reader::shell;
use crate::serving::Serving;

/// The last command takes the shell's place, so that it ends with the test.
fn leave_running(desk: &Desk, script: &str) -> Serving {
    let (setup, last) = script.trim_end().rsplit_once('\n').unwrap();
    Serving::start(&mut shell(&desk.path(""), &format!("{setup}\nexec {last}")))
}

#[test]
#[ignore = "needs Node and Python"]
fn a_rest_api_is_imported_served_called_limited_edited_and_compared() {
    let api_address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let page = fs::read_to_string(repo_root().join("docs/getting-started.md")).unwrap();
    let page = page.replace("8080", &api_address.port().to_string()).replace("--http 3000", "--http 0");
    let blocks = page.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap().1);
    let [api, openapi, import, serve, client, answers, edit, diff] = Vec::from_iter(blocks)[..] else {
        panic!("the page has other blocks than this test walks");
    };

    let desk = Desk::new();
    let mut api = leave_running(&desk, api);
    desk.write("openapi.yaml", openapi);
    Ended::of(&mut shell(&desk.path(""), import)).exits(0);
    let mut server = leave_running(&desk, serve);
    let http = server.http("MCP");
    assert!(http.get("/docs/en/tools/books_get.html").body.contains("2 calls"));
    let started = Instant::now();
    while TcpStream::connect(api_address).is_err() {
        assert!(started.elapsed() < Duration::from_secs(60), "the API does not start");
        thread::sleep(Duration::from_millis(50));
    }

    let client = client.replace("127.0.0.1:3000", &http.address);
    let call = || Ended::of(node().args(["--input-type=module", "--eval", &client])).exits(0).stdout;
    assert_eq!(call(), answers);
    Ended::of(&mut shell(&desk.path(""), edit)).exits(0);
    server.logs("reloaded");
    assert_eq!(call(), "Don Quijote\n".repeat(3));
    api.child.kill().unwrap();
    api.end();
    assert_eq!(api.log.matches("GET /books/1.json").count(), 5, "{}", api.log);

    let (command, changes) = diff.strip_prefix("$ ").unwrap().split_once('\n').unwrap();
    assert_eq!(Ended::of(&mut shell(&desk.path(""), command)).exits(1).stdout, changes);
}
