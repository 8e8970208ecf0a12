//! Runs the emitters a tool at a time, so that tools can be made side by side or kept from the last
//! build, and puts the files together.

use std::sync::LazyLock;

use super::docs::{Docs, join_parts};
use super::rust::Modules;
use super::{File, bundle, listing, registry};
use crate::model::{Catalog, Tool};
use crate::parallel;

/// What is made beside the Rust.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Wanted {
    pub bundle: bool,
    pub published: bool,
    /// Whether the Rust leaves out all that needs a server.
    pub types_only: bool,
}

impl Wanted {
    /// Nothing beside it.
    pub const RUST: Self = Self { bundle: false, published: false, types_only: false };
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

/// All that is made of one tool, or by one of the jobs for the whole catalog.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct ToolOutput {
    pub rust: Vec<File>,
    pub pages: Vec<File>,
    /// A tool's share of the files that hold all tools.
    pub bundle_lines: Vec<String>,
    pub list_entry: Vec<u8>,
}

/// Gives a tool's output as it was kept, or else by the function that makes it.
type Keeper<'a> = &'a (dyn Fn(&Tool, &dyn Fn() -> ToolOutput) -> ToolOutput + Sync);

impl Outputs {
    pub fn of(catalog: &Catalog, wanted: Wanted, keeper: Keeper<'_>) -> Self {
        // One thread plans the Rust while another is at the docs.
        let modules = LazyLock::new(|| Modules::new(catalog, wanted.types_only));
        let docs = LazyLock::new(|| Docs::new(catalog));
        let in_rust = |file: File| File { path: format!("rust/{}", file.path), ..file };
        let of_tool = |at: usize| {
            let (tool, mut output) = (&catalog.tools[at], ToolOutput::default());
            if wanted.bundle && !tool.planned {
                output.bundle_lines = bundle::lines(catalog, tool);
            }
            if wanted.published {
                output.list_entry = listing::indented_entry(catalog, tool).into_bytes();
                output.pages = docs.tool_files(at);
            }
            output.rust.extend(modules.tool_file(&tool.name).map(in_rust));
            output
        };
        // The two large jobs come first, so that no thread is left with one at the end.
        let types = 2 + catalog.tools.len();
        let made =
            parallel::map(types + if wanted.published { catalog.types.len() } else { 0 }, |job| match job {
                0 => ToolOutput {
                    rust: modules.catalog_files().into_iter().map(in_rust).collect(),
                    ..ToolOutput::default()
                },
                1 if wanted.published => ToolOutput { pages: docs.catalog_files(), ..ToolOutput::default() },
                1 => ToolOutput::default(),
                _ if job >= types => {
                    ToolOutput { pages: docs.type_files(job - types), ..ToolOutput::default() }
                }
                _ => keeper(&catalog.tools[job - 2], &|| of_tool(job - 2)),
            });

        let mut outputs = Self::default();
        let (mut lines, mut entries) = (Vec::new(), Vec::new());
        for mut output in made {
            outputs.rust.append(&mut output.rust);
            outputs.published.append(&mut output.pages);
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
