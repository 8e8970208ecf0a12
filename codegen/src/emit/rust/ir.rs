//! The Rust types of a catalog, before they have names or tokens.

use std::ops::{Index, IndexMut};

use crate::json::Json;
use crate::model::{ErrorDef, Schema, Tool};
use crate::schema::Direction;

/// A position in [`Items`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct ItemId(pub usize);

/// A type as it is written where it is used.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Ty {
    /// Any JSON value, null too.
    Any,
    Null,
    Bool,
    /// The primitive of this name.
    Integer(&'static str),
    Float,
    /// A number that an `f64` might round.
    Number,
    String,
    List(Box<Ty>),
    Map(Box<Ty>),
    Nullable(Box<Ty>),
    Boxed(Box<Ty>),
    Item(ItemId),
    /// A type of the user's own, as written.
    Custom(String),
}

impl Ty {
    /// What it holds, if it is a container.
    pub fn inner(&self) -> Option<&Self> {
        match self {
            Self::List(inner) | Self::Map(inner) | Self::Nullable(inner) | Self::Boxed(inner) => Some(inner),
            _ => None,
        }
    }

    /// It and all that it holds, from the outside in.
    pub fn layers(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |ty| ty.inner())
    }

    /// The item at its heart.
    pub fn item(&self) -> Option<ItemId> {
        self.layers().find_map(|ty| if let Self::Item(id) = ty { Some(*id) } else { None })
    }

    /// Whether what it holds is in a list or a map.
    pub fn is_collection(&self) -> bool {
        self.layers().any(|ty| matches!(ty, Self::List(_) | Self::Map(_)))
    }
}

/// A type that is declared.
#[derive(Debug)]
pub(super) struct Item<'a> {
    pub doc: Option<&'a str>,
    pub shape: Shape<'a>,
    /// Its schema, if it is an input, an output or a named type.
    pub schema: Option<(&'a Schema, Direction)>,
}

#[derive(Debug)]
pub(super) enum Shape<'a> {
    Alias(Ty),
    /// What an alias becomes if it holds itself.
    Newtype(Ty),
    Struct(Vec<Field<'a>>),
    Tuple(Vec<Field<'a>>),
    Enum(Vec<Choice<'a>>),
    Union(Vec<Variant<'a>>),
}

impl Shape<'_> {
    /// The types that it is made of.
    pub fn members(&self) -> Vec<&Ty> {
        match self {
            Self::Alias(ty) | Self::Newtype(ty) => vec![ty],
            Self::Struct(fields) | Self::Tuple(fields) => fields.iter().map(|field| &field.ty).collect(),
            Self::Enum(_) => Vec::new(),
            Self::Union(variants) => variants.iter().map(|variant| &variant.ty).collect(),
        }
    }

    pub fn members_mut(&mut self) -> Vec<&mut Ty> {
        match self {
            Self::Alias(ty) | Self::Newtype(ty) => vec![ty],
            Self::Struct(fields) | Self::Tuple(fields) => fields.iter_mut().map(|it| &mut it.ty).collect(),
            Self::Enum(_) => Vec::new(),
            Self::Union(variants) => variants.iter_mut().map(|variant| &mut variant.ty).collect(),
        }
    }
}

/// A key of an object, or a position in a tuple.
#[derive(Debug)]
pub(super) struct Field<'a> {
    /// The key on the wire, or the position as text.
    pub key: String,
    pub role: Role<'a>,
    /// The type of a value that is there.
    pub ty: Ty,
    pub doc: Option<&'a str>,
    /// Whether it is merged in from a type that has a name of its own.
    pub is_inherited: bool,
    /// Whether its schema rules out some JSON type.
    pub is_typed: bool,
}

impl<'a> Field<'a> {
    /// The field that holds all that the others leave.
    pub fn rest(ty: Ty) -> Self {
        Self { key: String::new(), role: Role::Rest, ty, doc: None, is_inherited: false, is_typed: false }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role<'a> {
    Required,
    Optional,
    Defaulted(&'a Json),
    /// Required, and always this string, so it needs no Rust field.
    Tag(&'a str),
    Rest,
}

/// A value of a string enum.
#[derive(Debug)]
pub(super) struct Choice<'a> {
    pub value: &'a str,
    pub doc: Option<&'a str>,
}

/// A branch of a union.
#[derive(Debug)]
pub(super) struct Variant<'a> {
    /// The text that it is named after.
    pub label: &'a str,
    pub ty: Ty,
    pub doc: Option<&'a str>,
}

/// Every declared type.
#[derive(Debug, Default)]
pub(super) struct Items<'a>(pub Vec<Item<'a>>);

impl<'a> Items<'a> {
    /// A place for an item whose shape is not known yet, so that it can refer to itself.
    pub fn reserve(&mut self, doc: Option<&'a str>) -> ItemId {
        self.0.push(Item { doc, shape: Shape::Alias(Ty::Any), schema: None });
        ItemId(self.0.len() - 1)
    }

    /// A type with the aliases at its outside seen through.
    pub fn resolve<'t>(&'t self, mut ty: &'t Ty) -> &'t Ty {
        while let Ty::Item(id) = ty
            && let Shape::Alias(target) = &self[*id].shape
        {
            ty = target;
        }
        ty
    }

    /// What is left of a type when containers and aliases are seen through.
    pub fn core<'t>(&'t self, ty: &'t Ty) -> &'t Ty {
        let mut ty = self.resolve(ty);
        while let Some(inner) = ty.inner() {
            ty = self.resolve(inner);
        }
        ty
    }
}

impl<'a> Index<ItemId> for Items<'a> {
    type Output = Item<'a>;

    fn index(&self, id: ItemId) -> &Item<'a> {
        &self.0[id.0]
    }
}

impl IndexMut<ItemId> for Items<'_> {
    fn index_mut(&mut self, id: ItemId) -> &mut Self::Output {
        &mut self.0[id.0]
    }
}

/// An item that the catalog names.
pub(super) type Named<'a> = (&'a str, ItemId);

/// A tool's input or output, with the definitions inside it that it refers to.
#[derive(Debug)]
pub(super) struct Root<'a> {
    pub item: ItemId,
    pub definitions: Vec<Named<'a>>,
}

/// The types of one tool.
#[derive(Debug)]
pub(super) struct ToolTypes<'a> {
    pub tool: &'a Tool,
    pub input: Root<'a>,
    pub output: Option<Root<'a>>,
    /// The answer to each of its `asks` that is a form with fields.
    pub answers: Vec<Option<Root<'a>>>,
}

/// An error that a handler can return. Its item is the struct of its details.
#[derive(Debug)]
pub(super) struct ErrorType<'a> {
    pub id: toolcat_spec::ErrorId,
    pub error: &'a ErrorDef,
    pub item: ItemId,
}

/// The types of a catalog.
#[derive(Debug)]
pub(super) struct Types<'a> {
    pub items: Items<'a>,
    pub shared: Vec<Named<'a>>,
    pub errors: Vec<ErrorType<'a>>,
    /// The input of each of the catalog's guards.
    pub guards: Vec<Root<'a>>,
    pub tools: Vec<ToolTypes<'a>>,
}
