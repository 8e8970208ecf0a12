//! Keeps each tool's files from one run of a build script to the next.
//!
//! A tool's files depend on its own manifest and on a context that all tools share. Both are stored
//! whole and compared, not hashed: that is exact, and faster in unoptimised code. The cache can only
//! save time, so a failure to read or write it is passed over.

use std::collections::{BTreeSet, HashSet};
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::emit::{File, Outputs, ToolOutput, Wanted};
use crate::model::{Catalog, Tool};
use crate::source::Sources;

/// A catalog's files. Those of a tool that has not changed come from the script's last run.
pub(super) fn outputs(out_dir: &Path, catalog: &Catalog, sources: &Sources, wanted: Wanted<'_>) -> Outputs {
    let cache = Cache::open(out_dir.join("toolcat-cache").join(&catalog.name), catalog, sources, wanted);
    Outputs::of(catalog, wanted, &|tool, make| match &cache {
        Some(cache) => cache.get_or_make(tool, make),
        None => make(),
    })
}

struct Cache<'a> {
    folder: PathBuf,
    sources: &'a Sources,
}

impl<'a> Cache<'a> {
    /// The cache in a folder, emptied if it was made in another context.
    fn open(folder: PathBuf, catalog: &Catalog, sources: &'a Sources, wanted: Wanted<'_>) -> Option<Self> {
        let context = context(catalog, sources, wanted)?;
        // The file of each tool has an extension.
        let marker = folder.join("the context");
        if fs::read(&marker).ok().as_deref() != Some(context.as_bytes()) {
            if folder.exists() {
                fs::remove_dir_all(&folder).ok()?;
            }
            fs::create_dir_all(&folder).and_then(|()| fs::write(marker, context)).ok()?;
        }
        Some(Self { folder, sources })
    }

    fn get_or_make(&self, tool: &Tool, make: &dyn Fn() -> ToolOutput) -> ToolOutput {
        let path = self.folder.join(format!("{}.files", tool.name.replace('/', " ")));
        let manifest = self.sources.get(tool.span.file).text.as_bytes();
        fs::read(&path).ok().and_then(|record| decode(&record, manifest)).unwrap_or_else(|| {
            let output = make();
            let _ = fs::write(path, encode(manifest, &output));
            output
        })
    }
}

/// All that a tool's files can depend on, beside its manifest: the generator, the other files of the
/// catalog, and what other manifests settle for everybody.
fn context(catalog: &Catalog, sources: &Sources, wanted: Wanted<'_>) -> Option<String> {
    let generator = env::current_exe().and_then(fs::metadata).ok()?;
    let mut context = format!("{:?} {} {wanted:?}\n", generator.modified().ok()?, generator.len());
    let in_a_manifest = |tool: &&Tool| tool.is_authored();
    let manifests: HashSet<_> =
        catalog.tools.iter().filter(in_a_manifest).map(|tool| tool.span.file).collect();
    for (_, source) in sources.iter().filter(|(file, _)| !manifests.contains(file)) {
        writeln!(context, "{} {}\n{}", source.path, source.text.len(), source.text).ok()?;
    }
    for tool in &catalog.tools {
        let Tool { name, manifest, planned, internal, scopes, .. } = tool;
        writeln!(context, "{name} {manifest} {planned} {internal} {scopes:?} {}", tool.is_http_bound())
            .ok()?;
    }
    let kinds: Vec<_> = catalog.errors.iter().map(|error| error.builtin).collect();
    let returned: BTreeSet<_> = catalog.tools.iter().flat_map(|tool| &tool.errors).copied().collect();
    let assets: Vec<_> = catalog.site.assets.iter().map(|(path, _)| path).collect();
    let shared_lanes: Vec<_> = catalog.policy.lanes.iter().filter(|lane| lane.shared).collect();
    writeln!(context, "{kinds:?} {returned:?} {assets:?} {shared_lanes:?} {:?}", catalog.endpoints).ok()?;
    writeln!(context, "{:?} {}", catalog.policy.shared, catalog.has_credits()).ok()?;
    Some(context)
}

/// The manifest and each part of the output, as lists of chunks. A list and a chunk start with their length.
fn encode(manifest: &[u8], output: &ToolOutput) -> Vec<u8> {
    fn of_files(files: &[File]) -> Vec<&[u8]> {
        files.iter().flat_map(|file| [file.path.as_bytes(), &file.bytes]).collect()
    }
    let ToolOutput { rust, published, bundle_lines, list_entry } = output;
    let lines = bundle_lines.iter().map(String::as_bytes).collect();
    let lists = [vec![manifest, list_entry], of_files(rust), of_files(published), lines];
    let room = lists.iter().flatten().map(|chunk| 2 * size_of::<usize>() + chunk.len()).sum();
    let mut record = Vec::with_capacity(room);
    for list in lists {
        record.extend_from_slice(&list.len().to_le_bytes());
        for chunk in list {
            record.extend_from_slice(&chunk.len().to_le_bytes());
            record.extend_from_slice(chunk);
        }
    }
    record
}

