//! Keeps an issuer's keys, and follows their rotation.

use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use jsonwebtoken::jwk::{Jwk, KeyAlgorithm, PublicKeyUse};
use jsonwebtoken::{AlgorithmFamily, DecodingKey, Header, TokenData, Validation, decode, decode_header};
use serde_json::Value;

use super::issuer::Issuer;
use super::refuse;
use crate::text::with_sources;
use crate::{AuthError, Clock, lock};

/// How long keys are used without a look at the issuer, which may have withdrawn one.
const FRESH: Duration = Duration::from_secs(5 * 60);

/// How long they are used while the issuer cannot be reached.
const USABLE: Duration = Duration::from_secs(60 * 60);

/// The least time between two looks, whatever tokens come. A 503 asks the client to wait this long.
const PAUSE: Duration = Duration::from_secs(3);

pub(super) struct Keys {
    pub issuer: Issuer,
    known: Mutex<Known>,
    /// Held during a look.
    fetching: Arc<tokio::sync::Mutex<()>>,
}

#[derive(Clone, Default)]
struct Known {
    keys: Arc<[Key]>,
    fetched: Option<SystemTime>,
    tried: Option<SystemTime>,
    is_failing: bool,
}

struct Key {
    id: Option<String>,
    algorithm: Option<KeyAlgorithm>,
    key: DecodingKey,
}

impl Keys {
    pub fn new(issuer: Issuer) -> Self {
        Self { issuer, known: Mutex::default(), fetching: Arc::default() }
    }

    /// The header and the claims of a token that one of the issuer's keys has signed.
    pub async fn verify(self: &Arc<Self>, token: &str, clock: &Clock) -> Result<TokenData<Value>, AuthError> {
        let header =
            decode_header(token).map_err(|_| refuse("it is unsigned, or its algorithm is unknown"))?;
        if header.alg.family() == AlgorithmFamily::Hmac {
            return Err(refuse("it is signed with a shared secret"));
        }
        let known = lock(&self.known).clone();
        let now = clock.now();
        let is_fresh = is_within(FRESH, known.fetched, now);
        // An issuer that is down is not waited for again.
        if (is_fresh || known.is_failing)
            && let Some(verdict) = known.verify(token, &header, now)
        {
            if !is_fresh && let Ok(fetch_lock) = self.fetching.clone().try_lock_owned() {
                self.look(fetch_lock, clock);
            }
            return verdict;
        }
        if let Some(look) = self.look(self.fetching.clone().lock_owned().await, clock) {
            let _ = look.await;
        }
        let known = lock(&self.known).clone();
        known.verify(token, &header, clock.now()).unwrap_or_else(|| match known.is_failing {
            true => Err(AuthError::Unavailable),
            false => Err(refuse("no key of the issuer has signed it")),
        })
    }

    /// Fetches the keys, unless that was just tried. It is a task, which a client that leaves cannot stop.
    fn look(
        self: &Arc<Self>,
        fetch_lock: tokio::sync::OwnedMutexGuard<()>,
        clock: &Clock,
    ) -> Option<tokio::task::JoinHandle<()>> {
        if is_within(PAUSE, lock(&self.known).tried, clock.now()) {
            return None;
        }
        let (this, clock) = (self.clone(), clock.clone());
        Some(tokio::spawn(async move {
            let published = this.issuer.published_keys().await;
            let (mut known, now) = (lock(&this.known), Some(clock.now()));
            match published {
                Ok(keys) => {
                    let keys = keys.into_iter().filter_map(Key::read).collect();
                    *known = Known { keys, fetched: now, tried: now, is_failing: false };
                }
                Err(error) => {
                    if !known.is_failing {
                        let cause = with_sources(&*error);
                        tracing::error!(
                            issuer = this.issuer.name,
                            cause,
                            "the issuer's keys cannot be fetched"
                        );
                    }
                    (known.tried, known.is_failing) = (now, true);
                }
            }
            drop((known, fetch_lock));
        }))
    }
}

impl Known {
    /// `None` if a key that is not known might have signed the token.
    fn verify(
        &self,
        token: &str,
        header: &Header,
        now: SystemTime,
    ) -> Option<Result<TokenData<Value>, AuthError>> {
        if !is_within(USABLE, self.fetched, now) {
            return None;
        }
        // Time and audience are tested at each use of the token, not here.
        let mut validation = Validation::new(header.alg);
        (validation.validate_exp, validation.validate_aud) = (false, false);
        validation.required_spec_claims.clear();
        let named = || self.keys.iter().filter(|key| header.kid.is_none() || key.id == header.kid);
        let mut fitting = named().filter(|key| {
            key.key.family() == header.alg.family()
                && key.algorithm.is_none_or(|only| only == header.alg.into())
        });
        match fitting.find_map(|key| decode::<Value>(token, &key.key, &validation).ok()) {
            Some(verified) => Some(Ok(verified)),
            None if header.kid.is_some() && named().next().is_some() => {
                Some(Err(refuse("its signature is wrong")))
            }
            None => None,
        }
    }
}

impl Key {
    /// `None` for a key that is not for signatures, or is of an unknown kind.
    fn read(published: Value) -> Option<Self> {
        let jwk: Jwk = serde_json::from_value(published).ok()?;
        let key = DecodingKey::from_jwk(&jwk).ok()?;
        let signs = jwk.common.public_key_use.is_none_or(|purpose| purpose == PublicKeyUse::Signature);
        signs.then_some(Self { id: jwk.common.key_id, algorithm: jwk.common.key_algorithm, key })
    }
}

/// Whether a time is less than this long ago. A clock that has been set far back makes it old.
pub(super) fn is_within(span: Duration, then: Option<SystemTime>, now: SystemTime) -> bool {
    then.is_some_and(|then| now.duration_since(then).unwrap_or_else(|ahead| ahead.duration()) < span)
}
