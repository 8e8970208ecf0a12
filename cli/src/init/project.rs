//! The files of a new project, but for its catalog.

use std::path::Path;

use toolcat_codegen::internal::emit::{File, rust};
use toolcat_codegen::internal::model::{Catalog, Derive, Tool};
use toolcat_spec::http::BackendSpec;
use toolcat_spec::{Binding, Kind};

use super::deployment::{DOCKERFILE, DOCKERIGNORE, Deployment, WORKFLOW};
use super::origin::Origin;
use crate::add::crate_files::{self, Handlers, Workspace};
use crate::console::counted;
use crate::failure::{Failure, Outcome};
use crate::template::{fill, shell_word};

/// What no project can do without.
pub const REQUIRED: [&str; 6] =
    ["Cargo.toml", "build.rs", "src/lib.rs", "src/main.rs", "src/tests.rs", "src/tools"];

/// A folder that has one of these keeps its own.
pub const OPTIONAL: [&str; 6] =
    ["README.md", ".gitignore", ".cargo/config.toml", DOCKERFILE, DOCKERIGNORE, WORKFLOW];

/// From here on, one crate of handlers takes seconds to rebuild.
const MANY_HANDLERS: usize = 200;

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
        let (program, is_workspace) = (format!("{}-server", self.name), self.catalog.is_split());
        let shared = crate_files::shared_package(self.name);
        let is_taken = |package: &&String| {
            [self.name, &program, &shared, "catalog", "shared", "tokio", "toolcat"]
                .contains(&package.as_str())
        };
        if let Some(package) = outline.crates.iter().map(|names| &names.package).find(is_taken) {
            return Err(Failure::Error(format!(
                "the project needs the name `{package}` itself: give the tools another `crate`, or use --name"
            )));
        }
        let all = Handlers::of(self.catalog, &outline, None);
        let each_crate = |indent: &str, line: fn(&rust::CrateNames) -> String| {
            String::from_iter(outline.crates.iter().map(|names| format!("{indent}{}\n", line(names))))
        };
        let server = match is_workspace {
            true => "crate::server()".to_owned(),
            false => format!("crate::{}::server(crate::App {{}})", outline.module),
        };
        let [runtime, codegen] = origin.dependencies();
        let patch = origin.patch();
        let own_patch = patch.as_ref().filter(|_| origin.is_unpacked()).map(|patch| format!("\n{patch}\n"));
        let backend = if self.backends().next().is_some() { r#""backend", "# } else { "" };
        let schemars =
            if self.catalog.rust.derives.contains(&Derive::JsonSchema) { r#""schemars", "# } else { "" };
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
            ("features", &format!(r#"{backend}"program", {schemars}"sqlite""#)),
            ("backends", &self.backends().map(test_backend).collect::<String>()),
            ("exports", &self.exports().map(|line| line + "\n").collect::<String>()),
            ("package", &program),
            ("dependencies", &(each_crate("", crate_files::dependency) + "tokio.workspace = true\n")),
            ("crates", &each_crate("        ", crate_files::field)),
            ("guards", all.guards_module()),
            ("server", &server),
            ("handlers", self.handlers_folder()),
            ("folder", self.folder),
            ("quoted_folder", &format!("{:?}", self.folder)),
            ("runtime", &runtime),
            ("codegen", &codegen),
            ("patch", &own_patch.unwrap_or_default()),
            ("profiles", include_str!("../../templates/profiles.toml")),
        ];
        let tests = match self.is_starter {
            true => include_str!("../../templates/tests.rs.in"),
            false => include_str!("../../templates/catalog_tests.rs.in"),
        };
        let mut templates = vec![
            ("README.md", include_str!("../../templates/README.md.in")),
            (".gitignore", include_str!("../../templates/gitignore.in")),
            ("build.rs", include_str!("../../templates/build.rs.in")),
            ("src/lib.rs", include_str!("../../templates/lib.rs.in")),
        ];
        let [manifest, main, tests_path] =
            ["Cargo.toml", "src/main.rs", "src/tests.rs"].map(|it| format!("crates/{program}/{it}"));
        let mut files = Vec::new();
        if is_workspace {
            templates.extend([
                ("Cargo.toml", include_str!("../../templates/workspace/Cargo.toml.in")),
                (&manifest, include_str!("../../templates/workspace/program.toml.in")),
                (&main, include_str!("../../templates/workspace/main.rs.in")),
                (&tests_path, tests),
            ]);
            let workspace = Workspace { name: self.name, catalog: &self.catalog.name, folder: self.folder };
            files.extend(workspace.shared());
            for package in outline.crates.iter().map(|names| &*names.package) {
                files
                    .extend(Handlers::of(self.catalog, &outline, Some(package)).package(&workspace, package));
            }
        } else {
            templates.extend([
                ("Cargo.toml", include_str!("../../templates/Cargo.toml.in")),
                ("src/main.rs", include_str!("../../templates/main.rs.in")),
                ("src/tests.rs", tests),
            ]);
            files = all.modules("src");
            if self.is_starter {
                files[0].bytes = fill(include_str!("../../templates/greet.rs.in"), &values).into();
            }
        }
        files.extend(templates.into_iter().map(|(path, template)| File::new(path, fill(template, &values))));
        files.extend(patch.map(|patch| {
            File::new(
                ".cargo/config.toml",
                fill(include_str!("../../templates/config.toml.in"), &[("patch", &patch)]),
            )
        }));
        let program = if is_workspace { &program } else { self.name };
        let deployment =
            Deployment { name: self.name, program, catalog: &self.catalog.name, folder: self.folder };
        files.extend(deployment.files(origin));
        Ok(files)
    }

    /// Files that keep a folder for each kind of manifest. Without those, each crate must watch the whole catalog.
    pub fn placeholders(&self, dir: &Path) -> Vec<File> {
        let folders = Kind::DECLARED.map(|kind| format!("{}/{}", self.folder, kind.folder())).into_iter();
        let missing = folders.filter(|folder| self.catalog.is_split() && !dir.join(folder).exists());
        missing.map(|folder| File::new(format!("{folder}/.gitkeep"), "")).collect()
    }

    pub fn next_steps(&self, dir: &Path) -> String {
        let mut text = format!("Created the project {}.", self.name);
        let unwritten = self.handled().count();
        if !self.is_starter && unwritten > 0 {
            let (handlers, folder) = (counted(unwritten, "handler"), self.handlers_folder());
            text += &format!(" Calls fail until you fill in the {handlers} in {folder}.");
        }
        if unwritten > MANY_HANDLERS && !self.catalog.is_split() {
            text += " With so many, a `crate` for each group makes an edit rebuild faster.";
        }
        let cd = (dir != Path::new(".")).then(|| format!("cd {}", shell_word(&dir.to_string_lossy())));
        let steps = cd.into_iter().chain(self.exports()).chain(["cargo run".to_owned()]);
        steps.fold(text + " Next:\n", |text, step| text + "\n  " + &step)
    }

    fn handlers_folder(&self) -> &'static str {
        if self.catalog.is_split() { "crates/*/src/tools/" } else { "src/tools/" }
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
