//! The rules of `docs/architecture.md` that the compiler does not enforce.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{TokenStream, TokenTree};
use toolcat_test_support::repo_root;

fn runtime() -> PathBuf {
    repo_root().join("runtime/src")
}

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files = paths.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] });
    files.filter(|path| path.extension().is_some_and(|extension| extension == "rs")).collect()
}

/// The names and punctuation of a file, with no comments and no literals.
fn words(path: &Path) -> Vec<String> {
    fn flatten(tokens: TokenStream) -> Vec<String> {
        let each = tokens.into_iter().map(|token| match token {
            TokenTree::Group(group) => [vec!["{".into()], flatten(group.stream()), vec!["}".into()]].concat(),
            TokenTree::Literal(_) => Vec::new(),
            other => vec![other.to_string()],
        });
        each.flatten().collect()
    }
    flatten(fs::read_to_string(path).unwrap().parse().unwrap())
}

/// The first name of each path that starts at these words: `a` and `c` for `{a::b, c}`.
fn first_names(words: &[String]) -> Vec<&str> {
    let (mut names, mut depth) = (Vec::new(), 0);
    for pair in words.windows(2) {
        match &*pair[0] {
            "{" => depth += 1,
            "}" => depth -= 1,
            _ => {}
        }
        if depth == 0 {
            return if names.is_empty() { vec![&words[0]] } else { names };
        }
        if depth == 1 && ["{", ","].contains(&&*pair[0]) {
            names.push(&pair[1]);
        }
    }
    names
}

/// The top-level modules that each one uses, also through what `lib.rs` exports.
fn imports() -> BTreeMap<String, BTreeSet<String>> {
    let module = |path: &Path| {
        let first = path.strip_prefix(runtime()).unwrap().iter().next().unwrap();
        first.to_str().unwrap().trim_end_matches(".rs").to_owned()
    };
    let files = Vec::from_iter(sources(&runtime()).into_iter().filter(|path| module(path) != "lib"));
    let mut homes = BTreeMap::from_iter(files.iter().map(|path| (module(path), module(path))));
    for statement in words(&runtime().join("lib.rs")).split(|word| word == ";") {
        if let Some([_, home, names @ ..]) =
            statement.iter().position(|word| word == "use").map(|at| &statement[at..])
            && homes.contains_key(home)
        {
            names.iter().for_each(|name| _ = homes.entry(name.clone()).or_insert_with(|| home.clone()));
        }
    }
    homes.retain(|name, _| name.starts_with(char::is_alphabetic));

    let mut imports = BTreeMap::<_, BTreeSet<_>>::new();
    for path in &files {
        let words = words(path);
        let starts =
            (0..words.len()).filter(|&at| words[at..].starts_with(&["crate", ":", ":"].map(String::from)));
        let used = starts.flat_map(|at| first_names(&words[at + 3..])).filter_map(|name| homes.get(name));
        imports.entry(module(path)).or_default().extend(used.filter(|used| **used != module(path)).cloned());
    }
    imports
}

#[test]
fn the_runtimes_modules_import_in_one_direction() {
    let mut imports = imports();
    assert!(imports["transport"].contains("mcp") && imports["admission"].contains("store"), "{imports:#?}");
    // What is left after taking away each module that imports none of the rest is in a cycle, or above one.
    while let Some(lowest) =
        imports.keys().find(|name| imports[*name].iter().all(|it| !imports.contains_key(it)))
    {
        imports.remove(&lowest.clone());
    }
    assert!(imports.is_empty(), "these modules import in a cycle: {imports:#?}");
}

#[test]
fn only_the_store_names_its_back_ends() {
    let names_one = |path: &Path| {
        let mut names = words(path).into_iter().map(|word| word.to_lowercase());
        names.any(|name| name.contains("sqlite") || name.contains("redis"))
    };
    let (inside, outside): (Vec<_>, Vec<_>) = sources(&runtime())
        .into_iter()
        .filter(|path| names_one(path))
        .partition(|path| path.starts_with(runtime().join("store")));
    assert!(!inside.is_empty() && outside.is_empty(), "{outside:#?}");
}
