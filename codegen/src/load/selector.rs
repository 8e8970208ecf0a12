//! The `groups` and `tags` by which an endpoint or a limit selects tools.

use super::groups::{enclosing, folder};
use super::manifest::Manifest;
use super::reader::{Reader, one_or_many};
use crate::model::Tool;
use crate::yaml::Node;

/// Selects the tools that are in any of its groups, or have any of its tags.
#[derive(Debug, Default)]
pub struct Selector {
    pub(super) groups: Vec<String>,
    pub(super) tags: Vec<String>,
}

impl Selector {
    /// That of an endpoint or a limit, if it has `groups` or `tags`.
    pub fn of(map: &Node) -> Option<Self> {
        let [groups, tags] = ["groups", "tags"].map(|key| map.get(key));
        let names = |node| one_or_many(node).iter().filter_map(Node::text).map(str::to_owned).collect();
        groups.or(tags).map(|_| Self { groups: names(groups), tags: names(tags) })
    }

    /// Like [`Self::of`], and reports each name that no tool has.
    pub(super) fn read(reader: &mut Reader, map: &Node, manifests: &[Manifest]) -> Self {
        let tools = manifests.iter().map(|manifest| &manifest.tool);
        let groups = tools.clone().flat_map(|tool| enclosing(folder(&tool.manifest)));
        let tags = tools.flat_map(|tool| &tool.tags).map(String::as_str);
        one_or_many(map.get("groups"))
            .iter()
            .for_each(|node| _ = reader.lookup(node, "group", groups.clone()));
        one_or_many(map.get("tags")).iter().for_each(|node| _ = reader.lookup(node, "tag", tags.clone()));
        Self::of(map).unwrap_or_default()
    }

    /// Whether it selects this tool.
    pub fn covers(&self, tool: &Tool) -> bool {
        self.groups.iter().any(|group| is_in_group(tool, group))
            || self.tags.iter().any(|tag| tool.tags.contains(tag))
    }
}

/// A group holds the groups in its folder too.
pub(super) fn is_in_group(tool: &Tool, group: &str) -> bool {
    enclosing(folder(&tool.manifest)).any(|own| own == group)
}
