//! The floor: a bare hyper server that reads each request and answers with one of two constants.

#[path = "../../../../bench/contenders/tuning.rs"]
mod tuning;

use std::env::args;

use bytes::Bytes;
use http_body_util::{BodyExt, Full};
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Request, Response};
use hyper_util::rt::TokioIo;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    tuning::runtime()?.block_on(serve())
}

async fn serve() -> Result<(), Box<dyn std::error::Error>> {
    let answer = |path| std::fs::read(path).map(|bytes| Bytes::from_static(bytes.leak()));
    let (call, list) = (answer("call.json")?, answer("list.json")?);
    let listener = tokio::net::TcpListener::bind(args().nth(1).ok_or("give an address")?).await?;
    loop {
        let (tcp, _) = listener.accept().await?;
        tcp.set_nodelay(true)?;
        let (call, list) = (call.clone(), list.clone());
        let service = service_fn(move |request: Request<Incoming>| {
            let body = if request.headers().contains_key("mcp-name") { call.clone() } else { list.clone() };
            async move {
                request.into_body().collect().await?;
                Ok::<_, hyper::Error>(Response::new(Full::new(body)))
            }
        });
        tokio::spawn(http1::Builder::new().serve_connection(TokioIo::new(tcp), service));
    }
}
