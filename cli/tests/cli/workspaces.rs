//! Handlers in several crates, as `init` and `add` lay them out.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use toolcat_test_support::{Run, cargo, repo_root, shared};

use crate::harness::{Desk, Ended, toolcat};
use crate::serving::{Serving, call, request, tool_names};
use crate::teams::office;

const GUARD: &str = "
#[toolcat::guard]
async fn workspace<S: AsRef<u64> + Send + Sync + 'static>(
    call: toolcat::Call<S>,
    input: office::guards::workspace::Input,
) -> Result<u64, toolcat::Failure> {
    let is_own = input.workspace_id == *call.state().as_ref();
    is_own.then_some(input.workspace_id).ok_or(toolcat::InvalidArgument::new(\"/workspace_id\", \"Not yours.\").into())
}
";

fn init(desk: &Desk, name: &str) {
    Ended::of(toolcat(&desk.path("")).args(["init", ".", "--name", name, "--toolcat"]).arg(repo_root()))
        .exits(0);
    desk.write("Cargo.lock", fs::read(repo_root().join("Cargo.lock")).unwrap());
}

fn run(desk: &Desk, arguments: &str) -> Run {
    Run::of(cargo(&desk.path("")).args(arguments.split(' ')))
}

fn start(desk: &Desk) -> Serving {
    run(desk, "build").assert_success();
    Serving::start(cargo(&desk.path("")).args(["run", "--quiet", "--", "--stdio"]))
}

#[track_caller]
fn replace(desk: &Desk, path: &str, old: &str, new: &str) {
    let text = desk.read(path);
    assert!(text.contains(old), "{path} lacks {old}:\n{text}");
    desk.write(path, text.replace(old, new));
}

#[test]
fn add_finds_the_crate_of_a_group_or_starts_it() {
    let desk = office();
    init(&desk, "office");
    desk.run("add ocr_rotate --group ocr/images").exits(0).says("ocr_rotate.rs");
    assert!(desk.read("crates/office-ocr/src/tools/mod.rs").contains("mod ocr_rotate;"));
    assert!(desk.yaml("catalog/office/tools/ocr/images/ocr_rotate.yaml")["effect"].is_null());
    desk.run("add ping").exits(0);
    assert!(desk.read("crates/office-core/src/tools/ping.rs").contains("Call<App>"));
    desk.run("add extract_text").exits(1).says("already");

    desk.write(
        "catalog/office/teams/mail.yaml",
        "groups: {mail: {defaults: {crate: office-mail, scopes: mail}}}",
    );
    desk.run("add mail_send --group mail")
        .exits(0)
        .says("office_mail: office_mail::handlers(office_mail::App {}),");
    assert!(desk.path("crates/office-mail/src/tools/mail_send.rs").is_file());
    assert_eq!(desk.read("crates/office-mail/build.rs"), desk.read("crates/office-ocr/build.rs"));
    desk.run("check catalog/office").exits(0);
}

#[test]
#[ignore = "builds for a minute"]
fn each_crate_has_its_state_and_the_compiler_finds_a_missing_or_a_doubled_handler() {
    let desk = office();
    init(&desk, "office");
    desk.run("add ocr_rotate --group ocr").exits(0);
    for arguments in ["clippy --workspace --no-deps -- -D warnings", "fmt --all --check", "test --workspace"]
    {
        run(&desk, arguments).assert_success();
    }
    // The manual quotes these files.
    let page = include_str!("../../../docs/teams.md");
    for (quote, path) in
        page.split("```rust,ignore\n").skip(1).zip(["office-ocr/src/lib.rs", "office-server/src/main.rs"])
    {
        let (quote, code) = (quote.split("```").next().unwrap(), desk.read(&format!("crates/{path}")));
        assert!(quote.lines().all(|line| code.contains(line)), "{code}");
    }

    let (tools, stray) = ("crates/office-ocr/src/tools", "crates/office-core/src/tools");
    let list = desk.read(&format!("{tools}/mod.rs"));
    desk.write(&format!("{tools}/mod.rs"), list.replace("mod ocr_run;\n", ""));
    let missing = run(&desk, "check").stderr;
    assert!(
        missing.contains("`ocr_run` has no handler") && missing.contains("tools/ocr/ocr_run.yaml"),
        "{missing}"
    );
    desk.write(&format!("{tools}/mod.rs"), list);

    let own = desk.read(&format!("{stray}/status.rs"));
    desk.write(
        &format!("{stray}/status.rs"),
        format!("{own}\nmod second {{\n{}}}\n", own.replace("status", "ocr_run")),
    );
    let doubled = run(&desk, "check").stderr;
    assert!(doubled.contains("no `ocr_run` in `office`"), "{doubled}");
    desk.write(&format!("{stray}/status.rs"), own);

    // One generic guard, in the shared crate, serves any team's state.
    let shared = "crates/office-shared/src/lib.rs";
    desk.write(shared, desk.read(shared) + GUARD);
    let state = "pub struct App {}\n\nimpl AsRef<u64> for App {\n    fn as_ref(&self) -> &u64 {\n        &7\n    }\n}";
    replace(&desk, "crates/office-ocr/src/lib.rs", "pub struct App {}", state);
    replace(&desk, "crates/office-ocr/src/lib.rs", "mod guards;\n", "");
    let unwritten = r#"Err("this handler is not written yet".into())"#;
    replace(
        &desk,
        &format!("{tools}/ocr_run.rs"),
        unwritten,
        "Ok(ocr_run::workspace(&_call).to_string().into())",
    );
    replace(&desk, &format!("{stray}/status.rs"), unwritten, r#"Ok("Up.".into())"#);
    let mut server = start(&desk);
    let mut text = |tool, arguments| server.ask(&call(tool, arguments))["content"][0]["text"].take();
    assert_eq!([text("status", json!({})), text("extract_text", json!({"workspace_id": 7}))], ["Up.", "7"]);
    assert!(text("ocr_run", json!({"workspace_id": 8})).as_str().unwrap().contains("Not yours."));
    drop(server);
    an_edit_rebuilds_the_crates_that_it_changes(&desk);
}

fn an_edit_rebuilds_the_crates_that_it_changes(desk: &Desk) {
    let rebuilt = || {
        let build =
            Run::of(cargo(&desk.path("")).args(["build", "--verbose", "--config", "term.quiet=false"]));
        build.assert_success();
        let compiled = |name: &&str| build.stderr.contains(&format!("Compiling office-{name} "));
        Vec::from_iter(["shared", "core", "ocr"].into_iter().filter(compiled))
    };
    replace(desk, "catalog/office/tools/status.yaml", "is up", "works");
    assert_eq!(rebuilt(), ["core"]);
    assert!(rebuilt().is_empty());

    // Its crate is found by a folder that did not exist at the last build.
    let scan = "name: scan\nuri: office://scans/{id}\ndescription: A scan.\nstatus: planned\n\
                without: [{guards: [workspace]}]\ninput: {required: [id], properties: {id: {type: string}}}";
    desk.write("catalog/office/resources/ocr/scan.yaml", scan);
    let lib = "crates/office-ocr/src/lib.rs";
    desk.write(lib, desk.read(lib) + "pub use office::scan_resource;\n");
    assert_eq!(rebuilt(), ["core", "ocr"]);

    // A shared type is a branch of a team's union.
    let (settings, manifest) =
        ("catalog/office/teams/ocr.yaml", "catalog/office/tools/ocr/ocr_languages.yaml");
    desk.write(settings, desk.read(settings) + "\ntypes: {Script: {properties: {code: {type: string}}}}");
    let output = "\noutput: {properties: {best: {oneOf: [{$ref: Script}, {type: string}]}}}";
    desk.write(manifest, desk.read(manifest) + output);
    assert_eq!(rebuilt(), ["shared", "core", "ocr"]);

    // A declared error of the shared crate converts in a team's crate, beside any other error.
    let fail = "\"7\".parse::<u8>()?;\n    Err(crate::office::errors::Unreadable.into())";
    let handler = "crates/office-ocr/src/tools/ocr_run.rs";
    replace(desk, handler, "Ok(ocr_run::workspace(&_call).to_string().into())", fail);
    assert_eq!(rebuilt(), ["ocr"]);
    let result = start(desk).ask(&call("ocr_run", json!({"workspace_id": 7})));
    assert_eq!(result["structuredContent"]["error_code"], "UNREADABLE");
}

#[test]
#[ignore = "needs ../shared"]
fn the_real_tools_are_served_from_five_crates() {
    let (desk, mut groups) = (Desk::new(), serde_json::Map::new());
    let files = fs::read_dir(shared("corpus/tools")).unwrap().map(|entry| entry.unwrap().path());
    for file in files.filter(|path| path.extension().is_some_and(|end| end == "json")) {
        let prefix = file.file_stem().unwrap().to_str().unwrap().replace('-', "_");
        desk.run(&format!("import {} --out catalog/real --prefix {prefix}_", file.display())).exits(0);
    }
    for (at, group) in fs::read_dir(desk.path("catalog/real/tools")).unwrap().enumerate() {
        let name = group.unwrap().file_name().into_string().unwrap();
        groups.insert(name, json!({"defaults": {"crate": format!("team{}", at % 5)}}));
    }
    let derive = ["Copy", "Default", "Hash", "Ord", "JsonSchema"];
    desk.write("catalog/real/teams.yaml", json!({"groups": groups, "rust": {"derive": derive}}).to_string());
    desk.write(
        "catalog/real/catalog.yaml",
        desk.read("catalog/real/catalog.yaml") + "include: [teams.yaml]\n",
    );
    init(&desk, "real");

    let mut server = start(&desk);
    let list = server.ask(&request("tools/list", json!({})));
    assert_eq!(tool_names(&list).len(), 1157);
    // Each handler fails, and the log says where.
    let catalog = toolcat_codegen::internal::load(desk.path("catalog/real")).unwrap().catalog;
    let mut reached = Vec::new();
    for tool in &catalog.tools {
        let result: Value = server.ask(&call(&tool.name, json!({})));
        if result["structuredContent"]["error_code"] == "INTERNAL_ERROR" {
            let (line, package) = (server.logs("is not written yet"), tool.crate_name.clone().unwrap());
            assert!(
                line.contains(Path::new("crates").join(&package).to_str().unwrap()),
                "{}: {line}",
                tool.name
            );
            reached.push(package);
        }
    }
    assert!(reached.len() > 100 && catalog.crates().iter().all(|it| reached.iter().any(|own| own == it)));
}
