//! Joins the files that a document refers to into the document.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::Path;

use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use reqwest::Url;
use toolcat_codegen::internal::json::Json;
use toolcat_spec::pointer::escape;

use crate::failure::{Failure, Outcome};
use crate::import::bounds::{HOW_TO_SHRINK, MAX_BYTES};
use crate::import::live;
use crate::import::source_file::SourceFile;

/// The key under which the document holds the other files, by their paths.
pub const FILES: &str = "x-toolcat-files";
/// The key under which it says why a reference was not followed.
pub const UNREAD: &str = "x-toolcat-unread";

const MAX_FILES: usize = 10_000;

struct Joiner<'a> {
    root: Url,
    folder: Url,
    live: &'a live::Options,
    bytes: usize,
    /// Why each file that was asked for is not read, if it is not.
    faults: HashMap<Url, Option<String>>,
    pending: Vec<(Url, Json)>,
    unread: BTreeSet<(String, String)>,
}

/// Reads each file that the document reaches, and makes every reference to it a local one.
pub fn join(document: &mut Json, source: &SourceFile, live: &live::Options) -> Outcome {
    let on_disk = fs::canonicalize(source.name()).ok().and_then(|path| Url::from_file_path(path).ok());
    let Some(root) = on_disk.or_else(|| Url::parse(source.name()).ok()) else { return Ok(()) };
    let Ok(folder) = root.join(".") else { return Ok(()) };
    let (faults, pending, unread) = Default::default();
    let mut joiner =
        Joiner { root: root.clone(), folder, live, bytes: source.size(), faults, pending, unread };
    joiner.rewrite(document, &root)?;
    let mut files = Vec::new();
    while let Some((url, mut file)) = joiner.pending.pop() {
        joiner.rewrite(&mut file, &url)?;
        files.push((joiner.path_of(&url), file));
    }
    document.set(FILES, Json::Object(files));
    let unread = joiner.unread.into_iter().map(|(reference, fault)| (reference, fault.into()));
    document.set(UNREAD, Json::object(unread));
    Ok(())
}

impl Joiner<'_> {
    fn rewrite(&mut self, value: &mut Json, file: &Url) -> Outcome {
        match value {
            Json::Array(items) => items.iter_mut().try_for_each(|item| self.rewrite(item, file)),
            Json::Object(entries) => entries.iter_mut().try_for_each(|(key, value)| match value {
                Json::String(reference) if key == "$ref" => self.localize(reference, file),
                _ => self.rewrite(value, file),
            }),
            _ => Ok(()),
        }
    }

    fn localize(&mut self, reference: &mut String, file: &Url) -> Outcome {
        if reference.starts_with('#') && *file == self.root {
            return Ok(());
        }
        let (address, pointer) = reference.trim().split_once('#').unwrap_or((reference.trim(), ""));
        // Some documents leave out the pointer's first slash.
        let pointer = Some(pointer.trim_start_matches('/')).filter(|it| !it.is_empty());
        let pointer = pointer.map(|it| format!("/{it}")).unwrap_or_default();
        let Ok(url) = file.join(address) else { return Ok(()) };
        if url == self.root {
            *reference = format!("#{pointer}");
            return Ok(());
        }
        if !self.faults.contains_key(&url) {
            let fault = self.read(&url)?;
            self.faults.insert(url.clone(), fault);
        }
        if let Some(fault) = &self.faults[&url] {
            self.unread.insert((reference.clone(), fault.clone()));
        } else {
            let path = self.path_of(&url);
            let step = escape(&path);
            *reference = format!("#/{FILES}/{}{pointer}", utf8_percent_encode(&step, NON_ALPHANUMERIC));
        }
        Ok(())
    }

    /// Gives the reason if the file is not read. One that is read and is faulty ends the import.
    fn read(&mut self, url: &Url) -> Outcome<Option<String>> {
        const OUTSIDE: &str = "is outside the document's folder, so it is not read";
        let path = url.path().to_ascii_lowercase();
        if !url.as_str().starts_with(self.folder.as_str()) || path.contains("%2f") || path.contains("%5c") {
            return Ok(Some(OUTSIDE.into()));
        }
        if ![".json", ".yaml", ".yml"].iter().any(|extension| path.ends_with(extension)) {
            return Ok(Some("is no .json, .yaml or .yml file, so it is not read".into()));
        }
        let (source, value) = if url.scheme() == "file" {
            // A link may lead out of the folder.
            let is_inside = |path: &Path| self.folder.to_file_path().is_ok_and(|it| path.starts_with(it));
            match url.to_file_path().ok().and_then(|path| fs::canonicalize(path).ok()) {
                Some(path) if !is_inside(&path) => return Ok(Some(OUTSIDE.into())),
                Some(path) if path.is_file() => SourceFile::read(&path)?,
                _ => return Ok(Some("names a file that does not exist".into())),
            }
        } else {
            match self.live.fetch(&[url.as_str().into()], true) {
                Ok(Some((name, bytes))) => SourceFile::parse(name, bytes)?,
                Err(Failure::Error(cause)) => return Ok(Some(format!("was not read: {cause}"))),
                _ => return Ok(Some(OUTSIDE.into())),
            }
        };
        self.bytes += source.size();
        if self.bytes as u64 > MAX_BYTES || self.faults.len() >= MAX_FILES {
            return Err(Failure::Error(format!(
                "the document has more than {MAX_FILES} files or {} MiB in all: {HOW_TO_SHRINK}",
                MAX_BYTES >> 20
            )));
        }
        self.pending.push((url.clone(), value));
        Ok(None)
    }

    fn path_of(&self, url: &Url) -> String {
        percent_decode_str(&url.as_str()[self.folder.as_str().len()..]).decode_utf8_lossy().into_owned()
    }
}
