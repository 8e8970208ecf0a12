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

/// The names that lead from a crate's root to a module or an item.
type Route = Vec<String>;

/// The paths that each file of a crate names.
#[derive(Default)]
struct Crate {
    paths: BTreeMap<Route, Vec<Route>>,
    /// For each name that a `use` brings into a module, where it comes from.
    imported: BTreeMap<Route, Route>,
}

/// The paths that start at these tokens, each with the name that a `use` gives it: two for `a::{b, c as d}`.
fn paths_at(mut path: Route, tokens: &[TokenTree]) -> Vec<(Route, String)> {
    match tokens {
        [TokenTree::Group(group), ..] => {
            let inner = Vec::from_iter(group.stream());
            let branches = inner.split(|token| token.to_string() == ",");
            branches.flat_map(|branch| paths_at(path.clone(), branch)).collect()
        }
        [TokenTree::Ident(name), rest @ ..] => {
            match &*name.to_string() {
                "crate" => path.clear(),
                "super" => _ = path.pop(),
                "self" => {}
                name => path.push(name.to_owned()),
            }
            let name = match rest {
                _ if starts_with_colons(rest) => return paths_at(path, &rest[2..]),
                [TokenTree::Ident(word), alias, ..] if word == "as" => alias.to_string(),
                _ => path.last().cloned().unwrap_or_default(),
            };
            vec![(path, name)]
        }
        // `a::*` and `a::<T>` name `a`. A comma at the end of a list names nothing.
        [_, ..] => vec![(path, String::new())],
        [] => Vec::new(),
    }
}

fn starts_with_colons(tokens: &[TokenTree]) -> bool {
    matches!(tokens, [TokenTree::Punct(a), TokenTree::Punct(b), ..] if [a.as_char(), b.as_char()] == [':', ':'])
}

impl Crate {
    fn read(folder: &Path) -> Self {
        let mut this = Self::default();
        for file in sources(folder) {
            let steps = file.strip_prefix(folder).unwrap().with_extension("");
            let mut module = Route::from_iter(steps.iter().map(|step| step.to_str().unwrap().to_owned()));
            if module == ["lib"] || module == ["main"] || module.ends_with(&["mod".into()]) {
                module.pop();
            }
            this.add(&module, &fs::read_to_string(file).unwrap());
        }
        this
    }

    fn add(&mut self, module: &[String], code: &str) {
        self.paths.insert(module.to_vec(), Vec::new());
        self.scan(module, module, code.parse().unwrap());
    }

    /// `scope` is the file's module, or one that is written inside the file.
    fn scan(&mut self, file: &[String], scope: &[String], tokens: TokenStream) {
        let tokens = Vec::from_iter(tokens);
        for (at, token) in tokens.iter().enumerate() {
            let before = |steps| match at.checked_sub(steps).map(|at| &tokens[at]) {
                Some(TokenTree::Group(_)) | None => String::new(),
                Some(token) => token.to_string(),
            };
            match token {
                // It goes on with a path that has been read.
                _ if starts_with_colons(&tokens[at.saturating_sub(2)..at]) => {}
                // These paths are those of generated code.
                TokenTree::Group(_) if before(2) == "quote" && before(1) == "!" => {}
                TokenTree::Group(group) if before(2) == "mod" => {
                    self.scan(file, &[scope, &[before(1)]].concat(), group.stream());
                }
                TokenTree::Group(group) => self.scan(file, scope, group.stream()),
                TokenTree::Ident(_) if starts_with_colons(&tokens[at + 1..]) => {
                    for (path, name) in paths_at(scope.to_vec(), &tokens[at..]) {
                        let name = [scope, &[name]].concat();
                        // `use glob::glob` would lead to itself.
                        if before(1) == "use" && !path.starts_with(&name) {
                            self.imported.insert(name, path.clone());
                        }
                        self.paths.get_mut(file).unwrap().push(path);
                    }
                }
                _ => {}
            }
        }
    }

    /// The module that defines what a path names, also through a `pub use`.
    fn home(&self, path: &[String]) -> Route {
        let depth = (1..=path.len()).take_while(|end| self.paths.contains_key(&path[..*end])).count();
        match path.get(..=depth).and_then(|name| self.imported.get(name)) {
            Some(origin) => self.home(&[origin, &path[depth + 1..]].concat()),
            None => path[..depth].to_vec(),
        }
    }

    /// The siblings that each module uses, down to this depth. A module's uses include those of the modules in it.
    fn imports(&self, depth: usize) -> Imports {
        let mut imports = Imports::new();
        for (module, paths) in &self.paths {
            for used in paths.iter().map(|path| self.home(path)) {
                if let Some(at) = module.iter().zip(&used).take(depth).position(|(a, b)| a != b) {
                    imports.entry(module[..=at].join("::")).or_default().insert(used[..=at].join("::"));
                }
            }
        }
        imports
    }
}

type Imports = BTreeMap<String, BTreeSet<String>>;

/// The imports that are part of a cycle, or lead from one cycle to another.
fn cycles(mut imports: Imports) -> Imports {
    loop {
        let before = imports.clone();
        imports.retain(|name, used| {
            used.retain(|other| before.contains_key(other));
            !used.is_empty() && before.values().any(|others| others.contains(name))
        });
        if imports == before {
            return imports;
        }
    }
}

#[track_caller]
fn assert_no_cycle(imports: Imports) {
    let cycles = cycles(imports);
    assert!(cycles.is_empty(), "these modules import in a cycle: {cycles:#?}");
}

#[test]
fn the_runtimes_top_modules_import_in_one_direction() {
    let imports = Crate::read(&runtime()).imports(1);
    assert!(imports["transport"].contains("mcp") && imports["admission"].contains("store"), "{imports:#?}");
    assert_no_cycle(imports);
}

#[test]
fn the_generators_modules_import_in_one_direction() {
    let imports = Crate::read(&repo_root().join("codegen/src")).imports(usize::MAX);
    assert!(
        imports["emit"].contains("model") && imports["load::tool"].contains("load::reader"),
        "{imports:#?}"
    );
    assert_no_cycle(imports);
}

#[test]
fn the_commands_modules_import_in_one_direction() {
    let imports = Crate::read(&repo_root().join("cli/src")).imports(usize::MAX);
    assert!(
        imports["lint"].contains("console") && imports["diff::tools"].contains("diff::change"),
        "{imports:#?}"
    );
    assert_no_cycle(imports);
}

#[test]
fn a_cycle_is_found_however_its_paths_are_written() {
    let is_cycle = |code| {
        let mut sample = Crate::default();
        let files = [("top", "pub use a::{A, A as Alias};"), ("top/a", "use super::b::B;"), ("top/b", code)];
        for (module, code) in files {
            sample.add(&Route::from_iter(module.split('/').map(String::from)), code);
        }
        !cycles(sample.imports(usize::MAX)).is_empty()
    };
    let cycles = [
        "use super::a::*;",
        "use super::{Other, a::{self}};",
        "use crate::top::A;",
        "fn f(_: super::Alias) {}",
        "mod tests { use super::super::a; }",
    ];
    let others =
        ["use super::Other;", "use other::a::A;", "mod tests { use super::a; }", "quote! { super::A }"];
    assert_eq!((cycles.map(is_cycle), others.map(is_cycle)), ([true; 5], [false; 4]));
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
