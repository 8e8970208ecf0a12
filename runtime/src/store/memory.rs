//! Tables that last as long as the process.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use foldhash::HashMap;

use super::backend::{Durability, Registration};
use super::calendar::DAY;
use super::claim::{Claim, CounterKey, Decision, Settlement, Tally};
use super::credits::Account;
use super::error::Result;
use super::local::Database;
use super::records::{Record, RecordKey};
use super::tables::{Hold, Posting, Tables};
use super::tokens::{Credential, TokenHash};
use super::{EntryKind, Pending, TokenInfo, steps};
use crate::clock::{Micros, Moment};
use crate::{Clock, lock};

const SWEEP_INTERVAL: Micros = 10_000_000;

#[derive(Default)]
pub(super) struct Memory {
    pub clock: Clock,
    latest: Micros,
    next_sweep: Micros,
    catalog: Option<String>,
    pub served_versions: Vec<String>,
    accounts: HashMap<Arc<str>, Account>,
    ledger: Vec<Posting>,
    top_ups: HashMap<Arc<str>, usize>,
    quotas: HashMap<(Arc<str>, String), Tally>,
    /// When each call leaves its window, rising.
    windows: HashMap<CounterKey, VecDeque<Micros>>,
    holds: HashMap<i64, Hold>,
    records: HashMap<RecordKey, Record>,
    tokens: HashMap<TokenHash, TokenInfo>,
}

impl Memory {
    /// Reads the clock for a step, and now and then drops what has expired.
    pub fn begin(&mut self) -> Moment {
        let now = self.clock.moment(self.latest);
        self.latest = now.steady;
        if now.steady >= self.next_sweep {
            self.next_sweep = now.steady + SWEEP_INTERVAL;
            self.windows.retain(|_, calls| calls.back().is_some_and(|leaves_at| *leaves_at > now.steady));
            self.windows.shrink_to(self.windows.len() * 2);
            // Kept a day longer, in case the clock steps back into the period.
            self.quotas.retain(|_, tally| tally.resets_at + DAY > now.wall);
            self.quotas.shrink_to(self.quotas.len() * 2);
            self.records.retain(|_, record| record.expires_at > now.wall);
            self.records.shrink_to(self.records.len() * 2);
        }
        now
    }
}

impl Database for Mutex<Memory> {
    fn describe(&self) -> String {
        "memory".into()
    }

    fn set_clock(&self, clock: Clock) {
        lock(self).clock = clock;
    }

    fn register(&self, catalog: Registration) -> Result<()> {
        run(self, |tables, now| (catalog.step)(tables, now)).map(drop)
    }

    fn run<T>(&self, _: Durability, step: impl FnOnce(&mut dyn Tables, Moment) -> Result<T>) -> Pending<T> {
        Pending::Done(run(self, step))
    }

    fn admit(&self, claim: Arc<Claim>) -> Pending<Decision> {
        Pending::Done(run(self, |tables, now| steps::admit(tables, now, &claim)))
    }

    fn settle(&self, settlement: Settlement) -> Pending<Option<u64>> {
        Pending::Done(run(self, |tables, now| steps::settle(tables, now, &settlement)))
    }

    fn look_up(&self, hash: &TokenHash) -> Result<Option<Credential>> {
        let Memory { tokens, accounts, .. } = &*lock(self);
        let plan = |token: &TokenInfo| accounts.get(&token.account).and_then(|account| account.plan.clone());
        Ok(tokens.get(hash).and_then(|token| Credential::new(token, plan(token))))
    }

    fn token_changes(&self) -> Option<i64> {
        None
    }
}

fn run<T>(memory: &Mutex<Memory>, step: impl FnOnce(&mut dyn Tables, Moment) -> T) -> T {
    let mut memory = lock(memory);
    let now = memory.begin();
    step(&mut *memory, now)
}

impl Tables for Memory {
    fn catalog(&mut self) -> Result<Option<String>> {
        Ok(self.catalog.clone())
    }

    fn put_catalog(&mut self, json: &str) -> Result<()> {
        self.catalog = Some(json.to_owned());
        Ok(())
    }

    fn served_versions(&mut self) -> Result<Vec<String>> {
        Ok(self.served_versions.clone())
    }

    fn account(&mut self, name: &Arc<str>) -> Result<Option<Account>> {
        Ok(self.accounts.get(name).cloned())
    }

    fn put_account(&mut self, name: &Arc<str>, account: Account) -> Result<()> {
        self.accounts.insert(name.clone(), account);
        Ok(())
    }

    fn accounts(&mut self) -> Result<Vec<(Arc<str>, Account)>> {
        let mut accounts: Vec<_> = self.accounts.clone().into_iter().collect();
        accounts.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(accounts)
    }

