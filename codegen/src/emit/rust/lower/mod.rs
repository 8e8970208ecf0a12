//! From schemas to Rust types.
//!
//! A type must hold every value that its schema allows, and may hold more: the validator has the
//! last word. So whatever is hard to express is left out, and the type is wider.

mod array;
mod cycles;
mod defaults;
mod depth;
mod kinds;
mod object;
mod openness;
mod scalar;
mod union;
mod view;

use std::collections::{BTreeSet, HashMap};
use std::mem;

use toolcat_spec::{Binding, ErrorId};

pub(super) use self::kinds::as_integer;
use self::kinds::{Kinds, Schemas};
use self::view::{Identity, View};
use super::ir::{ErrorType, ItemId, Items, Named, Role, Root, Shape, ToolTypes, Ty, Types};
use crate::model::{Catalog, Schema, Tool, TypeHome, TypeId};
use crate::schema::Direction;

/// The deepest that types nest without a `$ref`. Only a definition that is merged into its own
/// fields comes near it.
const MAX_DEPTH: usize = 64;

/// The most values of one definition, input or output that merge a definition into another schema.
/// Merges of merges can multiply.
const MAX_MERGES: usize = 2000;

/// The types of a catalog. A server needs none for an HTTP-bound tool, but its back end may want them.
pub(super) fn lower(catalog: &Catalog, types_only: bool, is_split: bool) -> Types<'_> {
    let mut lowerer = Lowerer {
        schemas: Schemas::new(catalog),
        items: Items::default(),
        definitions: HashMap::new(),
        pending: Vec::new(),
        declared: HashMap::new(),
        shared: HashMap::new(),
        root: None,
        depth: 0,
        merges: 0,
    };
    for (at, definition) in catalog.types.iter().enumerate() {
        if definition.home == TypeHome::Shared {
            lowerer.reference(TypeId(at));
        }
    }
    let shared = lowerer.define_pending();
    lowerer.shared = mem::take(&mut lowerer.declared);

    let has_types = |tool: &&Tool| tool.binding == Binding::Handler || types_only && tool.is_http_bound();
    let handled = || catalog.tools.iter().filter(has_types);
    // The catalog's own errors all have types, so that no name depends on which of them tools use. The shared
    // crate is made without the manifests, so it has the built-in ones too.
    let is_own = |id: &ErrorId| catalog.error(*id).builtin.is_none() || is_split;
    let own = (0..catalog.errors.len()).map(ErrorId).filter(is_own);
    let of_guards = catalog.guards.iter().flat_map(|guard| &guard.errors);
    let returned = handled().flat_map(|tool| &tool.errors).chain(of_guards).copied();
    let errors =
        own.chain(returned).collect::<BTreeSet<_>>().into_iter().map(|id| lowerer.error(id)).collect();
    let guards = catalog.guards.iter().map(|guard| lowerer.root(&guard.input, Direction::Input)).collect();
    let tools = handled().map(|tool| ToolTypes {
        tool,
        input: lowerer.root(&tool.input, Direction::Input),
        output: tool.output.as_ref().map(|output| lowerer.root(output, Direction::Output)),
        answers: tool.asks().map(|ask| Some(lowerer.root(ask.form.as_ref()?, Direction::Input))).collect(),
    });
    let tools = tools.collect();

    let mut items = lowerer.items;
    depth::limit(&mut items);
    cycles::break_cycles(&mut items);
    defaults::drop_unusable(&mut items);
    Types { items, shared, errors, guards, tools }
}

struct Lowerer<'a> {
    schemas: Schemas<'a>,
    items: Items<'a>,
    definitions: HashMap<TypeId, ItemId>,
    /// The definitions that have been referred to and not yet lowered. A queue keeps a long chain of
    /// references off the stack.
    pending: Vec<TypeId>,
    /// The items of the current root. They are forgotten after it, so no tool refers to another's.
    declared: HashMap<Identity, ItemId>,
    /// The items inside shared types, which serve wherever one is merged.
    shared: HashMap<Identity, ItemId>,
    /// The input or output in hand.
    root: Option<ItemId>,
    depth: usize,
    merges: usize,
}

