//! The attributes [`#[handler]`](macro@handler) and [`#[guard]`](macro@guard), which tie your functions to a catalog of
//! MCP tools.
//!
//! Do not depend on this crate. Use the attributes through `toolcat`, whose front page shows a whole server.
//!
//! A *handler* does the work of one tool. A *guard* runs before the handlers of the tools that name it, and may refuse
//! the call. This catalog declares one of each:
//!
//! ```yaml
//! # catalog/club/catalog.yaml
//! format: 1
//! name: club
//! guards:
//!   member: {errors: [NOT_A_MEMBER]}
//! errors:
//!   NOT_A_MEMBER: {http_status: 403, message: This is for members only.}
//! ```
//!
//! ```yaml
//! # catalog/club/tools/card_show.yaml
//! name: card_show
//! description: Shows the caller's membership card.
//! effect: read
//! guards: [member]
//! ```
//!
//! Each attribute finds its tool or guard by the type of the function's second argument:
//!
//! ```ignore
//! toolcat::include_catalog!("club");
//!
//! use club::{card_show, guards::member};
//! use toolcat::Call;
//!
//! struct Members(Vec<String>);
//!
//! #[toolcat::guard]
//! async fn find_number(call: Call<Members>, _: member::Input) -> Result<usize, member::Error> {
//!     let found = call.state().0.iter().position(|name| *name == *call.caller().account);
//!     found.ok_or(member::Error::NotAMember)
//! }
//!
//! #[toolcat::handler]
//! async fn show(call: Call<Members>, _: card_show::Input) -> Result<card_show::Output, card_show::Error> {
//!     // `card_show::member` gives what the guard has returned.
//!     Ok(format!("Member {}", card_show::member(&call)).into())
//! }
//!
//! #[tokio::test]
//! async fn only_members_have_a_card() -> Result<(), Box<dyn std::error::Error>> {
//!     let server = club::server(Members(vec!["ada".into()])).build()?;
//!     let client = |name| server.client().with_caller(toolcat::Caller::new(name, "test"));
//!     let none = toolcat::serde_json::json!({});
//!     assert_eq!(client("ada").call("card_show", none.clone()).await?.text(), "Member 0");
//!     assert_eq!(client("bob").call("card_show", none).await?.error_code(), Some("NOT_A_MEMBER"));
//!     Ok(())
//! }
//! ```
//!
//! An attribute leaves its function as it is, and implements a generated trait for the state, here `Members`.
//! `club::server` requires all of those traits, so a missing handler or guard is a compile error.
//!
//! This crate has no Cargo features.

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

fn expand(kind: Kind, module: TokenStream, function: TokenStream) -> TokenStream {
    let read = Function::read(kind, module.into(), function.clone().into());
    let registration = read.map(|function| register::register(kind, function));
    // The function is passed on untouched even after an error, so that editors keep working in it.
    let mut tokens = function;
    tokens.extend(TokenStream::from(registration.unwrap_or_else(syn::Error::into_compile_error)));
    tokens
}