    fn post(&mut self, posting: Posting) -> Result<i64> {
        let id = self.ledger.len();
        if let (EntryKind::TopUp, Some(reference)) = (posting.entry.kind, &posting.entry.subject) {
            self.top_ups.insert(reference.clone(), id);
        }
        self.ledger.push(posting);
        Ok(id as i64)
    }

    fn posting(&mut self, id: i64) -> Result<Option<Posting>> {
        Ok(self.ledger.get(id as usize).cloned())
    }

    fn top_up(&mut self, reference: &str) -> Result<Option<Posting>> {
        Ok(self.top_ups.get(reference).map(|id| self.ledger[*id].clone()))
    }

    fn quota(&mut self, account: &Arc<str>, name: &str) -> Result<Option<Tally>> {
        Ok(self.quotas.get(&(account.clone(), name.to_owned())).copied())
    }

    fn put_quota(&mut self, account: &Arc<str>, name: &str, tally: Tally) -> Result<()> {
        self.quotas.insert((account.clone(), name.to_owned()), tally);
        Ok(())
    }

    fn nth_latest_call(&mut self, window: &CounterKey, n: u64) -> Result<Option<Micros>> {
        Ok(self
            .windows
            .get(window)
            .and_then(|calls| calls.get(calls.len().checked_sub(n as usize)?).copied()))
    }

    fn calls_in(&mut self, window: &CounterKey, now: Micros) -> Result<u64> {
        let live =
            |calls: &VecDeque<Micros>| calls.len() - calls.partition_point(|leaves_at| *leaves_at <= now);
        Ok(self.windows.get(window).map_or(0, live) as u64)
    }

    fn record_call(&mut self, window: &CounterKey, now: Micros, leaves_at: Micros) -> Result<()> {
        if let Some(calls) = self.windows.get_mut(window) {
            while calls.front().is_some_and(|leaves_at| *leaves_at <= now) {
                calls.pop_front();
            }
            calls.push_back(leaves_at);
        } else {
            self.windows.insert(window.clone(), VecDeque::from([leaves_at]));
        }
        Ok(())
    }

    fn put_hold(&mut self, lease: i64, hold: Hold) -> Result<()> {
        self.holds.insert(lease, hold);
        Ok(())
    }

    fn take_hold(&mut self, lease: i64) -> Result<Option<Hold>> {
        Ok(self.holds.remove(&lease))
    }

    fn record(&mut self, key: &RecordKey) -> Result<Option<Record>> {
        Ok(self.records.get(key).cloned())
    }

    fn put_record(&mut self, key: &RecordKey, record: Option<Record>) -> Result<()> {
        match record {
            Some(record) => self.records.insert(key.clone(), record),
            None => self.records.remove(key),
        };
        Ok(())
    }

    fn put_token(&mut self, hash: TokenHash, token: TokenInfo) -> Result<()> {
        self.tokens.insert(hash, token);
        Ok(())
    }

    fn find_token(&mut self, id: &str, hash: &TokenHash) -> Result<Option<(TokenHash, TokenInfo)>> {
        let found = self.tokens.iter().find(|(other, token)| *token.id == *id || *other == hash);
        Ok(found.map(|(hash, token)| (*hash, token.clone())))
    }

    fn tokens(&mut self, account: Option<&str>) -> Result<Vec<TokenInfo>> {
        let wanted = |token: &&TokenInfo| account.is_none_or(|account| *token.account == *account);
        Ok(self.tokens.values().filter(wanted).cloned().collect())
    }
}

#[cfg(test)]
mod tests {
    use std::time::{Duration, UNIX_EPOCH};

    use toolcat_spec::Scope;

    use super::*;
    use crate::store::claim::{Origin, Owner};

    #[test]
    fn windows_that_have_emptied_give_their_memory_back() {
        let mut memory = Memory { clock: Clock::manual(UNIX_EPOCH), ..Memory::default() };
        for visitor in 0..100_000 {
            let origin =
                Arc::new(Origin { account: visitor.to_string().into(), token: "key".into(), session: None });
            let window =
                CounterKey { counter: "rate".into(), owner: Owner { scope: Scope::Account, origin } };
            memory.record_call(&window, 0, if visitor == 7 { DAY } else { SWEEP_INTERVAL }).unwrap();
        }
        memory.clock.advance(Duration::from_secs(60));
        memory.begin();
        assert_eq!(memory.windows.values().collect::<Vec<_>>(), [&VecDeque::from([DAY])]);
        assert!(memory.windows.capacity() < 100);
    }
}
