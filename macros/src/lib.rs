//! The `#[handler]` attribute. Use it through the `toolcat` crate.

mod handler;

use proc_macro::TokenStream;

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
    let registration = handler::register(tool.into(), function.clone().into());
    // The function is passed on untouched even after an error, so that editors keep working in it.
    let mut tokens = function;
    tokens.extend(TokenStream::from(registration.unwrap_or_else(syn::Error::into_compile_error)));
    tokens
}
