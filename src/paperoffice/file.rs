//! A file, with the text that was read from it.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::catalog::types;
use super::error::ServiceError;
use super::pdf;
use crate::BoxError;

pub struct File {
    pub name: String,
    pub bytes: Vec<u8>,
    /// The text of each page.
    pub pages: Vec<String>,
}

impl File {
    /// Reads a PDF or UTF-8 text.
    pub fn new(name: String, bytes: Vec<u8>) -> Result<Self, BoxError> {
        let mut file = Self { name, bytes, pages: Vec::new() };
        file.pages = if file.is_pdf() {
            pdf::page_texts(&file.bytes)?
        } else {
            vec![str::from_utf8(&file.bytes)?.trim_start_matches('\u{feff}').to_owned()]
        };
        Ok(file)
    }

    /// Reads a file that a client has sent, on a thread where a large one holds up no other call.
    pub async fn receive(sent: types::File) -> Result<Self, ServiceError> {
        let name = sent.name.clone();
        let read = tokio::task::spawn_blocking(move || Self::new(sent.name, STANDARD.decode(sent.content)?));
        read.await.ok().and_then(Result::ok).ok_or(ServiceError::Unreadable { name })
    }

    pub fn is_pdf(&self) -> bool {
        self.bytes.starts_with(b"%PDF-")
    }

    /// The bytes that it takes in storage.
    pub fn size(&self) -> usize {
        self.bytes.len() + self.pages.iter().map(|text| size_of::<String>() + text.len()).sum::<usize>()
    }
}
