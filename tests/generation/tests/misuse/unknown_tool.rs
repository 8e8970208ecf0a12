toolcat::include_catalog!("library");

use toolcat::Call;

struct Shelves;

#[toolcat::handler]
async fn burn(_: Call<Shelves>, _: library::books_burn::Input) -> Result<library::books_burn::Output, library::books_burn::Error> {
    todo!()
}

fn main() {}
