//! Who may use an HTTP service, and as which caller.

use std::fmt;
use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::sync::Arc;

use http::header::{AUTHORIZATION, WWW_AUTHENTICATE};
use http::request::Parts;
use http::{StatusCode, Version};

use super::header;
use super::origin::has_loopback_host;
use super::peer::PeerSource;
use super::proxy::{AddressRange, caller_address, is_forwarding, is_trusted};
use super::response::Rejection;
use crate::call::HttpRequest;
use crate::call::http::bearer_token;
use crate::{AuthError, Authenticator, BoxFuture, Caller};

/// Changes the caller that a token gives, or refuses it.
pub(crate) type CallerMap =
    Arc<dyn Fn(Caller) -> BoxFuture<'static, Result<Caller, AuthError>> + Send + Sync>;

/// Who may use an HTTP service. There is no default.
#[derive(Clone)]
pub struct Access {
    kind: Kind,
    peer: PeerSource,
    proxies: Vec<AddressRange>,
    /// In the order that they apply.
    pub(crate) maps: Vec<CallerMap>,
}

#[derive(Clone)]
enum Kind {
    Tokens(Arc<dyn Authenticator>),
    #[cfg(feature = "oauth")]
    OAuth(Arc<super::OAuth>),
    Anonymous,
    Local(Caller),
}

/// What a request is for.
#[derive(Clone, Copy, Default)]
#[cfg_attr(not(feature = "oauth"), expect(dead_code))]
pub(super) struct Resource<'a> {
    /// That of the MCP endpoint. `None` is another route of the service.
    pub path: Option<&'a str>,
    /// The scopes to ask for.
    pub scopes: &'a [String],
}

/// What is wrong with a request's token.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Denial {
    Missing,
    Invalid,
    Scope,
}

impl Access {
    /// Those who send a bearer token that this authenticator knows.
    pub fn authenticator(authenticator: impl Authenticator) -> Self {
        Self::new(Kind::Tokens(Arc::new(authenticator)))
    }

    /// Those who send an access token that an OAuth issuer has made for this service.
    #[cfg(feature = "oauth")]
    pub fn oauth(oauth: super::OAuth) -> Self {
        Self::new(Kind::OAuth(Arc::new(oauth)))
    }

    #[cfg(feature = "oauth")]
    pub(super) fn as_oauth(&self) -> Option<&super::OAuth> {
        if let Kind::OAuth(oauth) = &self.kind { Some(oauth) } else { None }
    }

    #[cfg(all(feature = "oauth", feature = "program"))]
    pub(crate) fn as_authenticator(&self) -> Option<&Arc<dyn Authenticator>> {
        if let Kind::Tokens(authenticator) = &self.kind { Some(authenticator) } else { None }
    }

    /// Everybody, on the default plan. Each peer address (for IPv6, each /64) is an account, and
    /// requests whose address is unknown share one. Behind a proxy it needs [`Self::trusted_proxies`].
    pub fn anonymous() -> Self {
        Self::new(Kind::Anonymous)
    }

    /// This user's programs on this machine, as one account on the default plan. It serves only a
    /// loopback peer that sends a loopback `Host` and no forwarding header. On Linux, the peer must also
    /// run as the server's own system user, or as root.
    pub fn local() -> Self {
        Self::new(Kind::Local(Caller::local()))
    }

    fn new(kind: Kind) -> Self {
        Self { kind, peer: PeerSource::Listener, proxies: Vec::new(), maps: Vec::new() }
    }

