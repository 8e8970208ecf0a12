//! The MCP sessions of an HTTP service, kept in memory and bounded in number.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::{Arc, Mutex};

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use tokio::time::Instant;

use crate::mcp::Session;
use crate::{Bounds, Caller, lock};

/// An account and a token's name, which a refresh of the token keeps.
type Owner = (Arc<str>, Arc<str>);

pub(super) struct Sessions {
    bounds: Bounds,
    table: Mutex<Table>,
}

/// Each use of a session takes the next turn, so the lowest turn has been idle longest.
#[derive(Default)]
struct Table {
    last_turn: u64,
    entries: BTreeMap<u64, Entry>,
    turn_by_id: HashMap<Arc<str>, u64>,
    turns_by_owner: HashMap<Owner, BTreeSet<u64>>,
}

struct Entry {
    session: Arc<Session>,
    owner: Owner,
    endpoint: usize,
    used: Instant,
}

/// Who asks for a session, and where.
pub(super) struct Claim<'a> {
    /// `None` if knowing the id is enough.
    pub caller: Option<&'a Caller>,
    pub endpoint: usize,
}

/// A session with an id that nobody can guess.
pub(super) fn new_session() -> Result<Arc<Session>, getrandom::Error> {
    let mut random = [0; 24];
    getrandom::fill(&mut random)?;
    Ok(Session::new(URL_SAFE_NO_PAD.encode(random)))
}

impl Sessions {
    pub fn new(bounds: Bounds) -> Self {
        Self { bounds, table: Mutex::default() }
    }

    /// Keeps a session, and forgets the idlest if there is no room. Its running calls go on.
    pub fn open(&self, session: Arc<Session>, caller: &Caller, endpoint: usize) {
        let owner = (caller.account.clone(), caller.token_id.clone());
        let table = &mut *lock(&self.table);
        let own =
            table.turns_by_owner.get(&owner).filter(|turns| turns.len() >= self.bounds.sessions_per_token);
        if let Some(&turn) = own.and_then(BTreeSet::first) {
            table.remove(turn);
        }
        while let Some((&turn, idlest)) = table.entries.first_key_value()
            && (table.entries.len() >= self.bounds.sessions || self.has_expired(idlest))
        {
            table.remove(turn);
        }
        table.insert(Entry { session, owner, endpoint, used: Instant::now() });
    }

    /// The session with this id, if it is the claimant's.
    pub fn find(&self, id: &str, claim: &Claim<'_>) -> Option<Arc<Session>> {
        let table = &mut *lock(&self.table);
        let entry = self.take(table, id, claim)?;
        let session = entry.session.clone();
        table.insert(Entry { used: Instant::now(), ..entry });
        Some(session)
    }

    /// Forgets the session with this id, if it is the claimant's.
    pub fn close(&self, id: &str, claim: &Claim<'_>) -> Option<Arc<Session>> {
        self.take(&mut lock(&self.table), id, claim).map(|entry| entry.session)
    }

    fn take(&self, table: &mut Table, id: &str, claim: &Claim<'_>) -> Option<Entry> {
        let turn = *table.turn_by_id.get(id)?;
        let Entry { owner: (account, token), endpoint, .. } = table.entries.get(&turn)?;
        let is_owner =
            claim.caller.is_none_or(|caller| caller.account == *account && caller.token_id == *token);
        if !is_owner || claim.endpoint != *endpoint {
            return None;
        }
        table.remove(turn).filter(|entry| !self.has_expired(entry))
    }

    fn has_expired(&self, entry: &Entry) -> bool {
        entry.used.elapsed() > self.bounds.session_idle_time
    }
}

impl Table {
    fn insert(&mut self, entry: Entry) {
        self.last_turn += 1;
        self.turn_by_id.insert(entry.session.id.clone(), self.last_turn);
        self.turns_by_owner.entry(entry.owner.clone()).or_default().insert(self.last_turn);
        self.entries.insert(self.last_turn, entry);
    }

    fn remove(&mut self, turn: u64) -> Option<Entry> {
        let entry = self.entries.remove(&turn)?;
        self.turn_by_id.remove(&entry.session.id);
        let turns = self.turns_by_owner.get_mut(&entry.owner)?;
        turns.remove(&turn);
        if turns.is_empty() {
            self.turns_by_owner.remove(&entry.owner);
        }
        Some(entry)
    }
}