impl<'a> Lowerer<'a> {
    fn root(&mut self, schema: &'a Schema, direction: Direction) -> Root<'a> {
        self.declared.clear();
        let view = View::new(&self.schemas, &[schema]).narrowed(Kinds::OBJECT);
        let item = self.items.reserve(schema.text("description").map(|text| text.source.as_str()));
        self.root = Some(item);
        self.items[item].schema = Some((schema, direction));
        self.define(item, &view);
        Root { item, definitions: self.define_pending() }
    }

    fn error(&mut self, id: ErrorId) -> ErrorType<'a> {
        self.declared.clear();
        self.merges = 0;
        let error = self.schemas.catalog.error(id);
        let item = self.items.reserve(Some(&error.description.as_ref().unwrap_or(&error.message).source));
        let details = error.details.iter().map(|(key, schema)| {
            let value = View::new(&self.schemas, &[schema]);
            self.field(key, Role::Required, &value)
        });
        self.items[item].shape = Shape::Struct(details.collect());
        ErrorType { id, error, item }
    }

    /// Lowers the pending definitions and those that they reach, and lists them as they are written.
    fn define_pending(&mut self) -> Vec<Named<'a>> {
        let mut next = 0;
        while let Some(&id) = self.pending.get(next) {
            next += 1;
            let view = View::new(&self.schemas, &[self.schemas.definition(id)]);
            self.items[self.definitions[&id]].doc = view.doc();
            self.items[self.definitions[&id]].schema = Some((self.schemas.definition(id), Direction::Output));
            self.define(self.definitions[&id], &view);
        }
        let catalog = self.schemas.catalog;
        self.pending.sort_by_key(|id| (catalog.type_def(*id).schema.span, *id));
        self.pending.drain(..).map(|id| (catalog.type_def(id).name.as_str(), self.definitions[&id])).collect()
    }

    /// Gives an item the type of a view, less null: whoever refers to it adds the `Option`.
    fn define(&mut self, item: ItemId, view: &View<'a>) {
        self.merges = 0;
        let ty = self.non_null(view, Some(item));
        if ty != Ty::Item(item) {
            self.items[item].shape = Shape::Alias(ty);
        }
    }

    fn reference(&mut self, id: TypeId) -> Ty {
        Ty::Item(*self.definitions.entry(id).or_insert_with(|| {
            self.pending.push(id);
            self.items.reserve(None)
        }))
    }

    /// The type of a value that fits all of these schemas.
    fn lower(&mut self, schemas: &[&'a Schema]) -> Ty {
        self.nullable(&View::new(&self.schemas, schemas))
    }

    fn nullable(&mut self, view: &View<'a>) -> Ty {
        if view.kinds == Kinds::NULL {
            return Ty::Null;
        }
        let ty = self.non_null(view, None);
        if view.kinds.meets(Kinds::NULL) && view.kinds != Kinds::ALL { Ty::Nullable(ty.into()) } else { ty }
    }

    /// The type of a view's values but null. If it needs an item, that is `slot` or else a new one.
    fn non_null(&mut self, view: &View<'a>, slot: Option<ItemId>) -> Ty {
        if let Some(id) = view.sole_reference(&self.schemas) {
            return self.reference(id);
        }
        if let Some(ty) = scalar::named_type(view) {
            return ty;
        }
        self.merges += usize::from(view.parts.iter().any(|part| part.is_inherited));
        let is_free = view.kinds | Kinds::NULL == Kinds::ALL;
        if is_free || self.depth == MAX_DEPTH || self.merges > MAX_MERGES {
            return Ty::Any;
        }
        self.depth += 1;
        let ty = self.forms(view, slot);
        self.depth -= 1;
        ty
    }

    /// The item of a view. It is built once, and its fields can lead back to it.
    fn declare(
        &mut self,
        view: &View<'a>,
        slot: Option<ItemId>,
        build: impl FnOnce(&mut Self) -> Shape<'a>,
    ) -> Ty {
        let identity = view.identity();
        if slot.is_none()
            && let Some(item) = self.shared.get(&identity).or_else(|| self.declared.get(&identity))
        {
            return Ty::Item(*item);
        }
        let item = slot.unwrap_or_else(|| self.items.reserve(view.doc()));
        self.declared.insert(identity, item);
        self.items[item].shape = build(self);
        Ty::Item(item)
    }
}
