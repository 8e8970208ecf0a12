//! Reads a request's body, within the bounds on its size, its time, and the memory of all bodies.

use std::pin::pin;
use std::sync::Arc;

use bytes::{Buf, BufMut, Bytes};
use http::header::CONTENT_TYPE;
use http::{HeaderMap, StatusCode};
use http_body::Body;
use http_body_util::BodyExt;

use super::response::{JSON, Rejection};
use super::{header, media_type};
use crate::Bounds;
use crate::invoke::MemoryHold;
use crate::mcp::Protocol;
use crate::mcp::{Incoming, too_long};
use crate::memory::{Memory, VALUE_BYTES};

/// The request's message, and its share of `memory`, which its calls keep until they end. The share
/// grows as the body arrives, so a mere `Content-Length` takes none.
pub(super) async fn read(
    memory: &Memory,
    headers: &HeaderMap,
    body: impl Body,
    server: &Protocol,
) -> Result<(Incoming, MemoryHold), Rejection> {
    let bounds = &server.env.bounds;
    // A web page can send any other type without asking first.
    if !header(headers, CONTENT_TYPE).is_some_and(|sent| media_type(sent).eq_ignore_ascii_case(JSON)) {
        let message = "Send `Content-Type: application/json`.";
        return Err(Rejection::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, message));
    }
    let (mut share, most) = (memory.share(), bounds.request_memory);
    let mut weigh = |bytes: usize| match share.try_resize(bytes, most) {
        true => Ok(()),
        false => Err(Rejection::unavailable(&format!("Large requests hold at most {most} bytes at once."))),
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
    let mut incoming = Incoming::parse(&text, bounds, &mut values_left)?;
    weigh(text.len() + (bounds.message_values - values_left) * VALUE_BYTES)?;
    incoming.keep_digits(server, &text);
    Ok((incoming, (!share.is_empty()).then(|| Arc::new(share) as _)))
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
        if length > text.capacity() {
            // Each growth copies the text. So it takes large steps, though never past the stated length.
            let to_come = usize::try_from(body.size_hint().lower()).unwrap_or(usize::MAX);
            text.reserve(data.remaining() + to_come.min(length.saturating_mul(15)));
        }
        text.put(data);
    }
}
