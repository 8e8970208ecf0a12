//! The module of each guard: its types, and the traits that `#[toolcat::guard]` uses.

use proc_macro2::TokenStream;
use quote::quote;

use super::{Here, Plan, doc};
use crate::model::Guard;

/// `guards.rs`.
pub(super) fn guards(plan: &Plan<'_>) -> TokenStream {
    let about = doc::of_module("The checks that run before the tools that name them.");
    let guards = plan.catalog.guards.iter().zip(&plan.layout.guards);
    let modules = guards.map(|(guard, module)| Here::new(plan, *module).guard(guard));
    quote!(#about #(#modules)*)
}

impl Here<'_> {
    fn guard(self, guard: &Guard) -> TokenStream {
        let (name, module) = (&guard.name, self.name());
        let doc = doc::text_or(guard.description.as_deref(), || format!("The guard {}.", doc::code(name)));
        let items = self.module.items.iter().map(|item| self.item(*item));
        let (error, children) = (self.error(&guard.errors, "guard"), self.children());

        let codecs = self.codecs(self.all_items());
        let path = format!("{}::guards::{module}", self.plan.layout.catalog);
        let function = |state: &str| {
            format!(
                "#[toolcat::guard]\n\
                 async fn {module}(\n    call: toolcat::Call<{{{state}}}>,\n    input: {path}::Input,\n) \
                 -> Result<(), {path}::Error> {{{{\n    todo!()\n}}}}\n"
            )
        };
        let missing = format!("the guard `{name}` has no function for `{{Self}}`");
        let paste = format!(
            "add this function; in place of `()`, it can return a value for the handlers:\n\n{}",
            function("Self")
        );
        let mistyped = format!("this function does not fit the guard `{name}`");
        let signature =
            format!("it needs this signature, with any type in place of `()`:\n\n{}", function("State"));
        let own_signature = (!guard.errors.is_empty()).then(|| {
            quote!(
                impl<State, T> Signature<State> for (Input, Result<T, Error>) {
                    type Value = T;
                }
            )
        });
        quote! {
            #doc
            pub mod #module {
                use toolcat::codec;

                #[doc = " The guard's name in the catalog."]
                pub const NAME: &str = #name;

                #(#items)*
                #error

                #[doc = " The value that the guard has returned for this call."]
                #[doc = ""]
                #[doc = " # Panics"]
                #[doc = ""]
                #[doc = " If the call's tool does not name the guard. A tool that does has this function in its own module."]
                #[track_caller]
                pub fn value<S: Guard>(call: &toolcat::Call<S>) -> &S::Value {
                    codec::guard_value(call, NAME)
                }

                #[doc = " A state with a function for this guard. `#[toolcat::guard]` implements it."]
                #[diagnostic::on_unimplemented(message = #missing, label = "a guard is missing", note = #paste)]
                pub trait Guard: Sized {
                    #[doc = " What the guard hands to the handlers."]
                    type Value: Send + Sync + 'static;

                    #[doc(hidden)]
                    fn check(call: toolcat::Call<Self>, arguments: &toolcat::Value) -> codec::GuardStarted;
                }

                #[doc(hidden)]
                #[diagnostic::on_unimplemented(message = #mistyped, label = "wrong input or return type", note = #signature)]
                pub trait Signature<State> {
                    type Value;
                }

                #own_signature

                #[diagnostic::do_not_recommend]
                impl<State, T, E: codec::SharedError> Signature<State> for (Input, Result<T, E>) {
                    type Value = T;
                }

                #children
                #codecs
            }
        }
    }
}
