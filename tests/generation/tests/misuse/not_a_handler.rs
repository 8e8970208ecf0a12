toolcat::include_catalog!("library");

use library::books_search::{self, Input};
use toolcat::Call;

struct Shelves;

#[toolcat::handler]
fn blocking(_: Call<Shelves>, _: books_search::Input) -> Result<books_search::Output, books_search::Error> {
    todo!()
}

#[toolcat::handler]
async fn without_call(_: books_search::Input) -> Result<books_search::Output, books_search::Error> {
    todo!()
}

#[toolcat::handler]
async fn without_tool(_: Call<Shelves>, _: Input) -> Result<books_search::Output, books_search::Error> {
    todo!()
}

fn main() {}
