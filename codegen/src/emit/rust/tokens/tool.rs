//! A tool's module: its constants, its types, and the traits that `#[toolcat::handler]` uses.

use proc_macro2::TokenStream;
use quote::quote;

use super::{Here, Plan, constants, doc, ident, record};
use crate::emit::rust::ir::{ErrorType, Root, Shape, ToolTypes, Ty};

/// The file of the tool at this position.
pub(in crate::emit::rust) fn tool(plan: &Plan<'_>, at: usize) -> TokenStream {
    let (types, here) = (&plan.types.tools[at], Here::new(plan, plan.layout.tools[at]));
    let tool = types.tool;
    let mut about = doc::markdown(&tool.description.source);
    about += &format!("\n\nThe tool {} is declared in {}.", doc::code(&tool.name), doc::code(&tool.manifest));
    if tool.planned {
        about += " It is planned: it needs no handler, and is not served.";
    }
    // Not `#[deprecated]`, which would warn in the handler that the tool still needs.
    if tool.deprecated {
        about += "\n\n**Deprecated.**";
        if let Some(note) = &tool.deprecation_note {
            about.extend([" ", &doc::markdown(&plan.catalog.locales[0].fill(&note.source, &[]))]);
        }
    }
    let about = doc::of_module(about.trim_start());

    let constants = constants::constants(plan.catalog, tool);
    let items = here.module.items.iter().map(|item| here.item(*item));
    let content = types.output.is_none().then(|| {
        quote! {
            #[doc = " The content blocks of a call that succeeds."]
            pub type Output = toolcat::Content;
        }
    });
    let (error, traits, children) = (here.error(types), here.traits(types), here.children());
    quote!(#about use toolcat::codec; #constants #(#items)* #content #error #traits #children)
}

impl Here<'_> {
    fn error(self, types: &ToolTypes<'_>) -> TokenStream {
        let all = &self.plan.types.errors;
        let mut ids = types.tool.errors.clone();
        ids.sort();
        ids.dedup();
        let declared = ids.iter().filter_map(|id| all.binary_search_by_key(id, |error| error.id).ok());

        let (mut variants, mut conversions, mut arms) = (Vec::new(), Vec::new(), Vec::new());
        for ErrorType { error, item, .. } in declared.map(|at| &all[at]) {
            let (place, path, code) = (self.plan.layout.place(*item), self.path(*item), &error.code);
            let (name, doc) = (ident(&place.name), doc::text_or(self.items[*item].doc, || doc::code(code)));
            let details = match &self.items[*item].shape {
                Shape::Struct(fields) => record::named(fields, &place.members),
                _ => Vec::new(),
            };
            if details.is_empty() {
                variants.push(quote!(#doc #name));
                conversions
                    .push(quote!(impl From<#path> for Error { fn from(_: #path) -> Self { Self::#name } }));
                arms.push(quote!(Error::#name => codec::declared(#code, &())));
                continue;
            }
            let names: Vec<_> = details.iter().map(|detail| &detail.0).collect();
            let docs = details.iter().map(|detail| record::field_doc(detail.1));
            let types = details.iter().map(|detail| self.field_type(detail.1));
            variants.push(quote!(#doc #name { #(#docs #names: #types),* }));
            conversions.push(quote! {
                impl From<#path> for Error {
                    fn from(error: #path) -> Self { Self::#name { #(#names: error.#names),* } }
                }
            });
            arms.push(quote!(Error::#name { #(#names),* } => codec::declared(#code, &#path { #(#names),* })));
        }

        let declaration = if variants.is_empty() {
            quote! { pub type Error = toolcat::NoDeclaredErrors; }
        } else {
            quote! {
                #[derive(Clone, Debug, PartialEq)]
                pub enum Error {
                    #(#variants,)*
                    #[doc = " Any other error, as `?` gives it. Its cause goes to the log, not to the client."]
                    Internal(toolcat::InternalError),
                }

                #(#conversions)*

                impl<E: toolcat::Unexpected> From<E> for Error {
                    #[track_caller]
                    fn from(error: E) -> Self { Self::Internal(toolcat::InternalError::new(error)) }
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
        quote!(#[doc = " What the handler can fail with."] #declaration)
    }

    /// The type that starts the handler, and its declaration if the runtime's will not do.
    fn adapter(self, types: &ToolTypes<'_>) -> (TokenStream, Option<TokenStream>) {
        let is_custom = |root: &Root<'_>| self.is_custom(&Ty::Item(root.item));
        let (reads_custom, writes_custom) =
            (is_custom(&types.input), types.output.as_ref().is_some_and(is_custom));
        if !reads_custom && !writes_custom {
            return (quote!(codec::Adapter), None);
        }
        let input = if reads_custom { quote!(codec::Custom(input)) } else { quote!(input) };
        let start = if writes_custom {
            quote!({
                let running = handler(call, input);
                Box::pin(async { running.await.map(codec::Custom) })
            })
        } else {
            quote!(Box::pin(handler(call, input)))
        };
        let declaration = quote! {
            #[doc(hidden)]
            pub struct Adapter;

            impl codec::Start<Input, Result<Output, Error>> for Adapter {
                fn start<S, F>(
                    call: toolcat::Call<S>,
                    arguments: toolcat::Value,
                    handler: fn(toolcat::Call<S>, Input) -> F,
                ) -> toolcat::HandlerFuture
                where
                    F: std::future::Future<Output = Result<Output, Error>> + Send + 'static,
                {
                    match codec::input(&arguments) {
                        Ok(#input) => #start,
                        Err(refusal) => refusal,
                    }
                }
            }
        };
        (quote!(Adapter), Some(declaration))
    }

    /// The traits whose absence rustc reports, in our words.
    fn traits(self, types: &ToolTypes<'_>) -> TokenStream {
        let (name, module) = (&types.tool.name, self.module.name());
        let path = format!("{}::{module}", self.plan.layout.catalog);
        let manifest = types.tool.manifest.replace('{', "{{").replace('}', "}}");
        let handler = |state: &str| {
            format!(
                "#[toolcat::handler]\n\
                 async fn {module}(\n    call: toolcat::Call<{{{state}}}>,\n    input: {path}::Input,\n) \
                 -> Result<{path}::Output, {path}::Error> {{{{\n    todo!()\n}}}}\n"
            )
        };
        let missing = format!("the tool `{name}` has no handler for `{{Self}}`");
        let paste =
            format!("add this handler, or set `status: planned` in {manifest}:\n\n{}", handler("Self"));
        let mistyped = format!("this handler does not fit the tool `{name}`");
        let signature = format!("{manifest} asks for this signature:\n\n{}", handler("State"));
        let (adapter, adapter_declaration) = self.adapter(types);
        quote! {
            #[doc = " A state with a handler for this tool. `#[toolcat::handler]` implements it."]
            #[diagnostic::on_unimplemented(message = #missing, label = "a handler is missing", note = #paste)]
            pub trait Handler: Sized {
                #[doc(hidden)]
                fn call(call: toolcat::Call<Self>, arguments: toolcat::Value) -> toolcat::HandlerFuture;
            }

            #[doc(hidden)]
            #[diagnostic::on_unimplemented(message = #mistyped, label = "wrong input or return type", note = #signature)]
            pub trait Signature<State> {
                type Adapter;
            }

            impl<State> Signature<State> for (Input, Result<Output, Error>) {
                type Adapter = #adapter;
            }

            #adapter_declaration
        }
    }
}
