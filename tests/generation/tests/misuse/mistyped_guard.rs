toolcat::include_catalog!("office");

use office::guards::workspace;
use toolcat::Call;

struct App;

#[toolcat::guard]
async fn own_workspace(_: Call<App>, _: workspace::Input) -> bool {
    true
}

fn main() {}
