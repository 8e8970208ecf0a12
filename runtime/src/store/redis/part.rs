//! A claim, split into what lies with its account and what spans accounts.

use serde_json::{Value, json};
use toolcat_spec::Scope;

use super::address::{Address, Partition};
use crate::clock::{Micros, Moment, length};
use crate::store::calendar::{end_of, latest_end};
use crate::store::claim::{Claim, Owner, QuotaClaim, Slot, Window};

/// How far a replica's idea of the store's time may be off.
const CLOCK_MARGIN: Micros = 1_800_000_000;

/// What one script is asked. Slots and windows have their positions in the whole claim.
pub(super) struct Part {
    pub partition: Partition,
    /// Whether this is the account's part, which has the credits and the quotas.
    pub is_account: bool,
    pub slots: Vec<(usize, Slot)>,
    pub windows: Vec<(usize, Window)>,
}

impl Part {
    /// The account's part, and then the one that spans accounts.
    pub fn split(address: &Address, account: &str, slots: &[Slot], windows: &[Window]) -> [Self; 2] {
        [true, false].map(|is_account| {
            let belongs = |owner: &Owner| (owner.scope != Scope::Server) == is_account;
            let (slots, windows) = (slots.iter().enumerate(), windows.iter().enumerate());
            Self {
                partition: address.partition(is_account.then_some(account)),
                is_account,
                slots: slots
                    .filter(|(_, slot)| belongs(&slot.key.owner))
                    .map(|(at, slot)| (at, slot.clone()))
                    .collect(),
                windows: (windows.filter(|(_, window)| belongs(&window.key.owner)))
                    .map(|(at, window)| (at, window.clone()))
                    .collect(),
            }
        })
    }

    /// The parts of a claim that have anything to ask.
    pub fn of(address: &Address, claim: &Claim) -> Vec<Self> {
        let parts = Self::split(address, &claim.origin.account, &claim.slots, &claim.windows).into_iter();
        parts
            .filter(|part| {
                let has_record = part.is_account && claim.repeats.is_some();
                part.is_leased(claim) || !part.windows.is_empty() || part.keeps_account(claim) || has_record
            })
            .collect()
    }

    pub fn keeps_account(&self, claim: &Claim) -> bool {
        self.is_account && claim.grants.is_some()
    }

    pub fn is_leased(&self, claim: &Claim) -> bool {
        !self.slots.is_empty() || self.is_account && claim.takes_hold()
    }

    pub fn quotas<'a>(&self, claim: &'a Claim) -> &'a [QuotaClaim] {
        if self.is_account { &claim.quotas } else { &[] }
    }

    pub fn window_keys(&self) -> Vec<String> {
        let key = |Window { key, .. }: &Window| self.partition.key(counter_name(&key.counter, &key.owner));
        self.windows.iter().map(|(_, window)| key(window)).collect()
    }

    /// Its slots, windows and quotas, as the scripts take them. Lua would take JSON's null for true.
    pub fn describe(&self, claim: &Claim, now: Moment) -> Value {
        let slots = self.slots.iter().map(|(_, Slot { key, max, is_lane, queues, .. })| {
            json!({"name": counter_name(&key.counter, &key.owner), "max": max, "lane": is_lane, "queues": queues})
        });
        let windows = self.windows.iter().map(|(_, window)| {
            json!({
                "calls": window.rate.calls,
                "length": length(window.rate.window),
                "tests": [window.tests(0), window.tests(1)],
                "counts": [window.counts(0), window.counts(1)],
            })
        });
        let quotas = self.quotas(claim).iter().map(|quota| {
            let next = |time: &Micros| Some(end_of(quota.resets, *time));
            let ends: Vec<_> =
                std::iter::successors(next(&(now.wall - CLOCK_MARGIN)), next).take(3).collect();
            let (limit, latest) =
                (quota.limit.map_or(json!(false), Value::from), latest_end(quota.resets, now));
            json!({"name": &*quota.name, "limit": limit, "ends": ends, "latest": latest})
        });
        let mut ask = json!({});
        (ask["slots"], ask["windows"], ask["quotas"]) =
            (slots.collect(), windows.collect(), quotas.collect());
        ask
    }
}

/// The partition already names the account.
fn counter_name(counter: &str, owner: &Owner) -> String {
    let (scope, _, member) = owner.parts();
    json!([counter, scope, member]).to_string()
}
