//! Remembers verified tokens, so that a call does not pay for a signature.

use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use foldhash::HashMap;
use sha2::{Digest, Sha256};

use super::claims::Grant;
use super::keys::is_within;
use crate::lock;

/// How long a token is trusted before its key and its account's plan are looked at again.
const TRUST: Duration = Duration::from_secs(60);

const MAX_TOKENS: usize = 50_000;

/// Stands for a token, which is not kept.
pub(super) type Fingerprint = [u8; 32];

pub(super) fn fingerprint(token: &str) -> Fingerprint {
    Sha256::digest(token).into()
}

#[derive(Default)]
pub(super) struct Cache(Mutex<Generation>);

/// Tokens that are forgotten together.
#[derive(Default)]
struct Generation {
    began: Option<SystemTime>,
    grants: HashMap<Fingerprint, Arc<Grant>>,
}

impl Cache {
    pub fn get(&self, token: &Fingerprint, now: SystemTime) -> Option<Arc<Grant>> {
        let known = lock(&self.0);
        known.grants.get(token).filter(|_| is_within(TRUST, known.began, now)).cloned()
    }

    pub fn keep(&self, token: Fingerprint, grant: Grant, now: SystemTime) -> Arc<Grant> {
        let (mut known, grant) = (lock(&self.0), Arc::new(grant));
        if !is_within(TRUST, known.began, now) {
            *known = Generation { began: Some(now), ..Generation::default() };
        }
        if known.grants.len() < MAX_TOKENS {
            known.grants.insert(token, grant.clone());
        }
        grant
    }
}
