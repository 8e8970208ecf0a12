//! Proof, for a back end's limit layer, that a request is part of a call that is admitted and billed.
//!
//! The server and the back end share a store, and no secret. The server notes a hash of the
//! reservation there, which no outsider can do, and the layer notes that it is used, which works
//! once. Both notes are rate windows of one call, so they lapse by themselves in any store.

use std::sync::Arc;
use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use toolcat_spec::{Builtin, RateLimit, Scope};

use super::Limiter;
use crate::store::claim::{Claim, Origin, Owner, Role, Window, WindowKey};
use crate::{Caller, Refusal, Store};

/// The request header that holds a reservation.
pub(crate) const HEADER: &str = "toolcat-reservation";

/// The response header that holds the units of work that a request took.
pub(crate) const WORK_HEADER: &str = "toolcat-work";

/// The name and the lifetime of each note. That of the use outlasts the other.
const ISSUED: (&str, Duration) = ("reservation issued", Duration::from_secs(30));
#[cfg(feature = "http")]
const USED: (&str, Duration) = ("reservation used", Duration::from_secs(90));

/// The request that a reservation is good for.
#[derive(Clone, Copy)]
pub(crate) struct Target<'a> {
    pub method: &'a str,
    pub path: &'a str,
    pub query: Option<&'a str>,
}

#[derive(Serialize, Deserialize)]
struct Reservation {
    nonce: u128,
    account: String,
    token_id: String,
    plan: Option<String>,
    scopes: Option<Vec<String>>,
    path: String,
}

impl Limiter {
    /// A reservation for one request that is made on behalf of this caller.
    #[cfg(feature = "backend")]
    pub(crate) async fn issue_reservation(
        &self,
        caller: &Caller,
        target: Target<'_>,
    ) -> Result<String, Refusal> {
        let mut nonce = [0; 16];
        getrandom::fill(&mut nonce).map_err(|_| Refusal::unavailable())?;
        let reservation = Reservation {
            nonce: u128::from_le_bytes(nonce),
            account: caller.account.to_string(),
            token_id: caller.token_id.to_string(),
            plan: caller.plan.as_deref().map(str::to_owned),
            scopes: caller.scopes.as_deref().map(<[_]>::to_vec),
            path: target.path.to_owned(),
        };
        let text = URL_SAFE_NO_PAD.encode(serde_json::to_vec(&reservation).expect("it is plain data"));
        self.shared_store()
            .admit(note(ISSUED, &text, target))
            .wait()
            .await
            .map_err(|_| Refusal::unavailable())?;
        Ok(text)
    }

    /// Uses a reservation up, and gives its caller. `None` if it is not good for this request.
    #[cfg(feature = "http")]
    pub(crate) async fn redeem_reservation(
        &self,
        text: &str,
        target: Target<'_>,
    ) -> Result<Option<Caller>, Refusal> {
        let json = URL_SAFE_NO_PAD.decode(text).unwrap_or_default();
        let Ok(Reservation { account, token_id, plan, scopes, path, .. }) = serde_json::from_slice(&json)
        else {
            return Ok(None);
        };
        // A proxy or a nested router may have taken a prefix off the path, or put one on.
        let [sent, seen] = [&*path, target.path].map(|path| path.trim_end_matches('/'));
        if !sent.ends_with(seen) && !seen.ends_with(sent) {
            return Ok(None);
        }
        let store = self.shared_store();
        let issued =
            store.preview(note(ISSUED, text, target)).wait().await.map_err(|_| Refusal::unavailable())?;
        if issued.obstacles.is_empty() {
            return Ok(None);
        }
        let used = store.admit(note(USED, text, target)).wait().await.map_err(|_| Refusal::unavailable())?;
        let caller = Caller {
            plan: plan.map(Arc::from),
            scopes: scopes.map(Arc::from),
            ..Caller::new(account, token_id)
        };
        Ok(used.obstacles.is_empty().then_some(caller))
    }

    fn shared_store(&self) -> &Store {
        self.store().unwrap_or(&self.0.counts)
    }
}

/// A claim that is granted once in the note's lifetime.
fn note((name, lifetime): (&str, Duration), reservation: &str, target: Target<'_>) -> Claim {
    let request = [reservation, target.method, target.query.unwrap_or_default()].join(" ");
    let hash = URL_SAFE_NO_PAD.encode(Sha256::digest(request));
    let origin = Arc::new(Origin { account: "".into(), token: hash.into(), session: None });
    let key =
        WindowKey { counter: name.into(), owner: Owner { scope: Scope::Token, origin: origin.clone() } };
    let rate = RateLimit { calls: 1, window: lifetime, per: Scope::Token, error: Builtin::RateLimited.id() };
    let windows = vec![Window { key, rate, role: Role::Always }];
    Claim { origin, grants: None, windows, quotas: Vec::new(), credits: 0, lease: None }
}
