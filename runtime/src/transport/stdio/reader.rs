//! Reads standard input on a thread of its own. Tokio's reader holds up the runtime's end until a line comes.
//!
//! Most hosts send one call and wait for its answer, and waking another thread costs more than such a call
//! does. So the reading thread starts a lone call itself and writes its answer. Only a call that has to wait
//! moves to the runtime.
//!
//! A handler that computes for long, or a client that does not read, must not stop the reading. So the thread
//! first puts the input down. If it still lies there after [`PATIENCE`], a new thread picks it up.

use std::future::poll_fn;
use std::io::{self, ErrorKind, Read};
use std::pin::Pin;
use std::sync::{Arc, Mutex, Weak};
use std::task::{Context, Poll};
use std::thread;
use std::time::Duration;

use tokio::io::{AsyncRead, BufReader, ReadBuf};
use tokio::runtime::Handle;
use tokio::sync::{Notify, Semaphore, mpsc};
use tokio::time::sleep;

use super::BUFFER_BYTES;
use super::connection::{Connection, Received};
use super::lines::next_line;
use super::output::Stdout;
use crate::lock;

/// How long a lone call may keep the reading thread. The next message waits for at most twice this.
const PATIENCE: Duration = Duration::from_millis(10);

/// As much as a main thread has, where the handlers of a runtime with one thread run.
const STACK_BYTES: usize = 8 << 20;

type Input = BufReader<BlockingStdin>;

struct Reader {
    /// Weak, as a thread that is blocked in a read must not keep the connection open.
    connection: Weak<Connection>,
    max_bytes: usize,
    stdout: Stdout,
    /// One permit, so that at most one thread is at a call.
    lone_call: Semaphore,
    /// How often the input has been put down, and the input while it lies there.
    put_down: Mutex<(u64, Option<Input>)>,
    was_put_down: Notify,
    ended: mpsc::Sender<io::Result<()>>,
}

/// Serves each line until the input ends. Once the future is dropped, no more lines are served.
pub(super) async fn read(connection: Connection, stdout: Stdout) -> io::Result<()> {
    let (connection, (ended, mut end)) = (Arc::new(connection), mpsc::channel(1));
    let reader = Arc::new(Reader {
        connection: Arc::downgrade(&connection),
        max_bytes: connection.max_bytes,
        stdout,
        lone_call: Semaphore::new(1),
        put_down: Mutex::default(),
        was_put_down: Notify::new(),
        ended,
    });
    let mut input = BufReader::with_capacity(BUFFER_BYTES, BlockingStdin);
    loop {
        reader.clone().start_thread(input)?;
        tokio::select! {
            Some(read) = end.recv() => return read,
            neglected = reader.neglected_input() => input = neglected,
        }
    }
}

impl Reader {
    fn start_thread(self: Arc<Self>, input: Input) -> io::Result<()> {
        let runtime = Handle::current();
        let read = move || {
            let mut input = Some(input);
            // Each line has a `block_on` of its own, which renews Tokio's budget for cooperative yielding.
            while let Some(held) = input {
                input = runtime.block_on(self.serve_line(held));
            }
        };
        thread::Builder::new().name("toolcat-stdio".into()).stack_size(STACK_BYTES).spawn(read).map(drop)
    }

    /// Gives the input back if this thread is to go on reading.
    async fn serve_line(&self, mut input: Input) -> Option<Input> {
        let received = match next_line(&mut input, self.max_bytes).await {
            Ok(Some(line)) => self.connection.upgrade()?.receive(line).await,
            end => {
                let _ = self.ended.try_send(end.map(drop));
                return None;
            }
        };
        let Some(_permit) = self.lone_call.try_acquire().ok().filter(|_| input.buffer().is_empty()) else {
            received.hand_over().await;
            return Some(input);
        };
        {
            let put_down = &mut *lock(&self.put_down);
            *put_down = (put_down.0 + 1, Some(input));
        }
        self.was_put_down.notify_one();
        self.start_here(received).await;
        lock(&self.put_down).1.take()
    }

    async fn start_here(&self, received: Received) {
        let (stdout, here) = (self.stdout.clone(), thread::current().id());
        // A write may block, which a thread of the runtime must not.
        let write =
            move |outbox: &_, chunks: &_| thread::current().id() == here && stdout.try_write(outbox, chunks);
        let mut call = Box::pin(received.answer(write));
        if poll_fn(|cx| Poll::Ready(call.as_mut().poll(cx))).await.is_pending() {
            tokio::spawn(call);
        }
    }

    /// Ends when the input has been left lying for too long.
    async fn neglected_input(&self) -> Input {
        loop {
            self.was_put_down.notified().await;
            let before = lock(&self.put_down).0;
            sleep(PATIENCE).await;
            let (count, input) = &mut *lock(&self.put_down);
            if let Some(input) = input.take_if(|_| *count == before) {
                return input;
            }
        }
    }
}

struct BlockingStdin;

impl AsyncRead for BlockingStdin {
    fn poll_read(self: Pin<&mut Self>, _: &mut Context<'_>, out: &mut ReadBuf<'_>) -> Poll<io::Result<()>> {
        loop {
            match io::stdin().read(out.initialize_unfilled()) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                read => return Poll::Ready(read.map(|length| out.advance(length))),
            }
        }
    }
}
