//! Remembers a large export, so that a run with nothing to do need not make all its files to find that out.
//!
//! The stamp is a hash of this program, of the catalog, and of the size and time of each file of the export. It
//! is kept in the user's cache folder, as it means nothing on another machine. It can only save time, so a
//! failure to read or write it is passed over.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, fs};

use toolcat_codegen::internal::Loaded;
use toolcat_codegen::internal::emit::File;

/// A smaller export is made in about a tenth of a second, and leaves nothing in the cache.
const FEWEST_FILES: usize = 1000;

pub(super) struct Stamp<'a> {
    /// It has the hash on its first line, and then the paths of the export.
    file: PathBuf,
    export: &'a Path,
    /// A hash of all that the export is made from.
    inputs: u64,
}

impl<'a> Stamp<'a> {
    pub fn new(Loaded { catalog, warnings, .. }: &Loaded, export: &'a Path) -> Option<Self> {
        let cache = ["XDG_CACHE_HOME", "LOCALAPPDATA"].into_iter().find_map(env::var_os).map(PathBuf::from);
        let cache =
            cache.filter(|cache| cache.is_absolute()).or_else(|| Some(env::home_dir()?.join(".cache")))?;
        let file = cache.join(format!("toolcat/exports/{:016x}", hash(std::path::absolute(export).ok()?)));
        let texts = Vec::from_iter(warnings.sources().iter().map(|(_, source)| (&source.path, &source.text)));
        // These parts of the model have the files that are read as bytes, and so are not among the sources.
        let contents = Vec::from_iter(catalog.tools.iter().map(|tool| &tool.content));
        let others = format!("{:?}", (&catalog.site, contents));
        Some(Self { file, export, inputs: hash((state(&env::current_exe().ok()?)?, texts, others)) })
    }

    /// How many files the export has, if nothing has changed since it was written.
    pub fn unchanged_files(&self) -> Option<usize> {
        let text = fs::read_to_string(&self.file).ok()?;
        let lines = Vec::from_iter(text.lines());
        let (saved, paths) = lines.split_first()?;
        (*saved == self.text(&self.states(paths)?)).then_some(paths.len())
    }

    /// Notes that these files have just been written.
    pub fn save(&self, files: &[File]) -> Option<()> {
        let (written_at, paths) = (SystemTime::now(), Vec::from_iter(files.iter().map(|file| &*file.path)));
        let folder = self.file.parent().filter(|_| paths.len() >= FEWEST_FILES)?;
        // A later time means that another run has had its turn since.
        let states =
            self.states(&paths).filter(|states| states.iter().all(|(_, time)| *time <= written_at))?;
        let text = format!("{}\n{}", self.text(&states), paths.join("\n"));
        fs::create_dir_all(folder).and_then(|()| fs::write(&self.file, text)).ok()
    }

    /// The folders count too, as their times show that a file has come or gone.
    fn states(&self, paths: &[&str]) -> Option<Vec<State>> {
        let all = BTreeSet::from_iter(paths.iter().flat_map(|path| Path::new(path).ancestors()));
        all.into_iter().map(|path| state(&self.export.join(path))).collect()
    }

    fn text(&self, states: &[State]) -> String {
        format!("{:016x}", hash((self.inputs, states)))
    }
}

/// The size of a file, and when it last changed.
type State = (u64, SystemTime);

fn state(path: &Path) -> Option<State> {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(value)
}
