//! The struct of each declared error, and the `Error` enum of a tool or a guard.

use std::collections::BTreeSet;

use proc_macro2::TokenStream;
use quote::quote;
use toolcat_spec::ErrorId;

use super::{Here, Plan, doc, ident, import_for, record};
use crate::emit::rust::ir::{ErrorType, Shape};

/// `errors.rs`.
pub(super) fn errors(plan: &Plan<'_>) -> TokenStream {
    let here = Here::new(plan, plan.layout.errors);
    let about = doc::of_module(
        "The errors that tools declare.\n\n\
         `?` turns one into the `Error` of any tool that declares it, so a function that several\n\
         handlers call can return it.",
    );
    let (mut declarations, mut with_details, mut impls) = (Vec::new(), Vec::new(), Vec::new());
    for ErrorType { error, item, .. } in &plan.types.errors {
        let (name, code) = (here.path(*item), &error.code);
        if error.details.is_empty() {
            let doc = doc::text_or(here.items[*item].doc, || doc::code(code));
            let debug = plan.types_only.then(|| quote!(Debug,));
            declarations.push(quote!(#doc #[derive(Clone, Copy, #debug PartialEq, Eq)] pub struct #name;));
            impls.push(quote!(codec::impl_error!(#name, #code);));
        } else {
            declarations.push(here.item(*item));
            with_details.push(*item);
            impls.push(quote!(codec::impl_error!(#name, #code, details);));
        }
    }
    let inner = here.all_items().into_iter().skip(here.module.items.len());
    let mut codecs = here.codecs(with_details.into_iter().chain(inner));
    codecs.extend(impls.into_iter().filter(|_| !plan.types_only));
    let (import, children) = (import_for(&codecs), here.children());
    quote!(#about #import #(#declarations)* #children #codecs)
}

impl<'p> Here<'p> {
    /// The types of these errors, in the catalog's order.
    pub(super) fn error_types(self, ids: &[ErrorId]) -> impl Iterator<Item = &'p ErrorType<'p>> {
        let all = &self.plan.types.errors;
        let positions = ids.iter().filter_map(|id| all.binary_search_by_key(id, |error| error.id).ok());
        BTreeSet::from_iter(positions).into_iter().map(|at| &all[at])
    }

    /// The `Error` of a handler or a guard that may return these errors.
    pub(super) fn error(self, ids: &[ErrorId], owner: &str) -> TokenStream {
        let (mut variants, mut conversions, mut arms) = (Vec::new(), Vec::new(), Vec::new());
        for ErrorType { error, item, .. } in self.error_types(ids) {
            let (place, path, code) = (self.plan.layout.place(*item), self.path(*item), &error.code);
            let (name, doc) = (ident(&place.name), doc::text_or(self.items[*item].doc, || doc::code(code)));
            let details = match &self.items[*item].shape {
                Shape::Struct(fields) => record::named(fields, &place.members),
                _ => Vec::new(),
            };
            if details.is_empty() {
                variants.push(quote!(#doc #name));
                conversions
                    .push(quote!(impl codec::Variant<#path> for Error { #[inline] fn of(_: #path) -> Self { Self::#name } }));
                arms.push(quote!(Error::#name => codec::declared(#code, &())));
                continue;
            }
            let names: Vec<_> = details.iter().map(|detail| &detail.0).collect();
            let docs = details.iter().map(|detail| record::field_doc(detail.1));
            let types = details.iter().map(|detail| self.field_type(detail.1));
            variants.push(quote!(#doc #name { #(#docs #names: #types),* }));
            conversions.push(quote! {
                impl codec::Variant<#path> for Error {
                    #[inline]
                    fn of(error: #path) -> Self { Self::#name { #(#names: error.#names),* } }
                }
            });
            arms.push(quote!(Error::#name { #(#names),* } => codec::declared(#code, &#path { #(#names),* })));
        }

        let declaration = if variants.is_empty() {
            quote! { pub type Error = toolcat::NoDeclaredErrors; }
        } else {
            quote! {
                #[derive(Clone, PartialEq)]
                pub enum Error {
                    #(#variants,)*
                    #[doc = " Any other error, as `?` gives it. Its cause goes to the log, not to the client."]
                    Internal(toolcat::InternalError),
                }

                codec::impl_debug!(Error);

                #(#conversions)*

                impl codec::Variant<toolcat::InternalError> for Error {
                    #[inline]
                    fn of(error: toolcat::InternalError) -> Self { Self::Internal(error) }
                }

                impl<E: 'static> From<E> for Error where &'static E: codec::ListedUnderErrors<'static, Self, Error = E> {
                    #[track_caller]
                    fn from(error: E) -> Self { <&E as codec::ListedUnderErrors<'static, Self>>::convert(error) }
                }

                impl From<Error> for toolcat::Failure {
                    #[inline]
                    fn from(error: Error) -> Self {
                        match error {
                            #(#arms,)*
                            Error::Internal(error) => Self::from(error),
                        }
                    }
                }
            }
        };
        let doc = doc::own(&format!("What the {owner} can fail with."));
        quote!(#doc #declaration)
    }
}
