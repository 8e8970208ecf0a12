//! Writes messages, one a line.

use std::future::poll_fn;
use std::io::{self, Write};
use std::sync::{Arc, Mutex};
use std::task::{Poll, ready};
use std::thread;

use tokio::io::{AsyncWrite, AsyncWriteExt, BufWriter};
use tokio::runtime::Handle;
use tokio::sync::{mpsc, oneshot};

use super::BUFFER_BYTES;
use crate::channel::{Chunks, Outbox};
use crate::lock;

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

/// Standard output. Tokio's own copies each piece, and hands it to a pool of threads.
///
/// A message leaves the outbox and is written under one lock. So whoever holds that lock and finds the outbox
/// empty may write, and overtakes no message.
#[derive(Clone)]
pub(super) struct Stdout(Arc<Mutex<io::BufWriter<io::Stdout>>>);

impl Stdout {
    pub fn new() -> Self {
        Self(Arc::new(Mutex::new(io::BufWriter::with_capacity(BUFFER_BYTES, io::stdout()))))
    }

    /// Writes the messages of the outbox, on a thread of its own, until it closes.
    pub async fn write_queued(self, mut messages: mpsc::Receiver<Chunks>) -> io::Result<()> {
        let write = poll_fn(move |cx| {
            let output = &mut *lock(&self.0);
            while let Some(chunks) = ready!(messages.poll_recv(cx)) {
                write_line(output, &chunks, messages.is_empty())?;
            }
            Poll::Ready(Ok(()))
        });
        let (runtime, (finish, written)) = (Handle::current(), oneshot::channel());
        thread::Builder::new().spawn(move || finish.send(runtime.block_on(write)))?;
        written.await.map_err(io::Error::other)?
    }

    /// Writes a message on this thread, if no other waits. After a failure the message is to be queued too:
    /// the writing thread then fails alike, and ends the connection.
    pub fn try_write(&self, outbox: &Outbox, chunks: &Chunks) -> bool {
        self.0.try_lock().is_ok_and(|mut output| {
            outbox.capacity() == outbox.max_capacity() && write_line(&mut *output, chunks, true).is_ok()
        })
    }
}

fn write_line(output: &mut impl Write, chunks: &Chunks, flush: bool) -> io::Result<()> {
    chunks.iter().try_for_each(|chunk| output.write_all(chunk))?;
    output.write_all(b"\n")?;
    if flush { output.flush() } else { Ok(()) }
}
