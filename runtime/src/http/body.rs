//! Reads a request's body, within the bounds on its size, its time, and the memory of all bodies.

use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use bytes::{Buf, BufMut, Bytes};
use http::header::CONTENT_TYPE;
use http::{HeaderMap, StatusCode};
use http_body::Body;
use http_body_util::BodyExt;

use super::response::{JSON, Rejection};
use super::{header, media_type};
use crate::Bounds;
use crate::mcp::{Incoming, too_long};
use crate::pipeline::Held;

/// A request up to this weight is not counted, so that large uploads cannot crowd out ordinary calls.
const UNCOUNTED_BYTES: usize = 32 << 10;

/// About what a parsed JSON value takes beside its text.
const VALUE_BYTES: usize = 100;

/// The bytes that a service's large requests hold.
#[derive(Clone, Default)]
pub(super) struct Memory(Arc<AtomicUsize>);

/// One request's part of the [`Memory`]. It grows as the body arrives, so a mere `Content-Length` takes none.
struct Share {
    memory: Memory,
    bytes: usize,
}

impl Memory {
    /// The request's message, and its share, which its calls keep until they end.
    pub async fn read(
        &self,
        headers: &HeaderMap,
        body: impl Body,
        bounds: &Bounds,
    ) -> Result<(Incoming, Held), Rejection> {
        // A web page can send any other type without asking first.
        if !header(headers, CONTENT_TYPE).is_some_and(|sent| media_type(sent).eq_ignore_ascii_case(JSON)) {
            let message = "Send `Content-Type: application/json`.";
            return Err(Rejection::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, message));
        }
        let mut share = None;
        let mut weigh = |bytes: usize| match bytes {
            ..=UNCOUNTED_BYTES => Ok(()),
            _ => share.get_or_insert_with(|| Share { memory: self.clone(), bytes: 0 }).grow_to(bytes, bounds),
        };
        // The timer is only made if the body is not there yet.
        let text = tokio::select! {
            biased;
            text = collect(body, bounds, &mut weigh) => text?,
            () = async { tokio::time::sleep(bounds.body_time).await } => {
                let message = format!("The body must arrive within {:?}.", bounds.body_time);
                return Err(Rejection::new(StatusCode::REQUEST_TIMEOUT, &message));
            }
        };
        let mut values_left = bounds.message_values;
        let incoming = Incoming::parse(&text, bounds, &mut values_left)?;
        weigh(text.len() + (bounds.message_values - values_left) * VALUE_BYTES)?;
        Ok((incoming, share.map(|share| Arc::new(share) as _)))
    }
}

async fn collect(
    body: impl Body,
    bounds: &Bounds,
    mut weigh: impl FnMut(usize) -> Result<(), Rejection>,
) -> Result<Bytes, Rejection> {
    if body.size_hint().lower() > bounds.message_bytes as u64 {
        return Err(too_long(bounds).into());
    }
    let (mut body, mut text) = (pin!(body), Vec::new());
    loop {
        let Some(frame) = body.frame().await else { return Ok(text.into()) };
        let frame =
            frame.map_err(|_| Rejection::new(StatusCode::BAD_REQUEST, "The body could not be read."))?;
        let Ok(mut data) = frame.into_data() else { continue };
        let length = text.len() + data.remaining();
        if length > bounds.message_bytes {
            return Err(too_long(bounds).into());
        }
        weigh(length)?;
        if text.is_empty() && body.is_end_stream() {
            return Ok(data.copy_to_bytes(length));
        }
        text.put(data);
    }
}

impl Share {
    /// A request that is alone always fits.
    fn grow_to(&mut self, bytes: usize, bounds: &Bounds) -> Result<(), Rejection> {
        let others = self.memory.0.fetch_add(bytes - self.bytes, Relaxed) - self.bytes;
        self.bytes = bytes;
        if others > 0 && others + bytes > bounds.request_memory {
            let most = bounds.request_memory;
            return Err(Rejection::unavailable(&format!(
                "Large requests hold at most {most} bytes at once."
            )));
        }
        Ok(())
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        self.memory.0.fetch_sub(self.bytes, Relaxed);
    }
}
