//! The MCP sessions in this process's memory, bounded in number.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::{Arc, Mutex};

use tokio::time::Instant;

use super::Claimant;
use crate::mcp::Session;
use crate::{Bounds, Caller, lock};

/// An account and a token's name, which a refresh of the token keeps.
type Owner = (Arc<str>, Arc<str>);

pub(super) struct Local {
    pub bounds: Bounds,
    table: Mutex<Table>,
}

/// Each use of a session gives it the next sequence number, so the lowest has been idle longest.
#[derive(Default)]
struct Table {
    last_sequence: u64,
    entries: BTreeMap<u64, Entry>,
    sequence_by_id: HashMap<Arc<str>, u64>,
    sequences_by_owner: HashMap<Owner, BTreeSet<u64>>,
}

struct Entry {
    session: Arc<Session>,
    owner: Owner,
    endpoint: Box<str>,
    used: Instant,
}

impl Local {
    pub fn new(bounds: Bounds) -> Self {
        Self { bounds, table: Mutex::default() }
    }

    /// Keeps a session, and forgets the idlest if there is no room. Its running calls go on.
    pub fn open(&self, session: Arc<Session>, caller: &Caller, endpoint: &str) {
        self.add(&mut lock(&self.table), session, caller, endpoint);
    }

    /// This replica's part of a shared session, which is made at its first request here.
    pub fn adopt(
        &self,
        id: &str,
        claimant: &Claimant<'_>,
        new: impl FnOnce() -> Arc<Session>,
    ) -> Arc<Session> {
        let table = &mut *lock(&self.table);
        if let Some(session) =
            self.sequence_of(table, id, claimant).and_then(|sequence| table.touch(sequence))
        {
            return session;
        }
        let known = table.sequence_by_id.get(id).copied().and_then(|sequence| table.remove(sequence));
        let session = known.map_or_else(new, |entry| entry.session);
        self.add(table, session.clone(), claimant.caller, claimant.endpoint);
        session
    }

    /// The session with this id, whoever's it is.
    pub fn get(&self, id: &str) -> Option<Arc<Session>> {
        let table = lock(&self.table);
        Some(table.entries.get(table.sequence_by_id.get(id)?)?.session.clone())
    }

    fn add(&self, table: &mut Table, session: Arc<Session>, caller: &Caller, endpoint: &str) {
        let owner = (caller.account.clone(), caller.token_id.clone());
        let own = table
            .sequences_by_owner
            .get(&owner)
            .filter(|sequences| sequences.len() >= self.bounds.sessions_per_token);
        if let Some(&sequence) = own.and_then(BTreeSet::first) {
            table.remove(sequence);
        }
        while let Some((&sequence, idlest)) = table.entries.first_key_value()
            && (table.entries.len() >= self.bounds.sessions || self.has_expired(idlest))
        {
            table.remove(sequence);
        }
        table.insert(Entry { session, owner, endpoint: endpoint.into(), used: Instant::now() });
    }

    /// The session with this id, if it is the claimant's.
    pub fn find(&self, id: &str, claimant: &Claimant<'_>) -> Option<Arc<Session>> {
        let table = &mut *lock(&self.table);
        table.touch(self.sequence_of(table, id, claimant)?)
    }

    /// Forgets the session with this id, if it is the claimant's.
    pub fn close(&self, id: &str, claimant: &Claimant<'_>) -> Option<Arc<Session>> {
        let table = &mut *lock(&self.table);
        table.remove(self.sequence_of(table, id, claimant)?).map(|entry| entry.session)
    }

    /// The sequence number of the session with this id, if it is the claimant's and has not expired.
    fn sequence_of(&self, table: &Table, id: &str, claimant: &Claimant<'_>) -> Option<u64> {
        let sequence = *table.sequence_by_id.get(id)?;
        let entry @ Entry { owner: (account, token), endpoint, .. } = table.entries.get(&sequence)?;
        let is_owner =
            claimant.owner().is_none_or(|caller| caller.account == *account && caller.token_id == *token);
        (is_owner && claimant.endpoint == &**endpoint && !self.has_expired(entry)).then_some(sequence)
    }

    fn has_expired(&self, entry: &Entry) -> bool {
        entry.used.elapsed() > self.bounds.session_idle_time
    }
}

impl Table {
    fn insert(&mut self, entry: Entry) {
        self.last_sequence += 1;
        self.sequence_by_id.insert(entry.session.id.clone(), self.last_sequence);
        self.sequences_by_owner.entry(entry.owner.clone()).or_default().insert(self.last_sequence);
        self.entries.insert(self.last_sequence, entry);
    }

    /// Gives a session the next sequence number.
    fn touch(&mut self, sequence: u64) -> Option<Arc<Session>> {
        let entry = self.entries.remove(&sequence)?;
        self.last_sequence += 1;
        *self.sequence_by_id.get_mut(&entry.session.id)? = self.last_sequence;
        let sequences = self.sequences_by_owner.get_mut(&entry.owner)?;
        sequences.insert(self.last_sequence);
        sequences.remove(&sequence);
        let session = entry.session.clone();
        self.entries.insert(self.last_sequence, Entry { used: Instant::now(), ..entry });
        Some(session)
    }

    fn remove(&mut self, sequence: u64) -> Option<Entry> {
        let entry = self.entries.remove(&sequence)?;
        self.sequence_by_id.remove(&entry.session.id);
        let sequences = self.sequences_by_owner.get_mut(&entry.owner)?;
        sequences.remove(&sequence);
        if sequences.is_empty() {
            self.sequences_by_owner.remove(&entry.owner);
        }
        Some(entry)
    }
}
