//! Serves the tools with toolcat: with validation, a bearer token, and concurrency and rate limits.

#[cfg(feature = "guards")]
mod guards;
mod tools;
#[path = "../../../../bench/contenders/tuning.rs"]
mod tuning;

use catalog::bench;
use toolcat::http::Access;
use toolcat::{AuthError, Authenticator, BoxFuture, Caller};

struct App;

#[cfg(feature = "contents")]
#[toolcat::handler]
async fn book(
    _: toolcat::Call<App>,
    input: bench::book_resource::Input,
) -> Result<bench::book_resource::Output, bench::book_resource::Error> {
    Ok(format!("The record of book {}.", input.id).into())
}

struct OneToken(Caller);

impl Authenticator for OneToken {
    fn authenticate<'a>(&'a self, token: &'a str) -> BoxFuture<'a, Result<Caller, AuthError>> {
        Box::pin(async move { if token == "bench" { Ok(self.0.clone()) } else { Err(AuthError::Invalid) } })
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    tuning::runtime()?.block_on(serve())
}

async fn serve() -> Result<(), Box<dyn std::error::Error>> {
    let mut builder = bench::server(App);
    if let Some(store) = std::env::var_os("BENCH_STORE") {
        builder = builder.store(toolcat::Store::open(store)?);
    }
    #[cfg(feature = "guards")]
    if std::env::var_os("BENCH_HOOK").is_some() {
        builder = builder.hook(guards::Around);
    }
    let server = builder.build()?;
    let Some(address) = std::env::args().nth(1) else { return Ok(server.stdio().serve().await?) };
    let listener = tokio::net::TcpListener::bind(address).await?;
    // A catalog that bills has a store, which also holds its tokens.
    let access = match server.limiter().store() {
        Some(store) => Access::authenticator(store.clone()),
        None => Access::authenticator(OneToken(Caller::new("bench", "bench"))),
    };
    Ok(server.http(access).serve(listener, std::future::pending()).await?)
}
