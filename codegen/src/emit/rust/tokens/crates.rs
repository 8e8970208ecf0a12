//! The handlers and guards that share a state: those of one crate, or else all of them.

use proc_macro2::TokenStream;
use quote::quote;

use super::{Here, Plan, doc, ident};
use crate::emit::rust::layout::CrateNames;
use crate::model::{GuardId, Tool};

/// What a state `S` must implement for the tools of this crate, and statements that make a `part` of `state`.
pub(super) fn part(plan: &Plan<'_>, package: Option<&str>) -> (TokenStream, TokenStream) {
    let Plan { catalog, types, layout, .. } = plan;
    let is_own = |tool: &Tool| !tool.planned && tool.crate_name.as_deref() == package;
    let name_of = |module| Here::new(plan, module).name();
    let handled = types.tools.iter().zip(&layout.tools).filter(|(types, _)| is_own(types.tool));
    let tools = Vec::from_iter(handled.map(|(_, module)| name_of(*module)));
    let guarded = Vec::from_iter(catalog.tools.iter().filter(|tool| is_own(tool) && !tool.guards.is_empty()));
    let used =
        (0..layout.guards.len()).filter(|at| guarded.iter().any(|tool| tool.guards.contains(&GuardId(*at))));
    let guards = Vec::from_iter(used.map(|at| name_of(layout.guards[at])).map(|name| quote!(guards::#name)));
    let guarded = guarded.iter().filter(|_| package.is_some()).map(|tool| &tool.name);
    let bounds = quote!(S: Send + Sync + 'static, #(S: #guards::Guard,)* #(S: #tools::Handler,)*);
    let part = quote! {
        let handlers: &[(&str, toolcat::HandlerFn<S>)] = &[#((#tools::NAME, <S as #tools::Handler>::call)),*];
        let guards: &[(&str, toolcat::codec::GuardFn<S>)] = &[#((#guards::NAME, <S as #guards::Guard>::check)),*];
        let part = toolcat::codec::Part::new(state, handlers, guards, &[#(#guarded),*]);
    };
    (bounds, part)
}

/// `crates.rs`.
pub(super) fn crates(plan: &Plan<'_>) -> TokenStream {
    let about = doc::of_module("What each crate of handlers hands to the server.");
    let crates = CrateNames::of(plan.catalog).into_iter().map(|CrateNames { package, ty, .. }| {
        let doc = doc::own(&format!("The handlers and guards of the crate {}.", doc::code(&package)));
        let ty = ident(&ty);
        quote!(#doc #[derive(Debug)] pub struct #ty(#[doc(hidden)] pub toolcat::codec::Part);)
    });
    quote!(#about #(#crates)*)
}
