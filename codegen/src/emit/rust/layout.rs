//! Where each type is declared, and under what name.
//!
//! The types of a type's fields are in a module named after it, as `input::filter::Range`. A name
//! then depends only on the path to it, so nothing that is added elsewhere can change it.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::ir::{Field, ItemId, Items, Named, Role, Root, Shape, Ty, Types};
use super::names::{Case, Namespace};
use crate::model::{Catalog, Tool};

/// The name of the field that holds the keys that have no field of their own.
const EXTRA: &str = "extra";

/// A position in [`Layout::modules`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct ModuleId(usize);

#[derive(Debug)]
pub(super) struct Module {
    /// The names that lead to it from the catalog's module, its own last.
    pub path: Vec<String>,
    pub items: Vec<ItemId>,
    /// Each with the name of what its types are part of.
    pub children: Vec<(ModuleId, String)>,
    type_names: Namespace,
    module_names: Namespace,
}

impl Module {
    pub fn name(&self) -> &str {
        self.path.last().map_or("", String::as_str)
    }

    /// Whether it declares a type of this name.
    pub fn hides(&self, name: &str) -> bool {
        self.type_names.has(name)
    }
}

#[derive(Clone, Debug)]
pub(super) struct Place {
    pub module: ModuleId,
    pub name: String,
    /// The names of its fields or variants. That of a tag or of a tuple's field is not used.
    pub members: Vec<String>,
    /// The text that it is named after.
    pub label: String,
    /// The module of its parts, once it has one.
    parts: Option<ModuleId>,
}

/// The names that one of a catalog's crates has.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CrateNames {
    /// That of its Cargo package.
    pub package: String,
    /// That of its field in `Crates`.
    pub field: String,
    /// That of its type in the module `crates`.
    pub ty: String,
}

impl CrateNames {
    /// Those of each crate that the catalog names, whether or not it has a tool yet.
    pub(super) fn of(catalog: &Catalog) -> Vec<Self> {
        let packages = BTreeSet::from_iter(catalog.crates_by_group.values().map(String::as_str));
        let [fields, types] = [Case::Field, Case::Type]
            .map(|case| Namespace::new(case, &[]).claim_all(packages.iter().copied()));
        let names = packages.into_iter().zip(fields).zip(types);
        names.map(|((package, field), ty)| Self { package: package.to_owned(), field, ty }).collect()
    }

    /// Those of the crates that the program needs.
    pub(super) fn in_use(catalog: &Catalog) -> Vec<Self> {
        let used = catalog.crates();
        Self::of(catalog).into_iter().filter(|names| used.contains(&*names.package)).collect()
    }
}

#[derive(Debug)]
pub(super) struct Layout {
    /// The name of the catalog's module.
    pub catalog: String,
    pub shared: ModuleId,
    pub errors: ModuleId,
    /// In the order of [`Types::guards`]. Each lies in the module `guards`.
    pub guards: Vec<ModuleId>,
    /// In the order of [`Types::tools`].
    pub tools: Vec<ModuleId>,
    modules: Vec<Module>,
    /// An item that nothing refers to has no place.
    places: Vec<Option<Place>>,
}

impl Layout {
    pub fn new(catalog: &Catalog, types: &Types<'_>, is_split: bool) -> Self {
        let mut layout = Self {
            catalog: super::module_name(catalog),
            shared: ModuleId(0),
            errors: ModuleId(1),
            guards: Vec::new(),
            tools: Vec::new(),
            modules: Vec::new(),
            places: vec![None; types.items.0.len()],
        };
        let shared = layout.add_module(vec!["types".to_owned()]);
        let errors = layout.add_module(vec!["errors".to_owned()]);
        let codes: Vec<Named<'_>> =
            types.errors.iter().map(|error| (&*error.error.code, error.item)).collect();
        // An error's name is also that of its variant, beside `Internal`.
        layout.modules[errors.0].type_names = Namespace::new(Case::Type, &["Internal"]);
        for (module, named) in [(shared, &types.shared), (errors, &codes)] {
            layout.place_all(module, named);
            layout.place_parts(&types.items, named.iter().map(|named| named.1).collect());
        }

        // A tool's module has a function of the same name for each of its guards, beside `call`.
        let guard_names = catalog.guards.iter().map(|guard| guard.name.as_str());
        let names = Namespace::new(Case::Module, &["call", "main"]).claim_all(guard_names);
        for (name, input) in names.into_iter().zip(&types.guards) {
            let module = layout.add_module(vec!["guards".to_owned(), name]);
            layout.guards.push(module);
            layout.place_root(&types.items, module, "Input", input);
        }

        for (name, tool) in tool_module_names(catalog, types, is_split).into_iter().zip(&types.tools) {
            let module = layout.add_module(vec![name]);
            layout.tools.push(module);
            layout.place_root(&types.items, module, "Input", &tool.input);
            if let Some(output) = &tool.output {
                layout.place_root(&types.items, module, "Output", output);
            }
            for (ask, answer) in tool.tool.asks().zip(&tool.answers) {
                answer.iter().for_each(|it| {
                    layout.place_root(&types.items, module, &format!("{}_answer", ask.name), it)
                });
            }
        }
        layout
    }

