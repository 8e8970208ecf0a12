//! The entries of `limits` that count some groups or tags together.

use toolcat_spec::SharedLimit;

use super::manifest::Manifest;
use super::reader::Reader;
use super::selector::{Selector, is_in_group};
use crate::yaml::Node;

/// Finds the tools of each entry. Entries that select alike become one limit, as they share their counts.
pub(super) fn resolve(
    reader: &mut Reader,
    entries: Vec<(Node, SharedLimit)>,
    manifests: &mut [Manifest],
) -> Vec<SharedLimit> {
    let mut limits: Vec<SharedLimit> = Vec::new();
    for (node, mut limit) in entries {
        let errors = reader.diagnostics.count();
        let mut selector = Selector::read(reader, &node, manifests);
        if selector.groups.is_empty() && selector.tags.is_empty() && reader.diagnostics.count() == errors {
            reader
                .error("no-effect", node.span, "this limit counts no tool")
                .help("name a group or a tag, or remove `groups` and `tags` to count all tools");
        }
        for names in [&mut selector.groups, &mut selector.tags] {
            names.sort();
            names.dedup();
        }
        limit.name = format!("groups {} tags {}", selector.groups.join(","), selector.tags.join(","));
        if let Some(same) = limits.iter_mut().find(|other| other.name == limit.name) {
            same.concurrency.extend(limit.concurrency);
            same.rates.extend(limit.rates);
            continue;
        }
        for Manifest { tool, .. } in
            manifests.iter_mut().filter(|it| it.tool.owner.is_none() && selector.covers(&it.tool))
        {
            tool.limits.shared.push(limits.len());
        }
        let public = || manifests.iter().map(|manifest| &manifest.tool).filter(|tool| !tool.internal);
        if public().any(|tool| selector.covers(tool)) {
            selector.groups.retain(|group| public().any(|tool| is_in_group(tool, group)));
            selector.tags.retain(|tag| public().any(|tool| tool.tags.contains(tag)));
        }
        limits.push(SharedLimit { groups: selector.groups, tags: selector.tags, ..limit });
    }
    limits
}
