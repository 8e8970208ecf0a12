//! Which types are too large to unfold where they are used, and so have a page of their own.

use std::sync::OnceLock;

use crate::model::{Catalog, TypeDef, TypeHome, TypeId};

/// The most schemas that a type may hold, with all that it reaches, and still unfold in place.
const MAX_UNFOLDED: usize = 200;

/// So many values of an `enum` take about the room of one field.
const VALUES_PER_FIELD: usize = 4;

pub struct TypePages<'a> {
    catalog: &'a Catalog,
    paths: Vec<OnceLock<Option<String>>>,
}

impl<'a> TypePages<'a> {
    pub fn new(catalog: &'a Catalog) -> Self {
        Self { catalog, paths: vec![OnceLock::new(); catalog.types.len()] }
    }

    /// The path of a type's page from its language's folder, if it has one.
    pub fn path(&self, id: TypeId) -> Option<&str> {
        self.paths[id.0].get_or_init(|| self.is_large(id).then(|| path(self.catalog.type_def(id)))).as_deref()
    }

    fn is_large(&self, id: TypeId) -> bool {
        let mut seen = vec![id];
        let mut pending = vec![&self.catalog.type_def(id).schema];
        let mut size = 0;
        while let Some(schema) = pending.pop() {
            size += 1 + schema.value("enum").map_or(0, |values| values.items().len() / VALUES_PER_FIELD);
            if size > MAX_UNFOLDED {
                return true;
            }
            pending.extend(schema.children().map(|(_, child)| child));
            if let Some(id) = schema.reference().filter(|id| !seen.contains(id)) {
                seen.push(id);
                pending.push(&self.catalog.type_def(id).schema);
            }
        }
        false
    }
}

/// A name can be any text, and two can differ by letter case alone, so a hash tells the files apart.
fn path(type_def: &TypeDef) -> String {
    let (side, tool) = match &type_def.home {
        TypeHome::Shared => ("", ""),
        TypeHome::Input(tool) => ("input", tool.as_str()),
        TypeHome::Output(tool) => ("output", tool.as_str()),
    };
    let identity = [side, tool, &type_def.name].join(" ");
    let fnv1a = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    let hash = identity.bytes().fold(0xcbf2_9ce4_8422_2325, fnv1a);
    let name: String =
        type_def.name.chars().filter(|c| c.is_ascii_alphanumeric() || *c == '_').take(64).collect();
    format!("types/{name}-{:012x}", hash & 0xffff_ffff_ffff)
}
