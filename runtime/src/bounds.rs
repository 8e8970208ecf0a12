//! The most that a server takes from its clients.

use std::time::Duration;

/// The most that a server takes from its clients, whatever the catalog says. Past a bound, it refuses
/// at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    /// Bytes in an HTTP body or a line of stdio. The default is 64 MiB.
    pub message_bytes: usize,
    /// JSON values in a message. The default is 1,000,000.
    pub message_values: usize,
    /// Messages in a batch. The default is 32.
    pub batch_messages: usize,
    /// How long a request's headers may take to arrive. The default is 30 s.
    pub header_time: Duration,
    /// How long a connection may stay idle between requests. The default is 620 s, as a load balancer
    /// must close first, and Google Cloud's waits 600 s.
    pub idle_time: Duration,
    /// How long a request's body may take to arrive. The default is 2 minutes.
    pub body_time: Duration,
    /// How long a client may read none of its response. The default is 30 s.
    pub send_time: Duration,
    /// Bytes that the large HTTP requests hold together, until their calls end. The default is 512 MiB.
    pub request_memory: usize,
    /// Bytes that the large responses hold together, until they are sent. The default is 512 MiB.
    pub response_memory: usize,
    /// Open HTTP connections. The default is 10,000, or fewer if the process may not open enough files.
    pub connections: usize,
    /// Calls that run or wait, those whose client has gone included. The default is 10,000.
    pub calls: usize,
    /// MCP sessions. A further one ends the one that has been idle longest. The default is 100,000.
    pub sessions: usize,
    /// MCP sessions of one token. A further one ends that token's idlest. The default is 1,000.
    pub sessions_per_token: usize,
    /// How long an unused MCP session lasts. The default is 7 days.
    pub session_idle_time: Duration,
    /// How long a shutdown waits for running calls before it stops them. The default is 30 s.
    pub shutdown_time: Duration,
}

impl Default for Bounds {
    fn default() -> Self {
        Self {
            message_bytes: 64 << 20,
            message_values: 1_000_000,
            batch_messages: 32,
            header_time: Duration::from_secs(30),
            idle_time: Duration::from_secs(620),
            body_time: Duration::from_secs(120),
            send_time: Duration::from_secs(30),
            request_memory: 512 << 20,
            response_memory: 512 << 20,
            connections: 10_000,
            calls: 10_000,
            sessions: 100_000,
            sessions_per_token: 1_000,
            session_idle_time: Duration::from_secs(7 * 24 * 3600),
            shutdown_time: Duration::from_secs(30),
        }
    }
}

impl Bounds {
    /// The part of `response_memory` that reads may fill. The rest is for writes, whose results must be kept.
    pub(crate) fn read_memory(&self) -> usize {
        self.response_memory / 2
    }
}
