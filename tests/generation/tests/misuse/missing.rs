toolcat::include_catalog!("library");

use library::shelves_describe;
use toolcat::Call;

struct Shelves;

#[toolcat::handler]
async fn describe(_: Call<Shelves>, _: shelves_describe::Input) -> Result<shelves_describe::Output, shelves_describe::Error> {
    todo!()
}

fn main() {
    library::server(Shelves);
}
