//! Groups: the folders under `tools/`.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::manifest::Manifest;
use super::reader::Reader;
use crate::keys;
use crate::model::Group;
use crate::report::Diagnostic;
use crate::source::Span;
use crate::yaml::Node;

/// What the catalog says of its groups.
pub(super) struct Groups {
    declared: Vec<Declared>,
    /// The effective `defaults` by folder. Those of the catalog are under the empty name.
    defaults: HashMap<String, Node>,
}

struct Declared {
    group: Group,
    span: Span,
    defaults: Option<Node>,
}

/// The folder under `tools/`, `resources/` or `prompts/` that holds the manifest at this path.
pub(super) fn folder(manifest: &str) -> Option<&str> {
    manifest.split_once('/')?.1.rsplit_once('/').map(|(folder, _)| folder)
}

/// A group and those around it, the innermost first.
pub(super) fn enclosing(group: Option<&str>) -> impl Iterator<Item = &str> + Clone {
    std::iter::successors(group, |group| Some(group.rsplit_once('/')?.0))
}

impl Groups {
    pub fn read(reader: &mut Reader, node: Option<&Node>, catalog_defaults: Node) -> Self {
        let mut declared = Vec::new();
        for entry in reader.map(node, "groups") {
            let Some(fields) = reader.fields(&entry.value, "a group", keys::GROUP) else { continue };
            let title = reader.optional(&fields, "title", Reader::text);
            let description = reader.optional(&fields, "description", Reader::text);
            let group = Group { name: entry.key.to_string(), title, description };
            declared.push(Declared {
                group,
                span: entry.key_span,
                defaults: fields.get("defaults").cloned(),
            });
        }
        let mut groups =
            Self { declared: Vec::new(), defaults: HashMap::from([(String::new(), catalog_defaults)]) };
        let mut outermost_first = Vec::from_iter(declared.iter().filter(|it| !it.group.name.is_empty()));
        outermost_first.sort_by_key(|it| it.group.name.len());
        for Declared { group, defaults, .. } in outermost_first {
            let effective = reader.defaults(groups.defaults(Some(&group.name)), defaults.as_ref());
            groups.defaults.insert(group.name.clone(), effective);
        }
        Self { declared, ..groups }
    }

    /// What a tool in this folder inherits.
    pub fn defaults(&self, folder: Option<&str>) -> &Node {
        enclosing(folder).find_map(|group| self.defaults.get(group)).unwrap_or(&self.defaults[""])
    }

    /// The `crate` that the manifest at this path inherits.
    pub fn crate_of(&self, manifest: &str) -> Option<&str> {
        self.defaults(folder(manifest)).get("crate")?.text()
    }

    /// The `crate` of the catalog and of each declared group, where it has one.
    pub fn crates(&self) -> BTreeMap<&str, &Node> {
        let defaults = self.defaults.iter();
        defaults.filter_map(|(group, defaults)| Some((group.as_str(), defaults.get("crate")?))).collect()
    }

    /// The groups that hold manifests: the declared ones in their order, then the others. Sets each tool's group.
    pub fn finish(self, reader: &mut Reader, manifests: &mut [Manifest]) -> Vec<Group> {
        let mut folders: BTreeSet<String> =
            manifests.iter().filter_map(|m| folder(&m.tool.manifest)).map(str::to_owned).collect();
        let all = BTreeSet::from_iter(folders.iter().flat_map(|it| enclosing(Some(it))).map(str::to_owned));
        let undeclared = Vec::from_iter(all.iter().filter(|name| !self.defaults.contains_key(*name)));
        let mut groups = Vec::new();
        for declared in self.declared {
            if folders.remove(&declared.group.name) {
                groups.push(declared.group);
            } else if !all.contains(&declared.group.name) {
                declared.report_empty(reader, &undeclared);
            }
        }
        groups.extend(folders.into_iter().map(|name| Group { name, title: None, description: None }));

        let positions: HashMap<&str, usize> = groups.iter().map(|group| &*group.name).zip(0..).collect();
        for Manifest { tool, .. } in manifests {
            tool.group = folder(&tool.manifest).and_then(|folder| positions.get(folder).copied());
        }
        groups
    }
}

impl Declared {
    /// A group may wait for its first manifest. But if its folder was renamed, its tools have lost its defaults.
    fn report_empty(&self, reader: &mut Reader, undeclared: &[&String]) {
        let name = &self.group.name;
        if let Some(meant) = toolcat_spec::text::closest(name, &mut undeclared.iter().map(|it| it.as_str())) {
            return reader.unknown(name, self.span, "group", std::iter::once(meant));
        }
        let Some(defaults) = &self.defaults else { return };
        let protects = ["guards", "scopes", "visibility"].iter().any(|key| defaults.get(key).is_some());
        let new = if protects { Diagnostic::error } else { Diagnostic::warning };
        let message = format!("no tool inherits the defaults of `{name}`");
        reader
            .diagnostics
            .push(new("unknown-group", self.span, message))
            .help(format!("put a manifest in tools/{name}/, or give the group the name of its folder"));
    }
}
