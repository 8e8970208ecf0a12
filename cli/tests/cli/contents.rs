//! Resources, prompts and jobs in each command.

use std::net::TcpListener;
use std::sync::mpsc;
use std::thread;

use serde_json::{Value, json};
use toolcat_test_support::repo_root;

use crate::harness::{Desk, Ended, toolcat};
use crate::serving::{Serving, call, initialize, read_request, request, respond, serve};

fn shop() -> Desk {
    let desk = Desk::new();
    desk.write("shop/catalog.yaml", "format: 1\nname: shop\n")
        .write(
            "shop/resources/terms.yaml",
            "name: terms\ndescription: What we promise.\nuri: shop://terms\nfile: legal/terms.md",
        )
        .write("shop/legal/terms.md", "No refunds.")
        .write("shop/prompts/help.yaml", "name: help\ndescription: Asks for advice.\ntext: Help me.");
    desk
}

const ITEM: &str = "name: item\ndescription: One of the goods.\nuri: shop://items/{id}
input: {required: [id], properties: {id: {type: integer, description: Its number.}}}\n";

fn read(uri: &str) -> Value {
    request("resources/read", json!({"uri": uri}))
}

#[test]
fn check_lint_and_show_know_each_kind() {
    let desk = shop();
    desk.write("shop/resources/item.yaml", format!("{ITEM}complete: id\nrate: 5/minute"));
    desk.run("check shop").exits(0).says("shop: 2 resources, 1 prompt, no errors");
    desk.run("lint shop").exits(0).says("no findings");
    desk.run("show shop resources/item").exits(0).says("shop://items/{id}").says("5/minute");
    desk.write(
        "shop/prompts/vague.yaml",
        "name: vague\ndescription: Vague\ninput: {properties: {a: {}}}\ntext: A",
    );
    desk.run("lint shop")
        .exits(1)
        .says("2 findings")
        .says("missing-description")
        .says("undescribed-argument");
}

#[test]
fn add_writes_manifests_that_pass_check() {
    let desk = shop();
    desk.run("add about --kind resource --catalog shop").exits(0).says("resources/about.yaml");
    desk.run("add about --kind prompt --group a --catalog shop").exits(0).says("prompts/a/about.yaml");
    desk.run("add order --kind resource --uri shop://orders/{id}{?view} --catalog shop").exits(0);
    assert_eq!(desk.yaml("shop/resources/about.yaml")["uri"], "shop://about");
    assert_eq!(desk.yaml("shop/resources/order.yaml")["input"]["required"], json!(["id"]));
    assert!(desk.path("shop/resource.schema.json").exists() && desk.path("shop/prompt.schema.json").exists());
    desk.run("check shop").exits(0).says("3 resources, 2 prompts");
    desk.run("add About --kind resource --catalog shop").exits(1).says("already");
    desk.run("add other --kind resource --uri shop://terms --catalog shop")
        .exits(1)
        .says("two resources answer to");
    desk.run("add other --uri shop://a --catalog shop").exits(2).says("--kind resource");
}

#[test]
fn diff_reads_their_files_from_git_too() {
    let desk = shop();
    desk.write(
        "shop/resources/logo.yaml",
        "name: logo\ndescription: A logo.\nuri: shop://logo\nfile: my logo.png",
    );
    desk.write("shop/my logo.png", [0xff, 1]);
    for command in ["init -q", "add .", "-c user.name=a -c user.email=a@example.com commit -qm first"] {
        assert!(
            std::process::Command::new("git")
                .args(command.split(' '))
                .current_dir(desk.path(""))
                .status()
                .unwrap()
                .success()
        );
    }
    desk.run("diff HEAD shop").exits(0).says("Nothing has changed");
    desk.write("shop/my logo.png", [0xff, 2]).write("shop/resources/item.yaml", ITEM);
    desk.write(
        "shop/resources/terms.yaml",
        desk.read("shop/resources/terms.yaml").replace("//terms", "//rules"),
    );
    std::fs::remove_file(desk.path("shop/prompts/help.yaml")).unwrap();
    let expected = "\
Breaking changes (2)
  Prompt `help`
    It is no longer available.
  Resource `terms`
    The value of `uri` is now `shop://rules` (before: `shop://terms`).

Compatible changes (2)
  Resource `item`
    It is new. One of the goods.
  Resource `logo`
    Its content has changed.
";
    assert_eq!(desk.run("diff HEAD shop").exits(1).stdout, expected);
}

#[test]
fn the_mock_answers_and_completes_from_examples() {
    let desk = shop();
    let examples =
        "complete: id\nexamples: [{input: {id: 71}, output: A lamp.}, {input: {id: 8}, output: A rug.}]";
    desk.write("shop/resources/item.yaml", format!("{ITEM}{examples}"));
    desk.write("shop/prompts/made.yaml", "name: made\ndescription: Needs a handler.");
    let mut serving = Serving::start(&mut serve(&desk, "shop --mock --stdio"));
    serving.ask(&initialize());
    assert_eq!(serving.ask(&read("shop://items/8"))["contents"][0]["text"], "A rug.");
    let typed = json!({"ref": {"type": "ref/resource", "uri": "shop://items/{id}"}, "argument": {"name": "id", "value": "7"}});
    assert_eq!(serving.ask(&request("completion/complete", typed))["completion"]["values"], json!(["71"]));
    assert_eq!(serving.ask(&request("prompts/get", json!({"name": "made"})))["messages"][0]["role"], "user");
}

