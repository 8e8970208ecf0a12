//! `toolcat init`: a project that builds and runs at once.

mod deployment;
mod origin;
mod project;

use std::ffi::OsString;
use std::path::{self, PathBuf};

use toolcat_codegen::internal::emit::File;
use toolcat_codegen::internal::model::Catalog;
use toolcat_codegen::internal::output;

use self::deployment::{DOCKERFILE, DOCKERIGNORE};
use self::origin::Origin;
use self::project::{OPTIONAL, Project, REQUIRED};
use crate::add::manifest;
use crate::diagnostics::{self, Format};
use crate::failure::{Failure, Outcome};
use crate::{console, editor_schema, import, locate};

const EXAMPLES: &str = "\
Examples:
  toolcat init library
  toolcat init library --languages en,bg,es,uk
  toolcat init shop --from openapi.yaml";

/// Names that Cargo refuses for a program, or that the project's own code uses.
const RESERVED: &str = "alloc build core deps examples incremental std test tests tokio toolcat toolcat-codegen \
                        toolcat-macros toolcat-spec toolcat-types toolcat_codegen tools";

const LONGEST_NAME: usize = 48;

/// Starts a Rust project that builds and runs at once
///
/// The project has a Dockerfile and a GitHub workflow. No file is overwritten. A catalog that is already in
/// DIR/catalog becomes the project's.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The project's folder, which need not exist
    dir: PathBuf,
    /// Start with the tools of anything that `toolcat import` takes
    #[arg(long, value_name = "SOURCE")]
    from: Option<OsString>,
    /// The name of the package and the catalog [default: the folder's]
    #[arg(long, value_parser = name)]
    name: Option<String>,
    /// The catalog's languages, the source language first [default: en]
    #[arg(long, value_name = "CODES", value_delimiter = ',', conflicts_with = "from")]
    languages: Vec<String>,
    /// Depend on the toolcat in this checkout or at this git URL [default: where this command came from]
    #[arg(long, value_name = "PATH|URL", env = "TOOLCAT_SOURCE", hide_env_values = true)]
    toolcat: Option<String>,
}

fn name(text: &str) -> Result<String, String> {
    let usable = usable_name(text);
    if usable == text {
        Ok(usable)
    } else {
        Err(format!("it cannot name both a package and a catalog; try {usable}"))
    }
}

fn usable_name(text: &str) -> String {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| !word.is_empty());
    let mut name = words.collect::<Vec<_>>().join("-").to_ascii_lowercase();
    if !name.starts_with(|c: char| c.is_ascii_alphabetic()) {
        name.insert_str(0, "mcp-");
    }
    name.truncate(LONGEST_NAME);
    let name = name.trim_end_matches('-');
    if RESERVED.split(' ').any(|reserved| reserved == name.trim_end_matches('_')) {
        format!("{name}-mcp")
    } else {
        name.to_owned()
    }
}

impl Args {
    pub fn run(self) -> Outcome {
        let absolute = self.dir.canonicalize().or_else(|_| path::absolute(&self.dir))?;
        let folder_name = absolute.file_name().unwrap_or_default().to_string_lossy();
        let name = self.name.clone().unwrap_or_else(|| usable_name(&folder_name));
        if self.dir.exists() && !self.dir.is_dir() {
            return Err(Failure::Error(format!("{} is a file: name a folder", self.dir.display())));
        }
        self.refuse_to_overwrite(REQUIRED)?;
        let origin = self.toolcat.as_deref().map_or_else(Origin::own, Origin::named)?;

        let existing = self.existing_catalog()?;
        let folder = existing.clone().unwrap_or_else(|| format!("catalog/{name}"));
        let (catalog, mut files) = match (&self.from, existing) {
            (None, None) => self.starter(&name, &folder)?,
            (source, _) => {
                if let Some(source) = source {
                    import::Args::with_defaults(source, &self.dir.join(&folder))?.run()?;
                }
                (diagnostics::load(&self.dir.join(&folder), Format::Human)?, Vec::new())
            }
        };
        let project =
            Project { name: &name, folder: &folder, catalog: &catalog, is_starter: !files.is_empty() };
        files.extend(project.files(&origin)?);
        files.extend(project.placeholders(&self.dir));
        if self.has(DOCKERFILE) {
            // It could hide files that the user's own Dockerfile copies.
            files.retain(|file| file.path != DOCKERIGNORE);
        }
        let (kept, files): (Vec<_>, Vec<_>) =
            files.into_iter().partition(|file| OPTIONAL.contains(&&*file.path) && self.has(&file.path));
        self.refuse_to_overwrite(files.iter().map(|file| &*file.path))?;
        output::replace(&self.dir, files.iter())?;

        for file in kept {
            console::remark(format_args!("Kept your {}.", self.dir.join(file.path).display()));
        }
        console::print(project.next_steps(&self.dir))
    }

    fn has(&self, path: &str) -> bool {
        self.dir.join(path).symlink_metadata().is_ok()
    }

    fn refuse_to_overwrite<'a>(&self, paths: impl IntoIterator<Item = &'a str>) -> Outcome {
        let taken: Vec<_> = paths.into_iter().filter(|path| self.has(path)).collect();
        if taken.is_empty() {
            return Ok(());
        }
        Err(Failure::Error(format!(
            "no project was made, as {} already has {}\nname another folder, or add a tool with `toolcat add`",
            self.dir.display(),
            taken.join(", "),
        )))
    }

    /// Its path from the project's folder.
    fn existing_catalog(&self) -> Outcome<Option<String>> {
        let found = locate::catalogs_in(&self.dir);
        match &found[..] {
            [] => Ok(None),
            [_] if !self.languages.is_empty() => Err(Failure::Usage(format!(
                "{} has a catalog already: set `languages` there",
                self.dir.display()
            ))),
            [one] => Ok(Some(one.clone())),
            _ => Err(Failure::Error(format!(
                "a new project serves one catalog, and {} has several: {}",
                self.dir.display(),
                found.join(", ")
            ))),
        }
    }

    /// A catalog of one tool, and its files.
    fn starter(&self, name: &str, folder: &str) -> Outcome<(Catalog, Vec<File>)> {
        let load = |texts: &[(&str, &str)]| {
            let loaded =
                toolcat_codegen::internal::load_texts(texts).map_err(|report| diagnostics::show(&report));
            loaded.map(|loaded| loaded.catalog).map_err(|()| Failure::Usage("no project was made".into()))
        };
        let root = manifest::starter_catalog(name, &self.languages);
        let greet = manifest::greet(&load(&[("catalog.yaml", &root)])?);
        let texts = [("catalog.yaml", &*root), (manifest::GREET_PATH, &*greet)];
        let files = texts.iter().map(|(path, text)| File::new(*path, *text)).chain(editor_schema::files());
        Ok((
            load(&texts)?,
            files.map(|file| File::new(format!("{folder}/{}", file.path), file.bytes)).collect(),
        ))
    }
}
