//! `generate` on a large export that it has written before.

use std::fs;

use crate::harness::{Desk, Ended, toolcat};

const CATALOG: &str = "format: 1\nname: shop\nlanguages: [en, bg, es, uk]\n";

#[test]
fn a_remembered_export_is_written_again_after_any_change() {
    let desk = Desk::new();
    desk.write("shop/catalog.yaml", CATALOG).write("shop/site/assets/logo.png", [1, 2]);
    desk.write(
        "shop/resources/terms.yaml",
        "{name: terms, description: T., uri: 'shop://terms', file: terms.txt}",
    );
    desk.write("shop/resources/terms.txt", "First terms.");
    for number in 0..85 {
        desk.write(
            &format!("shop/tools/t{number}.yaml"),
            format!("{{name: t{number}, description: First.}}"),
        );
    }
    let generate = |options: &[&str]| {
        let mut command = toolcat(&desk.path(""));
        command
            .args(["generate", "shop", "--out", "out"])
            .args(options)
            .env("XDG_CACHE_HOME", desk.path("cache"));
        Ended::of(&mut command).exits(0)
    };
    generate(&[]);
    let stamp = fs::read_dir(desk.path("cache/toolcat/exports")).unwrap().next().unwrap().unwrap().path();
    let saved_at = || stamp.metadata().unwrap().modified().unwrap();
    let first = saved_at();
    generate(&[]).says("0 files written, 0 removed");
    assert_eq!(saved_at(), first, "a full run would have saved the stamp again");

    let changes: [&dyn Fn(); 7] = [
        &|| _ = desk.write("shop/tools/t1.yaml", "{name: t1, description: Other.}"),
        &|| _ = desk.write("shop/site/assets/logo.png", [1, 3]),
        &|| _ = desk.write("shop/resources/terms.txt", "Other terms."),
        &|| fs::remove_file(desk.path("shop/tools/t2.yaml")).unwrap(),
        &|| _ = desk.write("out/tools.json", desk.read("out/tools.json").replace("First", "Wrong")),
        &|| fs::remove_file(desk.path("out/docs/en/tools/t1.md")).unwrap(),
        &|| _ = desk.write("out/docs/.toolcat-1-1.tmp", "left by a run that was killed"),
    ];
    for (at, change) in changes.into_iter().enumerate() {
        let before = saved_at();
        change();
        generate(&[]);
        assert_ne!(saved_at(), before, "change {at} was missed");
    }
    generate(&["--check"]);
}
