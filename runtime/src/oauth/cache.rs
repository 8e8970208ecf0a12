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

/// In one generation.
const MAX_TOKENS: usize = 50_000;

/// Stands for a token, which is not kept.
pub(super) type Fingerprint = [u8; 32];

pub(super) fn fingerprint(token: &str) -> Fingerprint {
    Sha256::digest(token).into()
}

#[derive(Default)]
pub(super) struct Cache(Mutex<Generations>);

/// Each token ages by itself, so that they do not all need a check at once. Memory is given back a
/// generation at a time.
#[derive(Default)]
struct Generations {
    /// When the young one began.
    began: Option<SystemTime>,
    young: Generation,
    old: Generation,
}

/// Grants, and when each was verified.
type Generation = HashMap<Fingerprint, (SystemTime, Arc<Grant>)>;

impl Cache {
    pub fn get(&self, token: &Fingerprint, now: SystemTime) -> Option<Arc<Grant>> {
        let known = lock(&self.0);
        let (verified, grant) = known.young.get(token).or_else(|| known.old.get(token))?;
        is_within(TRUST, Some(*verified), now).then(|| grant.clone())
    }

    pub fn keep(&self, token: Fingerprint, grant: Grant, now: SystemTime) -> Arc<Grant> {
        let (mut known, grant) = (lock(&self.0), Arc::new(grant));
        let expired = (!is_within(TRUST, known.began, now)).then(|| {
            let Generations { began, young, old } = &mut *known;
            *began = Some(now);
            std::mem::replace(old, std::mem::take(young))
        });
        if known.young.len() < MAX_TOKENS {
            known.young.insert(token, (now, grant.clone()));
        }
        // In this order, so that no call waits while a generation is freed.
        drop((known, expired));
        grant
    }
}
