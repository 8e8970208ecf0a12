//! Writes the log to standard error from a thread of its own, so that a reader that stalls holds up no call.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::Duration;

use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;
use tracing_subscriber::{Layer, fmt};

use super::settings::{LogFormat, Settings};

/// The most lines that wait to be written. Any more are counted and dropped.
const BACKLOG: usize = 16_384;

/// How long the end of the program waits for them.
const LAST_LINES_TIME: Duration = Duration::from_secs(2);

enum Entry {
    Line(Vec<u8>),
    /// Dropped once all that came before it is written.
    Mark(#[expect(dead_code)] mpsc::Sender<()>),
}

/// Dropping it waits for the lines that are still to be written.
pub(super) struct Log(Queue);

#[derive(Clone)]
struct Queue {
    entries: SyncSender<Entry>,
    dropped: Arc<AtomicU64>,
}

impl Log {
    /// `None` if the app has set a subscriber of its own.
    pub fn start(settings: &Settings) -> Option<Self> {
        let (entries, waiting) = mpsc::sync_channel(BACKLOG);
        let queue = Queue { entries, dropped: Arc::default() };
        let (writer, dropped) = (queue.clone(), queue.dropped.clone());
        let layer = fmt::layer().with_ansi(false).with_writer(move || writer.clone());
        let layer = match settings.log_format {
            LogFormat::Text => layer.with_target(false).boxed(),
            LogFormat::Json => layer.json().flatten_event(true).boxed(),
        };
        tracing_subscriber::registry().with(layer).with(settings.log.clone()).try_init().ok()?;
        std::thread::spawn(move || write(&waiting, &dropped));
        Some(Self(queue))
    }
}

impl Drop for Log {
    fn drop(&mut self) {
        let (mark, passed) = mpsc::channel();
        let deadline = std::time::Instant::now() + LAST_LINES_TIME;
        while self.0.entries.try_send(Entry::Mark(mark.clone())).is_err()
            && std::time::Instant::now() < deadline
        {
            std::thread::sleep(Duration::from_millis(10));
        }
        drop(mark);
        let _ = passed.recv_timeout(deadline.saturating_duration_since(std::time::Instant::now()));
    }
}

/// The subscriber writes each line in one piece.
impl Write for Queue {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        if self.entries.try_send(Entry::Line(line.into())).is_err() {
            self.dropped.fetch_add(1, Ordering::Relaxed);
        }
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn write(waiting: &Receiver<Entry>, dropped: &AtomicU64) {
    while let Ok(first) = waiting.recv() {
        let entries = Vec::from_iter([first].into_iter().chain(waiting.try_iter().take(BACKLOG)));
        let lines = entries.iter().filter_map(|entry| match entry {
            Entry::Line(line) => Some(line.as_slice()),
            Entry::Mark(_) => None,
        });
        // There is nowhere left to report a failure.
        let _ = io::stderr().write_all(&Vec::from_iter(lines).concat());
        let lines = dropped.swap(0, Ordering::Relaxed);
        if lines > 0 {
            tracing::warn!(lines, "the log was read too slowly, and some of it is lost");
        }
    }
}
