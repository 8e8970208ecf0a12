//! The files that ship a new project: its Dockerfile and its GitHub workflow.

use std::path::Path;

use serde_json::json;
use toolcat_codegen::internal::emit::File;

use super::origin::{Origin, Sources};
use crate::template::{fill, shell_word};

pub const DOCKERFILE: &str = "Dockerfile";
pub const DOCKERIGNORE: &str = ".dockerignore";
pub const WORKFLOW: &str = ".github/workflows/catalog.yml";

/// Without this stage, a forgotten `--build-context` would make Docker pull an image named `toolcat`.
const CONTEXT_STAGE: &str = "
# Cargo.toml takes toolcat from folders outside the project. `--build-context` puts them in this stage.
FROM scratch AS toolcat
";

pub struct Deployment<'a> {
    pub name: &'a str,
    /// The package that has `main`.
    pub program: &'a str,
    /// The catalog's name.
    pub catalog: &'a str,
    /// The catalog's folder, from the project's.
    pub folder: &'a str,
}

impl Deployment<'_> {
    pub fn files(&self, origin: &Origin) -> [File; 3] {
        let sources = origin.sources();
        // Docker is stricter about `_` in a name than Cargo is.
        let image = self.name.replace('_', "-");
        // GitHub evaluates `${{` even in a quoted string.
        let folder = json!(self.folder.replace("${{", "${{ '${{' }}")).to_string();
        let values = [
            ("name", self.name),
            ("image", image.trim_end_matches('-')),
            ("program", self.program),
            ("catalog", self.catalog),
            ("workflow_folder", &folder),
            ("context_flag", &sources.as_ref().map(context_flag).unwrap_or_default()),
            ("context_stage", if sources.is_some() { CONTEXT_STAGE } else { "" }),
            ("context_copies", &sources.as_ref().map(context_copies).unwrap_or_default()),
        ];
        [
            (DOCKERFILE, include_str!("../../templates/Dockerfile.in")),
            (DOCKERIGNORE, include_str!("../../templates/dockerignore.in")),
            (WORKFLOW, include_str!("../../templates/catalog.yml.in")),
        ]
        .map(|(path, template)| File::new(path, fill(template, &values)))
    }
}

fn context_flag(sources: &Sources) -> String {
    // A line break would end the comment that this goes in.
    let root = sources.root.to_string_lossy().replace(char::is_control, "?");
    format!("--build-context toolcat={} ", shell_word(&root))
}

/// Instructions that put toolcat's source at the paths that `Cargo.toml` names.
fn context_copies(sources: &Sources) -> String {
    let copy =
        |part| format!("COPY --from=toolcat {}\n", json!([literal(part), literal(&sources.root.join(part))]));
    sources.parts.iter().map(|part| copy(part)).collect()
}

/// Docker expands variables and removes quotes in a path, even inside a JSON array.
fn literal(path: &Path) -> String {
    ['\\', '$', '"', '\''].iter().fold(path.to_string_lossy().into_owned(), |text, special| {
        text.replace(*special, &format!("\\{special}"))
    })
}
