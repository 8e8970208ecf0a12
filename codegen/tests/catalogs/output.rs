//! Bringing a folder up to date.

use std::fs;
use std::path::Path;

use toolcat_codegen::internal::emit::File;
use toolcat_codegen::internal::output::{Changes, stale, write};

fn files(paths: &[&str], text: &str) -> Vec<File> {
    paths.iter().map(|path| File::new(*path, text)).collect()
}

fn read(folder: &Path, path: &str) -> Option<String> {
    fs::read_to_string(folder.join(path)).ok()
}

#[test]
fn only_what_changed_is_written_and_only_its_own_files_are_removed() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let first = files(&["tools.json", "docs/en/a.md", "docs/uk/a.md", "site/a.html"], "one");
    write(folder, &first).unwrap();
    assert_eq!(write(folder, &first).unwrap(), Changes::default());

    fs::write(folder.join("docs/en/mine.md"), "mine").unwrap();
    let second = [files(&["tools.json"], "one"), files(&["docs/en/b.md"], "two")].concat();
    let expected = Changes {
        written: vec!["docs/en/b.md".into()],
        removed: ["docs/en/a.md", "docs/uk/a.md", "site/a.html"].map(String::from).into(),
    };
    assert_eq!(stale(folder, &second).unwrap(), expected);
    assert_eq!(write(folder, &second).unwrap(), expected);
    assert_eq!(read(folder, "docs/en/mine.md").unwrap(), "mine");
    assert!(!folder.join("docs/uk").exists() && !folder.join("site").exists());
}

#[test]
fn a_failure_leaves_the_last_output_whole() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    write(folder, &files(&["a.md", "b.md"], "one")).unwrap();
    fs::write(folder.join("mine.md"), "mine").unwrap();
    let too_long = format!("{}/x.md", "x".repeat(300));
    for in_the_way in ["mine.md", "mine.md/x.md", &too_long] {
        write(folder, &files(&["a.md", in_the_way], "two")).unwrap_err();
        assert_eq!(
            ["a.md", "b.md", "mine.md"].map(|path| read(folder, path).unwrap()),
            ["one", "one", "mine"]
        );
        assert_eq!(fs::read_dir(folder).unwrap().count(), 4, "a staged file is left");
    }
}

#[test]
fn a_failure_says_whether_it_was_to_read_or_to_write() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::create_dir(folder.join("tools.json")).unwrap();
    fs::write(folder.join("mine.md"), "mine").unwrap();
    let unread = stale(folder, &files(&["tools.json"], "one")).unwrap_err().to_string();
    assert!(unread.starts_with("cannot read "), "{unread}");
    let unwritten = write(folder, &files(&["mine.md"], "one")).unwrap_err().to_string();
    assert!(unwritten.starts_with("cannot write "), "{unwritten}");
}

#[test]
fn a_list_cannot_remove_files_outside_its_export() {
    let folder = tempfile::tempdir().unwrap();
    let (outer, inner) = (folder.path(), folder.path().join("inner"));
    write(&inner, &files(&["tools.json"], "inner")).unwrap();
    write(outer, &files(&["tools.json"], "outer")).unwrap();
    let list = read(&inner, ".toolcat-files").unwrap() + "../tools.json\n";
    fs::write(inner.join(".toolcat-files"), list).unwrap();
    write(&inner, &files(&["tools.json"], "inner")).unwrap();
    assert_eq!(
        [read(outer, "tools.json"), read(&inner, "tools.json")].map(Option::unwrap),
        ["outer", "inner"]
    );
}

#[test]
#[cfg(unix)]
fn runs_into_one_folder_take_turns_and_leave_no_orphans() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    std::thread::scope(|scope| {
        for run in 0..4 {
            let pages = Vec::from_iter((0..50).map(|page| File::new(format!("docs/{run}/{page}.md"), "")));
            scope.spawn(move || (0..5).for_each(|_| drop(write(folder, &pages).unwrap())));
        }
    });
    write(folder, &files(&["docs/a.md"], "")).unwrap();
    assert_eq!(fs::read_dir(folder.join("docs")).unwrap().count(), 2, "only the page and the list are left");
}

#[test]
fn what_a_killed_run_has_staged_is_left_over_and_then_removed() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, current) = (folder.path(), files(&["tools.json", "docs/en/a.md"], "one"));
    write(folder, &current).unwrap();
    let staged = [".toolcat-7-0.tmp", "docs/uk/.toolcat-7-1.tmp"];
    fs::create_dir(folder.join("docs/uk")).unwrap();
    staged.iter().for_each(|path| fs::write(folder.join(path), "half").unwrap());
    assert_eq!(stale(folder, &current).unwrap().removed, staged);
    write(folder, &current).unwrap();
    assert!(stale(folder, &current).unwrap().is_empty() && !folder.join("docs/uk").exists());
}
