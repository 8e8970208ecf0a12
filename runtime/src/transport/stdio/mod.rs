//! The stdio transport: one message a line.

mod connection;
mod lines;
mod output;
mod reader;

use std::future::pending;
use std::{fmt, io};

use tokio::io::{AsyncRead, AsyncWrite, BufReader};
use tokio::sync::{mpsc, watch};

use self::connection::Connection;
use self::lines::next_line;
use self::output::Stdout;
use crate::channel::{Chunks, Outbox, outbox};
use crate::mcp::{self, Peer};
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
        let stdout = Stdout::new();
        let queued = stdout.clone();
        let read = |connection| async {
            tokio::select! {
                biased;
                () = stop => Ok(()),
                read = reader::read(connection, stdout) => read,
            }
        };
        Box::pin(self.converse(read, |messages| queued.write_queued(messages)))
    }

    /// Like [`serve`](Self::serve), on any pair of streams.
    pub async fn serve_on(
        self,
        input: impl AsyncRead + Unpin,
        output: impl AsyncWrite + Unpin,
    ) -> io::Result<()> {
        let read = |connection: Connection| async move {
            let mut input = BufReader::with_capacity(BUFFER_BYTES, input);
            while let Some(line) = next_line(&mut input, connection.max_bytes).await? {
                connection.receive(line).await.hand_over().await;
            }
            Ok(())
        };
        self.converse(read, |messages| output::write(output, messages)).await
    }

    async fn converse<Reading: Future<Output = io::Result<()>>, Writing: Future<Output = io::Result<()>>>(
        self,
        read: impl FnOnce(Connection) -> Reading,
        write: impl FnOnce(mpsc::Receiver<Chunks>) -> Writing,
    ) -> io::Result<()> {
        let (outbox, messages) = outbox();
        let read = async {
            let read = tokio::select! {
                read = read(Connection::new(&self, outbox.clone())) => read,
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
}

impl fmt::Debug for Stdio {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stdio").field("server", &self.server).finish_non_exhaustive()
    }
}
