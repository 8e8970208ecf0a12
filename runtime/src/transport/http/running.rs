//! A call that has not ended by the time that its response must start.

use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use tokio::sync::mpsc::Receiver;
use tokio::sync::oneshot;
use tokio::time::{Instant, Sleep, sleep};

use crate::BoxFuture;
use crate::channel::{Chunks, Outbox};
use crate::mcp::Answer;

/// The longest that a response stays silent. Load balancers cut one after 30 or 60 s.
pub(super) const QUIET_TIME: Duration = Duration::from_secs(10);

/// The work has a task of its own, so that a client that reads slowly cannot hold up its time limit.
/// Dropping this drops the work.
pub(super) struct Running {
    messages: Receiver<Chunks>,
    answer: oneshot::Receiver<Answer>,
    quiet: Pin<Box<Sleep>>,
}

pub(super) enum Event {
    /// Progress, or a request of the server's.
    Message(Chunks),
    /// Nothing has happened for [`QUIET_TIME`].
    Quiet,
    /// A cancelled call has no answer.
    End(Option<Answer>),
}

impl Running {
    pub fn spawn(
        work: BoxFuture<'static, Option<Answer>>,
        (outbox, messages): (Outbox, Receiver<Chunks>),
    ) -> Self {
        let (finish, answer) = oneshot::channel();
        tokio::spawn(async move {
            tokio::select! {
                biased;
                answer = work => drop(answer.map(|answer| finish.send(answer))),
                () = outbox.closed() => {}
            }
        });
        Self { messages, answer, quiet: Box::pin(sleep(QUIET_TIME)) }
    }

    pub fn poll_event(&mut self, cx: &mut Context<'_>) -> Poll<Event> {
        let event = match self.messages.poll_recv(cx) {
            Poll::Ready(Some(message)) => Event::Message(message),
            Poll::Ready(None) => Event::End(ready!(Pin::new(&mut self.answer).poll(cx)).ok()),
            Poll::Pending => {
                ready!(self.quiet.as_mut().poll(cx));
                Event::Quiet
            }
        };
        self.quiet.as_mut().reset(Instant::now() + QUIET_TIME);
        Poll::Ready(event)
    }
}
