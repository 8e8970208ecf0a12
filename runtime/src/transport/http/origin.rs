//! Which web pages may call a service: the `Origin` check, and CORS.

use http::header::{
    ACCESS_CONTROL_ALLOW_HEADERS, ACCESS_CONTROL_ALLOW_METHODS, ACCESS_CONTROL_ALLOW_ORIGIN,
    ACCESS_CONTROL_EXPOSE_HEADERS, ACCESS_CONTROL_MAX_AGE, ACCESS_CONTROL_REQUEST_HEADERS, HOST, ORIGIN,
    VARY,
};
use http::request::Parts;
use http::uri::Authority;
use http::{HeaderMap, HeaderValue, Method, StatusCode};

use super::header;
use super::response::{METHODS, Rejection};

/// The origins that the user has allowed.
#[derive(Clone, Default)]
pub(super) struct Origins(Vec<String>);

impl Origins {
    pub fn allow(&mut self, origin: &str) {
        self.0.push(origin.trim().trim_end_matches('/').to_owned());
    }

    fn lists(&self, origin: &str) -> bool {
        self.0.iter().any(|allowed| allowed == "*" || allowed.eq_ignore_ascii_case(origin))
    }

    /// An origin that merely equals the `Host` does not pass, as DNS rebinding makes the two agree.
    pub fn check(&self, head: &Parts) -> Result<(), Rejection> {
        let is_local = |origin: &str| {
            let authority = origin.strip_prefix("http://").or_else(|| origin.strip_prefix("https://"));
            authority.is_some_and(is_loopback) && has_loopback_host(head)
        };
        match header(&head.headers, ORIGIN) {
            Some(origin) if !self.lists(origin) && !is_local(origin) => {
                Err(Rejection::new(StatusCode::FORBIDDEN, "Requests from this `Origin` are not allowed."))
            }
            _ => Ok(()),
        }
    }

    pub fn add_cors_headers(&self, head: &Parts, response: &mut HeaderMap) {
        if self.0.is_empty() {
            return;
        }
        response.append(VARY, HeaderValue::from_static("Origin"));
        let is_listed =
            |_: &&HeaderValue| header(&head.headers, ORIGIN).is_some_and(|origin| self.lists(origin));
        let Some(origin) = head.headers.get(ORIGIN).filter(is_listed) else { return };
        response.insert(ACCESS_CONTROL_ALLOW_ORIGIN, origin.clone());
        if head.method == Method::OPTIONS {
            response.insert(ACCESS_CONTROL_ALLOW_METHODS, HeaderValue::from_static(METHODS));
            response.insert(ACCESS_CONTROL_MAX_AGE, HeaderValue::from_static("7200"));
            // The names of `Mcp-Param-*` headers depend on the tool, so no fixed list would do.
            if let Some(names) = head.headers.get(ACCESS_CONTROL_REQUEST_HEADERS) {
                response.insert(ACCESS_CONTROL_ALLOW_HEADERS, names.clone());
            }
        } else {
            let exposed = HeaderValue::from_static("Mcp-Session-Id, WWW-Authenticate, Retry-After");
            response.insert(ACCESS_CONTROL_EXPOSE_HEADERS, exposed);
        }
    }
}

/// HTTP/2 has the host in the URI, and HTTP/1 may have it in both places.
pub(super) fn has_loopback_host(head: &Parts) -> bool {
    let hosts = [header(&head.headers, HOST), head.uri.authority().map(Authority::as_str)];
    hosts != [None, None] && hosts.into_iter().flatten().all(is_loopback)
}

fn is_loopback(authority: &str) -> bool {
    let with_port = authority.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok());
    let host = with_port.map_or(authority, |(host, _)| host);
    host.eq_ignore_ascii_case("localhost") || host == "127.0.0.1" || host == "[::1]"
}
