//! The entry point for build scripts.

mod cache;
mod error;
mod watch;

use std::path::{Path, PathBuf};
use std::{env, fs, io};

pub use self::error::BuildError;
use self::watch::Watcher;
use crate::emit::rust::Crate;
use crate::emit::{File, Outputs, SITE_ARCHIVE, Wanted};
use crate::{load, output};

/// Generates a catalog from `build.rs`.
///
/// ```no_run
/// toolcat_codegen::Build::new("catalog/library").export("generated/library").run();
/// ```
#[derive(Clone, Debug)]
#[must_use = "nothing is generated until `run`"]
pub struct Build {
    catalog: PathBuf,
    export: Option<PathBuf>,
    embeds_site: bool,
    part: Part,
}

/// Which of a catalog's Rust a crate gets.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Part {
    /// The server. Unless the catalog names crates, that is with all types.
    Server,
    Types,
    Shared,
    Handlers,
}

impl Build {
    /// The catalog in this folder, from the package's root.
    pub fn new(catalog: impl Into<PathBuf>) -> Self {
        Self { catalog: catalog.into(), export: None, embeds_site: false, part: Part::Server }
    }

    /// Also keeps the tool list, the Rust and the docs up to date in this folder. That is skipped
    /// where Cargo forbids writing to the source tree.
    pub fn export(self, folder: impl Into<PathBuf>) -> Self {
        Self { export: Some(folder.into()), ..self }
    }

    /// Puts the catalog's site in the program, whose HTTP service then serves it at `/docs`.
    pub fn embed_site(self) -> Self {
        Self { embeds_site: true, ..self }
    }

    /// Generates only the types, those of HTTP-bound tools too. They need the crate `toolcat-types` in place of
    /// `toolcat`, and so no server.
    pub fn types_only(self) -> Self {
        Self { part: Part::Types, ..self }
    }

    /// For a catalog that names crates: generates only the types, errors and guards that its tools share. Each
    /// other crate must know this one as `shared`. Nothing is exported.
    pub fn shared_only(self) -> Self {
        Self { part: Part::Shared, ..self }
    }

    /// For a catalog that names crates: generates only the tools whose `crate` is this package, and the function
    /// `handlers`. Nothing is exported.
    pub fn handlers_only(self) -> Self {
        Self { part: Part::Handlers, ..self }
    }

    /// Writes what `toolcat::include_catalog!` includes. On an error, it prints what
    /// `toolcat check` would and fails the build, and the last output stays whole.
    pub fn run(self) {
        if let Err(error) = self.try_run() {
            eprintln!("{error}");
            std::process::exit(1);
        }
    }

    /// Like [`Self::run`], for a build script that handles the error itself.
    ///
    /// # Errors
    ///
    /// If the catalog has errors, a file cannot be written, or this is not a build script.
    pub fn try_run(self) -> Result<(), BuildError> {
        let out_dir = env::var_os("OUT_DIR").map(PathBuf::from);
        let out_dir = out_dir.ok_or(BuildError::NoOutDir)?;
        let outputs = self.export.as_deref().into_iter().chain([&*out_dir]).collect();
        let watcher = Watcher { catalog: &self.catalog, outputs };
        let (name, files) = match self.part {
            Part::Server | Part::Types => self.whole(&watcher, &out_dir)?,
            Part::Shared => self.one_crate(&watcher, &out_dir, None)?,
            Part::Handlers => {
                self.one_crate(&watcher, &out_dir, Some(&env::var("CARGO_PKG_NAME").unwrap_or_default()))?
            }
        };
        output::write(&out_dir.join("toolcat").join(name), &files).map(drop).map_err(failed)
    }

