//! Access tokens: random, shown once, stored hashed.

use std::fmt;
use std::sync::Arc;
use std::time::SystemTime;

use sha2::{Digest, Sha256};

use super::accounts::{checked_name, existing};
use super::error::Result;
use super::{Durability, ReadSet, Store, StoreError};
use crate::clock::{to_micros, to_time};
use crate::{AuthError, Authenticator, BoxFuture, Caller, lock};

/// What every secret starts with.
pub(crate) const SECRET_PREFIX: &str = "tc_";

/// A secret has 192 random bits, so a fast hash with no salt is as safe as a slow one.
pub(super) type TokenHash = [u8; 32];

/// What a new token may do. The default is everything, for ever.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TokenOptions {
    /// A note on what it is for.
    pub label: Option<String>,
    /// Its scopes. `None` is all of them.
    pub scopes: Option<Vec<String>>,
    /// When it stops working.
    pub expires_at: Option<SystemTime>,
}

/// What a store knows of a token, which is all but its secret.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TokenInfo {
    /// Its public name.
    pub id: Arc<str>,
    /// The account that it belongs to.
    pub account: Arc<str>,
    /// A note on what it is for.
    pub label: Option<Arc<str>>,
    /// Its scopes. `None` is all of them.
    pub scopes: Option<Arc<[String]>>,
    /// When it was made.
    pub created_at: SystemTime,
    /// When it stops working.
    pub expires_at: Option<SystemTime>,
    /// When it was revoked.
    pub revoked_at: Option<SystemTime>,
}

/// A token that has just been made.
#[derive(Clone)]
#[non_exhaustive]
pub struct NewToken {
    /// What the client sends as its bearer token. It cannot be had again.
    pub secret: String,
    /// What the store keeps.
    pub info: TokenInfo,
}

impl fmt::Debug for NewToken {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("NewToken").field("info", &self.info).finish_non_exhaustive()
    }
}

/// A token that is not revoked, with its account's plan.
#[derive(Clone)]
pub(super) struct Credential {
    caller: Caller,
    expires_at: Option<SystemTime>,
}

impl Credential {
    pub fn new(token: &TokenInfo, plan: Option<Arc<str>>) -> Option<Self> {
        let (account, token_id, scopes) = (token.account.clone(), token.id.clone(), token.scopes.clone());
        let caller = Caller { plan, scopes, ..Caller::new(account, token_id) };
        token.revoked_at.is_none().then_some(Self { caller, expires_at: token.expires_at })
    }
}

impl Store {
    /// Makes a token for an account.
    pub async fn create_token(&self, account: &str, options: TokenOptions) -> Result<NewToken> {
        let TokenOptions { label, scopes, expires_at } = options;
        let label = label.map(|label| checked_name("a label", &label)).transpose()?;
        for scope in scopes.iter().flatten() {
            checked_name("a scope", scope)?;
        }
        let (secret, id) =
            (format!("{SECRET_PREFIX}{}", random_hex::<24>()?), format!("tok_{}", random_hex::<8>()?));
        let account = Arc::<str>::from(account);
        self.manage(ReadSet::Wallet(account.clone()), move |tables, now| {
            existing(tables, now, &account)?;
            let expires_at = expires_at.map(to_micros);
            if expires_at.is_some_and(|end| end <= now.wall) {
                return Err(StoreError::Invalid("a token's expiry must be in the future".into()));
            }
            let info = TokenInfo {
                id: id.into(),
                account,
                label,
                scopes: scopes.map(Arc::from),
                created_at: to_time(now.wall),
                expires_at: expires_at.map(to_time),
                revoked_at: None,
            };
            tables.put_token(hash(&secret), info.clone())?;
            Ok(NewToken { secret, info })
        })
        .await
    }

    /// Revokes a token, named by its id or its secret. This store refuses it at once, and other
    /// processes within a second. Revoking it again changes nothing.
    pub async fn revoke_token(&self, id_or_secret: &str) -> Result<TokenInfo> {
        let given = id_or_secret.to_owned();
        self.manage(ReadSet::Token(given.clone(), hash(&given)), move |tables, now| {
            let (hash, mut token) =
                tables.find_token(&given, &hash(&given))?.ok_or(StoreError::NoSuchToken)?;
            token.revoked_at.get_or_insert(to_time(now.wall));
            tables.put_token(hash, token.clone())?;
            Ok(token)
        })
        .await
    }

    /// The tokens of one account or of all, oldest first, with those that no longer work.
    pub async fn tokens(&self, account: Option<&str>) -> Result<Vec<TokenInfo>> {
        let account = account.map(Arc::<str>::from);
        self.run(Durability::Scan, ReadSet::Tokens(account.clone()), move |tables, now| {
            if let Some(account) = &account {
                existing(tables, now, account)?;
            }
            let mut tokens = Vec::from_iter(tables.tokens(account.as_deref())?.into_iter().map(|it| it.1));
            tokens.sort_by(|a, b| (a.created_at, &a.id).cmp(&(b.created_at, &b.id)));
            Ok(tokens)
        })
        .await
    }
}

impl Authenticator for Store {
    fn authenticate<'a>(&'a self, token: &'a str) -> BoxFuture<'a, std::result::Result<Caller, AuthError>> {
        Box::pin(async move {
            let hash = hash(token);
            let known = lock(&self.0.known_tokens).get(&hash, || self.backend().token_changes());
            let credential = match known {
                Ok(credential) => credential,
                Err(generation) => {
                    let found =
                        self.backend().look_up(hash).wait().await.map_err(|_| AuthError::Unavailable)?;
                    let credential = found.ok_or(AuthError::Invalid)?;
                    lock(&self.0.known_tokens).keep(generation, hash, credential.clone());
                    credential
                }
            };
            let has_expired =
                credential.expires_at.is_some_and(|end| end <= lock(&self.0.known_tokens).clock.now());
            if has_expired { Err(AuthError::Invalid) } else { Ok(credential.caller) }
        })
    }
}

fn hash(secret: &str) -> TokenHash {
    Sha256::digest(secret).into()
}

pub(crate) fn random_hex<const BYTES: usize>() -> Result<String> {
    let mut bytes = [0; BYTES];
    getrandom::fill(&mut bytes)
        .map_err(|error| StoreError::unavailable(format!("no random numbers: {error}")))?;
    Ok(bytes.iter().map(|byte| format!("{byte:02x}")).collect())
}
