toolcat::include_catalog!("library");

use library::books_search;
use toolcat::Call;

struct Shelves;

#[toolcat::handler]
async fn search(_: Call<Shelves>, _: books_search::Input) -> Result<books_search::Output, books_search::Error> {
    todo!()
}

#[toolcat::handler]
async fn search_again(_: Call<Shelves>, _: books_search::Input) -> Result<books_search::Output, books_search::Error> {
    todo!()
}

fn main() {}