#[test]
fn serve_needs_no_rust_for_static_ones_and_watch_tells_of_an_edited_file() {
    let desk = shop();
    desk.write("shop/resources/item.yaml", format!("{ITEM}complete: id"));
    desk.write("shop/tools/slow.yaml", "name: slow\ndescription: Needs a handler.\njob: true");
    let mut serving = Serving::start(&mut serve(&desk, "shop --watch --stdio"));
    serving.logs("resources/item");
    let mut ask = |message: Value| {
        serving.send(&message);
        std::iter::repeat_with(|| serving.next()).find(|it| it["id"] == message["id"]).unwrap()
    };
    ask(initialize());
    assert_eq!(ask(request("tools/list", json!({})))["result"]["tools"], json!([]));
    assert_eq!(ask(request("resources/templates/list", json!({})))["result"]["resourceTemplates"], json!([]));
    ask(request("resources/subscribe", json!({"uri": "shop://terms"})));
    desk.write("shop/legal/terms.md", "Refunds for a week.");
    while serving.next()["method"] != "notifications/resources/updated" {}
    serving.send(&read("shop://terms"));
    let answer = std::iter::repeat_with(|| serving.next()).find(|it| it.get("id").is_some()).unwrap();
    assert_eq!(answer["result"]["contents"][0]["text"], "Refunds for a week.");
}

#[test]
fn a_back_end_answers_for_a_resource_a_prompt_and_a_job() {
    let (desk, listener) = (shop(), TcpListener::bind("127.0.0.1:0").unwrap());
    desk.write("shop/resources/item.yaml", format!("{ITEM}http: GET /items/{{id}}"));
    desk.write("shop/prompts/offer.yaml", "name: offer\ndescription: Makes an offer.\nhttp: GET /offer");
    desk.write(
        "shop/tools/export.yaml",
        "name: export\ndescription: Exports.\nhttp: POST /export\njob: {wait: 0s}",
    );
    let url = format!("http://{}", listener.local_addr().unwrap());
    let (release, released) = mpsc::channel();
    thread::spawn(move || {
        for stream in listener.incoming().map(Result::unwrap) {
            let line = read_request(&stream).0.lines().next().unwrap().to_owned();
            line.starts_with("POST").then(|| released.recv());
            respond(stream, &json!({"line": line}).to_string());
        }
    });
    let mut serving = Serving::start(serve(&desk, "shop --stdio").env("SHOP_BACKEND_URL", url));
    serving.ask(&initialize());
    let says = |answer: Value, text: &str| assert!(answer.to_string().contains(text), "{answer}");
    says(serving.ask(&read("shop://items/7")), "GET /items/7");
    assert_eq!(serving.ask(&read("shop://items/7"))["contents"][0]["mimeType"], "application/json");
    says(serving.ask(&request("prompts/get", json!({"name": "offer"}))), "GET /offer");
    let id = serving.ask(&call("export", json!({})))["structuredContent"]["job_id"].take();
    says(serving.ask(&call("job_get", json!({"job_id": id, "wait_seconds": 0}))), "JOB_RUNNING");
    release.send(()).unwrap();
    says(serving.ask(&call("job_get", json!({"job_id": id}))), "POST /export");
}

#[test]
#[ignore = "needs Node"]
fn import_takes_them_from_a_live_server_and_keeps_edits() {
    let desk = Desk::new();
    let import = |options: &[&str]| {
        let mut command = toolcat(&desk.path(""));
        command.args(["import", "--out", "shop", "--stdio"]).args(options).args(["--", "node"]);
        Ended::of(command.arg(repo_root().join("tests/node/library-server.ts")))
    };
    import(&["--tools-only"]).exits(1).says("tools/list");
    import(&[])
        .exits(0)
        .says("Imported 3 resources, 1 prompt")
        .says("resources/odd (this cannot be a resource's URI");
    assert_eq!(desk.yaml("shop/resources/Terms_of_use.yaml")["mime_type"], "text/markdown");
    assert_eq!(desk.yaml("shop/resources/file.yaml")["uri"], "library://files/{+path}");
    assert_eq!(desk.yaml("shop/resources/book.yaml")["input"]["required"], json!(["id"]));
    let input = json!({"required": ["genre"], "properties": {"genre": {"type": "string", "description": "A genre."}, "mood": {"type": "string"}}});
    assert_eq!(desk.yaml("shop/prompts/book.yaml")["input"], input);
    desk.write("shop/prompts/book.yaml", desk.read("shop/prompts/book.yaml") + "text: Name a {genre}.\n");
    import(&[]).exits(0).says("4 unchanged");
    desk.run("check shop").exits(0);
}
