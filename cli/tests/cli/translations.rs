//! `toolcat translations`, as a translator's files go through a catalog's life.

use std::fs;
use std::process::Command;

use crate::harness::{Desk, Ended, toolcat};

const PO: &str = "shop/locales/es.po";
const MANIFEST: &str = "shop/tools/search.yaml";

/// A catalog whose one tool has its description translated, with a comment.
fn translated() -> Desk {
    let desk = Desk::new();
    desk.write("shop/catalog.yaml", "format: 1\nname: shop\nlanguages: [en, es]\n");
    desk.write(
        MANIFEST,
        "name: search\ntitle: {en: Search, es: Buscar}\ndescription: |\n  Finds \"it\".\n  Fast.\n",
    );
    desk.run("translations update shop").exits(0).says("es                 1      0        1       50%");
    let po = desk.read(PO).replace("#: tools", "# Ask legal.\n#: tools");
    desk.write(PO, format!("{}\"Lo halla.\"\n", po.strip_suffix("\"\"\n").unwrap()));
    desk.run("translations status shop --check").exits(0);
    desk
}

fn edit(desk: &Desk, from: &str, to: &str) {
    desk.write(MANIFEST, desk.read(MANIFEST).replace(from, to));
}

fn spanish_page(desk: &Desk, tool: &str) -> String {
    desk.run("generate shop --out out").exits(0);
    desk.read(&format!("out/docs/es/tools/{tool}.md"))
}

#[test]
fn an_update_with_nothing_new_changes_nothing() {
    let desk = translated();
    desk.write(PO, desk.read(PO).replace("\"Lo halla.\"", "\"\"\n\"Lo \"\n\"halla.\"").replace('\n', "\r\n"));
    let before = desk.files("shop");
    desk.run("translations update shop --check").exits(0);
    desk.run("translations update shop").exits(0);
    assert_eq!(desk.files("shop"), before);
    assert!(spanish_page(&desk, "search").contains("Lo halla."));
}

#[test]
fn an_edited_source_makes_its_translation_stale_and_loses_nothing() {
    let desk = translated();
    edit(&desk, "Fast", "Slow");
    desk.run("translations status shop --check")
        .exits(1)
        .says("search.yaml:4: stale in es: tools/search/description");
    assert!(!spanish_page(&desk, "search").contains("Lo halla."));
    desk.run("translations update shop --check").exits(1);

    desk.run("translations update shop").exits(0);
    edit(&desk, "Slow", "Slower");
    desk.run("translations update shop").exits(0);
    let entry = r#"
# Ask legal.
#: tools/search.yaml
#, fuzzy
#| msgid ""
#| "Finds \"it\".\n"
#| "Fast."
msgctxt "tools/search/description"
msgid ""
"Finds \"it\".\n"
"Slower."
msgstr "Lo halla."
"#;
    assert!(desk.read(PO).ends_with(entry), "{}", desk.read(PO));
}

#[test]
fn a_translation_follows_a_renamed_tool_and_outlives_a_deleted_one() {
    let desk = translated();
    edit(&desk, "name: search", "name: find");
    desk.run("translations update shop").exits(0);
    assert!(spanish_page(&desk, "find").contains("Lo halla."));

    let (manifest, po) = (desk.read(MANIFEST), desk.read(PO));
    fs::remove_file(desk.path(MANIFEST)).unwrap();
    desk.run("translations update shop").exits(0);
    assert!(desk.read(PO).contains("# Ask legal.\n#~ msgctxt \"tools/find/description\""));
    desk.write(MANIFEST, manifest).run("translations update shop").exits(0);
    assert_eq!(desk.read(PO), po);
}

#[test]
fn the_same_words_elsewhere_get_a_suggestion_that_is_not_published() {
    let desk = translated();
    desk.write("shop/tools/other.yaml", desk.read(MANIFEST).replace("name: search", "name: other"));
    desk.run("translations update shop").exits(0);
    assert_eq!(desk.read(PO).matches("Lo halla.").count(), 2);
    desk.run("translations status shop --gaps").exits(0).says("stale in es: tools/other/description");
}

#[test]
fn a_strict_catalog_with_gaps_fails_its_check_but_can_be_updated() {
    let desk = translated();
    desk.write("shop/catalog.yaml", "format: 1\nname: shop\nlanguages: [en, es, uk]\ntranslations: strict\n");
    desk.run("check shop").exits(1).says("no `uk` translation");
    desk.run("translations update shop").exits(0).says("uk.po");
}

