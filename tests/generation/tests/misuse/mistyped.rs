toolcat::include_catalog!("library");

use library::{books_search, shelves_describe};
use toolcat::Call;

struct Shelves;

#[toolcat::handler]
async fn search(_: Call<Shelves>, _: books_search::Input) -> Result<String, books_search::Error> {
    todo!()
}

#[toolcat::handler(shelves_describe)]
async fn describe(_: Call<Shelves>, _: books_search::Input) -> Result<shelves_describe::Output, shelves_describe::Error> {
    todo!()
}

fn main() {}
