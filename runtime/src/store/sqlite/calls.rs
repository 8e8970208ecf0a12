//! The calls of one rate window. They are numbered in a row, so that the nth latest is one look-up.
//!
//! Calls that have left their window may be missing, and their numbers may then be used again.

use std::ops::RangeInclusive;

use rusqlite::{Connection, Row, params};

use super::sql::Sql;
use crate::clock::Micros;
use crate::store::claim::CounterKey;
use crate::store::error::Result;

/// The most calls in one row of the table. Such a row needs no overflow page.
const RUN_CALLS: usize = 100;

pub(super) struct Calls {
    /// The window's name in the table.
    name: String,
    /// The latest calls, which the table may lack.
    recent: Run,
    /// The row that was read last, and the numbers that it answers for. The nth latest call moves on
    /// by one at a time, so the next look-up is likely to want it too.
    read: Option<(RangeInclusive<i64>, Run)>,
}

/// Calls with consecutive numbers.
#[derive(Default)]
struct Run {
    /// The number of the last.
    last: i64,
    /// When each leaves the window, rising.
    times: Vec<Micros>,
}

impl Run {
    fn read(row: &Row<'_>) -> rusqlite::Result<Self> {
        let (times, _) = row.get_ref(1)?.as_blob()?.as_chunks();
        Ok(Self { last: row.get(0)?, times: times.iter().copied().map(Micros::from_le_bytes).collect() })
    }

    fn first(&self) -> i64 {
        self.last + 1 - self.times.len() as i64
    }

    fn get(&self, number: i64) -> Option<Micros> {
        self.times.get(usize::try_from(number - self.first()).ok()?).copied()
    }

    /// The number of the first call that is still in the window, or else the one after the last.
    fn first_live(&self, now: Micros) -> i64 {
        self.first() + self.times.partition_point(|leaves_at| *leaves_at <= now) as i64
    }
}

impl Calls {
    /// A window of which nothing is known until a call is [put](Self::put).
    pub fn new(window: &CounterKey) -> Self {
        Self { name: window.name(), recent: Run::default(), read: None }
    }

    pub fn load(connection: &Connection, window: &CounterKey) -> Result<Self> {
        let mut calls = Self::new(window);
        calls.recent.last = calls.last_in_table(connection)?;
        Ok(calls)
    }

    fn last_in_table(&self, connection: &Connection) -> Result<i64> {
        let sql = "SELECT last FROM calls WHERE rate_window = ? ORDER BY last DESC LIMIT 1";
        Ok(connection.one(sql, [&self.name], |row| row.get(0))?.unwrap_or(0))
    }

    pub fn is_changed(&self) -> bool {
        !self.recent.times.is_empty()
    }

    pub fn next_number(&self) -> i64 {
        self.recent.last + 1
    }

    pub fn put(&mut self, number: i64, leaves_at: Micros) {
        if number != self.next_number() {
            (self.recent, self.read) = Default::default();
        }
        self.recent.last = number;
        self.recent.times.push(leaves_at);
    }

    /// When the `n`th latest call, from 1, leaves the window.
    pub fn nth_latest(&mut self, connection: &Connection, n: u64) -> Result<Option<Micros>> {
        let number = self.next_number() - n.cast_signed();
        if number < 1 || number >= self.recent.first() {
            return Ok(self.recent.get(number));
        }
        if !self.read.as_ref().is_some_and(|(numbers, _)| numbers.contains(&number)) {
            let sql =
                "SELECT last, times FROM calls WHERE rate_window = ? AND last >= ? ORDER BY last LIMIT 1";
            let run = connection.one(sql, params![self.name, number], Run::read)?;
            // With no such row, all calls from this one to the recent ones have left.
            let run = run.unwrap_or_else(|| Run { last: self.recent.first() - 1, times: Vec::new() });
            self.read = Some((number..=run.last, run));
        }
        Ok(self.read.as_ref().and_then(|(_, run)| run.get(number)))
    }

    /// How many calls are in the window.
    pub fn count(&self, connection: &Connection, now: Micros) -> Result<u64> {
        let sql =
            "SELECT last, times FROM calls WHERE rate_window = ? AND leaves_at > ? ORDER BY last LIMIT 1";
        let oldest = connection.one(sql, params![self.name, now], Run::read)?;
        let first = oldest.iter().map(|run| run.first_live(now)).fold(self.recent.first_live(now), i64::min);
        Ok((self.next_number() - first).unsigned_abs())
    }

    /// Moves the recent calls to the table, but for those that have left, and those that another
    /// process's fold has put there.
    pub fn write(&mut self, connection: &Connection, now: Micros) -> Result<()> {
        let mut last = self.last_in_table(connection)?.max(self.recent.first_live(now) - 1);
        let missing = self.recent.times.get((last + 1 - self.recent.first()) as usize..).unwrap_or_default();
        for run in missing.chunks(RUN_CALLS) {
            last += run.len() as i64;
            let times: Vec<_> = run.iter().flat_map(|leaves_at| leaves_at.to_le_bytes()).collect();
            let values = params![self.name, last, run.last(), times];
            connection.change("INSERT INTO calls VALUES (?, ?, ?, ?)", values)?;
        }
        self.recent.times.clear();
        Ok(())
    }
}
