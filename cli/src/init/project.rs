//! The files of a new project, but for its catalog.

use std::collections::HashSet;
use std::path::Path;

use toolcat_codegen::internal::emit::{File, rust};
use toolcat_codegen::internal::model::{Catalog, Tool};
use toolcat_spec::Binding;
use toolcat_spec::http::BackendSpec;

use super::origin::Origin;
use crate::add::handler::{self, Body, Scope};
use crate::console::counted;
use crate::failure::{Failure, Outcome};

/// What no project can do without.
pub const REQUIRED: [&str; 5] = ["Cargo.toml", "build.rs", "src/main.rs", "src/tests.rs", "src/tools"];

/// A folder that has one of these keeps its own.
pub const OPTIONAL: [&str; 3] = ["README.md", ".gitignore", ".cargo/config.toml"];

pub struct Project<'a> {
    pub name: &'a str,
    /// The catalog's folder, from the project's.
    pub folder: &'a str,
    pub catalog: &'a Catalog,
    /// Whether the catalog is the one with `greet`.
    pub is_starter: bool,
}

impl Project<'_> {
    pub fn files(&self, origin: &Origin) -> Outcome<Vec<File>> {
        let outline = rust::outline(self.catalog);
        if ["tests", "tokio", "tools"].contains(&&*outline.module) {
            let (folder, module) = (self.folder, outline.module);
            return Err(Failure::Error(format!(
                "a project has a module `{module}` of its own: change `name` in {folder}"
            )));
        }
        let [runtime, codegen] = origin.dependencies();
        let patch = origin.patch();
        let own_patch = patch.as_ref().filter(|_| origin.is_unpacked()).map(|patch| format!("\n{patch}\n"));
        let backend = if self.backends().next().is_some() { r#""backend", "# } else { "" };
        let test_backend = |backend: &BackendSpec| {
            format!(
                "    let backend = toolcat::Backend::new(\"http://127.0.0.1:8080\");\n    \
                 let server = server.named_backend({:?}, backend);\n",
                backend.name
            )
        };
        let values = [
            ("name", self.name),
            ("catalog", &self.catalog.name),
            ("module", &outline.module),
            ("path", &self.catalog.endpoints[0].path),
            ("rust_version", env!("CARGO_PKG_RUST_VERSION")),
            ("features", &format!(r#"{backend}"program", "sqlite""#)),
            ("backends", &self.backends().map(test_backend).collect::<String>()),
            ("exports", &self.exports().map(|line| line + "\n").collect::<String>()),
            ("folder", self.folder),
            ("quoted_folder", &format!("{:?}", self.folder)),
            ("runtime", &runtime),
            ("codegen", &codegen),
            ("patch", &own_patch.unwrap_or_default()),
        ];
        let tests = match self.is_starter {
            true => include_str!("../../templates/tests.rs.in"),
            false => include_str!("../../templates/catalog_tests.rs.in"),
        };
        let templates = [
            ("Cargo.toml", include_str!("../../templates/Cargo.toml.in")),
            ("README.md", include_str!("../../templates/README.md.in")),
            (".gitignore", include_str!("../../templates/gitignore.in")),
            ("build.rs", include_str!("../../templates/build.rs.in")),
            ("src/main.rs", include_str!("../../templates/main.rs.in")),
            ("src/tests.rs", tests),
        ];
        let mut files = Vec::from(templates.map(|(path, template)| File::new(path, fill(template, &values))));
        files.extend(patch.map(|patch| {
            File::new(
                ".cargo/config.toml",
                fill(include_str!("../../templates/config.toml.in"), &[("patch", &patch)]),
            )
        }));

        let scope =
            Scope { parent: "crate".into(), catalog: outline.module.clone(), state: Some("App".into()) };
        let handled: HashSet<_> = self.handled().map(|tool| &tool.name).collect();
        let mut modules = Vec::from_iter(
            outline
                .tools
                .iter()
                .filter(|(name, _)| handled.contains(name))
                .map(|(_, module)| module.as_str()),
        );
        modules.sort();
        for module in &modules {
            let code = match self.is_starter {
                true => fill(include_str!("../../templates/greet.rs.in"), &values),
                false => handler::code(&scope, module, Body::Unwritten),
            };
            files.push(File::new(format!("src/tools/{module}.rs"), code));
        }
        files.push(File::new("src/tools/mod.rs", handler::list(&modules)));
        Ok(files)
    }

    pub fn next_steps(&self, dir: &Path) -> String {
        let mut text = format!("Created the project {}.", self.name);
        let unwritten = self.handled().count();
        if !self.is_starter && unwritten > 0 {
            text +=
                &format!(" Calls fail until you fill in the {} in src/tools.", counted(unwritten, "handler"));
        }
        let cd = (dir != Path::new(".")).then(|| format!("cd {}", shell_word(&dir.to_string_lossy())));
        let steps = cd.into_iter().chain(self.exports()).chain(["cargo run".to_owned()]);
        steps.fold(text + " Next:\n", |text, step| text + "\n  " + &step)
    }

    fn served(&self) -> impl Iterator<Item = &Tool> {
        self.catalog.tools.iter().filter(|tool| !tool.planned)
    }

    fn handled(&self) -> impl Iterator<Item = &Tool> {
        self.served().filter(|tool| tool.binding == Binding::Handler)
    }

    /// Those that a tool uses.
    fn backends(&self) -> impl Iterator<Item = &BackendSpec> {
        let is_used = |at: usize| {
            self.served().any(|tool| matches!(&tool.binding, Binding::Http(http) if http.backend == at))
        };
        self.catalog
            .backends
            .iter()
            .enumerate()
            .filter(move |(at, _)| is_used(*at))
            .map(|(_, backend)| backend)
    }

    fn exports(&self) -> impl Iterator<Item = String> {
        self.backends().map(|BackendSpec { env, .. }| {
            format!(
                "export {env}_URL=http://127.0.0.1:8080   # your REST API; {env}_TOKEN holds its credentials"
            )
        })
    }
}

/// Puts values in the place of `{{key}}`. What is put in is not searched again.
fn fill(template: &str, values: &[(&str, &str)]) -> String {
    let mut parts = template.split("{{");
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |text, part| {
        let (key, rest) = part.split_once("}}").expect("each placeholder is closed");
        text + values.iter().find(|(known, _)| *known == key).expect("each placeholder has a value").1 + rest
    })
}

fn shell_word(text: &str) -> String {
    let is_plain = text.chars().all(|c| c.is_alphanumeric() || "_-./".contains(c));
    if is_plain { text.to_owned() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}
