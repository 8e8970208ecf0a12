//! One transaction: the rows that it has read, and the writes that it has put off.
//!
//! Steps are plain functions, so a row that was not fetched ahead is read by blocking this thread.

use std::sync::Arc;
use std::time::Duration;

use foldhash::HashMap;
use tokio::runtime::Handle;
use tokio_postgres::Row;

use super::activity::Activity;
use super::connection::{Connection, Statement, statement, text};
use super::rows;
use crate::clock::{Moment, length, to_micros, to_time};
use crate::store::credits::Account;
use crate::store::error::Result;
use crate::store::records::{Record, RecordKey};
use crate::store::usage::Sums;
use crate::store::{LedgerEntry, StoreError};

/// The longest name that an index takes with room to spare.
const MAX_NAME_BYTES: usize = 2000;

pub(super) struct Batch<'a> {
    connection: &'a mut Connection,
    runtime: &'a Handle,
    /// This process's name among the replicas.
    pub replica: &'a str,
    pub now: Moment,
    /// The id of the ledger's last entry.
    pub last_entry: u64,
    owners: HashMap<Arc<str>, Owner>,
    /// Each with whether it has changed.
    pub records: HashMap<RecordKey, (Option<Record>, bool)>,
    pub entries: Vec<LedgerEntry>,
    /// New rows of the table `calls`.
    pub runs: Vec<(Vec<u8>, i64, i64, Vec<u8>)>,
    pub free_calls: Sums,
    /// Further writes that are put off.
    pub writes: Vec<Statement>,
    /// The account of the call whose step is running, which has its hold.
    pub caller: Arc<str>,
    /// The calls that a slot has passed to.
    pub woken: Vec<String>,
    pub has_written: bool,
}

#[derive(Default)]
pub(super) struct Owner {
    pub account: Option<Account>,
    pub activity: Activity,
    is_changed: bool,
}

/// The rows that a transaction fetches ahead.
#[derive(Default)]
pub(super) struct Wanted {
    pub owners: Vec<Arc<str>>,
    pub records: Vec<RecordKey>,
}

impl Wanted {
    /// Fails for a name that would fail the whole transaction.
    pub fn check(&self) -> Result<()> {
        let mut names = self.owners.iter().chain(self.records.iter().map(|key| &key.account));
        if names.any(|name| name.len() > MAX_NAME_BYTES || name.contains('\0')) {
            return Err(StoreError::Invalid(format!(
                "an account's name has at most {MAX_NAME_BYTES} bytes, and no NUL"
            )));
        }
        Ok(())
    }

    fn statements(&self) -> impl Iterator<Item = Statement> {
        let owners = Vec::from_iter(self.owners.iter().map(|name| text(name)));
        let records = Vec::from_iter(self.records.iter().map(|key| text(&key.name)));
        let owners = (!owners.is_empty())
            .then(|| statement!("SELECT * FROM toolcat.owners WHERE name = ANY($1)", owners));
        let records = (!records.is_empty())
            .then(|| statement!("SELECT * FROM toolcat.records WHERE name = ANY($1)", records));
        owners.into_iter().chain(records)
    }
}

impl<'a> Batch<'a> {
    pub fn new(connection: &'a mut Connection, runtime: &'a Handle, replica: &'a str, now: Moment) -> Self {
        let (last_entry, owners, records, entries, runs, free_calls, writes, caller, woken, has_written) =
            Default::default();
        Self {
            connection,
            runtime,
            replica,
            now,
            last_entry,
            owners,
            records,
            entries,
            runs,
            free_calls,
            writes,
            caller,
            woken,
            has_written,
        }
    }

    /// Runs a script and a statement, and reads the wanted rows in the same round trip. It gives the statement's rows.
    pub fn fetch(&mut self, script: &str, first: Option<Statement>, wanted: Wanted) -> Result<Vec<Row>> {
        let has_first = first.is_some();
        let statements = Vec::from_iter(first.into_iter().chain(wanted.statements()));
        let mut answers = self.runtime.block_on(self.connection.send(script, &statements, ""))?.into_iter();
        let mut next =
            |was_asked: bool| if was_asked { answers.next().unwrap_or_default() } else { Vec::new() };
        let first = next(has_first);
        for row in next(!wanted.owners.is_empty()) {
            let (account, activity) = (rows::account(&row)?, rows::activity(&row)?);
            self.owners.entry(row.try_get::<_, &str>(0)?.into()).or_insert(Owner {
                account,
                activity,
                is_changed: false,
            });
        }
        for row in next(!wanted.records.is_empty()) {
            let key = RecordKey { name: row.try_get(0)?, account: row.try_get::<_, &str>(1)?.into() };
            let record = Record { value: row.try_get(2)?, expires_at: to_micros(row.try_get(3)?) };
            self.records.entry(key).or_insert((Some(record), false));
        }
        wanted.owners.into_iter().for_each(|name| _ = self.owners.entry(name).or_default());
        wanted.records.into_iter().for_each(|key| _ = self.records.entry(key).or_default());
        Ok(first)
    }

