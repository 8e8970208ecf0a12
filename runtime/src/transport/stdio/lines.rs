//! Reads messages, one a line.

use std::io;

use tokio::io::{AsyncBufRead, AsyncBufReadExt, AsyncReadExt};

use super::BUFFER_BYTES;

pub(super) enum Line {
    Whole(Vec<u8>),
    TooLong,
}

/// `None` at the end of the input. A line that is too long is read past, not kept.
pub(super) async fn next_line(
    input: &mut (impl AsyncBufRead + Unpin),
    max_bytes: usize,
) -> io::Result<Option<Line>> {
    let mut line = Vec::new();
    input.take((max_bytes as u64).saturating_add(1)).read_until(b'\n', &mut line).await?;
    if line.len() <= max_bytes || line.ends_with(b"\n") {
        return Ok((!line.is_empty()).then_some(Line::Whole(line)));
    }
    while !line.is_empty() && !line.ends_with(b"\n") {
        line.clear();
        input.take(BUFFER_BYTES as u64).read_until(b'\n', &mut line).await?;
    }
    Ok(Some(Line::TooLong))
}
