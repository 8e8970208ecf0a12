//! `toolcat diff` against git refs.

use std::process::Command;

use crate::diff::write;
use crate::harness::{Desk, Ended, toolcat};

fn git(desk: &Desk, arguments: &str) {
    let mut git = Command::new("git");
    git.current_dir(desk.path(""))
        .env("GIT_CONFIG_GLOBAL", desk.path("none"))
        .env("GIT_CONFIG_NOSYSTEM", "1");
    Ended::of(
        git.args(["-c", "user.name=test", "-c", "user.email=test@example.com"]).args(arguments.split(' ')),
    )
    .exits(0);
}

fn commit(desk: &Desk, tag: &str) {
    for arguments in ["init -q", "add -A", "commit -q -m change", &format!("tag {tag}")] {
        git(desk, arguments);
    }
}

#[test]
fn a_ref_stands_for_the_same_folder_at_that_commit() {
    let desk = Desk::new();
    desk.write("README", "");
    commit(&desk, "v0");
    write(&desk, "api/shop", "site: {logo: logo.png}\n---timeout: 9s");
    desk.write("api/shop/site/assets/logo.png", [0x89, 0xff, b'\n'])
        .write("api/shop/locales/uk.mo", [0xde, 0x12, 0xff]);
    desk.write("api/shop/tools/нові товари/a b.yaml", "\u{feff}name: other\r\ndescription: Other.\r\n");
    commit(&desk, "v1");
    desk.run("diff v1 api/shop").exits(0).says("Nothing has changed");

    write(&desk, "api/shop", "timeout: 5s");
    let tighter = "The time limit is now 5 seconds (before: 9 seconds).";
    for versions in ["HEAD api/shop", "v1:api/shop api/shop", "v1 api/shop/catalog.yaml"] {
        desk.run(&format!("diff {versions}")).exits(1).says(tighter);
    }
    for new in [".", "catalog.yaml"] {
        Ended::of(toolcat(&desk.path("api/shop")).args(["diff", "v1", new])).exits(1).says(tighter);
    }
    commit(&desk, "v2");
    desk.run("diff HEAD~1 v2:api/shop").exits(1).says(tighter);
    desk.run("diff v2 v1:api/shop").exits(0).says("The time limit is now 9 seconds");
    desk.run("diff v0 api/shop").exits(2).says("`v0` is not a folder, and git has no such ref");
    desk.run("diff v1 nowhere").exits(2).says("there is no catalog at nowhere");
}

#[test]
fn a_ref_is_never_an_option_or_a_second_request() {
    let desk = Desk::new();
    write(&desk, "shop", "");
    commit(&desk, "v1");
    for reference in
        ["--output=written", "--help", "v1:shop\nv1", "$(touch written)", "v1:shop/catalog.yaml", ""]
    {
        Ended::of(toolcat(&desk.path("")).args(["diff", "--", reference, "shop"])).exits(2);
    }
    assert!(!desk.path("written").exists() && !desk.path("shop/written").exists());
}

#[test]
fn a_version_that_cannot_be_read_is_named() {
    let desk = Desk::new();
    write(&desk, "shop", "efect: read");
    commit(&desk, "broken");
    desk.write("shop/tools/find.yaml", b"name: find\ndescription: \xe9");
    commit(&desk, "latin");
    write(&desk, "shop", "");
    desk.run("diff broken shop")
        .exits(1)
        .says("tools/find.yaml:3:1")
        .says("the catalog at broken has errors");
    desk.run("diff latin shop").exits(1).says("tools/find.yaml:2:14").says("is not UTF-8 text");
    #[cfg(unix)]
    {
        desk.write("other.yaml", "name: other\ndescription: Other.");
        std::os::unix::fs::symlink("../../other.yaml", desk.path("shop/tools/other.yaml")).unwrap();
        commit(&desk, "linked");
        desk.run("diff linked shop").exits(1).says("tools/other.yaml is a link");
    }
}

#[test]
fn a_ref_has_its_included_files() {
    let desk = crate::teams::office();
    commit(&desk, "v1");
    desk.run("diff v1 catalog/office").exits(0).says("Nothing has changed");
    let team = "catalog/office/teams/ocr.yaml";
    desk.write(team, desk.read(team).replace("credits: 5", "credits: 6"));
    desk.run("diff v1 catalog/office").exits(1).says("ocr_run").says("6 credits");
}
