//! Reads a back end's response, within the bounds on its size and on the memory of all responses.

use std::time::Duration;

use reqwest::header::HeaderMap;
use reqwest::{Response, StatusCode};
use tokio::time::timeout;
use toolcat_spec::Effect;

use super::exchange::{Exchange, Silence};
use crate::memory::Share;

/// A body stands beside its parsed form, and is then written out both as text and as structured content.
const COPIES: usize = 3;

/// How long a read waits for other responses to leave.
const ROOM_TIME: Duration = Duration::from_secs(5);

/// A response that has been read.
pub(super) struct Received {
    pub status: StatusCode,
    pub headers: HeaderMap,
    /// `None` if it is larger than the back end may send.
    pub body: Option<Vec<u8>>,
}

impl Exchange<'_> {
    pub(super) async fn receive(
        &self,
        mut response: Response,
        share: &mut Share,
    ) -> Result<Received, Silence> {
        let most = self.request.connection.spec.max_response as usize;
        let length = response.content_length().map(|length| usize::try_from(length).unwrap_or(usize::MAX));
        let (status, headers) = (response.status(), std::mem::take(response.headers_mut()));
        let mut received = Received { status, headers, body: None };
        match length {
            Some(length) if length > most => return Ok(received),
            Some(length) => self.reserve(share, length.saturating_mul(COPIES)).await?,
            None => {}
        }
        // A body of unknown length grows only while half of the room is free, and then waits for all that
        // it may need. Otherwise, half-read bodies could fill the memory and wait for each other.
        let (mut is_reserved, half) = (length.is_some(), self.server.bounds.read_memory() / 2);
        let mut body = Vec::with_capacity(length.unwrap_or(0));
        while let Some(chunk) = response.chunk().await.map_err(Silence::Lost)? {
            let length = body.len() + chunk.len();
            if length > most {
                return Ok(received);
            }
            if !is_reserved && !share.try_resize(length * COPIES, half) {
                self.reserve(share, most.saturating_mul(COPIES).min(half)).await?;
                is_reserved = true;
            }
            body.extend_from_slice(&chunk);
        }
        received.body = Some(body);
        Ok(received)
    }

    async fn reserve(&self, share: &mut Share, bytes: usize) -> Result<(), Silence> {
        let bounds = &self.server.bounds;
        if self.tool.effect != Effect::Read {
            // It has been applied, so its answer is waited for until the time limit.
            share.await_room(bytes, bounds.response_memory).await;
        } else if !share.try_resize(bytes, bounds.read_memory()) {
            let waited =
                timeout(ROOM_TIME.min(self.time_left() / 2), share.await_room(bytes, bounds.read_memory()));
            let cause = "large responses fill their share of `response_memory`";
            waited.await.map_err(|_| Silence::Fault(self.silence(cause, true)))?;
        }
        Ok(())
    }
}
