//! Download links. Each is signed and carries its own expiry, so the server keeps nothing for it.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use hmac::{Hmac, Mac};
use jiff::Timestamp;
use sha2::Sha256;

use crate::BoxError;

/// What a link gives access to, and until when.
pub struct Link {
    pub account: String,
    pub document_id: u64,
    pub expires_at: Timestamp,
}

/// Signs links with a key that lasts as long as the documents do: until the process ends.
pub struct Signer(Hmac<Sha256>);

impl Signer {
    pub fn new() -> Result<Self, BoxError> {
        let mut key = [0; 64];
        getrandom::fill(&mut key)?;
        Ok(Self(Hmac::new(&key.into())))
    }

    /// The link as one segment of a URL's path.
    pub fn sign(&self, link: &Link) -> String {
        let claim = format!("{} {} {}", link.expires_at, link.document_id, link.account);
        let signature = self.0.clone().chain_update(&claim).finalize().into_bytes();
        format!("{}.{}", URL_SAFE_NO_PAD.encode(claim), URL_SAFE_NO_PAD.encode(signature))
    }

    /// The link behind a segment, if this signer made it.
    pub fn verify(&self, segment: &str) -> Option<Link> {
        let (claim, signature) = segment.split_once('.')?;
        let (claim, signature) =
            (URL_SAFE_NO_PAD.decode(claim).ok()?, URL_SAFE_NO_PAD.decode(signature).ok()?);
        self.0.clone().chain_update(&claim).verify_slice(&signature).ok()?;
        let mut parts = str::from_utf8(&claim).ok()?.splitn(3, ' ');
        let (expires_at, document_id) = (parts.next()?.parse().ok()?, parts.next()?.parse().ok()?);
        Some(Link { account: parts.next()?.to_owned(), document_id, expires_at })
    }
}
