//! Where a new project gets toolcat from: the same place as this command did.

use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::failure::{Failure, Outcome};

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The crates that a project uses, with their folders in the repository.
const CRATES: [(&str, &str); 5] = [
    ("toolcat", "runtime"),
    ("toolcat-codegen", "codegen"),
    ("toolcat-macros", "macros"),
    ("toolcat-spec", "spec"),
    ("toolcat-types", "types"),
];

pub enum Origin {
    Registry,
    Git {
        url: String,
        rev: Option<String>,
    },
    /// The folder of each of [`CRATES`].
    Folders([PathBuf; 5]),
}

/// The files on this machine that Cargo reads to build toolcat.
pub struct Sources {
    pub root: PathBuf,
    /// Files and folders, from `root`.
    pub parts: Vec<PathBuf>,
}

impl Origin {
    /// That of this command.
    pub fn own() -> Outcome<Self> {
        // A released binary is built on a machine whose folders its user does not have.
        if let Some(source) = option_env!("TOOLCAT_RELEASE_SOURCE") {
            return Self::named(source);
        }
        let [runtime, spec] = toolcat::BUILT_FROM.map(PathBuf::from);
        let is_in =
            |folder: &Path, kind: &str| folder.ancestors().nth(2).is_some_and(|above| above.ends_with(kind));
        if is_in(&runtime, "registry/src") || runtime.join(".cargo-checksum.json").exists() {
            return Ok(Self::Registry);
        }
        // Cargo names a checkout after the first digits of its commit.
        let checkout = runtime.parent().filter(|checkout| is_in(checkout, "git/checkouts"));
        if let Some(git) = checkout.and_then(|checkout| installed_from_git(checkout.file_name()?.to_str()?)) {
            return Ok(git);
        }
        // A macro crate can export no folder, so the names of these are taken to follow their neighbour's.
        let [macros, types] = ["macros", "types"].map(|name| {
            spec.with_file_name(spec.file_name().unwrap_or_default().to_string_lossy().replace("spec", name))
        });
        Self::folders([runtime, toolcat_codegen::internal::BUILT_FROM.into(), macros, spec, types])
    }

    /// A git URL, or the folder of a checkout.
    pub fn named(source: &str) -> Outcome<Self> {
        if source.contains("://") {
            let (url, rev) =
                source.split_once('#').map_or((source, None), |(url, rev)| (url, Some(rev.to_owned())));
            return Ok(Self::Git { url: without_credentials(url), rev });
        }
        let root = std::path::absolute(source)?;
        Self::folders(CRATES.map(|(_, folder)| root.join(folder)))
    }

    fn folders(folders: [PathBuf; 5]) -> Outcome<Self> {
        match folders.iter().find(|folder| !folder.join("Cargo.toml").is_file()) {
            None => Ok(Self::Folders(folders)),
            Some(missing) => Err(Failure::Error(format!(
                "the project would need toolcat's source, which is not at {}\n\
                 name a checkout or a git URL with --toolcat",
                missing.display()
            ))),
        }
    }

    /// The keys of the dependencies on `toolcat` and on `toolcat-codegen`.
    pub fn dependencies(&self) -> [String; 2] {
        let version = format!("version = \"={VERSION}\"");
        [0, 1].map(|at| self.place(at).map_or_else(|| version.clone(), |place| format!("{version}, {place}")))
    }

    /// The table that has Cargo take the crates from here wherever it would ask the registry.
    pub fn patch(&self) -> Option<String> {
        let lines = CRATES
            .iter()
            .enumerate()
            .map(|(at, (name, _))| Some(format!("\n{name} = {{ {} }}", self.place(at)?)));
        Some(format!("[patch.crates-io]{}", lines.collect::<Option<String>>()?))
    }

    /// Whether the crates are unpacked packages, which name one another by version alone.
    pub fn is_unpacked(&self) -> bool {
        matches!(self, Self::Folders([runtime, ..]) if runtime.join("Cargo.toml.orig").exists())
    }

    /// `None` if Cargo fetches toolcat by itself.
    pub fn sources(&self) -> Option<Sources> {
        let Self::Folders(folders) = self else { return None };
        let root = folders[0].ancestors().find(|above| folders.iter().all(|it| it.starts_with(above)))?;
        // The crates of a checkout inherit from its manifest, which Cargo reads only if its package has code.
        let workspace = if self.is_unpacked() { &[][..] } else { &["Cargo.toml", "src"] };
        let crates = folders.iter().filter_map(|folder| folder.strip_prefix(root).ok());
        let parts = workspace.iter().map(Path::new).chain(crates).map(Path::to_owned).collect();
        Some(Sources { root: root.to_owned(), parts })
    }

    fn place(&self, at: usize) -> Option<String> {
        // A JSON string is also one in TOML.
        let quoted = |text: &str| serde_json::Value::from(text).to_string();
        match self {
            Self::Registry => None,
            Self::Git { url, rev: None } => Some(format!("git = {}", quoted(url))),
            Self::Git { url, rev: Some(rev) } => {
                Some(format!("git = {}, rev = {}", quoted(url), quoted(rev)))
            }
            Self::Folders(folders) => Some(format!("path = {}", quoted(&folders[at].to_string_lossy()))),
        }
    }
}

/// The source that `cargo install` has noted beside this program, if it is this commit.
fn installed_from_git(commit: &str) -> Option<Origin> {
    let program = env::current_exe().ok()?.canonicalize().ok()?;
    let installs = fs::read_to_string(program.parent()?.parent()?.join(".crates.toml")).ok()?;
    let (_, rest) = installs.split_once(&format!("\"{} {VERSION} (git+", env!("CARGO_PKG_NAME")))?;
    let (url, rev) = rest.split_once(")\"")?.0.rsplit_once('#')?;
    let url = url.split_once('?').map_or(url, |(url, _branch)| url);
    rev.starts_with(commit).then(|| Origin::Git { url: without_credentials(url), rev: Some(rev.to_owned()) })
}

/// A project is committed, so a token in its URL would be too. The user of an SSH address is no secret.
fn without_credentials(url: &str) -> String {
    let Some((scheme, rest)) = url.split_once("://").filter(|(scheme, _)| scheme.starts_with("http")) else {
        return url.to_owned();
    };
    let authority = rest.split('/').next().unwrap_or_default();
    format!("{scheme}://{}", &rest[authority.rfind('@').map_or(0, |at| at + 1)..])
}