    pub fn module(&self, id: ModuleId) -> &Module {
        &self.modules[id.0]
    }

    /// The place of an item that something refers to.
    pub fn place(&self, item: ItemId) -> &Place {
        self.places[item.0].as_ref().expect("each item that is referred to is placed")
    }

    /// Every item that is declared.
    pub fn items(&self) -> impl Iterator<Item = ItemId> {
        self.modules.iter().flat_map(|module| module.items.iter().copied())
    }

    fn add_module(&mut self, path: Vec<String>) -> ModuleId {
        let (type_names, module_names) = (Namespace::new(Case::Type, &[]), Namespace::new(Case::Module, &[]));
        self.modules.push(Module { path, items: Vec::new(), children: Vec::new(), type_names, module_names });
        ModuleId(self.modules.len() - 1)
    }

    fn add_child(&mut self, parent: ModuleId, label: &str, owner: String) -> ModuleId {
        let mut path = self.modules[parent.0].path.clone();
        path.push(self.modules[parent.0].module_names.claim(label));
        let child = self.add_module(path);
        self.modules[parent.0].children.push((child, owner));
        child
    }

    fn add_item(&mut self, module: ModuleId, label: &str, item: ItemId) {
        let name = self.modules[module.0].type_names.claim(label);
        self.add_named_item(module, name, label, item);
    }

    fn add_named_item(&mut self, module: ModuleId, name: String, label: &str, item: ItemId) {
        self.modules[module.0].items.push(item);
        self.places[item.0] =
            Some(Place { module, name, members: Vec::new(), label: label.to_owned(), parts: None });
    }

    fn place_mut(&mut self, item: ItemId) -> &mut Place {
        self.places[item.0].as_mut().expect("an item is placed before its parts")
    }

    fn module_of_parts(&mut self, item: ItemId) -> ModuleId {
        if let Some(parts) = self.place(item).parts {
            return parts;
        }
        let Place { module, name, label, .. } = self.place(item).clone();
        let parts = self.add_child(module, &label, name);
        *self.place_mut(item).parts.insert(parts)
    }

