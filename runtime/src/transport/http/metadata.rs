//! Tells clients which issuer's tokens an endpoint takes, as RFC 9728 has it.

use http::header::{ACCESS_CONTROL_ALLOW_HEADERS, ACCESS_CONTROL_ALLOW_ORIGIN, ALLOW, CACHE_CONTROL};
use http::request::Parts;
use http::{HeaderValue, Method, Response, StatusCode};

use super::Transport;
use super::response::{self, ResponseBody};

impl Transport {
    /// `None` if the request is for something else. The document is public, so any page may read it.
    pub(super) fn resource_metadata(&self, head: &Parts) -> Option<Response<ResponseBody>> {
        let (oauth, contract) = (self.access.as_oauth()?, self.server.contract());
        let mut endpoints = contract.endpoints.iter();
        let at = endpoints.position(|endpoint| oauth.is_metadata_path(head.uri.path(), &endpoint.path))?;
        let mut response = match head.method {
            Method::GET | Method::HEAD => {
                let metadata =
                    oauth.metadata(&contract.endpoints[at].path, &contract.name, self.resource(at).scopes);
                response::json(StatusCode::OK, vec![metadata.to_string().into()])
            }
            Method::OPTIONS => response::empty(StatusCode::NO_CONTENT),
            _ => response::empty(StatusCode::METHOD_NOT_ALLOWED),
        };
        let headers = [
            (ALLOW, "GET, HEAD, OPTIONS"),
            (ACCESS_CONTROL_ALLOW_ORIGIN, "*"),
            (ACCESS_CONTROL_ALLOW_HEADERS, "*"),
            (CACHE_CONTROL, "max-age=300"),
        ];
        response.headers_mut().extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
        Some(response)
    }
}
