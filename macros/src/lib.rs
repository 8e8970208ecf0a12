//! The `#[handler]` and `#[guard]` attributes. Use them through the `toolcat` crate.

mod function;
mod register;

use proc_macro::TokenStream;

use crate::function::{Function, Kind};

/// Makes an async function the handler of a tool.
///
/// ```text
/// #[toolcat::handler]
/// async fn search(
///     call: Call<Shelves>,
///     input: books_search::Input,
/// ) -> Result<books_search::Output, books_search::Error>
/// ```
///
/// The path of the input's type names the tool. Where `Input` is imported by itself, name the tool's
/// module: `#[toolcat::handler(books_search)]`. The function stays as it is written, and can be in
/// any file.
#[proc_macro_attribute]
pub fn handler(tool: TokenStream, function: TokenStream) -> TokenStream {
    expand(Kind::Handler, tool, function)
}

/// Makes an async function a guard that `catalog.yaml` declares.
///
/// ```text
/// #[toolcat::guard]
/// async fn member(
///     call: Call<Shelves>,
///     input: guards::member::Input,
/// ) -> Result<Member, guards::member::Error>
/// ```
///
/// An error refuses the call at no cost. The value can have any type, and a guarded tool's handler gets it
/// from a function in the tool's module: `books_lend::member(&call)`.
#[proc_macro_attribute]
pub fn guard(guard: TokenStream, function: TokenStream) -> TokenStream {
    expand(Kind::Guard, guard, function)
}

/// The type that stands for the Cargo package of this name.
#[doc(hidden)]
#[proc_macro]
pub fn package(name: TokenStream) -> TokenStream {
    let name = syn::parse_macro_input!(name as syn::LitStr);
    register::package(&name.value(), name.span()).into()
}

fn expand(kind: Kind, module: TokenStream, function: TokenStream) -> TokenStream {
    let read = Function::read(kind, module.into(), function.clone().into());
    let registration = read.map(|function| register::register(kind, function));
    // The function is passed on untouched even after an error, so that editors keep working in it.
    let mut tokens = function;
    tokens.extend(TokenStream::from(registration.unwrap_or_else(syn::Error::into_compile_error)));
    tokens
}