    fn place_all(&mut self, module: ModuleId, named: &[Named<'_>]) {
        let names = self.modules[module.0].type_names.claim_all(named.iter().map(|named| named.0));
        for (name, (label, item)) in names.into_iter().zip(named) {
            self.add_named_item(module, name, label, *item);
        }
    }

    fn place_root(&mut self, items: &Items<'_>, module: ModuleId, name: &str, root: &Root<'_>) {
        self.add_item(module, name, root.item);
        if !root.definitions.is_empty() {
            let parts = self.module_of_parts(root.item);
            self.place_all(parts, &root.definitions);
        }
        self.place_parts(items, root.definitions.iter().map(|named| named.1).chain([root.item]).collect());
    }

    /// Names the members of these items, and places all that they lead to.
    fn place_parts(&mut self, items: &Items<'_>, mut pending: VecDeque<ItemId>) {
        // An inherited field waits, as the type that it comes from has the first claim to its type.
        let mut inherited = VecDeque::new();
        loop {
            while let Some(owner) = pending.pop_front() {
                self.place_mut(owner).members = member_names(&items[owner].shape);
                for (label, ty, is_inherited) in labelled_members(&items[owner].shape) {
                    if is_inherited {
                        inherited.push_back((owner, label, ty));
                    } else {
                        pending.extend(self.place_member(owner, label, ty));
                    }
                }
            }
            let Some((owner, label, ty)) = inherited.pop_front() else { return };
            pending.extend(self.place_member(owner, label, ty));
        }
    }

    /// Places the item of a member, unless it has none or that has a place.
    fn place_member(&mut self, owner: ItemId, label: Option<String>, ty: &Ty) -> Option<ItemId> {
        let item = ty.item().filter(|item| self.places[item.0].is_none())?;
        let parts = self.module_of_parts(owner);
        match label {
            Some(label) if ty.is_collection() => {
                let module = self.add_child(parts, &label, label.clone());
                self.add_item(module, "Item", item);
            }
            label => self.add_item(parts, label.as_deref().unwrap_or("Item"), item),
        }
        Some(item)
    }
}

/// The name of each tool's module. It depends only on the other tools of its crate.
fn tool_module_names(catalog: &Catalog, types: &Types<'_>, is_split: bool) -> Vec<String> {
    // A handler to paste is named after its module, so that cannot be `main`.
    const RESERVED: [&str; 4] = ["errors", "main", "types", "guards"];
    let reserved = &RESERVED[..RESERVED.len() - usize::from(catalog.guards.is_empty())];
    let mut by_crate: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (at, types) in types.tools.iter().enumerate() {
        let package = types.tool.crate_name.as_ref().filter(|_| is_split);
        by_crate.entry(package).or_default().push((at, module_label(types.tool)));
    }
    let mut names = vec![String::new(); types.tools.len()];
    for tools in by_crate.into_values() {
        let claimed = Namespace::new(Case::Module, reserved).claim_all(tools.iter().map(|tool| &*tool.1));
        tools.iter().zip(claimed).for_each(|((at, _), name)| names[*at] = name);
    }
    names
}

/// What a module is named after: `books_search`, `book_resource`, or `book_resource_completion`.
pub fn module_label(tool: &Tool) -> String {
    let label = |name: &str| match name.split_once('/') {
        Some((folder, name)) => format!("{name}_{}", folder.trim_end_matches('s')),
        None => name.to_owned(),
    };
    tool.owner.as_ref().map_or_else(|| label(&tool.name), |owner| label(owner) + "_completion")
}

fn member_names(shape: &Shape<'_>) -> Vec<String> {
    // An enum's variants share a namespace with its constants.
    let mut variants = Namespace::new(Case::Type, &["ALL", "NAMES"]);
    match shape {
        Shape::Alias(_) | Shape::Newtype(_) => Vec::new(),
        Shape::Struct(fields) | Shape::Tuple(fields) => {
            let is_open = fields.last().is_some_and(|field| field.role == Role::Rest);
            let mut scope = Namespace::new(Case::Field, if is_open { &[EXTRA] } else { &[] });
            let has_name = |field: &&Field<'_>| !matches!(field.role, Role::Rest | Role::Tag(_));
            let mut names = scope.claim_all(fields.iter().filter(has_name).map(|it| &*it.key)).into_iter();
            let name = |field: &Field<'_>| match field.role {
                Role::Rest => EXTRA.to_owned(),
                Role::Tag(_) => String::new(),
                _ => names.next().unwrap_or_default(),
            };
            fields.iter().map(name).collect()
        }
        Shape::Enum(choices) => variants.claim_all(choices.iter().map(|choice| choice.value)),
        Shape::Union(branches) => variants.claim_all(branches.iter().map(|branch| branch.label)),
    }
}

/// Each member's type, with the text that an item in it is named after, and whether it is inherited.
fn labelled_members<'s>(shape: &'s Shape<'_>) -> Vec<(Option<String>, &'s Ty, bool)> {
    let of_fields = |fields: &'s [Field<'_>], prefix: &str| {
        let label = |field: &Field<'_>| match field.role {
            Role::Rest => EXTRA.to_owned(),
            _ => format!("{prefix}{}", field.key),
        };
        let fields = fields.iter().filter(|field| field.ty.item().is_some());
        fields.map(|field| (Some(label(field)), &field.ty, field.is_inherited)).collect()
    };
    match shape {
        Shape::Alias(ty) | Shape::Newtype(ty) => vec![(None, ty, false)],
        Shape::Struct(fields) => of_fields(fields, ""),
        Shape::Tuple(fields) => of_fields(fields, "Item"),
        Shape::Enum(_) => Vec::new(),
        Shape::Union(variants) => {
            variants.iter().map(|it| (Some(it.label.to_owned()), &it.ty, false)).collect()
        }
    }
}
