//! A tool's module: its constants, its types, and the traits that `#[toolcat::handler]` uses.

use proc_macro2::TokenStream;
use quote::quote;
use toolcat_spec::Kind;

use super::{Here, Plan, constants, doc, import_for};
use crate::emit::rust::ir::{Root, ToolTypes, Ty};

/// The file of the tool at this position.
pub(in crate::emit::rust) fn tool(plan: &Plan<'_>, at: usize) -> TokenStream {
    let (types, here) = (&plan.types.tools[at], Here::new(plan, plan.layout.tools[at]));
    let tool = types.tool;
    let mut about = doc::markdown(&tool.description.source);
    about += &format!(
        "\n\nThe {} {} is declared in {}.",
        tool.kind.noun(),
        doc::code(tool.wire_name()),
        doc::code(&tool.manifest)
    );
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
    let (children, codecs) = (here.children(), here.codecs(here.all_items()));
    if plan.types_only {
        let import = import_for(&codecs);
        return quote!(#about #import #constants #(#items)* #children #codecs);
    }
    let content = types.output.is_none().then(|| match tool.kind {
        Kind::Prompt => quote!(
            #[doc = " The prompt's messages."]
            pub type Output = toolcat::Messages;
        ),
        _ => quote!(
            #[doc = " The content blocks of a call that succeeds."]
            pub type Output = toolcat::Content;
        ),
    });
    let guards = tool.guards.iter().map(|id| Here::new(plan, plan.layout.guards[id.0]).name());
    let (error, call) =
        (here.error(&tool.errors, "handler"), tool.kind.is_tool().then(|| here.typed_call(types)));
    let (asks, traits) = (here.asks(types), here.traits(types));
    quote! {
        #about
        use toolcat::codec;
        #(pub use super::guards::#guards::value as #guards;)*
        #constants #(#items)* #content #children #error #asks #call #traits #codecs
    }
}

impl Here<'_> {
    /// The function by which a test calls the tool.
    fn typed_call(self, types: &ToolTypes<'_>) -> TokenStream {
        let errors = self.error_types(&types.tool.errors).map(|error| self.path(error.item));
        quote! {
            #[doc = " Calls the tool through an in-process client, for tests."]
            #[inline]
            pub fn call(client: &toolcat::Client, input: Input) -> toolcat::TypedCall<Output, Error> {
                codec::call(client, NAME, &input, &[#(codec::error::<#errors, _>),*])
            }
        }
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
            quote!(
                let running = handler(call, input);
                Ok(Box::pin(async { running.await.map(codec::Custom) }))
            )
        } else {
            quote!(Ok(Box::pin(handler(call, input))))
        };
        let declaration = quote! {
            #[doc(hidden)]
            pub struct Adapter;

            impl<E> codec::Start<Input, Result<Output, E>> for Adapter where toolcat::Failure: From<E> {
                fn start<S, F>(
                    call: toolcat::Call<S>,
                    arguments: &toolcat::Value,
                    handler: fn(toolcat::Call<S>, Input) -> F,
                ) -> codec::Started
                where
                    F: std::future::Future<Output = Result<Output, E>> + Send + 'static,
                {
                    let #input = codec::input(arguments)?;
                    #start
                }
            }
        };
        (quote!(Adapter), Some(declaration))
    }

    /// The traits whose absence rustc reports, in our words.
    fn traits(self, types: &ToolTypes<'_>) -> TokenStream {
        let (noun, name, module) = (types.tool.kind.noun(), types.tool.wire_name(), self.module.name());
        let path = format!("{}::{module}", self.plan.layout.catalog);
        let manifest = types.tool.manifest.replace('{', "{{").replace('}', "}}");
        let handler = |state: &str| {
            format!(
                "#[toolcat::handler]\n\
                 async fn {module}(\n    call: toolcat::Call<{{{state}}}>,\n    input: {path}::Input,\n) \
                 -> Result<{path}::Output, {path}::Error> {{{{\n    todo!()\n}}}}\n"
            )
        };
        let missing = format!("the {noun} `{name}` has no handler for `{{Self}}`");
        let paste =
            format!("add this handler, or set `status: planned` in {manifest}:\n\n{}", handler("Self"));
        let mistyped = format!("this handler does not fit the {noun} `{name}`");
        let signature = format!("{manifest} asks for this signature:\n\n{}", handler("State"));
        let (adapter, adapter_declaration) = self.adapter(types);
        // The `Error` of a tool that declares none is covered by the impl for an app's own error types.
        let own_signature = (!types.tool.errors.is_empty())
            .then(|| quote!(impl<State> Signature<State> for (Input, Result<Output, Error>) { type Adapter = #adapter; }));
        quote! {
            #[doc = " A state with a handler for this tool. `#[toolcat::handler]` implements it."]
            #[diagnostic::on_unimplemented(message = #missing, label = "a handler is missing", note = #paste)]
            pub trait Handler: Sized {
                #[doc(hidden)]
                fn call(call: toolcat::Call<Self>, arguments: &toolcat::Value) -> codec::Started;
            }

            #[doc(hidden)]
            #[diagnostic::on_unimplemented(message = #mistyped, label = "wrong input or return type", note = #signature)]
            pub trait Signature<State> {
                type Adapter;
            }

            #own_signature

            #[diagnostic::do_not_recommend]
            impl<State, E: codec::SharedError> Signature<State> for (Input, Result<Output, E>) {
                type Adapter = #adapter;
            }

            #adapter_declaration
        }
    }
}
