//! `check` and `generate`, and what all commands have in common.

use std::process::Stdio;

use serde_json::Value;

use crate::harness::{Desk, Ended, toolcat};

const CATALOG: &str = "format: 1\nname: shop\nlanguages: [en, uk]\n";
const MISSPELT: &str = "name: ping\ndescription: Answers.\ntimeuot: 5s\n";

fn shop(manifest: &str) -> Desk {
    let desk = Desk::new();
    desk.write("shop/catalog.yaml", CATALOG).write("shop/tools/ping.yaml", manifest);
    desk
}

fn sound_shop() -> Desk {
    shop("name: ping\ndescription: {en: Answers., uk: Відповідає.}\n")
}

#[test]
fn check_passes_a_sound_catalog() {
    let desk = sound_shop();
    desk.run("check shop").exits(0).says("1 tool");
    desk.run("check shop/catalog.yaml").exits(0);
    assert_eq!(desk.run("check shop --format json").exits(0).stdout, "[]\n");
    assert_eq!(desk.run("check shop --format github").exits(0).stdout, "");
}

#[test]
fn check_shows_the_place_and_the_fix_in_each_format() {
    let desk = shop(MISSPELT);
    desk.run("check shop").exits(1).says("ping.yaml:3:1").says("timeuot: 5s").says("did you mean `timeout`?");

    let findings: Value =
        serde_json::from_str(&desk.run("check shop --format json").exits(1).stdout).unwrap();
    assert_eq!((&findings[0]["id"], &findings[0]["line"]), (&"unknown-key".into(), &3.into()));

    let annotations = desk.run("check shop --format github").exits(1).stdout;
    assert!(annotations.starts_with("::error file=shop/tools/ping.yaml,line=3,"), "{annotations}");
}

#[test]
fn generate_writes_once_and_check_finds_stale_files() {
    let desk = sound_shop();
    desk.run("generate shop --out out --check").exits(1).says("tools.json");
    assert!(!desk.path("out").exists());

    desk.run("generate shop --out out").exits(0);
    assert!(desk.read("out/docs/uk/tools/ping.md").contains("Відповідає."));
    desk.run("generate shop --out out --check").exits(0);

    desk.write("out/tools.json", "{}");
    desk.run("generate shop --out out --check").exits(1).says("tools.json");
    assert_eq!(desk.read("out/tools.json"), "{}");
}

#[test]
fn generate_leaves_the_last_output_when_the_catalog_has_errors() {
    let desk = sound_shop();
    desk.run("generate shop --out out").exits(0);
    let before = desk.files("out");
    desk.write("shop/tools/ping.yaml", MISSPELT).run("generate shop --out out").exits(1).says("timeuot");
    assert_eq!(desk.files("out"), before);
}

#[test]
fn wrong_usage_exits_with_2() {
    let desk = sound_shop();
    for arguments in ["", "chekc shop", "check", "check shop --format xml", "generate shop", "import a.json"]
    {
        desk.run(arguments).exits(2);
    }
    desk.run("check nowhere").exits(2).says("nowhere");
    desk.run("translations status nowhere").exits(2).says("there is no catalog at nowhere");
    desk.run("import shop --out shop").exits(2).says("shop is a folder");
    desk.run("import nowhere.json --out shop").exits(2).says("nowhere.json");
    desk.run("import a.json --out shop --prefix ../up").exits(2).says("prefix");
}

#[test]
fn help_has_examples() {
    for command in ["", "check", "generate", "import"] {
        Desk::new().run(&format!("{command} --help")).exits(0).says("Examples:");
    }
}

#[test]
fn colours_are_only_for_those_who_want_them() {
    let desk = shop(MISSPELT);
    let is_coloured = |variables: &[&str]| {
        let variables = variables.iter().map(|name| (name, "1"));
        Ended::of(toolcat(&desk.path("")).args(["check", "shop"]).envs(variables)).stderr.contains('\x1b')
    };
    assert!(is_coloured(&["CLICOLOR_FORCE"]));
    assert!(!is_coloured(&["CLICOLOR_FORCE", "NO_COLOR"]));
    assert!(!is_coloured(&[]));
}

#[test]
fn a_closed_pipe_changes_no_exit_status() {
    let desk = shop(MISSPELT);
    for format in ["human", "json"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = toolcat(&desk.path(""));
        command.args(["check", "shop", "--format", format]).stdin(Stdio::null());
        let status = command.stderr(writer.try_clone().unwrap()).stdout(writer).status().unwrap();
        assert_eq!(status.code(), Some(1));
    }
}
