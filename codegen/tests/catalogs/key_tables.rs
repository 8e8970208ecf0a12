//! The manual's tables of keys are written from the code's.

use std::fs;
use std::path::Path;

use toolcat_codegen::internal::keys::{self, Inheritance, Key};

const MARK: &str = "<!-- keys: ";

fn table(keys: &[Key]) -> String {
    let is_shared = keys.iter().any(|key| key.inheritance != Inheritance::Never);
    let head = match is_shared {
        true => "| Key | Meaning | Default | From `defaults` |\n|---|---|---|---|\n",
        false => "| Key | Meaning | Default |\n|---|---|---|\n",
    };
    let row = |key: &Key| {
        let inheritance = match key.inheritance {
            Inheritance::Never => "",
            Inheritance::Replace => "Replaced",
            Inheritance::Add | Inheritance::Merge => "Added to",
        };
        let default = if key.is_required { "Required" } else { key.default };
        let cells = [&*format!("`{}`", key.name), key.meaning, default, inheritance];
        format!("| {} |\n", cells[..if is_shared { 4 } else { 3 }].join(" | "))
            .replace("|  |", "| |")
            .replace("|  |", "| |")
    };
    head.to_owned() + &String::from_iter(keys.iter().map(row))
}

/// A page with the table after each mark written anew.
fn with_current_tables(page: &str) -> String {
    let (tables, mut parts) = (keys::tables(), page.split(MARK));
    let start = parts.next().unwrap().to_owned();
    parts.fold(start, |page, part| {
        let (name, rest) = part.split_once(" -->\n").unwrap();
        let (_, keys) = tables.iter().find(|table| table.0 == name).unwrap();
        let rest = String::from_iter(rest.split_inclusive('\n').skip_while(|line| line.starts_with('|')));
        format!("{page}{MARK}{name} -->\n{}{rest}", table(keys))
    })
}

#[test]
fn the_manuals_tables_are_current() {
    for page in ["manifests.md", "http-tools.md", "site.md", "jobs.md", "questions.md", "resources.md"] {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs").join(page);
        let old = fs::read_to_string(&path).unwrap();
        let new = with_current_tables(&old);
        assert!(old.contains(MARK), "{page} has no table of keys");
        if std::env::var_os("TOOLCAT_UPDATE_DOCS").is_some() {
            fs::write(path, new).unwrap();
        } else {
            assert!(old == new, "{page} is out of date: run this test with TOOLCAT_UPDATE_DOCS=1");
        }
    }
}
