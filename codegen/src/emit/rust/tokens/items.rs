//! The declarations of aliases and enums.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::{Here, doc, ident};
use crate::emit::rust::ir::{Choice, ItemId, Shape, Variant};

impl Here<'_> {
    /// An item's declaration, with all its impls.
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
        let declaration = match &item.shape {
            Shape::Alias(ty) => {
                let ty = self.ty(ty);
                return quote!(#doc pub type #name = #ty;);
            }
            Shape::Newtype(ty) => {
                let ty = self.ty(ty);
                quote!(#[derive(Clone, Debug, PartialEq)] pub struct #name(pub #ty);)
            }
            Shape::Struct(fields) => self.structure(&name, fields, members, self.module.path == ["errors"]),
            Shape::Tuple(fields) => self.tuple(&name, fields),
            Shape::Enum(choices) => string_enum(&name, choices, members),
            Shape::Union(variants) => self.union(&name, variants, members),
        };
        let codec = self.codec(&name, &item.shape, members);
        quote!(#doc #declaration #codec)
    }

    fn union(self, name: &Ident, variants: &[Variant<'_>], names: &[String]) -> TokenStream {
        let variants = variants.iter().zip(names).map(|(variant, name)| {
            let doc = doc::text_or(variant.doc, || format!("The {} form.", doc::code(variant.label)));
            let (name, ty) = (ident(name), self.ty(&variant.ty));
            quote!(#doc #name(#ty))
        });
        quote! {
            #[derive(Clone, Debug, PartialEq)]
            pub enum #name { #(#variants),* }
        }
    }
}

fn string_enum(name: &Ident, choices: &[Choice<'_>], names: &[String]) -> TokenStream {
    let names: Vec<Ident> = names.iter().map(|name| ident(name)).collect();
    let docs = choices.iter().map(|choice| doc::text_or(choice.doc, || doc::code(choice.value)));
    let values = choices.iter().map(|choice| choice.value);
    quote! {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum #name { #(#docs #names),* }

        impl #name {
            #[doc = " Every value, in the schema's order."]
            pub const ALL: &[Self] = &[#(Self::#names),*];

            const NAMES: &[&str] = &[#(#values),*];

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
