toolcat::include_catalog!("library");

use library::shelves_describe;
use toolcat::Call;

struct Shelves;

#[toolcat::handler]
async fn describe(_: Call<Shelves>, _: shelves_describe::Input) -> Result<shelves_describe::Output, shelves_describe::Error> {
    Err(library::errors::ShelfClosed { shelf_id: 1 })?;
    Err(shelves_describe::Error::ShelfClosed { shelf_id: 1 })
}

fn main() {}
