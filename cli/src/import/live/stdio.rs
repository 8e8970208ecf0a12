//! A server that runs as a child process.

use std::ffi::OsString;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{self, Child, Command};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::Value;
use toolcat_codegen::internal::json::Json;

use super::{MAX_BYTES, Miss, Transport, answers, reply_to, too_large, too_slow};
use crate::failure::{Failure, Outcome};

/// How long a server has to exit by itself once its input is closed.
const GRACE: Duration = Duration::from_secs(2);

pub struct Stdio {
    /// Its program. The arguments may hold a secret.
    pub name: String,
    child: Child,
    lines: Receiver<Vec<u8>>,
    timeout: Duration,
}

impl Stdio {
    pub fn start(command: &[OsString], timeout: Duration) -> Outcome<Self> {
        let words: Vec<OsString> = match command {
            [line] if !Path::new(line).exists() => {
                line.to_string_lossy().split_whitespace().map(Into::into).collect()
            }
            words => words.to_vec(),
        };
        let (program, arguments) =
            words.split_first().ok_or_else(|| Failure::Usage("`--stdio` needs a command".into()))?;
        let name = format!("`{}`", program.display());
        let mut child = (Command::new(program)
            .args(arguments)
            .stdin(process::Stdio::piped())
            .stdout(process::Stdio::piped()))
        .spawn()
        .map_err(|error| Failure::Error(format!("cannot run {name}: {error}")))?;
        let mut output = BufReader::new(child.stdout.take().expect("the output is piped"));
        let (sender, lines) = mpsc::sync_channel(1);
        thread::spawn(move || {
            let mut line = Vec::new();
            while output.by_ref().take(MAX_BYTES + 1).read_until(b'\n', &mut line).is_ok_and(|read| read > 0)
                && sender.send(std::mem::take(&mut line)).is_ok()
            {}
        });
        Ok(Self { name, child, lines, timeout })
    }

    /// A server that has gone shows as the end of its output.
    fn write(&mut self, message: &Value) {
        if let Some(input) = &mut self.child.stdin {
            let _ = input.write_all(format!("{message}\n").as_bytes());
        }
    }
}

impl Transport for Stdio {
    fn send(&mut self, message: &Value, _: Option<&str>) -> Result<Option<Json>, Miss> {
        self.write(message);
        if message.get("id").is_none() {
            return Ok(None);
        }
        let deadline = Instant::now() + self.timeout;
        loop {
            let left =
                deadline.checked_duration_since(Instant::now()).ok_or_else(|| too_slow(self.timeout))?;
            let line = self.lines.recv_timeout(left).map_err(|error| match error {
                RecvTimeoutError::Timeout => too_slow(self.timeout),
                RecvTimeoutError::Disconnected => Miss::Failed("it ended before it answered".into()),
            })?;
            if line.len() as u64 > MAX_BYTES {
                return Err(too_large());
            }
            // Many servers also print a banner or a log there.
            let Ok(received) = serde_json::from_slice::<Json>(&line) else { continue };
            if answers(&received, message) {
                return Ok(Some(received));
            }
            reply_to(&received).iter().for_each(|reply| self.write(reply));
        }
    }
}

impl Drop for Stdio {
    fn drop(&mut self) {
        self.child.stdin = None;
        let deadline = Instant::now() + GRACE;
        while matches!(self.child.try_wait(), Ok(None)) && Instant::now() < deadline {
            thread::sleep(Duration::from_millis(5));
        }
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
