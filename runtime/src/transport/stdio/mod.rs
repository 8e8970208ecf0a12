//! The stdio transport: one message a line.

mod input;
mod output;

use std::future::pending;
use std::sync::Arc;
use std::{fmt, io};

use tokio::io::{AsyncBufRead, AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, BufReader};
use tokio::sync::{Semaphore, mpsc, watch};

use self::input::Input;
use crate::channel::{Chunks, Outbox, outbox};
use crate::mcp::{self, Handling, Peer, too_long};
use crate::{BoxFuture, Caller, Server, UnknownEndpoint};

const BUFFER_BYTES: usize = 64 << 10;

/// Serves one client, which is one MCP session, over standard input and output.
///
/// Nothing else may write to standard output: send logs to standard error.
#[must_use = "call `serve`"]
pub struct Stdio {
    server: Server,
    peer: Peer,
    /// The server and the endpoint that stand in for those above, if the catalog is reloaded.
    latest: Option<watch::Receiver<(Server, usize)>>,
}

impl Server {
    /// Serves one client over standard input and output.
    pub fn stdio(&self) -> Stdio {
        Stdio { server: self.clone(), peer: Peer::local(), latest: None }
    }
}

impl Stdio {
    #[cfg(feature = "program")]
    pub(crate) fn following(self, latest: watch::Receiver<(Server, usize)>) -> Self {
        Self { latest: Some(latest), ..self }
    }

    /// Counts the calls against this caller, and not the local one.
    pub fn with_caller(mut self, caller: Caller) -> Self {
        self.peer.caller = caller;
        self
    }

    /// Serves the endpoint of this name, and not the catalog's first.
    pub fn with_endpoint(mut self, name: &str) -> Result<Self, UnknownEndpoint> {
        self.peer.endpoint = self.server.endpoint(name)?;
        Ok(self)
    }

    /// Serves until the input ends, answers the calls that still run, and shuts the server down.
    pub async fn serve(self) -> io::Result<()> {
        self.serve_until(Box::pin(pending())).await
    }

    /// It is boxed, so it is compiled with this crate, and not again with each build of the app.
    #[inline(never)]
    pub(crate) fn serve_until(self, stop: BoxFuture<'static, ()>) -> BoxFuture<'static, io::Result<()>> {
        Box::pin(async { self.converse(Input::until(stop)?, output::write_to_stdout).await })
    }

    /// Like [`serve`](Self::serve), on any pair of streams.
    pub async fn serve_on(
        self,
        input: impl AsyncRead + Unpin,
        output: impl AsyncWrite + Unpin,
    ) -> io::Result<()> {
        self.converse(input, |messages| output::write(output, messages)).await
    }

    async fn converse<Writing: Future<Output = io::Result<()>>>(
        self,
        input: impl AsyncRead + Unpin,
        write: impl FnOnce(mpsc::Receiver<Chunks>) -> Writing,
    ) -> io::Result<()> {
        let (outbox, messages) = outbox();
        let read = async {
            let read = tokio::select! {
                read = self.read(BufReader::with_capacity(BUFFER_BYTES, input), &outbox) => read,
                () = outbox.closed() => Ok(()),
                () = self.announce_changes(&outbox) => Ok(()),
            };
            drop(outbox);
            self.peer.session.iter().for_each(|session| session.close_requests());
            self.server.shutdown().await;
            read
        };
        let write = async {
            let written = write(messages).await;
            self.peer.session.iter().for_each(|session| session.cancel_all());
            // A client that has gone is the ordinary end of a connection.
            written
                .or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
        };
        let (written, read) = tokio::join!(write, read);
        read.and(written)
    }

    /// Tells a client that has shaken hands of changes. It never ends.
    async fn announce_changes(&self, outbox: &Outbox) {
        if let Some(watching) =
            mcp::watch_session(&self.server.protocol, self.peer.clone(), outbox.clone()).await
        {
            watching.await;
        }
        pending().await
    }

    async fn read(&self, mut input: impl AsyncBufRead + Unpin, outbox: &Outbox) -> io::Result<()> {
        let server = &self.server.protocol;
        let max_bytes = server.env.bounds.message_bytes;
        let room = Arc::new(Semaphore::new(server.env.bounds.calls.clamp(1, Semaphore::MAX_PERMITS)));
        while let Some(line) = next_line(&mut input, max_bytes).await? {
            // With no room for another call or its answer, reading waits.
            let place = room.clone().acquire_owned().await;
            let handling = match line {
                Line::Whole(bytes) if bytes.trim_ascii().is_empty() => continue,
                Line::Whole(bytes) => {
                    // PowerShell starts what it pipes with a byte order mark.
                    let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
                    let peer = Peer { outbox: Some(outbox.clone()), ..self.peer.clone() };
                    match self.latest.as_ref().map(|latest| latest.borrow().clone()) {
                        Some((latest, endpoint)) => {
                            mcp::receive(&latest.protocol, Peer { endpoint, ..peer }, json)
                        }
                        None => mcp::receive(server, peer, json),
                    }
                }
                Line::TooLong => too_long(&server.env.bounds).into(),
            };
            if matches!(handling, Handling::Done(_)) {
                answer(handling, outbox).await;
                continue;
            }
            let outbox = outbox.clone();
            tokio::spawn(async move {
                answer(handling, &outbox).await;
                drop(place);
            });
        }
        Ok(())
    }
}

async fn answer(mut handling: Handling, outbox: &Outbox) {
    let mut delivery = handling.take_delivery();
    if let Some(answer) = handling.finish().await
        && let Ok(room) = outbox.reserve().await
    {
        delivery.sent();
        room.send(answer.chunks);
    }
}

enum Line {
    Whole(Vec<u8>),
    TooLong,
}

/// `None` at the end of the input. A line that is too long is read past, not kept.
async fn next_line(input: &mut (impl AsyncBufRead + Unpin), max_bytes: usize) -> io::Result<Option<Line>> {
    let mut line = Vec::new();
    input.take((max_bytes as u64).saturating_add(1)).read_until(b'\n', &mut line).await?;
    if line.len() <= max_bytes || line.ends_with(b"\n") {
        return Ok((!line.is_empty()).then_some(Line::Whole(line)));
    }
    while !line.is_empty() && !line.ends_with(b"\n") {
        line.clear();
        input.take(BUFFER_BYTES as u64).read_until(b'\n', &mut line).await?;
    }
    Ok(Some(Line::TooLong))
}

impl fmt::Debug for Stdio {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stdio").field("server", &self.server).finish_non_exhaustive()
    }
}
