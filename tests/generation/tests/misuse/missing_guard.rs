toolcat::include_catalog!("office");

use office::notes_list;
use toolcat::Call;

struct App;

#[toolcat::handler]
async fn list(_: Call<App>, _: notes_list::Input) -> Result<notes_list::Output, notes_list::Error> {
    todo!()
}

fn main() {
    office::server(App);
}
