//! Writes messages, one a line.

use std::io::{self, Write};
use std::pin::Pin;
use std::task::{Context, Poll};
use std::thread;

use tokio::io::{AsyncWrite, AsyncWriteExt, BufWriter};
use tokio::runtime::Handle;
use tokio::sync::{mpsc, oneshot};

use super::BUFFER_BYTES;
use crate::channel::Chunks;

pub(super) async fn write(
    output: impl AsyncWrite + Unpin,
    mut messages: mpsc::Receiver<Chunks>,
) -> io::Result<()> {
    let mut output = BufWriter::with_capacity(BUFFER_BYTES, output);
    while let Some(chunks) = messages.recv().await {
        for chunk in chunks {
            output.write_all(&chunk).await?;
        }
        output.write_all(b"\n").await?;
        if messages.is_empty() {
            output.flush().await?;
        }
    }
    Ok(())
}

/// Writes on one thread of its own. Tokio's standard output copies each piece, and hands it to a pool.
pub(super) async fn write_to_stdout(messages: mpsc::Receiver<Chunks>) -> io::Result<()> {
    let (runtime, (finish, written)) = (Handle::current(), oneshot::channel());
    thread::Builder::new().spawn(move || finish.send(runtime.block_on(write(BlockingStdout, messages))))?;
    written.await.map_err(io::Error::other)?
}

struct BlockingStdout;

impl AsyncWrite for BlockingStdout {
    fn poll_write(self: Pin<&mut Self>, _: &mut Context<'_>, bytes: &[u8]) -> Poll<io::Result<usize>> {
        Poll::Ready(io::stdout().write_all(bytes).map(|()| bytes.len()))
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(io::stdout().flush())
    }

    fn poll_shutdown(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.poll_flush(context)
    }
}
