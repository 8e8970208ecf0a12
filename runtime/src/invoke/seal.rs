//! `requestState`: what a stateless client carries from one round of a call to the next.
//!
//! It is signed, so the server keeps nothing for a client that never comes back. The keys are records of the
//! store, so replicas need no setting to agree on them.

use std::sync::Arc;
use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use hmac::{Hmac, Mac};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use sha2::Sha256;

use super::Invocation;
use super::digest::Hasher;
use crate::Store;
use crate::clock::{Micros, length, to_micros};
use crate::store::records::{RecordKey, RecordUpdate};
use crate::store::{StoreError, random_hex};

/// How long a person has for an answer.
pub(super) const ANSWER_TIME: Duration = Duration::from_secs(15 * 60);

/// How long an account's key signs new states.
const KEY_PERIOD: Duration = Duration::from_secs(3600);

#[derive(Serialize, Deserialize)]
pub(super) struct State {
    nonce: String,
    made_at: Micros,
    /// The questions that were asked with it.
    pub asked: Vec<String>,
    /// The answers of earlier rounds.
    pub answered: Map<String, Value>,
}

/// Signs and verifies the states of one call.
pub(super) struct Seal {
    store: Store,
    account: Arc<str>,
    /// A hash of the caller, the operation and the arguments.
    call: String,
}

impl Seal {
    pub fn of(invocation: &Invocation) -> Self {
        let (caller, mut call) = (&invocation.context.request.caller, Hasher::default());
        [&*caller.account, &caller.token_id, caller.subject().unwrap_or_default()]
            .into_iter()
            .for_each(|it| call.text(it));
        invocation.hash_into(&mut call, None);
        Self {
            store: invocation.pipeline.env.admission.counts().clone(),
            account: caller.account.clone(),
            call: call.finish(),
        }
    }

    pub async fn close(
        &self,
        asked: Vec<String>,
        answered: Map<String, Value>,
    ) -> Result<String, StoreError> {
        let state =
            State { nonce: random_hex::<16>()?, made_at: to_micros(self.store.now()), asked, answered };
        let key = loop {
            if let Some(key) = self.store.record(self.key_record(state.made_at)).await? {
                break key;
            }
            let (key, value) = (self.key_record(state.made_at), Some(random_hex::<32>()?));
            let update = RecordUpdate { key, value, lifetime: KEY_PERIOD + ANSWER_TIME, is_durable: true };
            self.store.compare_and_set(None, update).wait().await?;
        };
        let body = URL_SAFE_NO_PAD.encode(serde_json::to_vec(&state).expect("a state is plain data"));
        Ok(format!("{body}.{}", URL_SAFE_NO_PAD.encode(self.mac(&key, &body).finalize().into_bytes())))
    }

    /// `None` unless it was made for this call, and not long ago.
    pub async fn open(&self, sealed: &Value) -> Result<Option<State>, StoreError> {
        let parse = || {
            let (body, signature) = sealed.as_str()?.split_once('.')?;
            let json = URL_SAFE_NO_PAD.decode(body).ok()?;
            Some((body, URL_SAFE_NO_PAD.decode(signature).ok()?, json))
        };
        // Only the time is read before the signature is checked, as the rest may be of any size.
        #[derive(Deserialize)]
        struct Dated {
            made_at: Micros,
        }
        let Some((body, signature, json)) = parse() else { return Ok(None) };
        let Ok(Dated { made_at }) = serde_json::from_slice(&json) else { return Ok(None) };
        let is_fresh = to_micros(self.store.now()) < made_at.saturating_add(length(ANSWER_TIME));
        let key = self.store.record(self.key_record(made_at)).await?;
        let is_ours = key.is_some_and(|key| self.mac(&key, body).verify_slice(&signature).is_ok());
        Ok((is_fresh && is_ours).then(|| serde_json::from_slice(&json).ok()).flatten())
    }

    /// The record that says that a state has been used.
    pub fn spent(&self, state: &State) -> RecordUpdate {
        let key = RecordKey { account: self.account.clone(), name: format!("spent {}", state.nonce) };
        RecordUpdate { key, value: Some(String::new()), lifetime: 2 * ANSWER_TIME, is_durable: true }
    }

    fn key_record(&self, made_at: Micros) -> RecordKey {
        RecordKey {
            account: self.account.clone(),
            name: format!("signing key {}", made_at / length(KEY_PERIOD)),
        }
    }

    fn mac(&self, key: &str, body: &str) -> Hmac<Sha256> {
        Hmac::<Sha256>::new_from_slice(key.as_bytes())
            .expect("HMAC takes any key")
            .chain_update(&self.call)
            .chain_update(body)
    }
}
