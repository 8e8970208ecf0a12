//! The declarations of structs and tuples, and the ways to construct them.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

use super::{Here, doc, ident};
use crate::emit::rust::ir::{Field, Role, Shape, Ty};
use crate::emit::rust::lower::as_integer;
use crate::json::Json;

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

fn keys(fields: &[Field<'_>]) -> TokenStream {
    let keys = fields.iter().map(|Field { key, role, .. }| match role {
        Role::Required => quote!(codec::Required(#key)),
        Role::Optional => quote!(codec::Optional(#key)),
        Role::Defaulted(default) => {
            let json = default.to_string();
            quote!(codec::Defaulted(#key, #json))
        }
        Role::Tag(tag) => quote!(codec::Tag(#key, #tag)),
        Role::Rest => quote!(codec::Rest),
    });
    quote!(pub(crate) const KEYS: &[codec::Key] = &[#(#keys),*];)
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

    pub(super) fn tuple(self, name: &Ident, fields: &[Field<'_>]) -> TokenStream {
        let docs = fields.iter().map(|field| field.doc.map(|_| field_doc(field)));
        let (types, keys) = (fields.iter().map(|field| self.field_type(field)), keys(fields));
        quote! {
            #[derive(Clone, Debug, PartialEq)]
            pub struct #name(#(#docs pub #types),*);

            impl #name { #keys }
        }
    }

    /// The struct of an error gets its `Debug` from the runtime.
    pub(super) fn structure(
        self,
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
        let value = || {
            let values = fields.iter().map(|(name, field)| match self.initial(field) {
                Some(initial) => quote!(#name: #initial),
                None => quote!(#name),
            });
            quote!(Self { #(#values),* })
        };

        let (mut derived, mut new, mut default) = (None, None, None);
        if all.iter().any(is_needed) {
            let parameters = fields.iter().filter(|(_, field)| is_needed(field)).map(|(name, field)| {
                let ty = self.ty(&field.ty);
                quote!(#name: #ty)
            });
            let value = value();
            new = Some(quote! {
                #[doc = " A value with the required fields. Any others are unset, or have their defaults."]
                pub fn new(#(#parameters),*) -> Self { #value }
            });
        } else if all.iter().any(|field| matches!(field.role, Role::Defaulted(_))) {
            let (default_trait, value) = (self.prelude("Default"), value());
            default = Some(quote!(impl #default_trait for #name { fn default() -> Self { #value } }));
        } else {
            derived = Some(quote!(Default,));
        }

        let (keys, debug) = (keys(all), (!is_error).then(|| quote!(Debug,)));
        quote! {
            #[derive(Clone, #debug #derived PartialEq)]
            pub struct #name { #(#declarations),* }

            impl #name { #keys #new }

            #default
        }
    }

    /// What a constructor puts in a field that it is not given.
    fn initial(self, field: &Field<'_>) -> Option<TokenStream> {
        Some(match (field.role, &field.ty) {
            (Role::Defaulted(default), ty) => self.literal(ty, default).unwrap_or_else(|| {
                let json = default.to_string();
                if self.is_custom(ty) {
                    quote!(codec::constant::<codec::Custom<_>>(#json).into_inner())
                } else {
                    quote!(codec::constant(#json))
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