/// A catalog with Polish added, and each of its entries "translated" by marking the source text.
fn with_a_fifth_language() -> Desk {
    let desk = translated();
    desk.write("shop/catalog.yaml", "format: 1\nname: shop\nlanguages: [en, es, pl]\ntranslations: strict\n");
    desk.run("translations update shop").exits(0);
    let text = desk.read("shop/locales/pl.po");
    let mut po =
        toolcat_codegen::internal::po::parse(Default::default(), &text, &mut Default::default()).unwrap();
    for entry in po.entries.iter_mut().filter(|entry| !entry.is_header()) {
        entry.translations.fill(format!("ż{}", entry.source));
    }
    desk.write("shop/locales/pl.po", po.to_string());
    desk
}

#[test]
fn a_fifth_language_is_added_with_files_alone() {
    let desk = with_a_fifth_language();
    assert!(desk.read("shop/locales/pl.po").contains("msgstr[2] \"żsecond\""));
    desk.run("generate shop --out out").exits(0);
    for page in ["index.md", "errors-and-limits.md", "tools/search.md"] {
        let page = desk.read(&format!("out/docs/pl/{page}"));
        let mut subheadings = page.lines().filter(|line| line.starts_with("## ")).peekable();
        assert!(subheadings.peek().is_some() && subheadings.all(|line| line.contains('ż')), "{page}");
    }
}

#[test]
#[ignore = "needs gettext"]
fn gettext_accepts_the_files_and_what_it_rewrites_still_loads() {
    let desk = with_a_fifth_language();
    desk.write("shop/tools/gone.yaml", "name: gone\ndescription: Soon gone.\n");
    desk.run("translations update shop").exits(0);
    desk.write(PO, desk.read(PO).replace("gone.\"\nmsgstr \"\"", "gone.\"\nmsgstr \"Adiós.\""));
    fs::remove_file(desk.path("shop/tools/gone.yaml")).unwrap();
    desk.run("translations update shop").exits(0);

    let example = toolcat_test_support::repo_root().join("catalog/paperoffice");
    let copy = Ended::of(Command::new("cp").arg("-r").arg(example).arg(desk.path("example")));
    copy.exits(0);
    for (catalog, languages) in [("shop", &["es", "pl"][..]), ("example", &["bg", "es", "uk"])] {
        desk.run(&format!("generate {catalog} --out out-{catalog}")).exits(0);
        for language in languages {
            let (po, locales) = (format!("{language}.po"), desk.path(&format!("{catalog}/locales")));
            Ended::of(Command::new("msgfmt").args(["--check", "-o", "/dev/null", &po]).current_dir(&locales))
                .exits(0);
            Ended::of(
                Command::new("msgmerge")
                    .args(["--previous", "-o", &po, &po, "messages.pot"])
                    .current_dir(&locales),
            )
            .exits(0);
        }
        desk.run(&format!("generate {catalog} --out out-{catalog} --check")).exits(0);
    }
    assert!(desk.read(PO).contains("#~ msgstr \"Adiós.\""));
}

#[test]
fn the_examples_are_fully_translated_and_their_files_are_current() {
    for catalog in ["catalog/paperoffice", "catalog/publicwww"] {
        for action in ["status", "update"] {
            let mut command = toolcat(&toolcat_test_support::repo_root());
            Ended::of(command.args(["translations", action, catalog, "--check"])).exits(0);
        }
    }
}

#[test]
fn a_strict_catalog_still_builds_when_an_upgrade_brings_new_phrases() {
    let desk = Desk::new();
    desk.write("shop/catalog.yaml", "format: 1\nname: shop\nlanguages: [en, de]\n");
    desk.write("shop/tools/ping.yaml", "name: ping\ndescription: {en: Answers., de: Antwortet.}\n");
    desk.run("translations update shop").exits(0);
    // Each phrase is translated as itself, but for one that the older release lacked.
    let file = desk.read("shop/locales/de.po");
    let entries = file.split("\n\n").filter(|entry| !entry.contains("toolcat/error.TIMEOUT.hint"));
    let translate = |entry: &str| match entry.split_once("\nmsgid ") {
        Some((_, rest)) => {
            let source = rest.split("\nmsg").next().unwrap();
            entry
                .replace("msgstr \"\"", &format!("msgstr {source}"))
                .replace("] \"\"", &format!("] {source}"))
        }
        None => entry.to_owned(),
    };
    desk.write("shop/locales/de.po", Vec::from_iter(entries.map(translate)).join("\n\n"));
    desk.write("shop/catalog.yaml", desk.read("shop/catalog.yaml") + "translations: strict\n");
    desk.run("check shop").exits(0).says("phrases that lack a `de` translation: 1");
    desk.run("translations update shop").exits(0);
    desk.run("check shop").exits(1).says("phrases that lack a `de` translation: 1");
}
