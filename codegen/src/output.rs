//! Brings a folder up to date with generated files.
//!
//! Each folder at the top keeps a list of the files that toolcat wrote in it, so that only those are
//! ever replaced or removed, and so that one such folder can be ignored by git or deleted by itself.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{fmt, fs, io};

use crate::emit::File;
use crate::parallel;

/// The name of each list.
const LIST: &str = ".toolcat-files";

/// How the name of a staged file starts and ends.
const STAGED: (&str, &str) = (".toolcat-", ".tmp");

const LIST_HEADER: &str = "# The files that toolcat wrote here. It replaces and removes no others.\n";

/// How a folder differs from what is generated. Paths are relative to it.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Changes {
    /// The files that are new or have other contents.
    pub written: Vec<String>,
    /// The files that are no longer generated.
    pub removed: Vec<String>,
}

impl Changes {
    /// Whether the folder is up to date.
    pub fn is_empty(&self) -> bool {
        self.written.is_empty() && self.removed.is_empty()
    }
}

/// A file that could not be read or written.
#[derive(Debug)]
pub struct Error {
    verb: &'static str,
    /// The file.
    pub path: PathBuf,
    /// Why not.
    pub cause: io::Error,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "cannot {} {}: {}", self.verb, self.path.display(), self.cause)
    }
}

impl std::error::Error for Error {}

fn at<T>(path: &Path, result: io::Result<T>) -> Result<T, Error> {
    result.map_err(|cause| Error { verb: "write", path: path.to_owned(), cause })
}

/// What [`write()`] would change.
pub fn stale(folder: &Path, files: &[File]) -> Result<Changes, Error> {
    let _lock = lock(folder, fs::File::lock_shared);
    Ok(Plan::new(folder, files)?.changes())
}

/// Writes the files that changed, and removes those that toolcat wrote and no longer generates.
/// Every file is staged before any is replaced, so a failure leaves the last output whole.
/// Runs into one folder take turns.
pub fn write(folder: &Path, files: &[File]) -> Result<Changes, Error> {
    at(folder, fs::create_dir_all(folder))?;
    let _lock = lock(folder, fs::File::lock);
    let plan = Plan::new(folder, files)?;
    if let Some(path) = &plan.foreign {
        let cause = "toolcat did not write the file that is there: move it away, or choose another folder";
        return at(&folder.join(path), Err(io::Error::new(io::ErrorKind::AlreadyExists, cause)));
    }
    // The lists come first and name both old and new files, so an interrupted run forgets none.
    let mut known = plan.current.clone();
    known.extend(plan.removed.iter().map(String::as_str));
    let lists = Staged::new(folder, &Vec::from_iter(&changed_lists(folder, &known)))?;
    let staged = Staged::new(folder, &plan.changed)?;
    // Removing comes before moving in, as a new name may differ from an old one by letter case alone.
    for path in &plan.removed {
        remove(folder, path)?;
    }
    lists.move_in()?;
    staged.move_in()?;
    if !plan.removed.is_empty() {
        replace(folder, changed_lists(folder, &plan.current).iter())?;
        let in_use: BTreeSet<_> = plan.current.iter().map(|path| top(path).0).collect();
        for emptied in plan.removed.iter().map(|path| top(path).0).filter(|top| !in_use.contains(top)) {
            remove(folder, &format!("{emptied}{LIST}"))?;
        }
    }
    Ok(plan.changes())
}

/// Holds the folder until it is dropped. `None` where folders cannot be locked, as on Windows.
fn lock(folder: &Path, how: fn(&fs::File) -> io::Result<()>) -> Option<fs::File> {
    fs::File::open(folder).ok().filter(|folder| how(folder).is_ok())
}

struct Plan<'a> {
    current: BTreeSet<&'a str>,
    changed: Vec<&'a File>,
    removed: Vec<String>,
    /// A file in the way that toolcat did not write.
    foreign: Option<String>,
}

impl<'a> Plan<'a> {
    fn new(folder: &Path, files: &'a [File]) -> Result<Self, Error> {
        let listed = listed(folder)?;
        let current: BTreeSet<&str> = files.iter().map(|file| file.path.as_str()).collect();
        let mut removed: Vec<_> =
            listed.iter().filter(|path| !current.contains(path.as_str())).cloned().collect();
        let paths = listed.iter().map(String::as_str).chain(current.iter().copied());
        for top in paths.map(|path| top(path).0).chain([""]).collect::<BTreeSet<_>>() {
            find_staged(folder, top, &mut removed);
        }
        // Where the file system ignores letter case, a renamed file is still toolcat's own.
        let renamed: BTreeSet<_> = removed.iter().map(|path| path.to_lowercase()).collect();
        let (mut changed, mut foreign) = (Vec::new(), None);
        // Whether each file is there, and if so whether it is the same.
        let compare =
            |at: usize| Ok(read(&folder.join(&files[at].path))?.map(|bytes| bytes == files[at].bytes));
        for (file, is_same) in files.iter().zip(parallel::map(files.len(), compare)) {
            let is_same = is_same?;
            let is_renamed = !renamed.is_empty() && renamed.contains(&file.path.to_lowercase());
            if is_renamed || is_same != Some(true) {
                changed.push(file);
                if is_same.is_some() && !is_renamed && !listed.contains(&file.path) {
                    foreign.get_or_insert_with(|| file.path.clone());
                }
            }
        }
        Ok(Self { current, changed, removed, foreign })
    }

