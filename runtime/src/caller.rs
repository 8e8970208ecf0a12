//! Who is calling, and how the server finds out.

use std::collections::BTreeSet;
use std::fmt;
use std::pin::Pin;
use std::sync::Arc;

use serde_json::Value;
use toolcat_spec::{ScopeHierarchy, Tool};

/// A future that a trait object can return.
pub type BoxFuture<'a, T> = Pin<Box<dyn Future<Output = T> + Send + 'a>>;

/// Who is calling. Limits and credits count by its account and its token.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Caller {
    /// The account that pays.
    pub account: Arc<str>,
    /// A stable name for the access token. Never the secret itself.
    pub token_id: Arc<str>,
    /// The account's plan. `None` is the catalog's default plan.
    pub plan: Option<Arc<str>>,
    /// What the token may do. `None` is everything.
    pub scopes: Option<Arc<[String]>>,
    /// What the token says of its holder.
    pub(crate) claims: Option<Arc<Value>>,
    /// Whether its client can ask an issuer for more scopes.
    pub(crate) can_step_up: bool,
}

impl Caller {
    /// A caller on the default plan, with every scope.
    pub fn new(account: impl Into<Arc<str>>, token_id: impl Into<Arc<str>>) -> Self {
        Self {
            account: account.into(),
            token_id: token_id.into(),
            plan: None,
            scopes: None,
            claims: None,
            can_step_up: false,
        }
    }

    /// The one caller of stdio and of local HTTP access. Its account is `local`.
    pub fn local() -> Self {
        Self::new("local", "local")
    }

    /// The same caller on the named plan.
    #[must_use]
    pub fn with_plan(self, plan: impl Into<Arc<str>>) -> Self {
        Self { plan: Some(plan.into()), ..self }
    }

    /// The same caller with only these scopes.
    #[must_use]
    pub fn with_scopes(self, scopes: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { scopes: Some(scopes.into_iter().map(Into::into).collect()), ..self }
    }

    /// The same caller with these claims, a JSON object. OAuth sets those of the JWT, and an
    /// [`Authenticator`] of your own can set any.
    ///
    /// ```
    /// let claims = toolcat::serde_json::json!({"org": "acme"});
    /// assert_eq!(toolcat::Caller::new("ana", "laptop").with_claims(claims).claims()["org"], "acme");
    /// ```
    #[must_use]
    pub fn with_claims(self, claims: Value) -> Self {
        Self { claims: Some(Arc::new(claims)), ..self }
    }

    /// The token's verified claims, or null if it has none.
    pub fn claims(&self) -> &Value {
        self.claims.as_deref().unwrap_or(&Value::Null)
    }

    /// The claim `sub`: the person or program that holds the token. Many may share one account.
    pub fn subject(&self) -> Option<&str> {
        self.claims()["sub"].as_str()
    }

    /// The same caller, also with the scopes that its own include.
    pub(crate) fn expanded(self, hierarchy: &ScopeHierarchy) -> Self {
        let Some(own) = self.scopes.clone().filter(|_| !hierarchy.is_flat()) else { return self };
        let included = own.iter().flat_map(|scope| hierarchy.below(scope));
        self.with_scopes(BTreeSet::from_iter(own.iter().chain(included)))
    }

    /// Whether it has all the scopes of a tool.
    pub(crate) fn may_use(&self, tool: &Tool) -> bool {
        self.has_scopes(&tool.scopes)
    }

    pub(crate) fn has_scopes(&self, scopes: &[String]) -> bool {
        scopes.iter().all(|scope| self.has_scope(scope))
    }

    /// Whether it is shown the tools that need a scope. A client first asks an issuer for the narrowest
    /// scopes, and asks for a broader one when it calls such a tool, so it must see them.
    pub(crate) fn sees_scope(&self, scope: &String, hierarchy: &ScopeHierarchy) -> bool {
        self.has_scope(scope)
            || (self.can_step_up && hierarchy.below(scope).iter().any(|below| self.has_scope(below)))
    }

    pub(crate) fn sees(&self, tool: &Tool, hierarchy: &ScopeHierarchy) -> bool {
        tool.scopes.iter().all(|scope| self.sees_scope(scope, hierarchy))
    }

    fn has_scope(&self, scope: &String) -> bool {
        self.scopes.as_ref().is_none_or(|scopes| scopes.contains(scope))
    }
}

/// It leaves out the claims, which may hold personal data.
impl fmt::Debug for Caller {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Caller")
            .field("account", &self.account)
            .field("token_id", &self.token_id)
            .field("plan", &self.plan)
            .field("scopes", &self.scopes)
            .finish_non_exhaustive()
    }
}

/// Turns a bearer token into a caller. Implement it to use a service's own accounts.
pub trait Authenticator: Send + Sync + 'static {
    /// Who holds this token. It is asked on every request.
    fn authenticate<'a>(&'a self, token: &'a str) -> BoxFuture<'a, Result<Caller, AuthError>>;
}

/// Why a token gave no caller.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AuthError {
    /// It is unknown, expired or revoked. The answer is 401.
    Invalid,
    /// It cannot be checked for now. The answer is 503.
    Unavailable,
}

impl fmt::Display for AuthError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Invalid => "the access token is unknown, expired or revoked",
            Self::Unavailable => "the access token cannot be checked for now",
        })
    }
}

impl std::error::Error for AuthError {}
