//! The docs of whole catalogs: their facts, their links, the server's `/docs`, and the site in a browser.

mod browser;
mod facts;
mod links;
mod serving;

use std::collections::BTreeMap;

use toolcat::{Failure, Reply, Server, ServerBuilder, Store};
use toolcat_codegen::internal::emit;
use toolcat_codegen::internal::model::Catalog;
use toolcat_test_support::repo_root;

const LANGUAGES: [&str; 4] = ["en", "bg", "es", "uk"];
const PAPEROFFICE: &str = "catalog/paperoffice";
const PUBLICWWW: &str = "catalog/publicwww";
const LIBRARY: &str = "tests/site/library";

fn load(folder: &str) -> Catalog {
    toolcat_codegen::internal::load(repo_root().join(folder))
        .unwrap_or_else(|report| panic!("{report}"))
        .catalog
}

/// The text of each file under a folder of the export, by its path from there.
fn files(catalog: &Catalog, folder: &str) -> BTreeMap<String, String> {
    let text = |file: emit::File| {
        Some((file.path.strip_prefix(folder)?.to_owned(), String::from_utf8_lossy(&file.bytes).into_owned()))
    };
    emit::export(catalog).into_iter().filter_map(text).collect()
}

/// A server whose tools answer with their arguments.
fn server(catalog: &Catalog) -> Server {
    let echo = |_, arguments: toolcat::Value| async move {
        Ok::<_, Failure>(Reply::Content(arguments.to_string().into()))
    };
    ServerBuilder::from_fn(emit::bundle(catalog), echo)
        .without_guards()
        .store(Store::memory())
        .build()
        .unwrap()
}
