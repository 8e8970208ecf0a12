//! The files of a crate that holds handlers.

use toolcat_codegen::internal::emit::File;
use toolcat_codegen::internal::emit::rust::{CrateNames, Outline};
use toolcat_codegen::internal::model::{Catalog, GuardId, Tool};

use super::handler::{self, Body, Scope};
use crate::template::fill;

/// A crate's handlers and guards, which fail until they are written.
pub struct Handlers<'a> {
    outline: &'a Outline,
    tools: Vec<&'a str>,
    guards: Vec<&'a str>,
}

impl<'a> Handlers<'a> {
    /// Those of the tools that have this `crate`.
    pub fn of(catalog: &Catalog, outline: &'a Outline, package: Option<&str>) -> Self {
        let is_own = |tool: &Tool| !tool.planned && tool.crate_name.as_deref() == package;
        let has_handler =
            |name: &str| catalog.tool_position(name).is_some_and(|at| is_own(&catalog.tools[at]));
        let mut tools = Vec::from_iter(outline.tools.iter().filter(|it| has_handler(&it.0)).map(|it| &*it.1));
        tools.sort();
        let is_used =
            |at: usize| catalog.tools.iter().any(|tool| is_own(tool) && tool.guards.contains(&GuardId(at)));
        let guards = outline.guards.iter().enumerate().filter(|it| is_used(it.0)).map(|it| &**it.1).collect();
        Self { outline, tools, guards }
    }

    /// The line that declares the module of the guards, if there are any.
    pub fn guards_module(&self) -> &'static str {
        if self.guards.is_empty() { "" } else { "mod guards;\n" }
    }

    /// The files below a crate's root, which is in `folder`.
    pub fn modules(&self, folder: &str) -> Vec<File> {
        let scope =
            Scope { parent: "crate".into(), catalog: self.outline.module.clone(), state: Some("App".into()) };
        let file = |path: &str, text| File::new(format!("{folder}/{path}.rs"), text);
        let code =
            |module: &&str| file(&format!("tools/{module}"), handler::code(&scope, module, Body::Unwritten));
        let mut files = Vec::from_iter(self.tools.iter().map(code));
        files.push(file("tools/mod", handler::list(&self.tools)));
        files.extend(
            (!self.guards.is_empty()).then(|| file("guards", handler::guards(&scope.catalog, &self.guards))),
        );
        files
    }

    /// A whole package under `crates/`.
    pub fn package(&self, workspace: &Workspace<'_>, package: &str) -> Vec<File> {
        let values = [("module", &*self.outline.module), ("guards", self.guards_module())];
        let manifest = include_str!("../../templates/workspace/handlers.toml.in");
        let root = include_str!("../../templates/workspace/lib.rs.in");
        let own = workspace.member(package, "handlers", [manifest, root], &values);
        self.modules(&format!("crates/{package}/src")).into_iter().chain(own).collect()
    }
}

/// A workspace as `init` writes it.
pub struct Workspace<'a> {
    /// The name of its root package.
    pub name: &'a str,
    pub catalog: &'a str,
    /// The catalog's folder, from the root.
    pub folder: &'a str,
}

impl Workspace<'_> {
    /// The package with what all tools share.
    pub fn shared(&self) -> [File; 3] {
        let manifest = include_str!("../../templates/workspace/shared.toml.in");
        let root = include_str!("../../templates/workspace/shared.rs.in");
        self.member(&shared_package(self.name), "shared", [manifest, root], &[])
    }

    /// A package under `crates/` that generates this part of the catalog, from the templates of its
    /// `Cargo.toml` and its `lib.rs`.
    fn member(
        &self,
        package: &str,
        part: &str,
        [manifest, root]: [&str; 2],
        more: &[(&str, &str)],
    ) -> [File; 3] {
        let folder = format!("{:?}", format!("../../{}", self.folder));
        let own = [("name", self.name), ("catalog", self.catalog), ("package", package), ("part", part)];
        let values = [&own, &[("quoted_folder", &*folder)][..], more].concat();
        let script = include_str!("../../templates/workspace/build.rs.in");
        [("Cargo.toml", manifest), ("build.rs", script), ("src/lib.rs", root)]
            .map(|(path, text)| File::new(format!("crates/{package}/{path}"), fill(text, &values)))
    }
}

/// The name of the shared package, in the workspace with this root package.
pub fn shared_package(root: &str) -> String {
    format!("{root}-shared")
}

/// The line of the program's `Cargo.toml` that depends on a crate of handlers.
pub fn dependency(CrateNames { package, .. }: &CrateNames) -> String {
    format!("{package} = {{ path = \"../{package}\" }}")
}

/// A crate's field in the program's `Crates`.
pub fn field(CrateNames { package, field, .. }: &CrateNames) -> String {
    let library = package.replace('-', "_");
    format!("{field}: {library}::handlers({library}::App {{}}),")
}
