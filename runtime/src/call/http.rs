//! The HTTP request that a call came in.

use std::net::IpAddr;

use http::HeaderMap;
use http::header::AsHeaderName;
use http::request::Parts;

use super::Call;

/// What [`header`] gives for a value that cannot be trusted. It matches nothing.
pub(crate) const UNREADABLE: &str = "\u{fffd}";

pub(crate) struct HttpRequest {
    pub head: Parts,
    /// The caller's address, as trusted proxies report it.
    pub peer: Option<IpAddr>,
}

impl HttpRequest {
    pub fn header(&self, name: impl AsHeaderName) -> Option<&str> {
        header(&self.head.headers, name).filter(|value| *value != UNREADABLE)
    }
}

impl<S> Call<S> {
    /// The value of a request header. `None` if it is missing, is not ASCII or was sent with two different
    /// values, and if the call did not come over HTTP.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.context.request.header(name)
    }

    /// All the request's headers, if the call came over HTTP.
    pub fn headers(&self) -> Option<&HeaderMap> {
        Some(&self.context.request.http.as_ref()?.head.headers)
    }

    /// The address that the request came from. Behind a
    /// [trusted proxy](crate::http::Access::trusted_proxies), it is that of the proxy's client.
    pub fn peer(&self) -> Option<IpAddr> {
        self.context.request.http.as_ref()?.peer
    }
}

/// A header's value, trimmed. One that is not ASCII, or is sent with two values, is [`UNREADABLE`]: a proxy
/// might have gone by the other value.
pub(crate) fn header(headers: &HeaderMap, name: impl AsHeaderName) -> Option<&str> {
    let mut values = headers.get_all(name).iter();
    let value = values.next()?;
    let text = value.to_str().ok().filter(|_| values.all(|other| other == value));
    Some(text.map_or(UNREADABLE, str::trim_ascii))
}

pub(crate) fn bearer_token(authorization: &str) -> Option<&str> {
    let (scheme, token) = authorization.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim_start())
}
