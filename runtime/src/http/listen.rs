//! Accepts connections and serves HTTP/1.1 on them, within a server's bounds.

use std::convert::Infallible;
use std::future::poll_fn;
use std::io;
use std::net::IpAddr;
use std::pin::pin;
use std::time::Duration;

use http::{Request, Response};
use http_body::Body;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio::task::{JoinSet, yield_now};
use tokio::time::{sleep, timeout};
use tower_service::Service;

use super::BoxError;
use super::response::RETRY_SECONDS;
use super::stall::Impatient;
use crate::{Bounds, Server};

/// How long a client gets to read its last response before its connection is dropped.
const LAST_WORD: Duration = Duration::from_secs(2);

/// The most surplus connections that are told so at one time. Any more are just closed.
const MAX_TURNED_AWAY: usize = 64;

/// The pause after a failed `accept`, which most often means that no file descriptor is left.
const ACCEPT_PAUSE: Duration = Duration::from_millis(50);

/// The request extension that holds the other end of the connection.
#[derive(Clone, Copy)]
pub(super) struct PeerAddress(pub IpAddr);

/// Serves an app, such as an axum `Router`, in which these servers' services are mounted.
///
/// It tells the services each request's peer address, and holds connections to the first server's
/// [`Bounds`]. When `stop` ends, it closes the listener, shuts the servers down, and returns once the
/// last answers have left.
pub async fn serve<S, B>(
    listener: TcpListener,
    app: S,
    servers: &[Server],
    stop: impl Future<Output = ()>,
) -> io::Result<()>
where
    S: Service<Request<Incoming>, Response = Response<B>, Error = Infallible, Future: Send>
        + Clone
        + Send
        + 'static,
    B: Body<Data: Send, Error: Into<BoxError>> + Send + 'static,
{
    let bounds = servers.first().map_or_else(Bounds::default, |server| server.core.bounds);
    let (close, closing) = watch::channel(());
    let (mut connections, mut turned_away) = (JoinSet::new(), JoinSet::new());
    let mut stop = pin!(stop);
    loop {
        let accepted = tokio::select! {
            biased;
            () = &mut stop => break,
            Some(_) = connections.join_next() => continue,
            Some(_) = turned_away.join_next() => continue,
            accepted = listener.accept() => accepted,
        };
        match accepted {
            Ok((stream, peer)) if connections.len() < bounds.connections => {
                let peer = PeerAddress(peer.ip());
                connections.spawn(converse(stream, peer, app.clone(), bounds, closing.clone()));
            }
            Ok((stream, _)) if turned_away.len() < MAX_TURNED_AWAY => {
                turned_away.spawn(timeout(LAST_WORD, turn_away(stream, bounds.connections)));
            }
            Ok(_) => {}
            // The listener itself is broken, so no pause would help.
            Err(error) if error.kind() == io::ErrorKind::InvalidInput => return Err(error),
            Err(error) => {
                tracing::warn!(%error, "a connection could not be accepted");
                sleep(ACCEPT_PAUSE).await;
            }
        }
    }
    drop((listener, close));
    let shutdowns = servers.iter().cloned().map(|server| async move { server.shutdown().await });
    let patience = bounds.shutdown_time.saturating_add(LAST_WORD);
    let closed = timeout(patience, async { while connections.join_next().await.is_some() {} });
    let _ = tokio::join!(shutdowns.collect::<JoinSet<_>>().join_all(), closed);
    Ok(())
}

async fn converse<S, B>(
    stream: TcpStream,
    peer: PeerAddress,
    app: S,
    bounds: Bounds,
    mut closing: watch::Receiver<()>,
) where
    S: Service<Request<Incoming>, Response = Response<B>, Error = Infallible> + Clone,
    B: Body<Error: Into<BoxError>> + 'static,
{
    let _ = stream.set_nodelay(true);
    let service = service_fn(move |mut request: Request<Incoming>| {
        request.extensions_mut().insert(peer);
        let mut app = app.clone();
        async move {
            poll_fn(|cx| app.poll_ready(cx)).await?;
            let response = app.call(request).await;
            // The other connections that are ready go first, and then all write. Answers that leave
            // together wake their readers less often, which saves a busy server a sixth of its time.
            yield_now().await;
            response
        }
    });
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(bounds.header_time)
        .serve_connection(TokioIo::new(Impatient::new(stream, bounds.send_time)), service);
    let mut connection = pin!(connection);
    tokio::select! {
        biased;
        _ = connection.as_mut() => return,
        _ = closing.changed() => connection.as_mut().graceful_shutdown(),
    }
    let _ = connection.await;
}

async fn turn_away(mut stream: TcpStream, most: usize) -> io::Result<u64> {
    let body = format!("This server keeps at most {most} connections open.\n");
    let response = format!(
        "HTTP/1.1 503 Service Unavailable\r\nretry-after: {RETRY_SECONDS}\r\nconnection: close\r\n\
         content-type: text/plain\r\ncontent-length: {}\r\n\r\n{body}",
        body.len()
    );
    stream.write_all(response.as_bytes()).await?;
    stream.shutdown().await?;
    // Closing with the request unread would reset the connection, and the client could lose the answer.
    tokio::io::copy(&mut stream, &mut tokio::io::sink()).await
}
