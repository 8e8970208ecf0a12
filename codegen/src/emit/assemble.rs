//! Runs the emitters a tool at a time, so that tools can be made side by side or kept from the last
//! build, and puts the files together.

use std::sync::LazyLock;

use super::docs::{Docs, join_parts};
use super::rust::{Crate, Modules};
use super::{File, bundle, listing, registry};
use crate::model::{Catalog, Tool};
use crate::parallel;

/// What is to be made.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Wanted<'a> {
    /// The crate whose Rust is made in any case.
    pub rust: Crate<'a>,
    /// Whether the Rust leaves out all that needs a server.
    pub types_only: bool,
    pub bundle: bool,
    pub published: bool,
}

/// A catalog's files, with paths from the root of an output folder.
#[derive(Default)]
pub(crate) struct Outputs {
    pub rust: Vec<File>,
    /// What the Rust includes.
    pub bundle: Vec<File>,
    /// The tool lists, the docs, the site, and the Rust of the other crates.
    pub published: Vec<File>,
}

/// All that is made of one tool, or by one of the jobs for the whole catalog.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct ToolOutput {
    pub rust: Vec<File>,
    pub published: Vec<File>,
    /// A tool's share of the files that hold all tools.
    pub bundle_lines: Vec<String>,
    pub list_entry: Vec<u8>,
}

/// Gives a tool's output as it was kept, or else by the function that makes it.
type Keeper<'a> = &'a (dyn Fn(&Tool, &dyn Fn() -> ToolOutput) -> ToolOutput + Sync);

impl Outputs {
    pub fn of(catalog: &Catalog, wanted: Wanted<'_>, keeper: Keeper<'_>) -> Self {
        // One thread plans the Rust while another is at the docs.
        let modules = LazyLock::new(|| Modules::new(catalog, wanted.types_only));
        let docs = LazyLock::new(|| Docs::new(catalog));
        let own = |home: Crate<'_>| (home == wanted.rust).then(|| Crate::Root.folder());
        let others = |home: Crate<'_>| (wanted.published && home != wanted.rust).then(|| home.folder());
        let of_tool = |at: usize| {
            let (tool, mut output) = (&catalog.tools[at], ToolOutput::default());
            if wanted.bundle && !tool.planned {
                output.bundle_lines = bundle::lines(catalog, tool);
            }
            if wanted.published {
                output.list_entry = listing::indented_entry(catalog, tool).into_bytes();
                output.published = docs.tool_files(at);
            }
            output.rust.extend(modules.tool_file(&tool.name, &own));
            output.published.extend(modules.tool_file(&tool.name, &others));
            output
        };
        // The two large jobs come first, so that no thread is left with one at the end.
        let types = 2 + catalog.tools.len();
        let made =
            parallel::map(types + if wanted.published { catalog.types.len() } else { 0 }, |job| match job {
                0 => ToolOutput {
                    rust: modules.catalog_files(&own),
                    published: modules.catalog_files(&others),
                    ..ToolOutput::default()
                },
                1 if wanted.published => {
                    ToolOutput { published: docs.catalog_files(), ..ToolOutput::default() }
                }
                1 => ToolOutput::default(),
                _ if job >= types => {
                    ToolOutput { published: docs.type_files(job - types), ..ToolOutput::default() }
                }
                _ => keeper(&catalog.tools[job - 2], &|| of_tool(job - 2)),
            });

        let mut outputs = Self::default();
        let (mut lines, mut entries) = (Vec::new(), Vec::new());
        for mut output in made {
            outputs.rust.append(&mut output.rust);
            outputs.published.append(&mut output.published);
            lines.append(&mut output.bundle_lines);
            entries.push(output.list_entry);
        }
        if wanted.bundle {
            outputs.bundle = bundle::bundle_files(catalog, bundle::assemble(catalog, &lines));
        }
        if wanted.published {
            outputs.published = join_parts(outputs.published);
            outputs.published.extend(listing::files(catalog, &entries[2..types]));
            outputs.published.extend(registry::file(catalog));
        }
        outputs
    }
}
