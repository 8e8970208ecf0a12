//! Standard input that a signal can end. Tokio's own holds up the runtime's end until a line comes.

use std::io::{self, BufRead, BufReader, ErrorKind};
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use bytes::Bytes;
use tokio::io::{AsyncRead, ReadBuf};
use tokio::sync::mpsc;

use crate::BoxFuture;

pub(super) struct Input {
    chunks: mpsc::Receiver<io::Result<Bytes>>,
    unread: Bytes,
    /// `None` once it has ended.
    stop: Option<BoxFuture<'static, ()>>,
}

impl Input {
    pub fn until(stop: BoxFuture<'static, ()>) -> io::Result<Self> {
        let (sender, chunks) = mpsc::channel(1);
        std::thread::Builder::new().spawn(move || {
            let mut input = BufReader::with_capacity(super::BUFFER_BYTES, io::stdin().lock());
            loop {
                let chunk = match input.fill_buf() {
                    Ok([]) => return,
                    Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                    read => read.map(Bytes::copy_from_slice),
                };
                input.consume(chunk.as_ref().map_or(0, Bytes::len));
                if sender.blocking_send(chunk).is_err() {
                    return;
                }
            }
        })?;
        Ok(Self { chunks, unread: Bytes::new(), stop: Some(stop) })
    }
}

impl AsyncRead for Input {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        out: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        if self.stop.as_mut().is_none_or(|stop| stop.as_mut().poll(cx).is_ready()) {
            self.stop = None;
            return Poll::Ready(Ok(()));
        }
        if self.unread.is_empty() {
            self.unread = ready!(self.chunks.poll_recv(cx)).transpose()?.unwrap_or_default();
        }
        let length = self.unread.len().min(out.remaining());
        out.put_slice(&self.unread.split_to(length));
        Poll::Ready(Ok(()))
    }
}
