//! Implements a tool's `Handler` trait, or a guard's `Guard`, for the state that a function takes.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};

use crate::function::{Function, Kind};

pub(crate) fn register(
    kind: Kind,
    Function { signature, module, state, input, output }: Function,
) -> TokenStream {
    let (name, (generics, _, bounds)) = (&signature.ident, signature.generics.split_for_impl());
    // A wrong signature lacks this trait, so rustc reports that and nothing that follows from it.
    let checked = quote_spanned!(name.span()=> <(#input, #output) as #module::Signature<Self>>);
    let parameters = quote!(__call: ::toolcat::Call<Self>, __arguments: &::toolcat::Value);
    let (registry, items) = match kind {
        Kind::Handler => {
            let adapter = quote_spanned!(name.span()=> #checked::Adapter);
            let items = quote! {
                fn call(#parameters) -> ::toolcat::codec::Started {
                    <#adapter as ::toolcat::codec::Start<#input, #output>>::start(__call, __arguments, #name)
                }
            };
            (quote_spanned!(name.span()=> #module::Handler), items)
        }
        Kind::Guard => {
            let value = quote_spanned!(name.span()=> #checked::Value);
            let items = quote! {
                type Value = #value;

                fn check(#parameters) -> ::toolcat::codec::GuardStarted {
                    ::toolcat::codec::guard(__call, __arguments, #name)
                }
            };
            (quote_spanned!(name.span()=> #module::Guard), items)
        }
    };
    let header = quote_spanned!(name.span()=> impl #generics #registry for #state #bounds);
    quote!(#header { #items })
}
