//! A claim, split into what lies with its account and what spans accounts.

use serde_json::{Value, json};
use toolcat_spec::Scope;

use super::address::{Address, Partition};
use crate::Refusal;
use crate::clock::{Micros, Moment, length};
use crate::store::calendar::{end_of, latest_end};
use crate::store::claim::{Claim, Owner, QuotaClaim, Window};

/// How far a replica's idea of the store's time may be off.
const CLOCK_MARGIN: Micros = 1_800_000_000;

/// A place under a cap on calls at once, or in a lane.
#[derive(Clone, Debug)]
pub(crate) struct Seat {
    /// The cap or lane, by a name that outlasts an edit of the catalog.
    pub counter: String,
    pub owner: Owner,
    pub max: u32,
    pub is_lane: bool,
    /// Whether the call waits if there is no room.
    pub queues: bool,
    pub refusal: Refusal,
}

/// What one script is asked. Seats and windows have their positions in the whole claim.
pub(super) struct Part {
    pub partition: Partition,
    /// Whether this is the account's part, which has the credits and the quotas.
    pub is_account: bool,
    pub seats: Vec<(usize, Seat)>,
    pub windows: Vec<(usize, Window)>,
}

impl Part {
    /// The account's part, and then the one that spans accounts.
    pub fn split(address: &Address, account: &str, seats: &[Seat], windows: &[Window]) -> [Self; 2] {
        [true, false].map(|is_account| {
            let belongs = |owner: &Owner| (owner.scope != Scope::Server) == is_account;
            let (seats, windows) = (seats.iter().enumerate(), windows.iter().enumerate());
            Self {
                partition: address.partition(is_account.then_some(account)),
                is_account,
                seats: seats
                    .filter(|(_, seat)| belongs(&seat.owner))
                    .map(|(at, seat)| (at, seat.clone()))
                    .collect(),
                windows: (windows.filter(|(_, window)| belongs(&window.key.owner)))
                    .map(|(at, window)| (at, window.clone()))
                    .collect(),
            }
        })
    }

    /// The parts of a claim that have anything to ask.
    pub fn of(address: &Address, claim: &Claim, seats: &[Seat]) -> Vec<Self> {
        let parts = Self::split(address, &claim.origin.account, seats, &claim.windows).into_iter();
        parts
            .filter(|part| part.is_leased(claim) || !part.windows.is_empty() || part.keeps_account(claim))
            .collect()
    }

    pub fn keeps_account(&self, claim: &Claim) -> bool {
        self.is_account && claim.grants.is_some()
    }

    pub fn is_leased(&self, claim: &Claim) -> bool {
        !self.seats.is_empty() || self.is_account && (claim.credits > 0 || !claim.quotas.is_empty())
    }

    pub fn quotas<'a>(&self, claim: &'a Claim) -> &'a [QuotaClaim] {
        if self.is_account { &claim.quotas } else { &[] }
    }

    pub fn window_keys(&self) -> Vec<String> {
        let key = |Window { key, .. }: &Window| self.partition.key(counter_name(&key.counter, &key.owner));
        self.windows.iter().map(|(_, window)| key(window)).collect()
    }

    /// Its seats, windows and quotas, as the scripts take them. Lua would take JSON's null for true.
    pub fn describe(&self, claim: &Claim, now: Moment) -> Value {
        let seats = self.seats.iter().map(|(_, Seat { counter, owner, max, is_lane, queues, .. })| {
            json!({"name": counter_name(counter, owner), "max": max, "lane": is_lane, "queues": queues})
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
        (ask["seats"], ask["windows"], ask["quotas"]) =
            (seats.collect(), windows.collect(), quotas.collect());
        ask
    }
}

/// The partition already names the account.
fn counter_name(counter: &str, owner: &Owner) -> String {
    let (scope, _, member) = owner.parts();
    json!([counter, scope, member]).to_string()
}