    /// Passes the caller of each token through this function, which can change its account, plan or scopes by
    /// its [claims](Caller::claims), or refuse it. It runs for every request. Local and anonymous callers have
    /// no token, and do not pass through it.
    #[must_use]
    pub fn map_caller<F>(mut self, map: impl Fn(Caller) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Result<Caller, AuthError>> + Send + 'static,
    {
        self.maps.push(Arc::new(move |caller| Box::pin(map(caller))));
        self
    }

    /// Takes a caller's address from the forwarding headers of requests that come from these proxies. Under
    /// anonymous access, a request that any other has forwarded is refused.
    #[must_use]
    pub fn trusted_proxies(mut self, proxies: impl IntoIterator<Item = AddressRange>) -> Self {
        self.proxies.extend(proxies);
        self
    }

    /// Says how to find the other end of a request's connection, which local and anonymous access need.
    /// Only an app that is not served by [`serve`](super::serve) has to.
    #[must_use]
    pub fn socket_from(self, socket: fn(&Parts) -> Option<SocketAddr>) -> Self {
        Self { peer: PeerSource::Socket(socket), ..self }
    }

    /// Says how to find a caller's address, for an app that works it out itself. Anonymous access then
    /// looks at no forwarding header. An address names no system user, so give local access
    /// [`Self::socket_from`].
    #[must_use]
    pub fn peer_from(self, peer: fn(&Parts) -> Option<IpAddr>) -> Self {
        Self { peer: PeerSource::Address(peer), ..self }
    }

    /// The request as its calls see it.
    pub(super) fn describe(&self, head: Parts) -> Arc<HttpRequest> {
        let peer = match self.peer.address(&head) {
            peer if is_trusted(&self.proxies, peer) => {
                caller_address(&self.proxies, peer, &head.headers).ok().flatten()
            }
            peer => peer,
        };
        Arc::new(HttpRequest { head, peer })
    }

    fn visitor_address(&self, head: &Parts) -> Result<Option<IpAddr>, Rejection> {
        let peer = self.peer.address(head);
        match self.peer {
            PeerSource::Address(_) if self.proxies.is_empty() => Ok(peer),
            _ => caller_address(&self.proxies, peer, &head.headers),
        }
    }

    /// Whether a caller stays the same from request to request. An address may change.
    pub(super) fn has_stable_callers(&self) -> bool {
        !matches!(self.kind, Kind::Anonymous)
    }

    /// Whether a client can connect with a token that a person has made, and whether by OAuth.
    pub(super) fn ways_to_sign_in(&self) -> (bool, bool) {
        match &self.kind {
            Kind::Tokens(_) => (true, false),
            #[cfg(feature = "oauth")]
            Kind::OAuth(oauth) => (oauth.takes_other_tokens(), true),
            Kind::Anonymous | Kind::Local(_) => (false, false),
        }
    }

    /// Whether local access would let this request in.
    pub(super) async fn is_local_request(&self, head: &Parts) -> bool {
        check_local(head, self.peer).await.is_ok()
    }

    pub(super) fn is_local(&self) -> bool {
        matches!(self.kind, Kind::Local(_))
    }

    #[cfg(feature = "program")]
    pub(crate) fn asks_for_tokens(&self) -> bool {
        !matches!(self.kind, Kind::Local(_) | Kind::Anonymous)
    }

    /// Lets a request for the docs or the server's health in.
    pub(super) async fn admit_reader(&self, head: &Parts) -> Result<(), Rejection> {
        match self.kind {
            Kind::Local(_) => check_local(head, self.peer).await,
            _ => Ok(()),
        }
    }

    pub(super) async fn identify(&self, head: &Parts, resource: Resource<'_>) -> Result<Caller, Rejection> {
        let unauthorized = |denial, message| {
            Rejection::new(StatusCode::UNAUTHORIZED, message)
                .with_header(WWW_AUTHENTICATE, &self.challenge(denial, resource))
        };
        let token = || {
            let token = header(&head.headers, AUTHORIZATION).and_then(bearer_token);
            token.ok_or_else(|| {
                unauthorized(Denial::Missing, "Send an access token as `Authorization: Bearer <token>`.")
            })
        };
        let mut checked = match &self.kind {
            Kind::Local(caller) => return check_local(head, self.peer).await.map(|()| caller.clone()),
            Kind::Anonymous => return self.visitor_address(head).map(visitor),
            Kind::Tokens(authenticator) => authenticator.authenticate(token()?).await,
            #[cfg(feature = "oauth")]
            Kind::OAuth(oauth) => oauth.authenticate(token()?, resource.path.unwrap_or_default()).await,
        };
        for map in &self.maps {
            let Ok(caller) = checked else { break };
            checked = map(caller).await;
        }
        checked.map_err(|error| match error {
            AuthError::Invalid => {
                unauthorized(Denial::Invalid, "The access token is unknown, expired or revoked.")
            }
            AuthError::Unavailable => Rejection::unavailable("The access token cannot be checked for now."),
        })
    }

    /// The value of `WWW-Authenticate`. Under OAuth it tells a client where to sign in, and for what.
    pub(super) fn challenge(&self, denial: Denial, resource: Resource<'_>) -> String {
        #[cfg(feature = "oauth")]
        let metadata = self.as_oauth().zip(resource.path).map(|(oauth, path)| oauth.metadata_url(path));
        #[cfg(feature = "oauth")]
        let prefixed = self.as_oauth().map(|oauth| oauth.as_requested(resource.scopes));
        #[cfg(not(feature = "oauth"))]
        let (metadata, prefixed) = (None::<String>, None::<Vec<String>>);
        let error = match denial {
            Denial::Missing => None,
            Denial::Invalid => Some("invalid_token"),
            Denial::Scope => Some("insufficient_scope"),
        };
        let names_scopes = !resource.scopes.is_empty() && (denial == Denial::Scope || metadata.is_some());
        let scopes = names_scopes.then(|| prefixed.as_deref().unwrap_or(resource.scopes).join(" "));
        let parameters =
            [("error", error), ("scope", scopes.as_deref()), ("resource_metadata", metadata.as_deref())];
        let written = parameters
            .into_iter()
            .filter_map(|(name, value)| Some(format!(r#" {name}="{}""#, value?.replace(['"', '\\'], ""))));
        format!("Bearer{}", Vec::from_iter(written).join(","))
    }
}

fn visitor(peer: Option<IpAddr>) -> Caller {
    let name: Arc<str> = match peer {
        None => "anonymous".into(),
        Some(IpAddr::V4(address)) => format!("anonymous:{address}").into(),
        Some(IpAddr::V6(address)) => {
            format!("anonymous:{}/64", Ipv6Addr::from_bits(address.to_bits() >> 64 << 64)).into()
        }
    };
    // A tool that asks for a scope is not for everybody.
    Caller::new(name.clone(), name).with_scopes(Vec::<String>::new())
}

async fn check_local(head: &Parts, source: PeerSource) -> Result<(), Rejection> {
    let reason = match source.address(head) {
        None => {
            "it cannot see the peer's address. Serve the app with `toolcat::http::serve`, or tell the service \
             where the address is with `socket_from`"
        }
        Some(address) if !address.is_loopback() => "this request comes from another machine",
        Some(_) if head.headers.keys().any(is_forwarding) => "this request has passed through a proxy",
        // nginx has long forwarded so by default, with a loopback `Host` and no header of its own.
        Some(_) if head.version < Version::HTTP_11 => "HTTP/1.0 is the sign of a proxy",
        Some(_) if !has_loopback_host(head) => "the `Host` is not localhost, 127.0.0.1 or [::1]",
        Some(_) if source.is_foreign(head).await => "this request comes from another user of this machine",
        Some(_) => return Ok(()),
    };
    Err(Rejection::new(
        StatusCode::FORBIDDEN,
        &format!("This server takes only local requests, and {reason}."),
    ))
}

impl fmt::Debug for Access {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.kind {
            Kind::Tokens(_) => "Access::authenticator(..)",
            #[cfg(feature = "oauth")]
            Kind::OAuth(_) => "Access::oauth(..)",
            Kind::Anonymous => "Access::anonymous()",
            Kind::Local(_) => "Access::local()",
        })
    }
}
