//! The declarations of structs and tuples, and the ways to construct them.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

use super::{Here, doc, ident};
use crate::emit::rust::ir::{Field, ItemId, Role, Shape, Ty};
use crate::emit::rust::lower::as_integer;
use crate::json::Json;
use crate::model::Derive;

/// The fields that stand in a struct, which a tag does not, with their names.
pub(super) fn named<'f, 'a>(fields: &'f [Field<'a>], names: &[String]) -> Vec<(Ident, &'f Field<'a>)> {
    let fields = fields.iter().zip(names).filter(|(field, _)| !matches!(field.role, Role::Tag(_)));
    fields.map(|(field, name)| (ident(name), field)).collect()
}

/// Whether a constructor must be given a field. One that can be null starts as null.
fn is_needed(field: &Field<'_>) -> bool {
    field.role == Role::Required && !matches!(field.ty, Ty::Null | Ty::Nullable(_))
}

pub(super) fn field_doc(field: &Field<'_>) -> TokenStream {
    let text = field.doc.map(doc::markdown).filter(|text| !text.is_empty());
    let text = text.unwrap_or_else(|| match field.role {
        Role::Rest => "All that the other fields leave.".to_owned(),
        _ => doc::code(&field.key),
    });
    match field.role {
        Role::Defaulted(default) => {
            doc::own(&format!("{text}\n\nDefaults to {}.", doc::code(&default.to_string())))
        }
        _ => doc::own(&text),
    }
}

impl Here<'_> {
    pub(super) fn field_type(self, field: &Field<'_>) -> TokenStream {
        match (field.role, &field.ty) {
            (Role::Optional, Ty::Nullable(value)) => {
                let value = self.ty(value);
                quote!(toolcat::Maybe<#value>)
            }
            (Role::Optional, value) => {
                let (option, value) = (self.prelude("Option"), self.ty(value));
                quote!(#option<#value>)
            }
            (_, ty) => self.ty(ty),
        }
    }

    pub(super) fn tuple(self, id: ItemId, name: &Ident, fields: &[Field<'_>]) -> TokenStream {
        let docs = fields.iter().map(|field| field.doc.map(|_| field_doc(field)));
        let (types, derive) =
            (fields.iter().map(|field| self.field_type(field)), self.derive(id, &["Debug"], &[]));
        quote! {
            #derive
            pub struct #name(#(#docs pub #types),*);

        }
    }

    /// The struct of an error gets its `Debug` from the runtime.
    pub(super) fn structure(
        self,
        id: ItemId,
        name: &Ident,
        all: &[Field<'_>],
        names: &[String],
        is_error: bool,
    ) -> TokenStream {
        let fields = named(all, names);
        let declarations = fields.iter().map(|(name, field)| {
            let (doc, ty) = (field_doc(field), self.field_type(field));
            quote!(#doc pub #name: #ty)
        });
        // `needed` gives the value of a field that a constructor must be given.
        let value = |needed: Option<TokenStream>| {
            let values = fields.iter().map(|(name, field)| match self.initial(field).or(needed.clone()) {
                Some(initial) => quote!(#name: #initial),
                None => quote!(#name),
            });
            quote!(Self { #(#values),* })
        };
        let new = all.iter().any(is_needed).then(|| {
            let parameters = fields.iter().filter(|(_, field)| is_needed(field)).map(|(name, field)| {
                let ty = self.ty(&field.ty);
                quote!(#name: #ty)
            });
            let value = value(None);
            quote! {
                impl #name {
                    #[doc = " A value with the required fields. Any others are unset, or have their defaults."]
                    #[inline]
                    pub fn new(#(#parameters),*) -> Self { #value }
                }
            }
        });
        let has_default = new.is_none() || self.plan.derives.has(id, Derive::Default);
        let default =
            (has_default && all.iter().any(|it| matches!(it.role, Role::Defaulted(_)))).then(|| {
                let default = self.prelude("Default");
                let value = value(Some(quote!(#default::default())));
                quote!(impl #default for #name { fn default() -> Self { #value } })
            });
        let own = [(!is_error).then_some("Debug"), (has_default && default.is_none()).then_some("Default")];
        let derive = self.derive(id, &Vec::from_iter(own.into_iter().flatten()), &[Derive::Default]);
        quote!(#derive pub struct #name { #(#declarations),* } #new #default)
    }

    /// What a constructor puts in a field that it is not given.
    fn initial(self, field: &Field<'_>) -> Option<TokenStream> {
        Some(match (field.role, &field.ty) {
            (Role::Defaulted(default), ty) => self.literal(ty, default).unwrap_or_else(|| {
                let json = default.to_string();
                if self.is_custom(ty) {
                    quote!(toolcat::codec::constant::<toolcat::codec::Custom<_>>(#json).into_inner())
                } else {
                    quote!(toolcat::codec::constant(#json))
                }
            }),
            (Role::Optional, Ty::Nullable(_)) => quote!(toolcat::Maybe::Absent),
            (Role::Optional, _) | (Role::Required, Ty::Nullable(_)) => self.prelude("None"),
            (Role::Required, Ty::Null) => quote!(()),
            (Role::Rest, ty) => return self.literal(ty, &Json::Object(Vec::new())),
            (Role::Required | Role::Tag(_), _) => return None,
        })
    }

    /// A value that a type holds, as an expression, if it is a simple one.
    fn literal(self, ty: &Ty, value: &Json) -> Option<TokenStream> {
        Some(match (self.items.resolve(ty), value) {
            (Ty::Nullable(_), Json::Null) => self.prelude("None"),
            (Ty::Nullable(inner), _) => {
                let (some, value) = (self.prelude("Some"), self.literal(inner, value)?);
                quote!(#some(#value))
            }
            (Ty::Bool, Json::Bool(value)) => quote!(#value),
            (Ty::Integer(_), Json::Number(number)) => {
                let literal = Literal::i128_unsuffixed(as_integer(number)?);
                quote!(#literal)
            }
            (Ty::Float, Json::Number(number)) => {
                let literal = Literal::f64_unsuffixed(number.as_f64()?);
                quote!(#literal)
            }
            (Ty::Number, Json::Number(number)) => {
                let literal = Literal::i32_unsuffixed(number.as_i64()?.try_into().ok()?);
                quote!(toolcat::Number::from(#literal))
            }
            (Ty::String, Json::String(text)) => quote!(#text.to_owned()),
            (Ty::List(_), Json::Array(items)) if items.is_empty() => {
                let vec = self.prelude("Vec");
                quote!(#vec::new())
            }
            (Ty::Map(inner), Json::Object(entries)) if entries.is_empty() => {
                let map = super::map_of(inner);
                quote!(#map::new())
            }
            (Ty::Item(id), Json::String(text)) => {
                let Shape::Enum(choices) = &self.items[*id].shape else { return None };
                let at = choices.iter().position(|choice| choice.value == text)?;
                let (path, variant) = (self.path(*id), ident(&self.plan.layout.place(*id).members[at]));
                quote!(#path::#variant)
            }
            _ => return None,
        })
    }
}
