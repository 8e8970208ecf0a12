//! Keeps each tool's files from one run of a build script to the next.
//!
//! A tool's files depend on its own manifest and on a context that all tools share. Both are stored
//! whole and compared, not hashed: that is exact, and faster in unoptimised code. The cache can only
//! save time, so a failure to read or write it is passed over.

use std::collections::{BTreeSet, HashSet};
use std::fmt::Write;
use std::path::PathBuf;
use std::{env, fs};

use super::{File, Wanted};
use crate::model::{Catalog, Tool};
use crate::source::Sources;

pub(crate) struct Cache<'a> {
    folder: PathBuf,
    sources: &'a Sources,
}

impl<'a> Cache<'a> {
    /// The cache in a folder, emptied if it was made in another context.
    pub fn open(folder: PathBuf, catalog: &Catalog, sources: &'a Sources, wanted: Wanted) -> Option<Self> {
        let context = context(catalog, sources, wanted)?;
        // No tool's name holds a space.
        let marker = folder.join("the context");
        if fs::read(&marker).ok().as_deref() != Some(context.as_bytes()) {
            if folder.exists() {
                fs::remove_dir_all(&folder).ok()?;
            }
            fs::create_dir_all(&folder).and_then(|()| fs::write(marker, context)).ok()?;
        }
        Some(Self { folder, sources })
    }

    pub fn get_or_make(&self, tool: &Tool, make: impl FnOnce() -> Vec<File>) -> Vec<File> {
        let path = self.folder.join(format!("{}.files", tool.name));
        let manifest = self.sources.get(tool.span.file).text.as_bytes();
        fs::read(&path).ok().and_then(|record| decode(&record, manifest)).unwrap_or_else(|| {
            let files = make();
            let _ = fs::write(path, encode(manifest, &files));
            files
        })
    }
}

/// All that a tool's files can depend on, beside its manifest: the generator, the other files of the
/// catalog, and what other manifests settle for everybody.
fn context(catalog: &Catalog, sources: &Sources, wanted: Wanted) -> Option<String> {
    let generator = env::current_exe().and_then(fs::metadata).ok()?;
    let mut context = format!("{:?} {} {wanted:?}\n", generator.modified().ok()?, generator.len());
    let in_a_manifest = |tool: &&Tool| tool.manifest.starts_with("tools/");
    let manifests: HashSet<_> =
        catalog.tools.iter().filter(in_a_manifest).map(|tool| tool.span.file).collect();
    for (_, source) in sources.iter().filter(|(file, _)| !manifests.contains(file)) {
        writeln!(context, "{} {}\n{}", source.path, source.text.len(), source.text).ok()?;
    }
    for tool in &catalog.tools {
        let Tool { name, manifest, planned, internal, .. } = tool;
        writeln!(context, "{name} {manifest} {planned} {internal} {}", tool.is_http_bound()).ok()?;
    }
    let kinds: Vec<_> = catalog.errors.iter().map(|error| error.builtin).collect();
    let returned: BTreeSet<_> = catalog.tools.iter().flat_map(|tool| &tool.errors).collect();
    let assets: Vec<_> = catalog.site.assets.iter().map(|(path, _)| path).collect();
    let shared_lanes: Vec<_> = catalog.policy.lanes.iter().filter(|lane| lane.shared).collect();
    writeln!(context, "{kinds:?} {returned:?} {assets:?} {shared_lanes:?} {:?}", catalog.endpoints).ok()?;
    Some(context)
}

/// The manifest, each path and its contents, and an empty path at the end, each after its length.
fn encode(manifest: &[u8], files: &[File]) -> Vec<u8> {
    let contents = files.iter().flat_map(|file| [file.path.as_bytes(), &file.bytes]);
    let mut record = Vec::new();
    for chunk in std::iter::once(manifest).chain(contents).chain([&[][..]]) {
        record.extend_from_slice(&chunk.len().to_le_bytes());
        record.extend_from_slice(chunk);
    }
    record
}

