//! Which types have a page of their own, and who uses each.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use crate::model::public::Public;
use crate::model::{Catalog, Schema, Tool, TypeDef, TypeHome, TypeId};

/// The most schemas that a type may hold, with all that it reaches, and still unfold in place.
const MAX_UNFOLDED: usize = 200;

/// So many values of an `enum` take about the room of one field.
const VALUES_PER_FIELD: usize = 4;

pub struct TypePages<'a> {
    catalog: &'a Catalog,
    pages: Vec<OnceLock<Option<TypePage>>>,
}

pub struct TypePage {
    /// From its language's folder.
    pub path: String,
    /// Whether the type is too large to unfold where it is used.
    pub is_large: bool,
}

impl<'a> TypePages<'a> {
    pub fn new(catalog: &'a Catalog) -> Self {
        Self { catalog, pages: catalog.types.iter().map(|_| OnceLock::new()).collect() }
    }

    /// A type has a page if it is large, or if it is shared and holds other schemas.
    pub fn page(&self, id: TypeId) -> Option<&TypePage> {
        let page = || {
            let (def, is_large) = (self.catalog.type_def(id), self.is_large(id));
            let is_shared = def.home == TypeHome::Shared && def.schema.children().next().is_some();
            (is_large || is_shared).then(|| TypePage { path: path(def), is_large })
        };
        self.pages[id.0].get_or_init(page).as_ref()
    }

    /// For each type with a page that public tools reach: those that name it, or unfold a type that does.
    pub fn users(&self, public: &Public<'a>) -> BTreeMap<TypeId, Users<'a>> {
        let with_pages = public.types.iter().copied().filter(|id| self.page(*id).is_some());
        let mut users = BTreeMap::from_iter(with_pages.clone().map(|id| (id, Users::default())));
        for (_, tool) in &public.tools {
            for used in self.named_in(tool.schemas().collect()) {
                users.entry(used).or_default().tools.push(tool);
            }
        }
        for id in with_pages {
            for used in self.named_in(vec![&self.catalog.type_def(id).schema]).filter(|used| *used != id) {
                users.entry(used).or_default().types.push(id);
            }
        }
        users
    }

    fn named_in(&self, mut pending: Vec<&'a Schema>) -> impl Iterator<Item = TypeId> {
        let mut seen = BTreeSet::new();
        while let Some(schema) = pending.pop() {
            pending.extend(schema.children().map(|(_, child)| child));
            if let Some(id) = schema.reference().filter(|id| seen.insert(*id) && self.page(*id).is_none()) {
                pending.push(&self.catalog.type_def(id).schema);
            }
        }
        seen.into_iter().filter(|id| self.page(*id).is_some())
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

#[derive(Default)]
pub struct Users<'a> {
    pub tools: Vec<&'a Tool>,
    pub types: Vec<TypeId>,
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
