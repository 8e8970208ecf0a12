//! The catalog's own module, and those that its tools share.

use proc_macro2::TokenStream;
use quote::quote;
use toolcat_spec::Binding;

use super::{Here, Plan, doc, ident};
use crate::model::GuardId;

/// `mod.rs`, which declares the catalog's module where it is included.
pub(in crate::emit::rust) fn root(plan: &Plan<'_>) -> TokenStream {
    let Plan { catalog, types, layout } = plan;
    let name = ident(&layout.catalog);
    let description = catalog.description.as_ref().map(|text| text.source.as_str());
    let doc = doc::text_or(description, || format!("The tools of the catalog `{}`.", catalog.name));

    let shared =
        [layout.errors, layout.shared].into_iter().filter(|module| !layout.module(*module).items.is_empty());
    let name_of = |module| Here::new(plan, module).name();
    let guards_module = (!layout.guards.is_empty()).then(|| ident("guards"));
    let modules = shared.map(name_of).chain(guards_module).chain(layout.tools.iter().copied().map(name_of));

    let is_used =
        |at: &usize| catalog.tools.iter().any(|tool| !tool.planned && tool.guards.contains(&GuardId(*at)));
    let guards =
        Vec::from_iter((0..layout.guards.len()).filter(is_used).map(|at| name_of(layout.guards[at])));
    let builder = match guards.is_empty() {
        true => quote!(toolcat::ServerBuilder::new(bundle(), state, handlers)),
        false => quote! {
            let guards: &[(&str, toolcat::codec::GuardFn<S>)] =
                &[#((guards::#guards::NAME, <S as guards::#guards::Guard>::check)),*];
            toolcat::ServerBuilder::guarded(bundle(), state, handlers, guards)
        },
    };

    let tools = types.tools.iter().map(|types| types.tool).zip(&layout.tools);
    let served = tools.filter(|(tool, _)| tool.binding == Binding::Handler && !tool.planned);
    let served: Vec<_> = served.map(|(_, module)| Here::new(plan, *module).name()).collect();
    let listings = catalog.locales.iter().map(|locale| format!("../bundle/tools.{}.json", locale.code));
    let forwards = catalog.tools.iter().any(|tool| tool.is_http_bound() && !tool.planned);
    let feature = forwards.then(|| quote!(toolcat::require_backend_feature!();));
    let about_backends = forwards.then(|| {
        let names = catalog.backends.iter().map(|backend| format!("`{}_URL`", backend.env));
        let names =
            format!(" Their back end's address comes from {}.", names.collect::<Vec<_>>().join(" or "));
        quote!(#[doc = ""] #[doc = " Tools that are bound with `http:` need none."] #[doc = #names])
    });

    quote! {
        #doc
        #[path = "."]
        #[allow(
            dead_code,
            clippy::approx_constant,
            clippy::derivable_impls,
            clippy::disallowed_names,
            clippy::duplicate_underscore_argument,
            clippy::enum_variant_names,
            clippy::large_enum_variant,
            clippy::module_inception,
            clippy::too_many_arguments,
            clippy::type_complexity,
            clippy::upper_case_acronyms
        )]
        pub mod #name {
            #(pub mod #modules;)*

            #feature

            #[doc = " Starts on a server whose handlers share `state`. Each tool must have a handler."]
            #about_backends
            pub fn server<S>(state: S) -> toolcat::ServerBuilder
            where
                S: Send + Sync + 'static,
                #(S: guards::#guards::Guard,)*
                #(S: #served::Handler,)*
            {
                let handlers: &[(&str, toolcat::HandlerFn<S>)] =
                    &[#((#served::NAME, <S as #served::Handler>::call)),*];
                #builder
            }

            #[doc = " The catalog's contract, schemas and tool lists, as the runtime takes them."]
            #[doc(hidden)]
            pub fn bundle() -> toolcat::Bundle {
                toolcat::Bundle {
                    contract: include_str!("../bundle/contract.json").into(),
                    inputs: include_str!("../bundle/inputs.jsonl").into(),
                    outputs: include_str!("../bundle/outputs.jsonl").into(),
                    listings: Vec::from([#(include_str!(#listings).into()),*]),
                    site: include_bytes!("../bundle/site.bin"),
                }
            }
        }
    }
}

/// `types.rs`.
pub(in crate::emit::rust) fn shared(plan: &Plan<'_>) -> TokenStream {
    let here = Here::new(plan, plan.layout.shared);
    let (about, imports, contents) =
        (doc::of_module("The types that tools share."), here.imports(), here.contents());
    quote!(#about #imports #contents)
}