    /// The catalog's name, and the files of one of its crates. It reads, and so waits for, only their sources.
    fn one_crate(
        &self,
        watcher: &Watcher<'_>,
        out_dir: &Path,
        package: Option<&str>,
    ) -> Result<(String, Vec<File>), BuildError> {
        let load::Loaded { catalog, warnings, .. } = match load::load_for_crate(&self.catalog, package) {
            Ok(loaded) => {
                watcher.for_crate(&loaded.catalog, package);
                loaded
            }
            // The error may be that another crate's manifest is missing, such as one that declares a lane.
            Err(_) => self.load(watcher)?,
        };
        let rust = package.map_or(Crate::Shared, Crate::Handlers);
        let wanted = Wanted { rust, types_only: false, bundle: false, published: false };
        let files = cache::outputs(out_dir, &catalog, warnings.sources(), wanted).rust;
        if files.is_empty() {
            let crates = package.map_or("a `crate`".to_owned(), |package| format!("`crate: {package}`"));
            let folder = self.catalog.display();
            return Err(BuildError::Catalog(format!(
                "error: no `defaults` in the catalog {folder} have {crates}"
            )));
        }
        Ok((catalog.name, files))
    }

    fn load(&self, watcher: &Watcher<'_>) -> Result<load::Loaded, BuildError> {
        watcher.whole();
        load::load(&self.catalog).map_err(|report| BuildError::Catalog(report.to_string()))
    }

    /// The catalog's name, and the files of its module. It also reports the warnings, and writes the export.
    fn whole(&self, watcher: &Watcher<'_>, out_dir: &Path) -> Result<(String, Vec<File>), BuildError> {
        let load::Loaded { catalog, warnings, .. } = self.load(watcher)?;
        catalog.content_files.iter().for_each(|path| watcher.path(&self.catalog.join(path)));
        // Each line gets the prefix, so no text of a manifest can be an instruction to Cargo.
        for line in warnings.to_string().split(['\n', '\r']).filter(|line| !line.is_empty()) {
            println!(
                "cargo::warning={}",
                line.strip_prefix("warning").map_or(line, |rest| rest.trim_start_matches(": "))
            );
        }

        let export = self.export.as_ref().filter(|_| may_write_to_source_tree());
        let types_only = self.part == Part::Types;
        let embeds_site = self.embeds_site && !types_only;
        let published = export.is_some() || embeds_site;
        let wanted = Wanted { rust: Crate::Root, types_only, bundle: !types_only, published };
        let Outputs { rust, mut bundle, mut published } =
            cache::outputs(out_dir, &catalog, warnings.sources(), wanted);

        if embeds_site {
            let site =
                published.iter().filter_map(|file| Some((file.path.strip_prefix("site/")?, &*file.bytes)));
            let archive =
                bundle.iter_mut().find(|file| file.path == SITE_ARCHIVE).expect("a bundle has this file");
            archive.bytes = toolcat_spec::archive::pack(site);
        }

        if let Some(folder) = export {
            published.extend(rust.iter().cloned());
            match output::write(folder, &published) {
                Err(error) if is_read_only(&error.cause) => {
                    println!("cargo::warning=the export is skipped: {}", error.cause)
                }
                result => drop(result.map_err(failed)?),
            }
        }
        bundle.extend(rust);
        Ok((catalog.name, bundle))
    }
}

fn failed(error: output::Error) -> BuildError {
    BuildError::Write { message: error.to_string(), source: error.cause }
}

fn is_read_only(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem)
}

/// False in `cargo package`, in a dependency from a registry, git or a vendor folder, and in a
/// read-only tree.
fn may_write_to_source_tree() -> bool {
    let Some(package) = env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from) else { return true };
    let manifest = fs::read_to_string(package.join("Cargo.toml")).unwrap_or_default();
    let packaged = manifest.starts_with("# THIS FILE IS AUTOMATICALLY GENERATED BY CARGO");
    let fetched = package.join(".cargo-checksum.json").exists()
        || package.ancestors().any(|dir| dir.join(".cargo-ok").exists());
    let read_only = fs::metadata(&package).is_ok_and(|metadata| metadata.permissions().readonly());
    !(packaged || fetched || read_only)
}
