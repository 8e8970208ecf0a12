//! OAuth as a resource server: access tokens are JWTs that an issuer's keys vouch for.

mod cache;
mod claims;
mod crypto;
mod issuer;
mod keys;
mod purpose;

use std::error::Error;
use std::fmt;
use std::sync::Arc;

use jsonwebtoken::TokenData;
use jsonwebtoken::dangerous::insecure_decode_claims;
use reqwest::Url;
use serde_json::{Value, json};

use self::cache::Cache;
use self::claims::{Grant, claim, normalized};
use self::issuer::{Issuer, is_safe};
use self::keys::Keys;
use crate::http_client::is_plain;
use crate::{AuthError, Authenticator, Caller, Clock, Store};

const METADATA: &str = "/.well-known/oauth-protected-resource";

/// Lets in the holders of JWT access tokens from one issuer. Give it to [`Access::oauth`](crate::http::Access::oauth).
#[must_use]
pub struct OAuth {
    keys: Arc<Keys>,
    /// The service's address, with no slash at the end.
    url: String,
    /// The path in it.
    prefix: String,
    audiences: Vec<String>,
    /// What the issuer puts before the name of each scope.
    scope_prefix: String,
    account_claim: String,
    plans: Plans,
    others: Option<Arc<dyn Authenticator>>,
    clock: Clock,
    cache: Cache,
}

/// What says which plan an account is on.
enum Plans {
    Default,
    Claim(String),
    Store(Store),
}

impl OAuth {
    /// `issuer` is exactly what tokens have as `iss`. `url` is the public address that the endpoints'
    /// paths are added to, such as `https://library.example`. Nothing is fetched until a token comes.
    pub fn new(issuer: &str, url: &str) -> Result<Self, OAuthError> {
        let (issuer_url, url) = (address("the issuer", issuer)?, address("the service's URL", url)?);
        let issuer = Issuer::new(issuer.trim(), issuer_url).map_err(|error| {
            OAuthError(format!("cannot set up HTTPS for the issuer: {error}"), Some(error.into()))
        })?;
        crypto::install();
        Ok(Self {
            keys: Arc::new(Keys::new(issuer)),
            url: url.as_str().trim_end_matches('/').to_owned(),
            prefix: url.path().trim_end_matches('/').to_owned(),
            audiences: Vec::new(),
            scope_prefix: String::new(),
            account_claim: "sub".into(),
            plans: Plans::Default,
            others: None,
            clock: Clock::system(),
            cache: Cache::default(),
        })
    }

    /// Also takes tokens for this audience, on every endpoint. It is for issuers that do not put the
    /// requested resource in `aud`.
    pub fn audience(mut self, audience: impl Into<String>) -> Self {
        self.audiences.push(normalized(&audience.into()));
        self
    }

    /// Has clients ask for each scope with this before its name, such as `api://library/`. Entra ID and
    /// Cognito need it.
    pub fn scope_prefix(self, prefix: impl Into<String>) -> Self {
        Self { scope_prefix: prefix.into(), ..self }
    }

    /// Takes the account from this claim, and not from `sub`. A JSON Pointer reaches a nested claim.
    pub fn account_claim(self, claim: impl Into<String>) -> Self {
        Self { account_claim: claim.into(), ..self }
    }

    /// Takes the plan from this claim. A token without it is on the default plan.
    pub fn plan_claim(self, claim: impl Into<String>) -> Self {
        Self { plans: Plans::Claim(claim.into()), ..self }
    }

    /// Takes each account's plan from this store, in place of a claim.
    pub fn plans_from(self, store: Store) -> Self {
        Self { plans: Plans::Store(store), ..self }
    }

    /// Asks this authenticator, such as a [`Store`], about every token that is not a JWT of the issuer.
    pub fn or(self, others: impl Authenticator) -> Self {
        self.or_shared(Arc::new(others))
    }

    pub(crate) fn takes_other_tokens(&self) -> bool {
        self.others.is_some()
    }

    pub(crate) fn or_shared(self, others: Arc<dyn Authenticator>) -> Self {
        Self { others: Some(others), ..self }
    }

    /// Judges the age of tokens and keys by this clock, for tests.
    pub fn clock(self, clock: Clock) -> Self {
        Self { clock, ..self }
    }

    /// Who holds this token. `path` is that of the endpoint, or empty for another route of the service.
    pub(crate) async fn authenticate(&self, token: &str, path: &str) -> Result<Caller, AuthError> {
        let (now, fingerprint) = (self.clock.now(), cache::fingerprint(token));
        let grant = match self.cache.get(&fingerprint, now) {
            Some(grant) => grant,
            None if self.names_issuer(token) => {
                self.cache.keep(fingerprint, Box::pin(self.verify(token)).await?, self.clock.now())
            }
            None => return self.others.as_ref().ok_or(AuthError::Invalid)?.authenticate(token).await,
        };
        if !grant.is_current(now) {
            return Err(refuse("it has expired, or is not valid yet"));
        }
        let mut addressed =
            grant.audiences.iter().filter(|audience| self.is_addressed(audience, path)).peekable();
        if addressed.peek().is_none() {
            return Err(refuse(format_args!(
                "it is for {:?}, not for {}",
                grant.audiences,
                self.resource(path)
            )));
        }
        if !grant.is_surely_for_access && addressed.all(|audience| self.may_be_client(audience, &grant)) {
            return Err(refuse("its audience may be a client's id, and nothing tells it from an ID token"));
        }
        Ok(grant.caller.clone())
    }

