//! A crate's build script reads only a part of the catalog.

use std::fs;
use std::path::Path;

use toolcat_codegen::internal::emit::rust::Crate;
use toolcat_codegen::internal::emit::{File, export};
use toolcat_codegen::internal::load::{load, load_for_crate, source_paths};

/// A copy of a catalog of this repository, with a crate for each group and one for the rest.
fn split(catalog: &str) -> tempfile::TempDir {
    let (from, to) =
        (Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(catalog), tempfile::tempdir().unwrap());
    let write = |path: &str, bytes: &[u8]| {
        fs::create_dir_all(to.path().join(path).parent().unwrap()).unwrap();
        fs::write(to.path().join(path), bytes).unwrap();
    };
    let whole = load(&from).unwrap().catalog;
    for path in source_paths(&from).iter().chain(&whole.content_files) {
        write(path, &fs::read(from.join(path)).unwrap());
    }
    let mut root = whole.written.to_json().to_value();
    root.as_object_mut().unwrap().remove("include");
    root["defaults"]["crate"] = "rest".into();
    for (at, group) in whole.groups.iter().enumerate() {
        root["groups"][&group.name]["defaults"]["crate"] = format!("team{at}").into();
    }
    write("catalog.yaml", root.to_string().as_bytes());
    to
}

#[test]
fn each_crate_gets_the_rust_that_the_whole_catalog_gives_it() {
    let mut compared = 0;
    for catalog in ["catalog/paperoffice", "catalog/publicwww", "tests/generation/catalog/cases"] {
        let folder = split(catalog);
        let whole = load(folder.path()).unwrap().catalog;
        let all = export(&whole);
        for package in whole.crates().into_iter().map(Some).chain([None]) {
            let prefix = package.map_or(Crate::Shared, Crate::Handlers).folder();
            let own = |files: &[File]| {
                Vec::from_iter(files.iter().filter(|it| it.path.starts_with(&prefix)).cloned())
            };
            let part = load_for_crate(folder.path(), package).unwrap_or_else(|errors| panic!("{errors}"));
            let made = own(&export(&part.catalog));
            assert!(made.iter().all(|file| all.contains(file)), "{catalog}: {prefix}");
            assert_eq!(made.len(), own(&all).len(), "{catalog}: {prefix}");
            compared += made.len();
        }
    }
    assert!(compared > 40, "{compared}");
}