/// `None` if the record is for another manifest, or was cut short.
fn decode(mut record: &[u8], manifest: &[u8]) -> Option<Vec<File>> {
    let mut next = || {
        let (len, rest) = record.split_first_chunk()?;
        let chunk;
        (chunk, record) = rest.split_at_checked(usize::from_le_bytes(*len))?;
        Some(chunk)
    };
    next().filter(|stored| *stored == manifest)?;
    let mut files = Vec::new();
    loop {
        match str::from_utf8(next()?).ok()? {
            "" => return Some(files),
            path => files.push(File::new(path, next()?)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::emit::Outputs;

    const CATALOG: &str = "format: 1\nname: library\nlanguages: [en, uk]\nplans: {free: {}}\naccount_tool: me\n\
        endpoints: {mcp: {}, staff: {tags: [staff]}}\ntypes: {Book: {properties: {title: {type: string}}}}\n\
        errors: {SLOW: {message: Slow., hint: 'Try {tool:other}.'}, GONE: {message: Gone.}}";
    const STEADY: &str = "name: steady\ndescription: Stays.\nerrors: [SLOW]\ncredits: 1\n\
        concurrency: {max: 1, lane: desk}\noutput: {properties: {book: {$ref: Book}}}";
    const OTHER: &str = "name: other\ndescription: Changes.\ntags: [staff]\n";

    #[test]
    fn a_kept_tool_is_what_a_fresh_run_would_make_whatever_else_changes() {
        let folder = tempfile::tempdir().unwrap();
        let wanted = Wanted { bundle: true, published: true };
        let edits = [
            ("tools/other.yaml", OTHER.replace("Changes", "Has changed")),
            (
                "tools/other.yaml",
                format!("{OTHER}input: {{properties: {{a: {{$ref: Book}}, b: {{enum: [x]}}}}}}"),
            ),
            ("tools/other.yaml", format!("{OTHER}timeout_error: SLOW\nerrors: [GONE]\ncredits: 9")),
            ("tools/other.yaml", format!("{OTHER}concurrency: {{max: 1, lane: desk}}")),
            ("tools/other.yaml", format!("{OTHER}concurrency: 3\nstatus: planned")),
            ("tools/other.yaml", format!("{OTHER}endpoints: [staff]")),
            ("tools/new/twin.yaml", "name: Steady_\ndescription: Has the same name in Rust.".into()),
            ("catalog.yaml", CATALOG.replace("title", "name").replace("Slow.", "Too slow.")),
            ("locales/uk.po", "msgctxt \"tools/steady/description\"\nmsgid \"Stays.\"\nmsgstr \"Є.\"".into()),
        ];
        for (path, edited) in &edits {
            let before =
                [("catalog.yaml", CATALOG), ("tools/steady.yaml", STEADY), ("tools/other.yaml", OTHER)];
            for files in [before.to_vec(), [&before[..], &[(path, edited)]].concat()] {
                let loaded = crate::load_texts(&files).unwrap();
                let cache = Cache::open(
                    folder.path().join("cache"),
                    &loaded.catalog,
                    loaded.warnings.sources(),
                    wanted,
                );
                let [kept, fresh] =
                    [Some(&cache.unwrap()), None].map(|cache| Outputs::of(&loaded.catalog, wanted, cache));
                assert!(
                    (kept.rust, kept.bundle, kept.published) == (fresh.rust, fresh.bundle, fresh.published),
                    "{edited}"
                );
            }
        }
    }

    #[test]
    fn only_a_whole_record_of_the_same_manifest_is_used() {
        let files = [File::new("a", "one"), File::new("b", "")];
        let record = encode(b"manifest", &files);
        assert_eq!(decode(&record, b"manifest").unwrap(), files);
        assert_eq!(decode(&record, b"edited"), None);
        assert!((0..record.len()).all(|len| decode(&record[..len], b"manifest").is_none()));
    }
}
