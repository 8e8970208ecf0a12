//! Chooses the credential that one call sends to its back end.

use std::sync::Arc;

use toolcat_spec::http::TokenSource;

use super::credential::Credential;
use super::request::Unsendable;
use super::settings::Connection;
use crate::Failure;
use crate::call::Context;
use crate::store::SECRET_PREFIX;

pub(super) struct Access {
    pub credential: Arc<Credential>,
    /// The caller's token, if an issuer is to exchange it.
    pub subject: Option<String>,
    /// Whether the caller has sent the credential, and so can correct it.
    pub is_callers: bool,
}

impl Access {
    /// With a token that the app has given for this caller.
    pub fn given(connection: &Connection, token: &str) -> Result<Self, Failure> {
        let credential =
            connection.fixed.with_token(&connection.spec, token).filter(|_| !token.trim().is_empty());
        let unusable = || {
            Failure::Internal("the token given for the back end is empty, or no header can hold it".into())
        };
        Ok(Self { credential: credential.ok_or_else(unusable)?.into(), subject: None, is_callers: false })
    }

    /// As the back end's `auth` says. The environment's token stands in for the caller's only where there are
    /// no headers, as on stdio.
    pub fn of(connection: &Connection, context: &Context) -> Result<Self, Unsendable> {
        let (spec, standing) = (&connection.spec, connection.standing.clone());
        let sent = sent_token(&spec.token, context);
        let access = || match (&spec.token, sent) {
            (TokenSource::Header(_), Some(token)) => {
                Some((connection.fixed.with_token(spec, token?)?.into(), None))
            }
            // The store's own tokens mean nothing to an issuer, and must not reach one.
            (TokenSource::TokenExchange(_), Some(token)) => {
                Some((standing, Some(token.filter(|token| !token.starts_with(SECRET_PREFIX))?.into())))
            }
            (TokenSource::TokenExchange(_), None) => Some((standing, Some(connection.subject.clone()?))),
            _ => Some((standing, None)),
        };
        let (credential, subject) = access().ok_or_else(|| Unsendable::credential(spec))?;
        Ok(Self { credential, subject, is_callers: sent.flatten().is_some() })
    }
}

/// What the caller has sent in the header that the back end takes its token from. `None` if the transport
/// has no headers.
#[cfg(feature = "http")]
fn sent_token<'a>(source: &TokenSource, context: &'a Context) -> Option<Option<&'a str>> {
    let request = context.request.http.as_ref()?;
    Some(match source {
        TokenSource::Header(name) => request.header(name).filter(|token| !token.is_empty()),
        TokenSource::TokenExchange(_) => {
            request.header("authorization").and_then(crate::call::http::bearer_token)
        }
        TokenSource::Environment | TokenSource::ClientCredentials(_) => None,
    })
}

#[cfg(not(feature = "http"))]
fn sent_token<'a>(_: &TokenSource, _: &'a Context) -> Option<Option<&'a str>> {
    None
}
