//! The catalog's own module, and those that its tools share.

use proc_macro2::TokenStream;
use quote::quote;
use toolcat_spec::Binding;

use super::{Here, Plan, doc, ident};

/// `mod.rs`, which declares the catalog's module where it is included.
pub(in crate::emit::rust) fn root(plan: &Plan<'_>) -> TokenStream {
    let Plan { catalog, types, layout } = plan;
    let name = ident(&layout.catalog);
    let description = catalog.description.as_ref().map(|text| text.source.as_str());
    let doc = doc::text_or(description, || format!("The tools of the catalog `{}`.", catalog.name));

    let shared =
        [layout.errors, layout.shared].into_iter().filter(|module| !layout.module(*module).items.is_empty());
    let modules = shared.chain(layout.tools.iter().copied()).map(|module| Here::new(plan, module).name());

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
                #(S: #served::Handler,)*
            {
                let handlers: &[(&str, toolcat::HandlerFn<S>)] =
                    &[#((#served::NAME, <S as #served::Handler>::call)),*];
                toolcat::ServerBuilder::new(bundle(), state, handlers)
            }

            #[doc = " The catalog's contract, schemas and tool lists, as the runtime takes them."]
            pub fn bundle() -> toolcat::spec::Bundle {
                toolcat::spec::Bundle {
                    contract: include_str!("../bundle/contract.json").into(),
                    inputs: include_str!("../bundle/inputs.jsonl").into(),
                    outputs: include_str!("../bundle/outputs.jsonl").into(),
                    listings: Vec::from([#(include_str!(#listings).into()),*]),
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

/// `errors.rs`.
pub(in crate::emit::rust) fn errors(plan: &Plan<'_>) -> TokenStream {
    let here = Here::new(plan, plan.layout.errors);
    let about = doc::of_module(
        "The errors that tools declare.\n\n\
         `?` turns one into the `Error` of any tool that declares it, so a function that several\n\
         handlers call can return it.",
    );
    let errors = plan.types.errors.iter().map(|error| {
        if !error.error.details.is_empty() {
            return here.item(error.item);
        }
        let doc = doc::text_or(here.items[error.item].doc, || doc::code(&error.error.code));
        let name = here.path(error.item);
        quote!(#doc #[derive(Clone, Copy, Debug, PartialEq, Eq)] pub struct #name;)
    });
    let imports = here.imports().filter(|_| plan.types.errors.iter().any(|it| !it.error.details.is_empty()));
    let children = here.children();
    quote!(#about #imports #(#errors)* #children)
}
