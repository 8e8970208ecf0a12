//! `toolcat serve`: mocks, access, reloads and operations.

use std::net::TcpListener;

use serde_json::{Value, json};

use crate::harness::{Desk, Ended};
use crate::serving::{Serving, call, initialize, read_request, request, respond, serve, tool_names};

const BILLED: &str = "format: 1\nname: shop\nplans: {free: {credits: {starting: 10}}}\n";
const FREE: &str = "format: 1\nname: shop\n";

const PRICE: &str = "
name: price
description: Gives a price.
effect: read
credits: 2
rate: 4/minute
input: {properties: {item: {type: string}, count: {type: number}}}
output: {required: [cents], properties: {cents: {type: integer}}}
examples:
  - {input: {item: tea}, output: {cents: 300}}
  - {input: {item: cake}, output: {cents: 450}}
  - {input: {item: cake, count: 2}, output: {cents: 900}}
";

const ORDER: &str = "name: order\ndescription: Orders.\neffect: write\nhttp: POST /orders
output: {required: [id], properties: {id: {type: integer, minimum: 70}}}\n";

const NOTE: &str = "name: note\ndescription: Notes.\n";

fn shop(catalog: &str) -> Desk {
    let desk = Desk::new();
    desk.write("shop/catalog.yaml", catalog).write("shop/tools/price.yaml", PRICE);
    desk
}

fn cents(result: &Value) -> &Value {
    &result["structuredContent"]["cents"]
}

fn code(result: &Value) -> &Value {
    &result["structuredContent"]["error_code"]
}

#[test]
fn a_mock_answers_from_the_matching_example_under_the_real_limits() {
    let desk = shop(BILLED);
    let before = desk.files(".");
    let mut server = Serving::start(&mut serve(&desk, "shop --mock --stdio"));
    server.ask(&initialize());
    assert_eq!(code(&server.ask(&call("price", json!({"iten": "tea"})))), "INVALID_ARGUMENTS");
    for (arguments, price, balance) in [
        (json!({"item": "cake"}), 450, 8),
        (json!({"item": "cake", "count": 2.0}), 900, 6),
        (json!({"item": "cake", "count": 3}), 450, 4),
        (json!({"item": "soup"}), 300, 2),
    ] {
        let result = server.ask(&call("price", arguments));
        assert_eq!((cents(&result), &result["_meta"]["toolcat/balance"]), (&json!(price), &json!(balance)));
    }
    assert_eq!(code(&server.ask(&call("price", json!({})))), "RATE_LIMITED");
    drop(server.child.stdin.take());
    assert_eq!(server.end(), Some(0));
    assert_eq!(desk.files("."), before);
}

#[test]
fn a_mock_makes_values_for_tools_without_examples_and_needs_no_back_end() {
    let desk = shop(FREE);
    desk.write("shop/tools/order.yaml", ORDER).write("shop/tools/note.yaml", NOTE);
    let mut server = Serving::start(&mut serve(&desk, "shop --mock --stdio"));
    assert!(server.ask(&call("order", json!({})))["structuredContent"]["id"].as_u64().unwrap() >= 70);
    assert_eq!(server.ask(&call("note", json!({})))["content"][0]["text"], "A mock answer of note.");
}

