toolcat::include_catalog!("library");

use library::{books_search, shelves_describe};
use toolcat::Call;

struct Shelves;

#[toolcat::handler]
async fn describe(_: Call<Shelves>, _: shelves_describe::Input) -> Result<shelves_describe::Output, shelves_describe::Error> {
    Err(shelves_describe::Error::ShelfClosed { shelf_id: 1 })
}

#[toolcat::handler]
async fn search(_: Call<Shelves>, _: books_search::Input) -> Result<books_search::Output, books_search::Error> {
    Err(library::errors::BookOnLoan)?;
    Err(books_search::Error::BookOnLoan)
}

fn main() {}
