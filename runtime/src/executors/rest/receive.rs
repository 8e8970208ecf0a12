//! Reads a back end's response, within the bounds on its size and on the memory of all responses.

use std::io::Read;
use std::time::Duration;

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use flate2::bufread::{MultiGzDecoder, ZlibDecoder};
use reqwest::header::{CONTENT_ENCODING, CONTENT_TYPE, HeaderMap};
use reqwest::{Response, StatusCode};
use tokio::time::timeout;
use toolcat_spec::Effect;
use toolcat_spec::http::is_json;

use super::exchange::{Exchange, NoResponse};
use crate::memory::{Share, UNCOUNTED_BYTES};

/// A body stands beside its parsed form, and is then written out both as text and as structured content.
const COPIES: usize = 3;

/// How long a read waits for other responses to leave.
const ROOM_TIME: Duration = Duration::from_secs(5);

/// A response that has been read.
pub(super) struct Received {
    pub status: StatusCode,
    pub headers: HeaderMap,
    /// Decompressed, and in UTF-8 if it is text. `None` if it is larger than the back end may send, or is
    /// that of a write and could not be read.
    pub body: Option<Vec<u8>>,
}

impl Exchange<'_> {
    pub(super) async fn receive(
        &self,
        mut response: Response,
        share: &mut Share,
    ) -> Result<Received, NoResponse> {
        let (status, headers) = (response.status(), std::mem::take(response.headers_mut()));
        let read = async {
            let Some(body) = self.read(response, share).await? else { return Ok(None) };
            let body = self.decompress(body, &headers, share).await?.map(|body| to_utf8(body, &headers));
            Ok(body.filter(|body| body.len() as u64 <= self.request.connection.spec.max_response))
        };
        match read.await {
            Ok(body) => Ok(Received { status, headers, body }),
            // The status alone says that a write has succeeded, or has been refused.
            Err(_) if self.keeps_unread_writes() && (status.is_success() || status.is_client_error()) => {
                Ok(Received { status, headers, body: None })
            }
            Err(silence) => Err(silence),
        }
    }

    pub(super) fn keeps_unread_writes(&self) -> bool {
        let body_decides =
            || self.binding.errors.iter().any(|rule| rule.statuses.0 < 300 && !rule.when.is_empty());
        self.tool.effect != Effect::Read && !self.request.connection.spec.strict && !body_decides()
    }

    async fn read(&self, mut response: Response, share: &mut Share) -> Result<Option<Vec<u8>>, NoResponse> {
        let most = self.request.connection.spec.max_response as usize;
        let length = response.content_length().map(|length| usize::try_from(length).unwrap_or(usize::MAX));
        match length {
            Some(length) if length > most => return Ok(None),
            Some(length) => self.reserve(share, weight(length)).await?,
            None => {}
        }
        // A body of unknown length grows only while it leaves room for a whole one, and then waits for that.
        // Otherwise, half-read bodies could fill the memory and wait for each other.
        let whole = self.whole_weight();
        let mut is_reserved = length.is_some();
        let mut body = Vec::with_capacity(length.unwrap_or(0));
        while let Some(chunk) = response.chunk().await.map_err(NoResponse::Lost)? {
            let length = body.len() + chunk.len();
            if length > most {
                return Ok(None);
            }
            if !is_reserved && !share.try_resize(weight(length), self.room() - whole) {
                self.reserve(share, whole).await?;
                is_reserved = true;
            }
            body.extend_from_slice(&chunk);
        }
        Ok(Some(body))
    }

    /// No compression is asked for, but some back ends always use it.
    async fn decompress(
        &self,
        body: Vec<u8>,
        headers: &HeaderMap,
        share: &mut Share,
    ) -> Result<Option<Vec<u8>>, NoResponse> {
        let coding =
            headers.get(CONTENT_ENCODING).map(|coding| coding.as_bytes().trim_ascii().to_ascii_lowercase());
        let decoder: Box<dyn Read + Send> = match coding.as_deref().filter(|_| !body.is_empty()) {
            Some(b"gzip" | b"x-gzip") => Box::new(MultiGzDecoder::new(&body[..])),
            Some(b"deflate") => Box::new(ZlibDecoder::new(&body[..])),
            Some(b"br" | b"zstd" | b"compress") => {
                return Err(NoResponse::Failed(
                    self.no_response("its answer is compressed with neither gzip nor deflate", true),
                ));
            }
            _ => return Ok(Some(body)),
        };
        let most = self.request.connection.spec.max_response;
        share.resize(0);
        self.reserve(share, self.whole_weight()).await?;
        let mut plain = Vec::new();
        let decoded = decoder.take(most + 1).read_to_end(&mut plain);
        share.resize(weight(plain.len()));
        decoded.map_err(|error| {
            NoResponse::Failed(self.no_response(&format!("its answer cannot be decompressed: {error}"), true))
        })?;
        Ok(Some(plain).filter(|plain| plain.len() as u64 <= most))
    }

    /// What is set aside for a body that may be as large as any.
    fn whole_weight(&self) -> usize {
        weight(self.request.connection.spec.max_response as usize).min(self.room() / 2)
    }

    fn room(&self) -> usize {
        let bounds = &self.env.bounds;
        if self.tool.effect == Effect::Read { bounds.read_memory() } else { bounds.response_memory }
    }

    async fn reserve(&self, share: &mut Share, bytes: usize) -> Result<(), NoResponse> {
        if share.try_resize(bytes, self.room()) {
            return Ok(());
        }
        // A write has been applied, so its answer is waited for as long as can be.
        let patience = match self.tool.effect {
            Effect::Read => ROOM_TIME.min(self.time_left() / 2),
            _ => self.time_left() * 9 / 10,
        };
        let cause = "large responses fill their share of `response_memory`";
        Box::pin(timeout(patience, share.await_room(bytes, self.room())))
            .await
            .map_err(|_| NoResponse::Failed(self.no_response(cause, true)))
    }
}

/// What a body of this length counts for. A small one is never crowded out.
fn weight(length: usize) -> usize {
    if length <= UNCOUNTED_BYTES { 0 } else { length.saturating_mul(COPIES) }
}

/// Text in the charset that it declares. Some servers declare one for any file.
fn to_utf8(body: Vec<u8>, headers: &HeaderMap) -> Vec<u8> {
    let media_type = headers.get(CONTENT_TYPE).and_then(|value| value.to_str().ok()).unwrap_or_default();
    let Some((essence, parameters)) = media_type.split_once(';') else { return body };
    let mut pairs = parameters.split(';').filter_map(|pair| pair.split_once('='));
    let label = pairs
        .find(|(name, _)| name.trim().eq_ignore_ascii_case("charset"))
        .map(|pair| pair.1.trim_matches([' ', '"']));
    let is_text = || {
        let essence = essence.trim().to_ascii_lowercase();
        essence.starts_with("text/")
            || is_json(&essence)
            || ["xml", "yaml", "csv", "ndjson"].iter().any(|end| essence.ends_with(end))
    };
    match label.and_then(|label| Encoding::for_label_no_replacement(label.as_bytes())) {
        // Some frameworks label all that they send as Latin-1, but JSON is UTF-8 by its standard.
        Some(encoding) if encoding == WINDOWS_1252 && is_json(essence) && str::from_utf8(&body).is_ok() => {
            body
        }
        Some(encoding) if encoding != UTF_8 && is_text() => {
            encoding.decode(&body).0.into_owned().into_bytes()
        }
        _ => body,
    }
}
