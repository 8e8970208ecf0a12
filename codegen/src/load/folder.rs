//! Finds and reads the files of a catalog.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::report::{Diagnostics, find_utf16};
use crate::source::{FileId, Sources, Span};

/// The largest file of a catalog, in bytes.
const MAX_FILE_BYTES: u64 = 8 << 20;

/// How deep folders may nest. It also ends a loop of links.
const MAX_FOLDER_DEPTH: usize = 16;

/// Where a catalog's files come from. Paths are relative, with `/` between folders.
pub(crate) struct Folder {
    root: Option<PathBuf>,
    /// Files that stand beside those on disk, or in their place.
    texts: BTreeMap<String, Vec<u8>>,
}

impl Folder {
    pub fn new(root: Option<&Path>, texts: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Self {
        let texts = texts.iter().map(|(path, text)| (path.as_ref().to_owned(), text.as_ref().to_owned()));
        Self { root: root.map(Path::to_owned), texts: texts.collect() }
    }

    pub fn on_disk(root: &Path) -> Self {
        Self { root: Some(root.to_owned()), texts: BTreeMap::new() }
    }

    /// The path as messages show it.
    pub fn shown(&self, path: &str) -> String {
        self.root.as_ref().map_or_else(|| path.to_owned(), |root| root.join(path).display().to_string())
    }

    pub fn has(&self, path: &str) -> bool {
        self.texts.contains_key(path) || self.root.as_ref().is_some_and(|root| root.join(path).is_file())
    }

    /// The files under a folder, sorted, without hidden files and editors' backups. A folder that
    /// does not exist has none.
    pub fn list(&self, folder: &str, sources: &mut Sources, diagnostics: &mut Diagnostics) -> Vec<String> {
        self.list_within(folder, usize::MAX, sources, diagnostics)
    }

    /// Like [`Self::list`], but it reads no folder whose files have paths of more than `levels` steps.
    pub fn list_within(
        &self,
        folder: &str,
        levels: usize,
        sources: &mut Sources,
        diagnostics: &mut Diagnostics,
    ) -> Vec<String> {
        let inside = |path: &&String| Path::new(path).starts_with(folder) && *path != folder;
        let texts = self.texts.keys().filter(inside).filter(|path| !path.split('/').any(is_litter));
        let mut paths: Vec<_> = texts.cloned().collect();
        if let Some(Err((path, error))) =
            self.root.as_ref().map(|root| walk(root, folder, levels, &mut paths))
        {
            self.report(&path, &error, sources, diagnostics);
        }
        paths.sort();
        paths.dedup();
        paths
    }

    /// Whether a link leads from this path to a file outside the folder.
    pub fn leads_out(&self, path: &str) -> bool {
        let real = |root: &PathBuf| root.canonicalize().ok().zip(root.join(path).canonicalize().ok());
        self.root.as_ref().and_then(real).is_some_and(|(root, file)| !file.starts_with(root))
    }

    /// A file that is read by this alone is no source, so the stamp of `toolcat generate` must find it in the model.
    pub fn bytes(&self, path: &str) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        if let Some(text) = self.texts.get(path) {
            bytes.extend(text);
        } else {
            let file = fs::File::open(self.root.as_ref().ok_or(io::ErrorKind::NotFound)?.join(path))?;
            bytes.reserve(file.metadata()?.len().min(MAX_FILE_BYTES) as usize + 1);
            file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
        }
        if bytes.len() as u64 > MAX_FILE_BYTES {
            let message = format!("it is larger than {} MiB", MAX_FILE_BYTES >> 20);
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
        }
        Ok(bytes)
    }

    /// Reads a text file into `sources`. `None` means that the error is reported.
    pub fn read(&self, path: &str, sources: &mut Sources, diagnostics: &mut Diagnostics) -> Option<FileId> {
        let bytes = self.bytes(path).map_err(|error| self.report(path, &error, sources, diagnostics)).ok()?;
        match String::from_utf8(bytes) {
            Ok(text) => {
                let file = sources.add(self.shown(path), text);
                let fault = find_utf16(sources, file).map(|fault| diagnostics.push(fault));
                fault.is_none().then_some(file)
            }
            Err(error) => {
                let file =
                    sources.add(self.shown(path), String::from_utf8_lossy(error.as_bytes()).into_owned());
                let start = sources.get(file).text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
                diagnostics
                    .error("unreadable-file", Span { file, start, end: start }, "this file is not UTF-8 text")
                    .help("save it with the UTF-8 encoding");
                None
            }
        }
    }

    /// A place for a diagnostic about a whole file.
    pub fn whole_file(&self, path: &str, sources: &mut Sources) -> Span {
        Span { file: sources.add(self.shown(path), String::new()), start: 0, end: 0 }
    }

    pub fn report(
        &self,
        path: &str,
        error: &io::Error,
        sources: &mut Sources,
        diagnostics: &mut Diagnostics,
    ) {
        let (id, help) = match error.kind() {
            io::ErrorKind::FileTooLarge => ("too-large", "move some of it to other files"),
            io::ErrorKind::NotFound => ("unreadable-file", "check the path, and where any link in it leads"),
            _ => ("unreadable-file", "make it readable, or move it out of the catalog"),
        };
        let message = format!("cannot read {}: {error}", self.shown(path));
        diagnostics.error(id, self.whole_file(path, sources), message).help(help);
    }
}

/// Whether a name is that of a hidden file, or of a backup or lock that an editor or a merge left.
fn is_litter(name: &str) -> bool {
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    name.starts_with(['.', '#', '~'])
        || name.ends_with('~')
        || ["bak", "orig", "rej", "swp", "tmp", "old", "save"].contains(&extension)
}

fn walk(
    root: &Path,
    folder: &str,
    levels: usize,
    paths: &mut Vec<String>,
) -> Result<(), (String, io::Error)> {
    let failed = |error| (folder.to_owned(), error);
    if folder.matches('/').count() > MAX_FOLDER_DEPTH {
        return Err(failed(io::Error::other(format!("folders nest more than {MAX_FOLDER_DEPTH} deep"))));
    }
    let entries = match fs::read_dir(root.join(folder)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
        entries => entries.map_err(failed)?,
    };
    for entry in entries {
        let entry = entry.map_err(failed)?;
        let name = entry.file_name();
        let path = [folder, if folder.is_empty() { "" } else { "/" }, &name.to_string_lossy()].concat();
        if is_litter(&name.to_string_lossy()) {
            continue;
        }
        let kind = entry.file_type().map_err(failed)?;
        if kind.is_dir() || (kind.is_symlink() && entry.path().is_dir()) {
            if path.split('/').count() < levels {
                walk(root, &path, levels, paths)?;
            }
        } else if kind.is_file() || kind.is_symlink() {
            paths.push(path);
        }
    }
    Ok(())
}
