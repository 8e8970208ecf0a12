//! Serves the tools with toolcat: with validation, a bearer token, and concurrency and rate limits.

mod tools;

use toolcat::http::Access;
use toolcat::{AuthError, Authenticator, BoxFuture, Caller};

toolcat::include_catalog!("bench");

#[cfg(feature = "tuned")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

struct OneToken(Caller);

impl Authenticator for OneToken {
    fn authenticate<'a>(&'a self, token: &'a str) -> BoxFuture<'a, Result<Caller, AuthError>> {
        Box::pin(async move { if token == "bench" { Ok(self.0.clone()) } else { Err(AuthError::Invalid) } })
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let server = bench::server(()).build()?;
    let Some(address) = std::env::args().nth(1) else { return Ok(server.stdio().serve().await?) };
    let listener = tokio::net::TcpListener::bind(address).await?;
    let access = Access::authenticator(OneToken(Caller::new("bench", "bench")));
    Ok(server.http(access).serve(listener, std::future::pending()).await?)
}
