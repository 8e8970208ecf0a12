//! Groups: the folders under `tools/`.

use std::collections::{BTreeSet, HashMap};

use super::reader::Reader;
use super::tool::Manifest;
use crate::model::{Group, Tool};
use crate::yaml::Node;

/// The folder under `tools/` that holds a manifest.
pub(super) fn folder(tool: &Tool) -> Option<&str> {
    tool.manifest.strip_prefix("tools/")?.rsplit_once('/').map(|(folder, _)| folder)
}

/// The groups that `catalog.yaml` describes, in its order, then the others. Sets each tool's group.
pub(super) fn groups(reader: &mut Reader, node: Option<&Node>, manifests: &mut [Manifest]) -> Vec<Group> {
    let mut folders: BTreeSet<String> =
        manifests.iter().filter_map(|m| folder(&m.tool)).map(str::to_owned).collect();
    let mut groups = Vec::new();
    for entry in reader.map(node, "groups") {
        let Some(fields) = reader.fields(&entry.value, "a group", &["title", "description"]) else {
            continue;
        };
        let title = reader.optional(&fields, "title", Reader::text);
        let description = reader.optional(&fields, "description", Reader::text);
        if let Some(name) = folders.take(&*entry.key) {
            groups.push(Group { name, title, description });
        } else if let Some(meant) =
            toolcat_spec::text::closest(&entry.key, &mut folders.iter().map(String::as_str))
        {
            // A group whose last manifest was deleted is no error, so only a near miss is one.
            if node.and_then(|node| node.get(meant)).is_none() {
                reader.unknown(&entry.key, entry.key_span, "group", std::iter::once(meant));
            }
        }
    }
    groups.extend(folders.into_iter().map(|name| Group { name, title: None, description: None }));
    let positions: HashMap<&str, usize> = groups.iter().map(|group| &*group.name).zip(0..).collect();
    for Manifest { tool, .. } in manifests {
        tool.group = folder(tool).and_then(|folder| positions.get(folder).copied());
    }
    groups
}
