//! Reads a back end's response, within the bounds on its size and on the memory of all responses.

use std::time::Duration;

use reqwest::header::HeaderMap;
use reqwest::{Response, StatusCode};
use tokio::time::timeout;
use toolcat_spec::Effect;

use super::exchange::{Exchange, Silence};
use crate::memory::{Share, UNCOUNTED_BYTES};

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
            Some(length) => self.reserve(share, weight(length)).await?,
            None => {}
        }
        // A body of unknown length grows only while it leaves room for a whole one, and then waits for that.
        // Otherwise, half-read bodies could fill the memory and wait for each other.
        let whole = most.saturating_mul(COPIES).min(self.room() / 2);
        let mut is_reserved = length.is_some();
        let mut body = Vec::with_capacity(length.unwrap_or(0));
        while let Some(chunk) = response.chunk().await.map_err(Silence::Lost)? {
            let length = body.len() + chunk.len();
            if length > most {
                return Ok(received);
            }
            if !is_reserved && !share.try_resize(weight(length), self.room() - whole) {
                self.reserve(share, whole).await?;
                is_reserved = true;
            }
            body.extend_from_slice(&chunk);
        }
        received.body = Some(body);
        Ok(received)
    }

    fn room(&self) -> usize {
        let bounds = &self.server.bounds;
        if self.tool.effect == Effect::Read { bounds.read_memory() } else { bounds.response_memory }
    }

    async fn reserve(&self, share: &mut Share, bytes: usize) -> Result<(), Silence> {
        if share.try_resize(bytes, self.room()) {
            return Ok(());
        }
        // A write has been applied, so its answer is waited for as long as can be.
        let patience = match self.tool.effect {
            Effect::Read => ROOM_TIME.min(self.time_left() / 2),
            _ => self.time_left() * 9 / 10,
        };
        let cause = "large responses fill their share of `response_memory`";
        timeout(patience, share.await_room(bytes, self.room()))
            .await
            .map_err(|_| Silence::Fault(self.silence(cause, true)))
    }
}

/// What a body of this length counts for. A small one is never crowded out.
fn weight(length: usize) -> usize {
    if length <= UNCOUNTED_BYTES { 0 } else { length.saturating_mul(COPIES) }
}