/// `None` if the record is for another manifest, or was cut short.
fn decode(mut record: &[u8], manifest: &[u8]) -> Option<ToolOutput> {
    let [stored, list_entry] = take_list(&mut record)?[..] else { return None };
    if stored != manifest {
        return None;
    }
    let mut files = || -> Option<Vec<File>> {
        let file = |[path, bytes]: &[&[u8]; 2]| Some(File::new(str::from_utf8(path).ok()?, *bytes));
        take_list(&mut record)?.as_chunks().0.iter().map(file).collect()
    };
    let (rust, published) = (files()?, files()?);
    let line = |line| Some(str::from_utf8(line).ok()?.to_owned());
    let bundle_lines = take_list(&mut record)?.into_iter().map(line).collect::<Option<_>>()?;
    Some(ToolOutput { rust, published, bundle_lines, list_entry: list_entry.to_vec() })
}

fn take_list<'r>(record: &mut &'r [u8]) -> Option<Vec<&'r [u8]>> {
    let take_length = |record: &mut &[u8]| {
        Some(usize::from_le_bytes(record.split_off(..size_of::<usize>())?.try_into().ok()?))
    };
    let mut chunks = Vec::new();
    for _ in 0..take_length(record)? {
        let length = take_length(record)?;
        chunks.push(record.split_off(..length)?);
    }
    Some(chunks)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::emit::rust::Crate;
    use crate::load::{Loaded, load_texts};

    const CATALOG: &str = "format: 1\nname: library\nlanguages: [en, uk]\nplans: {free: {}}\naccount_tool: me\n\
        endpoints: {mcp: {}, staff: {tags: [staff]}}\ntypes: {Book: {properties: {title: {type: string}}}}\n\
        errors: {SLOW: {message: Slow., hint: 'Try {tool:other}.'}, GONE: {message: Gone.}}";
    const STEADY: &str = "name: steady\ndescription: Stays.\nerrors: [SLOW]\ncredits: 1\n\
        concurrency: {max: 1, lane: desk}\noutput: {properties: {book: {$ref: Book}}}";
    const OTHER: &str = "name: other\ndescription: Changes.\ntags: [staff]\n";

    /// Makes a catalog's files with one cache, before an edit and after it.
    fn assert_kept_is_fresh(before: &[(&str, &str)], edit: (&str, &str)) {
        let folder = tempfile::tempdir().unwrap();
        let wanted = Wanted { rust: Crate::Root, types_only: false, bundle: true, published: true };
        for files in [before, &[before, &[edit]].concat()] {
            let Loaded { catalog, warnings, .. } = load_texts(files).unwrap();
            let cache =
                Cache::open(folder.path().join("cache"), &catalog, warnings.sources(), wanted).unwrap();
            let kept = Outputs::of(&catalog, wanted, &|tool, make| cache.get_or_make(tool, make));
            let fresh = Outputs::of(&catalog, wanted, &|_, make| make());
            assert!(
                (kept.rust, kept.bundle, kept.published) == (fresh.rust, fresh.bundle, fresh.published),
                "{edit:?}"
            );
        }
    }

    #[test]
    fn a_kept_tool_is_what_a_fresh_run_would_make_whatever_else_changes() {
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
            assert_kept_is_fresh(&before, (path, edited));
        }
    }

    #[test]
    fn a_kept_tool_takes_the_module_name_that_a_newly_bound_tool_gives_up() {
        let before = [
            ("catalog.yaml", "format: 1\nname: library"),
            ("tools/a.yaml", "{name: get-user, description: A.}"),
            ("tools/b.yaml", "{name: get_user, description: B.}"),
            ("tools/c.yaml", "{name: bound, description: C., http: GET /c}"),
        ];
        assert_kept_is_fresh(&before, ("tools/b.yaml", "{name: get_user, description: B., http: GET /b}"));
    }

    #[test]
    fn only_a_whole_record_of_the_same_manifest_is_used() {
        let output = ToolOutput {
            rust: Vec::new(),
            published: vec![File::new("a", "one"), File::new("b", "")],
            bundle_lines: vec!["line".into(), String::new()],
            list_entry: b"entry".into(),
        };
        let record = encode(b"manifest", &output);
        assert_eq!(decode(&record, b"manifest"), Some(output));
        assert_eq!(decode(&record, b"edited"), None);
        assert!((0..record.len()).all(|len| decode(&record[..len], b"manifest").is_none()));
    }
}
