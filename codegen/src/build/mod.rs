//! The entry point for build scripts.

mod cache;
mod error;

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use self::cache::Cache;
pub use self::error::BuildError;
use crate::emit::{Outputs, SITE_ARCHIVE, Wanted};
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
    types_only: bool,
}

impl Build {
    /// The catalog in this folder, from the package's root.
    pub fn new(catalog: impl Into<PathBuf>) -> Self {
        Self { catalog: catalog.into(), export: None, embeds_site: false, types_only: false }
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
        Self { types_only: true, ..self }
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
        self.watch(&out_dir);
        let load::Loaded { catalog, warnings, .. } =
            load::load(&self.catalog).map_err(|report| BuildError::Catalog(report.to_string()))?;
        for path in catalog.content_files.iter().filter(|path| !path.contains(['\n', '\r'])) {
            println!("cargo::rerun-if-changed={}", self.catalog.join(path).display());
        }
        // Each line gets the prefix, so no text of a manifest can be an instruction to Cargo.
        for line in warnings.to_string().split(['\n', '\r']).filter(|line| !line.is_empty()) {
            println!(
                "cargo::warning={}",
                line.strip_prefix("warning").map_or(line, |rest| rest.trim_start_matches(": "))
            );
        }

        let export = self.export.as_ref().filter(|_| may_write_to_source_tree());
        let (types_only, embeds_site) = (self.types_only, self.embeds_site && !self.types_only);
        let wanted = Wanted { bundle: !types_only, published: export.is_some() || embeds_site, types_only };
        let cache = Cache::open(
            out_dir.join("toolcat-cache").join(&catalog.name),
            &catalog,
            warnings.sources(),
            wanted,
        );
        let Outputs { rust, mut bundle, mut published } =
            Outputs::of(&catalog, wanted, &|tool, make| match &cache {
                Some(cache) => cache.get_or_make(tool, make),
                None => make(),
            });

        if embeds_site {
            let site =
                published.iter().filter_map(|file| Some((file.path.strip_prefix("site/")?, &*file.bytes)));
            let archive =
                bundle.iter_mut().find(|file| file.path == SITE_ARCHIVE).expect("a bundle has this file");
            archive.bytes = toolcat_spec::archive::pack(site);
        }

        let failed =
            |error: output::Error| BuildError::Write { message: error.to_string(), source: error.cause };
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
        output::write(&out_dir.join("toolcat").join(&catalog.name), &bundle).map(drop).map_err(failed)
    }

    /// Has Cargo run the script again when the catalog changes, and never for the script's own output.
    fn watch(&self, out_dir: &Path) {
        let absolute = |path: &Path| std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        let outputs: Vec<_> = self.export.as_deref().into_iter().chain([out_dir]).map(absolute).collect();
        let holds_output = |path: &Path| outputs.iter().any(|output| output.starts_with(absolute(path)));
        let watched = if holds_output(&self.catalog) {
            let text = load::PARTS.iter().find_map(|part| fs::read_to_string(self.catalog.join(part)).ok());
            let includes = load::Includes::of(&text.unwrap_or_default());
            let parts = load::PARTS.iter().map(|part| (*part).to_owned()).chain(includes.roots());
            parts.map(|part| self.catalog.join(part)).filter(|part| part.exists()).collect()
        } else {
            vec![self.catalog.clone()]
        };
        for path in watched {
            if holds_output(&path) {
                println!(
                    "cargo::warning=every build runs the generator, as `include` looks in a folder that holds \
                     its output: move the included files into a folder of their own"
                );
            }
            println!("cargo::rerun-if-changed={}", path.display());
        }
    }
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