#[test]
fn without_mock_it_serves_bound_tools_and_names_the_others() {
    let desk = shop(FREE);
    desk.run("serve shop --stdio").exits(1).says("1 tool without `http:`: price").says("--mock");
    desk.write("shop/tools/order.yaml", ORDER);
    desk.run("serve shop --stdio").exits(1).says("SHOP_BACKEND_URL");

    let (backend, mut server) = with_backend(&desk, "shop --stdio");
    server.logs("1 tool without `http:`: price");
    assert_eq!(tool_names(&server.ask(&request("tools/list", json!({})))), ["order"]);
    server.send(&call("order", json!({})));
    let (stream, _) = backend.accept().unwrap();
    assert!(read_request(&stream).0.starts_with("POST /orders "));
    respond(stream, r#"{"id": 77}"#);
    assert_eq!(server.next()["result"]["structuredContent"]["id"], 77);
}

#[test]
fn a_guarded_tool_is_served_only_as_a_mock() {
    let desk = shop(&format!("{FREE}guards: {{member: {{}}}}"));
    desk.write("shop/tools/order.yaml", format!("{ORDER}guards: [member]"));
    desk.run("serve shop --stdio").exits(1).says("1 tool with `guards`: order");
    let mut mock = Serving::start(&mut serve(&desk, "shop --mock --stdio"));
    assert_eq!(mock.ask(&call("order", json!({})))["isError"], Value::Null);

    desk.write("shop/tools/browse.yaml", "name: browse\ndescription: Browses.\nhttp: GET /items");
    let (_backend, mut server) = with_backend(&desk, "shop --stdio");
    assert_eq!(tool_names(&server.ask(&request("tools/list", json!({})))), ["browse"]);
}

fn with_backend(desk: &Desk, arguments: &str) -> (TcpListener, Serving) {
    let backend = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", backend.local_addr().unwrap());
    (backend, Serving::start(serve(desk, arguments).env("SHOP_BACKEND_URL", url)))
}

#[test]
fn it_is_local_by_default_and_serves_the_site_but_no_metrics() {
    let desk = shop(FREE);
    let mut server = Serving::start(&mut serve(&desk, "shop --mock --http 0"));
    let http = server.http("MCP");
    assert_eq!(cents(&http.session().ask(&call("price", json!({})))), 300);
    assert!(http.get("/docs/en/tools/price.html").body.contains("Gives a price."));
    assert_eq!(http.get("/metrics").status, 404);
    let proxied = http.header("x-forwarded-for", "203.0.113.9");
    assert_eq!((proxied.post(&initialize()).status, proxied.get("/docs/").status), (403, 403));

    let variables =
        [("TOOLCAT_HTTP", "0"), ("TOOLCAT_ACCESS", "anonymous"), ("TOOLCAT_TRUSTED_PROXY", "::1,127.0.0.1")];
    let mut open = Serving::start(serve(&desk, "shop --mock").envs(variables));
    assert_eq!(open.http("MCP").header("x-forwarded-for", "203.0.113.9").post(&initialize()).status, 200);
}

#[test]
fn tokens_come_from_the_store_and_the_log_has_neither_them_nor_arguments() {
    let desk = shop(BILLED);
    desk.run("serve shop --mock --http 0 --access tokens").exits(2).says("--store");
    desk.run("account create acme --store shop.db").exits(0);
    let token = desk.run("token create acme --store shop.db").exits(0).stdout;
    let arguments = "shop --mock --http 0 --access tokens --store shop.db --log-format json --metrics 0";
    let mut server = Serving::start(&mut serve(&desk, arguments));
    let (monitor, http) = (server.http("metrics"), server.http("MCP"));
    assert_eq!((http.post(&initialize()).status, http.get("/readyz").status), (401, 200));
    let session = http.header("authorization", &format!("Bearer {}", token.trim())).session();
    session.ask(&call("price", json!({"item": "a secret wish"})));

    let line: Value = serde_json::from_str(&server.logs("toolcat::call")).unwrap();
    let fields = json!([line["tool"], line["account"], line["outcome"], line["credits"]]);
    assert_eq!(fields, json!(["price", "acme", "ok", 2]));
    assert!(!server.log.contains(token.trim()) && !server.log.contains("wish"), "{}", server.log);
    assert!(
        monitor.get("/metrics").body.contains("toolcat_credits_total{catalog=\"shop\",tool=\"price\"} 2\n")
    );
    desk.run("account ledger acme --store shop.db").exits(0).says("price");
}

#[test]
fn wrong_settings_are_named() {
    let desk = shop(FREE);
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    for (arguments, status, text) in [
        ("", 2, "--stdio"),
        ("--stdio --http 0", 2, "cannot be used with"),
        ("--http 70000", 2, "a port or an address"),
        ("--stdio --log inof", 2, "`inof` is not a level"),
        ("--stdio --shutdown-time 5", 2, "with its unit"),
        ("--stdio --endpoint staff", 1, "no endpoint `staff`"),
        (&format!("--http {}", taken.local_addr().unwrap()), 1, "cannot listen on"),
    ] {
        desk.run(&format!("serve shop --mock {arguments}")).exits(status).says(text);
    }
    Ended::of(serve(&desk, "shop --mock --stdio").env("TOOLCAT_HTTP", "0")).exits(0).says("standard input");
}

#[test]
fn a_reload_keeps_sessions_counts_and_balances_and_an_error_keeps_the_catalog() {
    for catalog in [BILLED, FREE] {
        let desk = shop(catalog);
        let mut server = Serving::start(&mut serve(&desk, "shop --mock --watch --http 0"));
        let session = server.http("MCP").session();
        let price = || session.ask(&call("price", json!({})));
        assert_eq!([cents(&price()), cents(&price())], [300, 300]);

        desk.write("shop/tools/price.yaml", PRICE.replace("rate", "ratte"));
        server.logs("did you mean `rate`?");
        server.logs("last good catalog");
        assert_eq!(cents(&price()), 300);

        desk.write("shop/catalog.yaml", format!("{catalog}endpoints: {{first: {{}}, mcp: {{}}}}\n"));
        desk.write("shop/tools/price.yaml", PRICE.replace("300", "35").replace("a price", "the cost"));
        server.logs("reloaded");
        let fourth = price();
        assert_eq!(cents(&fourth), 35);
        assert_eq!(fourth["_meta"]["toolcat/balance"].as_u64(), (catalog == BILLED).then_some(2));
        assert_eq!(code(&price()), "RATE_LIMITED");
        assert!(session.get("/docs/en/tools/price.html").body.contains("Gives the cost."));
    }
}

#[test]
fn a_client_on_stdio_is_told_of_a_reload() {
    let desk = shop(FREE);
    let mut server = Serving::start(&mut serve(&desk, "shop --mock --watch --stdio"));
    assert_eq!(server.ask(&initialize())["capabilities"]["tools"]["listChanged"], true);
    desk.write("shop/tools/more/note.yaml", NOTE);
    assert_eq!(server.next()["method"], "notifications/tools/list_changed");
    assert_eq!(tool_names(&server.ask(&request("tools/list", json!({})))), ["note", "price"]);
}

#[cfg(unix)]
#[test]
fn sigterm_fails_readiness_and_lets_a_running_call_end() {
    let desk = shop(FREE);
    desk.write("shop/tools/order.yaml", ORDER);
    let (backend, mut server) = with_backend(&desk, "shop --http 0 --metrics 0");
    let (monitor, session) = (server.http("metrics"), server.http("MCP").session());
    assert_eq!(monitor.get("/readyz").status, 200);
    let running = std::thread::spawn(move || session.ask(&call("order", json!({}))));
    let (stream, _) = backend.accept().unwrap();
    read_request(&stream);

    server.terminate();
    server.logs("shutting down");
    assert_eq!((monitor.get("/readyz").status, monitor.get("/healthz").status), (503, 200));
    respond(stream, r#"{"id": 77}"#);
    assert_eq!(running.join().unwrap()["structuredContent"]["id"], 77);
    assert_eq!(server.end(), Some(0));
    assert!(server.log.contains(r#"outcome="ok""#), "{}", server.log);
}

#[cfg(unix)]
#[test]
fn calls_are_served_during_the_drain_delay_and_a_second_signal_ends_it() {
    let desk = shop(FREE);
    let mut server = Serving::start(&mut serve(&desk, "shop --mock --http 0 --drain-delay 1h"));
    let session = server.http("MCP").session();
    server.terminate();
    server.logs("shutting down");
    assert_eq!(session.get("/readyz").status, 503);
    assert_eq!(cents(&session.ask(&call("price", json!({})))), 300);
    server.terminate();
    assert_eq!(server.end(), Some(1));
}

#[cfg(unix)]
#[test]
fn sigterm_ends_stdio_after_its_running_call_while_the_input_stays_open() {
    let desk = shop(FREE);
    desk.write("shop/tools/order.yaml", ORDER);
    let (backend, mut server) = with_backend(&desk, "shop --stdio");
    let _input = {
        server.send(&call("order", json!({})));
        server.child.stdin.take()
    };
    let (stream, _) = backend.accept().unwrap();
    read_request(&stream);
    server.terminate();
    server.logs("shutting down");
    respond(stream, r#"{"id": 77}"#);
    assert_eq!(server.next()["result"]["structuredContent"]["id"], 77);
    assert_eq!(server.end(), Some(0));
}

#[test]
fn a_log_that_nobody_reads_holds_up_no_call() {
    let desk = shop(FREE);
    desk.write("shop/tools/note.yaml", NOTE);
    desk.write("calls", format!("{}\n", call("note", json!({}))).repeat(2000));
    let (_unread, log) = std::io::pipe().unwrap();
    let calls = std::fs::File::open(desk.path("calls")).unwrap();
    let ended = Ended::of(serve(&desk, "shop --mock --stdio").stdin(calls).stderr(log)).exits(0);
    assert_eq!(ended.stdout.matches("A mock answer").count(), 2000);
}

#[test]
fn oauth_flags_lead_clients_to_the_issuer_and_keep_the_stores_tokens_beside_it() {
    let desk = shop(BILLED);
    desk.run("account create ann --store shop.db").exits(0);
    let made = desk.run("token create ann --store shop.db").exits(0).stdout;
    // It is never asked, as no JWT is sent.
    let issuer = TcpListener::bind("127.0.0.1:0").unwrap();
    let issuer = format!("http://{}", issuer.local_addr().unwrap());
    let alone = format!("shop --mock --http 0 --store shop.db --oauth-issuer {issuer}");
    let oauth = format!("{alone} --public-url https://shop.example");
    for (flags, status) in [("", 401), ("--access tokens", 200)] {
        let mut server = Serving::start(&mut serve(&desk, &format!("{oauth} {flags}")));
        let http = server.http("MCP");
        let metadata = "/.well-known/oauth-protected-resource/mcp";
        assert!(
            http.post(&initialize())
                .head
                .contains(&format!("resource_metadata=\"https://shop.example{metadata}\""))
        );
        assert!(http.get(metadata).body.contains(&issuer));
        assert_eq!(
            http.header("authorization", &format!("Bearer {}", made.trim())).post(&initialize()).status,
            status
        );
    }
    Ended::of(&mut serve(&desk, &alone)).exits(2).says("--public-url");
    Ended::of(&mut serve(&desk, &format!("{oauth} --access anonymous")))
        .says("goes only with `--access tokens`");
}

#[test]
fn a_mock_leaves_the_store_of_the_environment_alone_and_its_pages_end() {
    let desk = shop(BILLED);
    desk.write(
        "shop/tools/list.yaml",
        "name: list\ndescription: Lists.\npaging: {max: 5, by: cursor}\noutput: {properties: {}}",
    );
    let mut server = Serving::start(serve(&desk, "shop --mock --stdio").env("TOOLCAT_STORE", "real.db"));
    server.ask(&initialize());
    assert_eq!(server.ask(&call("price", json!({})))["_meta"]["toolcat/balance"], 8);
    assert!(!desk.path("real.db").exists());
    assert_eq!(server.ask(&call("list", json!({"cursor": "a"})))["structuredContent"], json!({}));
}

#[test]
fn a_mock_takes_a_store_from_the_option_alone() {
    let desk = shop(BILLED);
    let charge = |arguments| {
        let mut server = Serving::start(serve(&desk, arguments).env("TOOLCAT_STORE", "real.db"));
        server.ask(&initialize());
        server.ask(&call("price", json!({})))["_meta"]["toolcat/balance"].clone()
    };
    let with_option = "shop --mock --stdio --store draft.db";
    assert_eq!([charge(with_option), charge(with_option)], [8, 6]);
    std::fs::rename(desk.path("shop"), desk.path("--store")).unwrap();
    assert_eq!(charge("--mock --stdio -- --store"), 8);
    assert!(!desk.path("real.db").exists());
}

#[test]
#[ignore = "needs Node and Chromium"]
fn under_watch_an_open_page_calls_the_mock_shows_an_error_and_reloads_in_place() {
    let desk = Desk::new();
    desk.write("shop/catalog.yaml", "format: 1\nname: shop\n");
    desk.write("shop/tools/find.yaml", "name: find\ndescription: Finds.\neffect: read\n");
    let mut server = Serving::start(&mut serve(&desk, "shop --mock --watch --http 0"));
    let line = server.logs("serving the docs");
    let site = line[line.find("http://").unwrap()..].split_whitespace().next().unwrap();
    let mut script = toolcat_test_support::node();
    script
        .args(["site-watch.ts", &format!("{site}en/tools/find.html")])
        .arg(desk.path("shop/tools/find.yaml"));
    let output = script.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}
