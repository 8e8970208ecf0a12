//! Tables that last as long as the process.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;
use std::sync::{Arc, Mutex};

use foldhash::{HashMap, HashSet};

use super::backend::{Durability, Registration, StepOutput};
use super::calendar::DAY;
use super::claim::{Claim, CounterKey, Decision, Settlement, Tally};
use super::credits::Account;
use super::error::Result;
use super::local::Database;
use super::records::{Record, RecordKey};
use super::tables::{Hold, Page, Posting, Tables, follow_links};
use super::tokens::{Credential, TokenHash};
use super::usage::{ALL_TIME, Sums};
use super::{LedgerEntry, Pending, TokenInfo, UsageRow, steps};
use crate::clock::{Micros, Moment, to_micros};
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
    ledger: BTreeMap<u64, Posting>,
    pub references: HashMap<Arc<str>, LedgerEntry>,
    pub refunded: HashSet<u64>,
    pub free_calls: Sums,
    /// By their positions.
    pub controls: BTreeMap<usize, String>,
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

    fn register(&self, catalog: Registration) -> Result<StepOutput> {
        run(self, |tables, now| (catalog.step)(tables, now))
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

    fn accounts(&mut self, after: &str, most: usize) -> Result<Vec<(Arc<str>, Account)>> {
        let later = BTreeMap::from_iter(self.accounts.iter().filter(|(name, _)| ***name > *after));
        Ok(later.into_iter().take(most).map(|(name, account)| (name.clone(), account.clone())).collect())
    }

    fn post(&mut self, mut posting: Posting) -> Result<i64> {
        let entry = &mut posting.entry;
        if entry.id == 0 {
            entry.id = self.ledger.last_key_value().map_or(1, |(last, _)| last + 1);
        }
        self.references.extend(entry.reference().map(|reference| (reference.clone(), entry.clone())));
        self.refunded.extend(entry.refunds);
        let id = entry.id;
        self.ledger.insert(id, posting);
        Ok(id.cast_signed())
    }

    fn entries(&mut self, Page { after, account, most, .. }: &Page) -> Result<Vec<LedgerEntry>> {
        let later = self.ledger.range(after + 1..).map(|(_, posting)| &posting.entry);
        Ok(later
            .filter(|entry| account.as_ref().is_none_or(|name| entry.account == *name))
            .take(*most)
            .cloned()
            .collect())
    }

    fn latest_entries(&mut self, account: &Arc<str>, most: usize) -> Result<Vec<LedgerEntry>> {
        let last = self.accounts.get(account).and_then(|account| account.last_posting);
        follow_links(last, most, |id| Ok(self.ledger.get(&id.unsigned_abs()).cloned()))
    }

    fn referenced(&mut self, reference: &str) -> Result<Option<LedgerEntry>> {
        Ok(self.references.get(reference).cloned())
    }

    fn is_refunded(&mut self, charge: u64) -> Result<bool> {
        Ok(self.refunded.contains(&charge))
    }

    fn sum_charges(&mut self, time: Range<Micros>, sums: &mut Sums) -> Result<()> {
        for Posting { entry, .. } in self.ledger.values().filter(|it| time.contains(&to_micros(it.entry.at)))
        {
            let tool = entry.subject.as_deref().unwrap_or_default();
            sums.add_entry(to_micros(entry.at), &entry.account, tool, entry.kind, entry.amount, entry.units);
        }
        Ok(())
    }

    fn sum_free_calls(&mut self, time: Range<Micros>, sums: &mut Sums) -> Result<()> {
        self.free_calls.rows().for_each(|row| sums.add_row(&time, row));
        Ok(())
    }

    fn add_free_calls(&mut self, calls: &UsageRow) -> Result<()> {
        self.free_calls.add_row(&ALL_TIME, calls);
        Ok(())
    }

    fn controls(&mut self, from: usize) -> Result<Vec<String>> {
        Ok(self.controls.range(from..).map(|(_, json)| json.clone()).collect())
    }

    fn add_control(&mut self, json: &str) -> Result<()> {
        self.controls.insert(self.controls.last_key_value().map_or(0, |(last, _)| last + 1), json.to_owned());
        Ok(())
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

    fn tokens(&mut self, account: Option<&str>) -> Result<Vec<(TokenHash, TokenInfo)>> {
        let wanted =
            self.tokens.iter().filter(|(_, token)| account.is_none_or(|account| *token.account == *account));
        Ok(wanted.map(|(hash, token)| (*hash, token.clone())).collect())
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
