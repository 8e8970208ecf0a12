//! The declarations of aliases and enums.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::{Here, doc, ident};
use crate::emit::rust::ir::{Choice, ItemId, Shape, Variant};
use crate::model::Derive;

impl Here<'_> {
    /// An item's declaration, with the impls that are for its users.
    pub(super) fn item(self, id: ItemId) -> TokenStream {
        let (item, place) = (&self.items[id], self.plan.layout.place(id));
        let (name, members) = (ident(&place.name), &place.members[..]);
        let doc = doc::text_or(item.doc, || match (self.module.path.len(), &*place.label) {
            (1, "Input") => "The arguments of a call.".to_owned(),
            (2, "Input") if self.module.path[0] == "guards" => {
                "The arguments that the guard takes.".to_owned()
            }
            (1, "Output") => "The result of a call that succeeds.".to_owned(),
            (2.., "Item") => format!("An item of `{}`.", self.module.name()),
            (_, label) => format!("A value of {}.", doc::code(label)),
        });
        let derive = || self.derive(id, &["Debug"], &[]);
        let declaration = match &item.shape {
            Shape::Alias(ty) => {
                let ty = self.ty(ty);
                return quote!(#doc pub type #name = #ty;);
            }
            Shape::Newtype(ty) => {
                let (ty, derive) = (self.ty(ty), derive());
                quote!(#derive pub struct #name(pub #ty);)
            }
            Shape::Struct(fields) => self.structure(
                id,
                &name,
                fields,
                members,
                self.module.path == ["errors"] && !self.plan.types_only,
            ),
            Shape::Tuple(fields) => self.tuple(id, &name, fields),
            Shape::Enum(choices) => {
                string_enum(self.derive(id, &["Copy", "Debug", "Eq", "Hash"], &[]), &name, choices, members)
            }
            Shape::Union(variants) => self.union(derive(), &name, variants, members),
        };
        quote!(#doc #declaration)
    }

    /// An item's `derive`: `Clone`, `PartialEq`, its `own` traits, and those of the catalog's that it can have and
    /// that are not `written` by hand.
    pub(super) fn derive(self, id: ItemId, own: &[&str], written: &[Derive]) -> TokenStream {
        const ORDER: [&str; 9] =
            ["Clone", "Copy", "Debug", "Default", "PartialEq", "Eq", "Hash", "PartialOrd", "Ord"];
        let is_asked = |name: &str| {
            Derive::ALL
                .iter()
                .any(|it| it.name() == name && !written.contains(it) && self.plan.derives.has(id, *it))
        };
        let has = |name: &&str| ["Clone", "PartialEq"].contains(name) || own.contains(name) || is_asked(name);
        let traits = ORDER.into_iter().filter(has).map(ident);
        quote!(#[derive(#(#traits),*)])
    }

    fn union(
        self,
        derive: TokenStream,
        name: &Ident,
        variants: &[Variant<'_>],
        names: &[String],
    ) -> TokenStream {
        let variants = variants.iter().zip(names).map(|(variant, name)| {
            let doc = doc::text_or(variant.doc, || format!("The {} form.", doc::code(variant.label)));
            let (name, ty) = (ident(name), self.ty(&variant.ty));
            quote!(#doc #name(#ty))
        });
        quote!(#derive pub enum #name { #(#variants),* })
    }
}

fn string_enum(derive: TokenStream, name: &Ident, choices: &[Choice<'_>], names: &[String]) -> TokenStream {
    let names: Vec<Ident> = names.iter().map(|name| ident(name)).collect();
    let docs = choices.iter().map(|choice| doc::text_or(choice.doc, || doc::code(choice.value)));
    let values = choices.iter().map(|choice| choice.value);
    quote! {
        #derive
        pub enum #name { #(#docs #names),* }

        impl #name {
            #[doc = " Every value, in the schema's order."]
            pub const ALL: &[Self] = &[#(Self::#names),*];

            pub(crate) const NAMES: &[&str] = &[#(#values),*];

            #[doc = " The value as it is on the wire."]
            pub const fn as_str(self) -> &'static str {
                Self::NAMES[self as usize]
            }
        }

        impl std::fmt::Display for #name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.as_str())
            }
        }
    }
}
