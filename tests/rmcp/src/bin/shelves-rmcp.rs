//! The server that `docs/recipes/from-rmcp.md` starts from. The page quotes all that follows.

use rmcp::handler::server::wrapper::{Json, Parameters};
use rmcp::{ServerHandler, ServiceExt, tool, tool_handler, tool_router};

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct CountInput {
    /// Text that the title must hold.
    #[schemars(length(min = 1))]
    text: String,
}

#[derive(serde::Serialize, schemars::JsonSchema)]
struct CountOutput {
    count: u64,
}

struct Shelves {
    titles: Vec<String>,
}

#[tool_router]
impl Shelves {
    #[tool(description = "Counts the books whose title holds a text.", annotations(read_only_hint = true))]
    async fn books_count(&self, Parameters(input): Parameters<CountInput>) -> Json<CountOutput> {
        let found = self.titles.iter().filter(|title| title.contains(&input.text));
        Json(CountOutput { count: found.count() as u64 })
    }
}

#[tool_handler]
impl ServerHandler for Shelves {}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let shelves = Shelves { titles: vec!["Don Quijote".to_owned()] };
    shelves.serve(rmcp::transport::stdio()).await?.waiting().await?;
    Ok(())
}
