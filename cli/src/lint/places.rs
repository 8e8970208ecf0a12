//! Reads the files as they are written, for what the model does not keep: positions, and absent keys.

use std::collections::HashMap;
use std::sync::Arc;

use toolcat_codegen::internal::model::{Catalog, Tool};
use toolcat_codegen::internal::report::Diagnostics;
use toolcat_codegen::internal::source::{FileId, Sources, Span};
use toolcat_codegen::internal::yaml::{self, Node};

/// Where each key of a map is written.
pub type Keys = HashMap<Arc<str>, Span>;

pub struct Places<'a> {
    sources: &'a Sources,
    catalog: Option<Node>,
    /// The last one that was asked for. Tools are linted one by one, so no other is needed again.
    manifest: Option<(FileId, Option<Node>)>,
}

impl<'a> Places<'a> {
    pub fn new(catalog: &Catalog, sources: &'a Sources) -> Self {
        Self { sources, catalog: parse(sources, catalog.span.file), manifest: None }
    }

    /// The keys of the map at this path in `catalog.yaml`.
    pub fn in_catalog(&self, path: &[&str]) -> Keys {
        keys(self.catalog.as_ref(), path)
    }

    /// The keys of the map at this path in a tool's manifest.
    pub fn in_manifest(&mut self, tool: &Tool, path: &[&str]) -> Keys {
        let file = tool.span.file;
        self.manifest.take_if(|(last, _)| *last != file);
        let (_, root) = self.manifest.get_or_insert_with(|| (file, parse(self.sources, file)));
        keys(root.as_ref(), path)
    }
}

fn parse(sources: &Sources, file: FileId) -> Option<Node> {
    yaml::parse(file, &sources.get(file).text, &mut Diagnostics::default())
}

fn keys(root: Option<&Node>, path: &[&str]) -> Keys {
    let map = root.and_then(|root| path.iter().try_fold(root, |node, key| node.get(key)));
    let entries = map.and_then(Node::entries).unwrap_or_default();
    entries.iter().map(|entry| (entry.key.clone(), entry.key_span)).collect()
}
