//! Accepts connections and serves HTTP/1.1 on them, within a server's bounds.

use std::convert::Infallible;
use std::future::poll_fn;
use std::io;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use http::{Request, Response};
use http_body::Body;
use http_body_util::BodyExt;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use socket2::SockRef;
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{Semaphore, watch};
use tokio::task::{JoinSet, yield_now};
use tokio::time::{Instant, sleep, timeout};
use tower_service::Service;

use super::BoxError;
use super::activity::Activity;
use super::peer::Socket;
use super::response::RETRY_SECONDS;
use super::stall::Impatient;
use crate::{Bounds, Server, open_files};

/// How long a client gets to read its last response before its connection is dropped.
const LAST_WORD: Duration = Duration::from_secs(2);

/// The most surplus connections that wait for room or are told to come back. Any more are just closed.
const MAX_SURPLUS: usize = 32;

/// How long a surplus connection waits for idle ones to close.
const ROOM_TIME: Duration = Duration::from_millis(200);

/// The pause after a failed `accept`, which most often means that no file descriptor is left.
const ACCEPT_PAUSE: Duration = Duration::from_millis(50);

/// The connections that the system keeps until they are accepted. It may set a lower limit.
const BACKLOG: i32 = 4096;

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
    let bounds = servers.first().map_or_else(Bounds::default, |server| server.protocol.env.bounds);
    serve_within(listener, app, bounds, servers, stop).await
}

pub(super) async fn serve_within<S, B>(
    listener: TcpListener,
    app: S,
    bounds: Bounds,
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
    // Listening again changes the backlog, wherever the listener was made.
    SockRef::from(&listener).listen(BACKLOG)?;
    let most = open_files::allowance(bounds.connections).min(Semaphore::MAX_PERMITS);
    if most < bounds.connections {
        tracing::info!(connections = most, "the hard limit on open files bounds the connections");
    }
    let (places, surplus) = (Arc::new(Semaphore::new(most)), Arc::new(Semaphore::new(MAX_SURPLUS)));
    // A message asks idle connections to make room. Its end asks all to close.
    let (notify, notices) = watch::channel(());
    let (mut connections, mut next_notice) = (JoinSet::new(), Instant::now());
    let mut stop = pin!(stop);
    loop {
        let accepted = tokio::select! {
            biased;
            () = &mut stop => break,
            Some(_) = connections.join_next() => continue,
            accepted = listener.accept() => accepted,
        };
        let stream = match accepted {
            Ok((stream, _)) => stream,
            // The listener itself is broken, so no pause would help.
            Err(error) if error.kind() == io::ErrorKind::InvalidInput => return Err(error),
            Err(error) => {
                tracing::warn!(%error, "a connection could not be accepted");
                sleep(ACCEPT_PAUSE).await;
                continue;
            }
        };
        let place = places.clone().try_acquire_owned();
        if place.is_err() && Instant::now() >= next_notice {
            next_notice = Instant::now() + ROOM_TIME / 2;
            notify.send_replace(());
        }
        let (app, notices, places) = (app.clone(), notices.clone(), places.clone());
        if let Ok(place) = place {
            connections.spawn(async move { drop((converse(stream, app, bounds, notices).await, place)) });
        } else if let Ok(waiting) = surplus.clone().try_acquire_owned() {
            connections.spawn(async move {
                if let Ok(_place) = timeout(ROOM_TIME, places.acquire()).await {
                    drop(waiting);
                    let _ = converse(stream, app, bounds, notices).await;
                } else {
                    let _ = timeout(LAST_WORD, turn_away(stream, most)).await;
                }
            });
        }
    }
    drop((listener, notify));
    let shutdowns = servers.iter().cloned().map(|server| async move { server.shutdown().await });
    let patience = bounds.shutdown_time.saturating_add(LAST_WORD);
    let closed = timeout(patience, async { while connections.join_next().await.is_some() {} });
    let _ = tokio::join!(shutdowns.collect::<JoinSet<_>>().join_all(), closed);
    Ok(())
}

async fn converse<S, B>(
    stream: TcpStream,
    app: S,
    bounds: Bounds,
    mut notices: watch::Receiver<()>,
) -> Result<(), BoxError>
where
    S: Service<Request<Incoming>, Response = Response<B>, Error = Infallible> + Clone,
    B: Body<Error: Into<BoxError>> + 'static,
{
    let _ = stream.set_nodelay(true);
    let socket = Arc::new(Socket::new(stream.peer_addr()?, Some(stream.local_addr()?)));
    let activity = &Activity::new();
    let service = service_fn(move |mut request: Request<Incoming>| {
        request.extensions_mut().insert(socket.clone());
        let (mut app, busy) = (app.clone(), activity.busy());
        async move {
            poll_fn(|cx| app.poll_ready(cx)).await?;
            let response = app.call(request).await?;
            // The other connections that are ready go first, and then all write. Answers that leave
            // together wake their readers less often, which saves a busy server a sixth of its time.
            yield_now().await;
            // The closure keeps the connection busy for as long as the body lives.
            let keep_busy = move |error| (error, &busy).0;
            Ok::<_, Infallible>(response.map(|body| body.map_err(keep_busy)))
        }
    });
    let stream = Impatient::new(stream, bounds.send_time, activity.clone());
    let connection =
        http1::Builder::new().header_read_timeout(None).serve_connection(TokioIo::new(stream), service);
    let (mut connection, mut expired) = (pin!(connection), pin!(activity.expired(&bounds)));
    loop {
        tokio::select! {
            biased;
            ended = connection.as_mut() => return Ok(ended?),
            () = expired.as_mut() => return Ok(()),
            notice = notices.changed() => match notice {
                Ok(()) if activity.is_spare() => return Ok(()),
                Ok(()) => {}
                Err(_) => break,
            },
        }
    }
    connection.as_mut().graceful_shutdown();
    Ok(connection.await?)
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