    pub fn owner(&mut self, name: &Arc<str>) -> Result<&mut Owner> {
        if !self.owners.contains_key(name) {
            self.fetch("", None, Wanted { owners: vec![name.clone()], records: Vec::new() })?;
        }
        Ok(self.owners.get_mut(name).expect("it was just fetched"))
    }

    /// The owner, to be written.
    pub fn change(&mut self, name: &Arc<str>) -> Result<&mut Owner> {
        let owner = self.owner(name)?;
        owner.is_changed = true;
        Ok(owner)
    }

    /// Reads rows, after the writes so far.
    pub fn query(&mut self, statement: Statement) -> Result<Vec<Row>> {
        let mut statements = self.take_writes();
        statements.push(statement);
        Ok(self.runtime.block_on(self.connection.send("", &statements, ""))?.pop().unwrap_or_default())
    }

    pub fn commit(&mut self) -> Result<()> {
        let statements = self.take_writes();
        self.runtime.block_on(self.connection.send("", &statements, "COMMIT")).map(drop)
    }

    /// Whether it has written anything, or has anything to write.
    pub fn is_changed(&self) -> bool {
        self.has_written
            || !self.entries.is_empty()
            || !self.writes.is_empty()
            || self.free_calls.rows().next().is_some()
            || self.owners.values().any(|owner| owner.is_changed)
            || self.records.values().any(|(_, is_changed)| *is_changed)
    }

    /// Deletes up to this many expired rows of each table.
    pub fn sweep(&mut self, most: usize) {
        let (Moment { wall, steady }, most) = (self.now, most as i64);
        self.writes.push(statement!(
            "WITH calls AS (
                DELETE FROM toolcat.calls WHERE ctid = ANY(ARRAY(SELECT ctid FROM toolcat.calls WHERE leaves_at <= $1 LIMIT $3))
            ), records AS (
                DELETE FROM toolcat.records WHERE ctid = ANY(ARRAY(SELECT ctid FROM toolcat.records WHERE expires_at <= $2 LIMIT $3))
            ), replicas AS (
                DELETE FROM toolcat.replicas WHERE NOT may_have_calls AND alive_until < now() - interval '1 day'
            )
            DELETE FROM toolcat.owners WHERE ctid = ANY(ARRAY(SELECT ctid FROM toolcat.owners WHERE forget_at <= $2 LIMIT $3))",
            steady,
            to_time(wall),
            most,
        ));
    }

    fn take_writes(&mut self) -> Vec<Statement> {
        let mut writes = std::mem::take(&mut self.writes);
        writes.extend(self.write_owners());
        writes.extend(self.write_records());
        writes.extend(
            (!self.entries.is_empty()).then(|| rows::insert_entries(&std::mem::take(&mut self.entries))),
        );
        if !self.runs.is_empty() {
            let (windows, lasts, ends, times): (Vec<_>, Vec<_>, Vec<_>, Vec<_>) =
                self.runs.drain(..).collect();
            writes.push(statement!(
                "INSERT INTO toolcat.calls SELECT * FROM unnest($1, $2, $3, $4)",
                windows,
                lasts,
                ends,
                times
            ));
        }
        writes.extend(rows::add_free_calls(std::mem::take(&mut self.free_calls)));
        self.has_written |= !writes.is_empty();
        writes
    }

    fn write_owners(&mut self) -> Option<Statement> {
        let (Moment { wall, steady }, mut changed) = (self.now, Vec::new());
        for (name, owner) in self.owners.iter_mut().filter(|(_, owner)| owner.is_changed) {
            owner.is_changed = false;
            owner.activity.prune(steady, wall);
            let ends_at = owner.activity.ends_at(steady).filter(|_| owner.account.is_none());
            let forget_at = ends_at.map(|end| to_time(end + length(Duration::from_secs(60))));
            changed.push((&**name, &*owner, forget_at));
        }
        (!changed.is_empty()).then(|| rows::upsert_owners(&changed))
    }

    /// A record is deleted by letting it expire.
    fn write_records(&mut self) -> Option<Statement> {
        let (mut names, mut accounts, mut values, mut ends): (Vec<_>, Vec<_>, Vec<_>, Vec<_>) =
            Default::default();
        for (key, (record, is_changed)) in &mut self.records {
            if std::mem::take(is_changed) {
                names.push(text(&key.name));
                accounts.push(text(&key.account));
                values.push(record.as_ref().map_or(String::new(), |record| text(&record.value)));
                ends.push(to_time(record.as_ref().map_or(0, |record| record.expires_at)));
            }
        }
        let sql = "INSERT INTO toolcat.records SELECT * FROM unnest($1, $2, $3, $4)
                   ON CONFLICT (name, account) DO UPDATE SET value = excluded.value, expires_at = excluded.expires_at";
        (!names.is_empty()).then(|| statement!(sql, names, accounts, values, ends))
    }
}
