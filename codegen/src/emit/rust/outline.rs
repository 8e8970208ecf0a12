//! What the generated Rust holds, for tools that report on it or write code against it.

use super::ir::{Role, Shape, Ty};
use super::layout::CrateNames;
use super::tokens::Plan;

/// The names in a catalog's Rust, and how much of it is typed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outline {
    /// The name of the catalog's module.
    pub module: String,
    /// The name of each tool that has a module, and the name of that module.
    pub tools: Vec<(String, String)>,
    /// The name of each guard's module.
    pub guards: Vec<String>,
    /// The crates that hold the handlers, if the catalog names any.
    pub crates: Vec<CrateNames>,
    /// How many fields have a type in their schema and a Rust type other than `Value`.
    pub typed_fields: usize,
    /// The path of each field that has a type in its schema and is a `Value` all the same.
    pub value_fields: Vec<String>,
}

impl Outline {
    pub(super) fn of(Plan { catalog, types, layout, .. }: &Plan<'_>) -> Self {
        let modules = layout.tools.iter().map(|module| layout.module(*module).name().to_owned());
        let tools = types.tools.iter().map(|types| types.tool.name.clone()).zip(modules).collect();
        let guards = layout.guards.iter().map(|module| layout.module(*module).name().to_owned()).collect();
        let crates = CrateNames::in_use(catalog);
        let mut outline = Self {
            module: layout.catalog.clone(),
            tools,
            guards,
            crates,
            typed_fields: 0,
            value_fields: Vec::new(),
        };
        for item in layout.items() {
            let (Shape::Struct(fields) | Shape::Tuple(fields)) = &types.items[item].shape else { continue };
            for field in fields.iter().filter(|field| field.is_typed && !matches!(field.role, Role::Tag(_))) {
                let value = if let Ty::Nullable(value) = &field.ty { value } else { &field.ty };
                if *types.items.resolve(value) == Ty::Any {
                    let place = layout.place(item);
                    let module = layout.module(place.module).path.join("::");
                    outline.value_fields.push(format!("{module}::{}.{}", place.name, field.key));
                } else {
                    outline.typed_fields += 1;
                }
            }
        }
        outline
    }
}
