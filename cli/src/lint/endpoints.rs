//! How much each endpoint asks a host to take.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use toolcat_codegen::internal::emit::listing;
use toolcat_codegen::internal::model::Tool;

use super::linter::{About, Linter};
use super::rules::{LARGE_TOOL_LIST, TOO_MANY_TOOLS, UNSERVED_TOOL};
use crate::console::counted;

/// OpenAI's API and VS Code take no more, over all servers together.
const MAX_TOOLS: u64 = 128;
const MAX_LIST_BYTES: u64 = 100_000;

const HOW_TO_SPLIT: &str =
    "set `discovery: true` on it, or split it into `endpoints` that select by `groups`, `tags` or `effects`";

/// Gives a line on the size of each endpoint.
pub fn check(linter: &mut Linter<'_>) -> Vec<String> {
    let catalog = linter.catalog;
    let max_tools = catalog.lint.max_tools.unwrap_or(MAX_TOOLS);
    let max_bytes = catalog.lint.max_list_bytes.unwrap_or(MAX_LIST_BYTES);
    let mut known_sizes = HashMap::new();
    let mut lines = Vec::new();
    for endpoint in &catalog.endpoints {
        let (about, path) = (About::name(&endpoint.name), &endpoint.path);
        if endpoint.discovery {
            let bytes = listing::discovery_list(catalog, endpoint, endpoint.language).to_string().len();
            lines.push(format!(
                "{path}: {} behind discovery, {bytes} bytes",
                counted(endpoint.tools.len(), "tool")
            ));
            continue;
        }
        let span = catalog.key_span(&["endpoints", &endpoint.name]).unwrap_or(catalog.span);
        let sized = endpoint.tools.iter().map(|at| {
            let tool = &catalog.tools[*at];
            let measure =
                || listing::entry_on(catalog, endpoint, tool, endpoint.language).to_string().len() as u64;
            (
                Reverse(
                    *known_sizes
                        .entry((*at, endpoint.language, endpoint.hides_outputs))
                        .or_insert_with(measure),
                ),
                &tool.name,
            )
        });
        let mut sized: Vec<_> = sized.collect();
        // The entries, with the brackets and commas of their array.
        let bytes = sized.iter().map(|(size, _)| size.0).sum::<u64>() + sized.len().max(1) as u64 + 1;
        lines.push(format!("{path}: {}, {bytes} bytes", counted(sized.len(), "tool")));
        sized.sort();
        let largest =
            Vec::from_iter(sized.iter().take(3).map(|(size, name)| format!("`{name}` ({})", size.0)))
                .join(", ");
        if sized.len() > 1 {
            lines.push(format!("  the heaviest: {largest}"));
        }

        if sized.len() as u64 > max_tools {
            let message = format!("{path} lists {} tools, and a host may take only {max_tools}", sized.len());
            linter.report(TOO_MANY_TOOLS, about, span, message, HOW_TO_SPLIT);
        }
        if bytes > max_bytes {
            let message =
                format!("the tool list of {path} has {bytes} bytes, which is more than {max_bytes}");
            let help =
                format!("{HOW_TO_SPLIT}, set `output_schemas: false`, or trim the largest tools: {largest}");
            linter.report(LARGE_TOOL_LIST, about, span, message, help);
        }
    }

    let served: HashSet<_> = catalog.endpoints.iter().flat_map(|endpoint| endpoint.served()).collect();
    let is_meant = |tool: &Tool| !tool.planned && tool.owner.is_none() && !tool.binding.is_job_tool();
    for (_, tool) in
        catalog.tools.iter().enumerate().filter(|(at, tool)| is_meant(tool) && !served.contains(at))
    {
        let message = format!("no endpoint serves this {}", tool.kind.noun());
        let help = "name it under `tools` of an endpoint in catalog.yaml, or set `status: planned`";
        linter.report(UNSERVED_TOOL, About::tool(tool), tool.span, message, help);
    }
    lines
}
