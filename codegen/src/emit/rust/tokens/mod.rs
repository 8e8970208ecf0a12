//! From types and their names to tokens. A manifest's text enters only as names and literals.

mod asks;
mod catalog;
mod codec;
mod constants;
mod crates;
mod doc;
mod errors;
mod guards;
mod items;
mod record;
mod tool;

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};

pub(super) use self::catalog::{catalog_modules, handlers_root, root, shared_root};
pub(super) use self::codec::CODEC_MARK;
pub(super) use self::tool::tool;
use super::derives::Derives;
use super::ir::{ItemId, Items, Ty, Types};
use super::layout::{Layout, Module, ModuleId};
use crate::model::Catalog;

/// A catalog with its types and their names.
#[derive(Debug)]
pub(super) struct Plan<'a> {
    pub catalog: &'a Catalog,
    pub types: Types<'a>,
    pub layout: Layout,
    pub derives: Derives,
    /// Whether all that needs a server is left out.
    pub types_only: bool,
    /// Whether the shared modules, each team's tools and the bundle are in crates of their own.
    pub is_split: bool,
}

/// The module that tokens are written for, which decides how they name things.
#[derive(Clone, Copy)]
struct Here<'p> {
    plan: &'p Plan<'p>,
    items: &'p Items<'p>,
    module: &'p Module,
}

/// What generated code takes from the prelude, and where that is from.
const PRELUDE: [(&str, &str); 7] = [
    ("Box", "std::boxed::Box"),
    ("Default", "std::default::Default"),
    ("None", "std::option::Option::None"),
    ("Option", "std::option::Option"),
    ("Some", "std::option::Option::Some"),
    ("String", "std::string::String"),
    ("Vec", "std::vec::Vec"),
];

fn ident(name: &str) -> Ident {
    match name.strip_prefix("r#") {
        Some(raw) => Ident::new_raw(raw, Span::call_site()),
        None => Ident::new(name, Span::call_site()),
    }
}

/// The map that holds values of a type. That of plain JSON is the one that a `Value` holds.
fn map_of(values: &Ty) -> TokenStream {
    if *values == Ty::Any { quote!(toolcat::Map) } else { quote!(std::collections::BTreeMap) }
}

impl<'p> Here<'p> {
    fn new(plan: &'p Plan<'p>, module: ModuleId) -> Self {
        Self { plan, items: &plan.types.items, module: plan.layout.module(module) }
    }

    /// A name of the prelude, in full if a type here hides it.
    fn prelude(self, name: &str) -> TokenStream {
        let is_hidden = self.module.hides(name);
        match PRELUDE.iter().find(|entry| is_hidden && entry.0 == name) {
            Some((_, path)) => {
                let steps = path.split("::").map(ident);
                quote!(#(#steps)::*)
            }
            None => ident(name).into_token_stream(),
        }
    }

    /// The path to an item.
    fn path(self, item: ItemId) -> TokenStream {
        let place = self.plan.layout.place(item);
        let (here, there) = (&self.module.path, &self.plan.layout.module(place.module).path);
        let common = here.iter().zip(there).take_while(|(a, b)| a == b).count();
        let up = here[common..].iter().map(|_| "super");
        let steps = up.chain(there[common..].iter().chain([&place.name]).map(String::as_str)).map(ident);
        quote!(#(#steps)::*)
    }

    fn ty(self, ty: &Ty) -> TokenStream {
        let holding = |container: &str, inner: &Ty| {
            let (container, inner) = (self.prelude(container), self.ty(inner));
            quote!(#container<#inner>)
        };
        match ty {
            Ty::Any => quote!(toolcat::Value),
            Ty::Null => quote!(()),
            Ty::Bool => quote!(bool),
            Ty::Integer(name) => ident(name).into_token_stream(),
            Ty::Float => quote!(f64),
            Ty::Number => quote!(toolcat::Number),
            Ty::String => self.prelude("String"),
            Ty::List(inner) => holding("Vec", inner),
            Ty::Nullable(inner) => holding("Option", inner),
            Ty::Boxed(inner) => holding("Box", inner),
            Ty::Map(inner) => {
                let (map, key, inner) = (map_of(inner), self.prelude("String"), self.ty(inner));
                quote!(#map<#key, #inner>)
            }
            Ty::Item(item) => self.path(*item),
            Ty::Custom(written) => self.custom(written),
        }
    }

    /// A type of the user's own. A field named `uuid` can give a module that hides the crate.
    fn custom(self, written: &str) -> TokenStream {
        let tokens: TokenStream = written.parse().expect("the loader has parsed it as a type");
        let is_hidden = match tokens.clone().into_iter().next() {
            Some(TokenTree::Ident(first)) => {
                let mut children = self.module.children.iter().map(|child| self.plan.layout.module(child.0));
                children.any(|child| first == child.name())
            }
            _ => false,
        };
        if is_hidden { quote!(::#tokens) } else { tokens }
    }

    /// Whether a type is read and written by the user's serde impls.
    fn is_custom(self, ty: &Ty) -> bool {
        matches!(self.items.core(ty), Ty::Custom(_))
    }

    /// The module's items, and then its child modules.
    fn contents(self) -> TokenStream {
        let items = self.module.items.iter().map(|item| self.item(*item));
        let children = self.children();
        quote!(#(#items)* #children)
    }

    fn children(self) -> TokenStream {
        let child = |(module, owner): &(ModuleId, String)| {
            let here = Self::new(self.plan, *module);
            let doc = doc::own(&format!("The types inside {}.", doc::code(owner)));
            let (name, contents) = (here.name(), here.contents());
            quote!(#doc pub mod #name { #contents })
        };
        self.module.children.iter().map(child).collect()
    }

    fn name(self) -> Ident {
        ident(self.module.name())
    }

    /// The module's items, and those of all the modules inside it.
    fn all_items(self) -> Vec<ItemId> {
        let inner =
            self.module.children.iter().flat_map(|(child, _)| Self::new(self.plan, *child).all_items());
        self.module.items.iter().copied().chain(inner).collect()
    }
}

/// What a file starts with if it has these impls.
fn import_for(codecs: &TokenStream) -> Option<TokenStream> {
    (!codecs.is_empty()).then(|| {
        quote!(
            use toolcat::codec;
        )
    })
}
