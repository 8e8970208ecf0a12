//! The HTTP client for back ends and OAuth issuers, and the tests of their addresses.

use std::error::Error;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use reqwest::{Client, Url, redirect, retry};
use rustls::crypto::{CryptoProvider, ring};
use rustls::{ClientConfig, RootCertStore};
use rustls_platform_verifier::BuilderVerifierExt;

const CONNECT_TIME: Duration = Duration::from_secs(5);

/// Below the 5 s after which Node and Apache close a connection. A write that meets such a close
/// has an unknown outcome.
const IDLE_TIME: Duration = Duration::from_secs(4);

/// A client for one origin, which neither follows a redirect nor repeats a request.
#[doc(hidden)]
pub fn http_client(origin: &Url) -> Result<Client, Box<dyn Error + Send + Sync>> {
    // Unlike aws-lc-rs, ring builds in seconds. A program that installs another provider gets that one.
    #[allow(deprecated, reason = "rustls marks it for having no post-quantum key exchange")]
    let own = || Arc::new(ring::default_provider());
    let provider = CryptoProvider::get_default().cloned().unwrap_or_else(own);
    let tls = ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions()?;
    // Plain HTTP must work on a machine that has no certificates.
    let tls = match origin.scheme() {
        "https" => tls.with_platform_verifier()?,
        _ => tls.with_root_certificates(RootCertStore::empty()),
    };
    let builder = Client::builder()
        .tls_backend_preconfigured(tls.with_no_client_auth())
        .user_agent(concat!("toolcat/", env!("CARGO_PKG_VERSION")))
        .redirect(redirect::Policy::none())
        .retry(retry::never())
        .connect_timeout(CONNECT_TIME)
        .pool_idle_timeout(IDLE_TIME);
    // A proxy could read the credentials of plain HTTP, and its loopback is not this machine's.
    let is_direct = origin.scheme() != "https" || is_loopback(origin);
    Ok(if is_direct { builder.no_proxy() } else { builder }.build()?)
}

pub(crate) fn is_loopback(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']', '.']);
    let address = host.parse::<IpAddr>().map(|address| address.to_canonical());
    host == "localhost" || address.is_ok_and(|address| address.is_loopback() || address.is_unspecified())
}

/// Whether a URL names no user and ends with its path.
pub(crate) fn is_plain(url: &Url) -> bool {
    url.username().is_empty() && url.password().is_none() && url.query().or(url.fragment()).is_none()
}