    /// Only decides who checks the token.
    fn names_issuer(&self, token: &str) -> bool {
        insecure_decode_claims::<Value>(token).is_ok_and(|claims| claims["iss"] == self.keys.issuer.name)
    }

    async fn verify(&self, token: &str) -> Result<Grant, AuthError> {
        let TokenData { header, claims } = self.keys.verify(token, &self.clock).await?;
        let mut grant = Grant::read(&claims, &self.keys.issuer.name, &self.account_claim, &self.scope_prefix)
            .map_err(refuse)?;
        grant.is_surely_for_access = purpose::check(header.typ.as_deref(), &claims).map_err(refuse)?;
        grant.caller.plan = match &self.plans {
            Plans::Default => None,
            Plans::Claim(name) => claim(&claims, name),
            Plans::Store(store) => {
                store.assigned_plan(&grant.caller.account).await.map_err(|_| AuthError::Unavailable)?
            }
        };
        grant.caller.claims = Some(Arc::new(claims));
        Ok(grant)
    }

    /// A token for one endpoint does not open another. One for the whole service opens all.
    fn is_addressed(&self, audience: &str, path: &str) -> bool {
        let rest = audience.trim_end_matches('/').strip_prefix(&self.url);
        rest.is_some_and(|rest| rest.is_empty() || rest == path.trim_end_matches('/'))
            || self.audiences.iter().any(|known| known == audience)
    }

    /// ID tokens are addressed to a client's id, which is a word or, in MCP, a URL.
    fn may_be_client(&self, audience: &str, grant: &Grant) -> bool {
        let is_further_url = audience.starts_with("https:") && !audience.starts_with(&self.url);
        !audience.contains(':')
            || (is_further_url && grant.client.as_ref().is_none_or(|client| client == audience))
    }

    fn resource(&self, path: &str) -> String {
        [&self.url, path.trim_end_matches('/')].concat()
    }

    /// It lies under the service's own address, so it is served wherever the service is mounted.
    pub(crate) fn metadata_url(&self, path: &str) -> String {
        [&self.url, METADATA, path.trim_end_matches('/')].concat()
    }

    /// Whether a request asks for an endpoint's metadata: at [`Self::metadata_url`], or where RFC 9728 puts it.
    pub(crate) fn is_metadata_path(&self, requested: &str, path: &str) -> bool {
        let path = path.trim_end_matches('/');
        let rest = requested.trim_end_matches('/').strip_prefix(METADATA);
        rest.is_some_and(|rest| rest == path || rest.strip_prefix(&self.prefix) == Some(path))
    }

    /// Scopes as a client asks the issuer for them.
    pub(crate) fn as_requested(&self, scopes: &[String]) -> Vec<String> {
        scopes.iter().map(|scope| [&*self.scope_prefix, scope].concat()).collect()
    }

    pub(crate) fn metadata(&self, path: &str, name: &str, scopes: &[String]) -> Value {
        let mut metadata = json!({
            "authorization_servers": [self.keys.issuer.name],
            "bearer_methods_supported": ["header"],
            "resource": self.resource(path),
            "resource_name": name,
        });
        if !scopes.is_empty() {
            metadata["scopes_supported"] = self.as_requested(scopes).into();
        }
        metadata
    }
}

/// The client learns only that its token is not good. The log says why.
fn refuse(reason: impl fmt::Display) -> AuthError {
    tracing::debug!(%reason, "an access token is refused");
    AuthError::Invalid
}

fn address(what: &str, text: &str) -> Result<Url, OAuthError> {
    Url::parse(text).ok().filter(|url| is_safe(url) && is_plain(url)).ok_or_else(|| {
        OAuthError(
            format!("{what} must be an https URL, or http on loopback, with no user, query or fragment"),
            None,
        )
    })
}

impl fmt::Debug for OAuth {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("OAuth")
            .field("issuer", &self.keys.issuer.name)
            .field("url", &self.url)
            .finish_non_exhaustive()
    }
}

/// Why OAuth cannot be set up as asked.
#[derive(Clone, Debug)]
pub struct OAuthError(String, Option<Arc<dyn Error + Send + Sync>>);

impl PartialEq for OAuthError {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl Eq for OAuthError {}

impl fmt::Display for OAuthError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl Error for OAuthError {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        Some(&**self.1.as_ref()?)
    }
}
