//! Proof, for a back end's limit layer, that a request is part of a call that is admitted and billed.
//!
//! The server and the back end share a store, and no secret. The server writes a record there, which no
//! outsider can do, and sends a random ticket that names it. The layer deletes the record, which works once.

use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::Admission;
use crate::store::records::{RecordKey, RecordUpdate};
use crate::{Caller, Refusal, Store};

/// The request header that holds a reservation.
pub(crate) const HEADER: &str = "toolcat-reservation";

/// The response header that holds the units of work that a request took.
pub(crate) const WORK_HEADER: &str = "toolcat-work";

const LIFETIME: Duration = Duration::from_secs(30);

/// The request that a reservation is good for.
#[derive(Clone, Copy)]
pub(crate) struct Target<'a> {
    pub method: &'a str,
    pub path: &'a str,
    pub query: Option<&'a str>,
}

#[derive(Serialize, Deserialize)]
struct Reservation {
    account: String,
    token_id: String,
    plan: Option<String>,
    scopes: Option<Vec<String>>,
    claims: Option<serde_json::Value>,
    path: String,
}

impl Admission {
    /// A reservation for one request that is made on behalf of this caller.
    #[cfg(feature = "backend")]
    pub(crate) async fn issue_reservation(
        &self,
        caller: &Caller,
        target: Target<'_>,
    ) -> Result<String, Refusal> {
        let mut random = [0; 24];
        getrandom::fill(&mut random).map_err(|_| Refusal::unavailable())?;
        let reservation = Reservation {
            account: caller.account.to_string(),
            token_id: caller.token_id.to_string(),
            plan: caller.plan.as_deref().map(str::to_owned),
            scopes: caller.scopes.as_deref().map(<[_]>::to_vec),
            claims: caller.claims.as_deref().cloned(),
            path: target.path.to_owned(),
        };
        let ticket = URL_SAFE_NO_PAD.encode(random);
        let value = Some(serde_json::to_string(&reservation).expect("it is plain data"));
        let update = RecordUpdate { key: key(&ticket, target), value, lifetime: LIFETIME, is_durable: false };
        self.shared_store().compare_and_set(None, update).wait().await.map_err(|_| Refusal::unavailable())?;
        Ok(ticket)
    }

    /// Uses a reservation up, and gives its caller. `None` if it is not good for this request.
    #[cfg(feature = "http")]
    pub(crate) async fn redeem_reservation(
        &self,
        ticket: &str,
        target: Target<'_>,
    ) -> Result<Option<Caller>, Refusal> {
        let (store, key) = (self.shared_store(), key(ticket, target));
        let record = store.record(key.clone()).await.map_err(|_| Refusal::unavailable())?;
        let Some(Ok(Reservation { account, token_id, plan, scopes, claims, path })) =
            record.as_deref().map(serde_json::from_str)
        else {
            return Ok(None);
        };
        // A proxy or a nested router may have taken a prefix off the path, or put one on.
        let [sent, seen] = [&*path, target.path].map(|path| path.trim_end_matches('/'));
        if !sent.ends_with(seen) && !seen.ends_with(sent) {
            return Ok(None);
        }
        let deletion = RecordUpdate { key, value: None, lifetime: LIFETIME, is_durable: false };
        let is_first =
            store.compare_and_set(record, deletion).wait().await.map_err(|_| Refusal::unavailable())?;
        let caller = Caller {
            plan: plan.map(Into::into),
            scopes: scopes.map(Into::into),
            claims: claims.map(Into::into),
            ..Caller::new(account, token_id)
        };
        Ok(is_first.then_some(caller))
    }

    fn shared_store(&self) -> &Store {
        self.store().unwrap_or(&self.0.counts)
    }
}

/// It is a hash, so that the store holds no ticket that works, and it binds the method and the query.
fn key(ticket: &str, target: Target<'_>) -> RecordKey {
    let request = [ticket, target.method, target.query.unwrap_or_default()].join(" ");
    let name = format!("reservation {}", URL_SAFE_NO_PAD.encode(Sha256::digest(request)));
    RecordKey { account: "".into(), name }
}
