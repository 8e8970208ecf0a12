//! The catalog's own module, and those that its tools share.

use proc_macro2::TokenStream;
use quote::quote;

use super::{Here, Plan, crates, doc, errors, guards, ident, import_for};
use crate::emit::rust::layout::CrateNames;
use crate::model::Derive;

/// Writes the file of a module.
type WriteModule = fn(&Plan<'_>) -> TokenStream;

/// The modules that the catalog has beside those of its tools.
pub(in crate::emit::rust) fn catalog_modules(plan: &Plan<'_>) -> Vec<(&'static str, WriteModule)> {
    let modules: [(bool, _, WriteModule); 4] = [
        (!plan.types.errors.is_empty(), "errors", errors::errors),
        (!plan.types.shared.is_empty(), "types", shared),
        (!plan.types_only && !plan.types.guards.is_empty(), "guards", guards::guards),
        (plan.is_split, "crates", crates::crates),
    ];
    modules.into_iter().filter_map(|(is_needed, name, write)| is_needed.then_some((name, write))).collect()
}

/// `mod.rs`, which declares the catalog's module where it is included.
pub(in crate::emit::rust) fn root(plan: &Plan<'_>) -> TokenStream {
    let server = (!plan.types_only).then(|| server(plan));
    if plan.is_split {
        return module(plan, quote!(#server));
    }
    let tools = plan.layout.tools.iter().map(|module| Here::new(plan, *module).name());
    let modules = catalog_modules(plan).into_iter().map(|(name, _)| ident(name)).chain(tools);
    let feature = require_schemars(plan);
    module(plan, quote!(#(pub mod #modules;)* #feature #server))
}

/// The `mod.rs` of a split catalog's shared crate.
pub(in crate::emit::rust) fn shared_root(plan: &Plan<'_>) -> TokenStream {
    let modules = catalog_modules(plan).into_iter().map(|(name, _)| ident(name));
    let feature = require_schemars(plan);
    module(plan, quote!(#(pub mod #modules;)* #feature))
}

/// The `mod.rs` of a crate of handlers.
pub(in crate::emit::rust) fn handlers_root(plan: &Plan<'_>, names: &CrateNames) -> TokenStream {
    let (catalog, ty, package) = (ident(&plan.layout.catalog), ident(&names.ty), Some(&*names.package));
    let shared = catalog_modules(plan).into_iter().filter(|it| it.0 != "crates").map(|it| ident(it.0));
    let tools = plan.types.tools.iter().zip(&plan.layout.tools);
    let tools = tools.filter(|it| it.0.tool.crate_name.as_deref() == package);
    let tools = tools.map(|(_, module)| Here::new(plan, *module).name());
    let (bounds, part) = crates::part(plan, package);
    let contents = quote! {
        #(pub mod #tools;)*

        pub use ::shared::#catalog::crates::#ty as Handlers;
        pub use ::shared::#catalog::{#(#shared),*};

        #[doc = " The handlers and guards that share `state`. Each of this crate's tools must have a handler."]
        pub fn handlers<S>(state: S) -> Handlers where #bounds { #part Handlers(part) }
    };
    module(plan, contents)
}

fn require_schemars(plan: &Plan<'_>) -> Option<TokenStream> {
    let is_derived = plan.catalog.rust.derives.contains(&Derive::JsonSchema);
    is_derived.then(|| quote!(toolcat::codec::require_schemars!();))
}

/// The catalog's module, with these contents.
fn module(Plan { catalog, layout, .. }: &Plan<'_>, contents: TokenStream) -> TokenStream {
    let name = ident(&layout.catalog);
    let description = catalog.description.as_ref().map(|text| text.source.as_str());
    let doc = doc::text_or(description, || format!("The tools of the catalog `{}`.", catalog.name));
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
        pub mod #name { #contents }
    }
}

/// The function `server`, and the bundle that it serves.
fn server(plan: &Plan<'_>) -> TokenStream {
    let catalog = plan.catalog;
    let listings = catalog.locales.iter().map(|locale| format!("../bundle/tools.{}.json", locale.code));
    let forwards = catalog.tools.iter().any(|tool| tool.is_http_bound() && !tool.planned);
    let feature = forwards.then(|| quote!(toolcat::require_backend_feature!();));
    let about_backends = forwards.then(|| {
        let names = Vec::from_iter(catalog.backends.iter().map(|backend| format!("`{}_URL`", backend.env)));
        let names = format!(" Their back end's address comes from {}.", names.join(" or "));
        quote!(#[doc = ""] #[doc = " Tools that are bound with `http:` need none."] #[doc = #names])
    });
    let (name, crates) = (ident(&plan.layout.catalog), CrateNames::in_use(catalog));
    let server = if !plan.is_split {
        let (bounds, part) = crates::part(plan, None);
        quote! {
            #[doc = " Starts on a server whose handlers share `state`. Each tool must have a handler."]
            #about_backends
            pub fn server<S>(state: S) -> toolcat::ServerBuilder where #bounds {
                #part
                toolcat::ServerBuilder::of_parts(bundle(), Vec::from([part]))
            }
        }
    } else {
        let declarations = crates.iter().map(|CrateNames { package, field, ty }| {
            let (field, ty) = (ident(field), ident(ty));
            let doc = doc::own(&format!("From the crate {}.", doc::code(package)));
            quote!(#doc pub #field: ::shared::#name::crates::#ty)
        });
        let fields = crates.iter().map(|it| ident(&it.field));
        let parameter = ident(if crates.is_empty() { "_crates" } else { "crates" });
        quote! {
            #[doc = " The handlers of all crates."]
            #[derive(Debug)]
            pub struct Crates { #(#declarations),* }

            #[doc = " Starts on a server with these handlers."]
            #about_backends
            pub fn server(#parameter: Crates) -> toolcat::ServerBuilder {
                toolcat::ServerBuilder::of_parts(bundle(), Vec::from([#(crates.#fields.0),*]))
            }
        }
    };
    quote! {
        #feature
        #server

        #[doc = " The catalog's contract, schemas and tool lists, as the runtime takes them."]
        #[doc(hidden)]
        pub fn bundle() -> toolcat::Bundle {
            toolcat::Bundle {
                contract: include_str!("../bundle/contract.json").into(),
                inputs: include_str!("../bundle/inputs.jsonl").into(),
                outputs: include_str!("../bundle/outputs.jsonl").into(),
                contents: include_str!("../bundle/contents.jsonl").into(),
                listings: Vec::from([#(include_str!(#listings).into()),*]),
                site: include_bytes!("../bundle/site.bin"),
            }
        }
    }
}

/// `types.rs`.
fn shared(plan: &Plan<'_>) -> TokenStream {
    let here = Here::new(plan, plan.layout.shared);
    let (about, codecs) = (doc::of_module("The types that tools share."), here.codecs(here.all_items()));
    let (import, contents) = (import_for(&codecs), here.contents());
    quote!(#about #import #contents #codecs)
}