    fn changes(self) -> Changes {
        Changes {
            written: self.changed.iter().map(|file| file.path.clone()).collect(),
            removed: self.removed,
        }
    }
}

fn read(path: &Path) -> Result<Option<Vec<u8>>, Error> {
    match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        result => result.map(Some).map_err(|cause| Error { verb: "read", path: path.to_owned(), cause }),
    }
}

/// A path's folder at the top, with its slash, and the rest.
fn top(path: &str) -> (&str, &str) {
    path.split_at(path.find('/').map_or(0, |slash| slash + 1))
}

/// The files that the lists name. A line that would lead out of the folder is passed over.
fn listed(folder: &Path) -> Result<BTreeSet<String>, Error> {
    let children = fs::read_dir(folder).into_iter().flatten().flatten().filter(|child| child.path().is_dir());
    let tops = children.map(|child| format!("{}/", child.file_name().to_string_lossy()));
    let mut paths = BTreeSet::new();
    for top in tops.chain([String::new()]) {
        let Some(list) = read(&folder.join(&top).join(LIST))? else { continue };
        let list = String::from_utf8_lossy(&list);
        // A list says whose it is, as a folder at the top may hold another catalog's export.
        let mut lines = list.lines().filter(|line| !line.starts_with('#'));
        if lines.next() == Some(&format!("[/{top}]")) {
            let stays_inside =
                |line: &&str| Path::new(line).components().all(|part| matches!(part, Component::Normal(_)));
            paths.extend(
                lines.filter(|line| !line.is_empty()).filter(stays_inside).map(|line| format!("{top}{line}")),
            );
        }
    }
    Ok(paths)
}

/// Adds the files that a run had staged when it was killed. In the output's root, it looks no deeper.
fn find_staged(folder: &Path, within: &str, found: &mut Vec<String>) {
    for child in fs::read_dir(folder.join(within)).into_iter().flatten().flatten() {
        let name = child.file_name();
        let name = name.to_string_lossy();
        if name.starts_with(STAGED.0) && name.ends_with(STAGED.1) {
            found.push(format!("{within}{name}"));
        } else if !within.is_empty() && child.file_type().is_ok_and(|kind| kind.is_dir()) {
            find_staged(folder, &format!("{within}{name}/"), found);
        }
    }
}

fn changed_lists(folder: &Path, paths: &BTreeSet<&str>) -> Vec<File> {
    let mut lists: Vec<(&str, String)> = Vec::new();
    for path in paths {
        let (top, rest) = top(path);
        let at = lists.iter().rposition(|list| list.0 == top).unwrap_or(lists.len());
        if at == lists.len() {
            lists.push((top, format!("{LIST_HEADER}[/{top}]\n")));
        }
        lists[at].1.push_str(rest);
        lists[at].1.push('\n');
    }
    let lists = lists.into_iter().map(|(top, list)| File::new(format!("{top}{LIST}"), list));
    lists.filter(|list| fs::read(folder.join(&list.path)).ok().as_ref() != Some(&list.bytes)).collect()
}

/// Writes files whole, or not at all. Unlike [`write()`], it keeps no list of them.
pub fn replace<'a>(folder: &Path, files: impl Iterator<Item = &'a File>) -> Result<(), Error> {
    Staged::new(folder, &Vec::from_iter(files))?.move_in()
}

/// Files that are written beside their places. Those that are not moved in are removed on drop.
struct Staged(Vec<(PathBuf, PathBuf)>);

impl Staged {
    fn new(folder: &Path, files: &[&File]) -> Result<Self, Error> {
        static NUMBERED: AtomicUsize = AtomicUsize::new(0);
        let (process, first) = (std::process::id(), NUMBERED.fetch_add(files.len(), Ordering::Relaxed));
        let mut staged = Self(Vec::with_capacity(files.len()));
        for (file, number) in files.iter().zip(first..) {
            let path = folder.join(&file.path);
            staged.0.push((path.with_file_name(format!("{}{process}-{number}{}", STAGED.0, STAGED.1)), path));
        }
        staged.for_each(|number, temporary, path| {
            let write = || fs::write(temporary, &files[number].bytes);
            match (write(), path.parent()) {
                (Err(error), Some(parent)) if error.kind() == io::ErrorKind::NotFound => {
                    at(parent, fs::create_dir_all(parent)).and_then(|()| at(path, write()))
                }
                (written, _) => at(path, written),
            }
        })?;
        Ok(staged)
    }

    fn move_in(mut self) -> Result<(), Error> {
        self.for_each(|_, temporary, path| at(path, fs::rename(temporary, path)))?;
        self.0.clear();
        Ok(())
    }

    /// Gives `work` each file's position, its temporary path and its own.
    fn for_each(&self, work: impl Fn(usize, &Path, &Path) -> Result<(), Error> + Sync) -> Result<(), Error> {
        parallel::map(self.0.len(), |at| work(at, &self.0[at].0, &self.0[at].1)).into_iter().collect()
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        for (temporary, _) in &self.0 {
            let _ = fs::remove_file(temporary);
        }
    }
}

/// Removes a file, and the folders that this leaves empty.
fn remove(folder: &Path, path: &str) -> Result<(), Error> {
    let file = folder.join(path);
    match fs::remove_file(&file) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {}
        result => at(&file, result)?,
    }
    let _ = file.ancestors().skip(1).take_while(|parent| *parent != folder).try_for_each(fs::remove_dir);
    Ok(())
}
