//! Runs the emitters a tool at a time, so that tools can be made side by side or kept from the last
//! build, and puts the files together.

use super::docs::Docs;
use super::rust::Modules;
use super::{Cache, File, bundle, listing};
use crate::model::Catalog;
use crate::parallel;

/// What is made beside the Rust.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Wanted {
    pub bundle: bool,
    pub published: bool,
}

/// A catalog's files, with paths from the root of an output folder.
#[derive(Default)]
pub(crate) struct Outputs {
    pub rust: Vec<File>,
    /// What the Rust includes.
    pub bundle: Vec<File>,
    /// The tool lists, the docs and the site.
    pub published: Vec<File>,
}

/// A tool's share of a file that holds all tools travels as a file with one of these paths.
const BUNDLE_LINE: &str = "bundle line";
const LIST_ENTRY: &str = "list entry";

impl Outputs {
    pub fn of(catalog: &Catalog, wanted: Wanted, cache: Option<&Cache<'_>>) -> Self {
        let modules = Modules::new(catalog);
        let docs = wanted.published.then(|| Docs::new(catalog));
        let in_rust = |file: File| File { path: format!("rust/{}", file.path), ..file };
        let tool_files = |at: usize| {
            let tool = &catalog.tools[at];
            let mut files = Vec::from_iter(modules.tool_file(&tool.name).map(in_rust));
            if wanted.bundle && !tool.planned {
                files.extend(
                    bundle::lines(catalog, tool).into_iter().map(|line| File::new(BUNDLE_LINE, line)),
                );
            }
            if let Some(docs) = &docs {
                files.push(File::new(LIST_ENTRY, listing::indented_entry(catalog, tool)));
                files.extend(docs.tool_files(at));
            }
            files
        };
        // The two large jobs come first, so that no thread is left with one at the end.
        let made = parallel::map(2 + catalog.tools.len(), |job| match (job.checked_sub(2), cache) {
            (Some(at), Some(cache)) => cache.get_or_make(&catalog.tools[at], || tool_files(at)),
            (Some(at), None) => tool_files(at),
            (None, _) if job == 0 => docs.as_ref().map(Docs::catalog_files).unwrap_or_default(),
            (None, _) => modules.catalog_files().into_iter().map(in_rust).collect(),
        });

        let mut outputs = Self::default();
        let (mut lines, mut entries) = (Vec::new(), Vec::new());
        for file in made.into_iter().flatten() {
            match file.path.as_str() {
                BUNDLE_LINE => lines.push(file.bytes),
                LIST_ENTRY => entries.push(file.bytes),
                path if path.starts_with("rust/") => outputs.rust.push(file),
                _ => outputs.published.push(file),
            }
        }
        if wanted.bundle {
            outputs.bundle = bundle::files(catalog, &lines);
        }
        if wanted.published {
            outputs.published.extend(listing::files(catalog, &entries));
        }
        outputs
    }
}
