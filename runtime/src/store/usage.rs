//! Calls, units and credits by month, account and tool.
//!
//! Charged calls are summed from the ledger, so the two cannot disagree. Calls that cost nothing are counted
//! in this process, and added to the store every few moments.

use std::ops::Range;
use std::sync::{Arc, Weak};
use std::time::Duration;

use foldhash::HashMap;
use tokio::runtime::Handle;
use tokio::time::{Instant, sleep_until};
use toolcat_spec::Period;

use super::calendar::{end_of, month_name, start_of_month};
use super::credits::MAX_BALANCE;
use super::error::Result;
use super::{Durability, EntryKind, ReadSet, Store, StoreError};
use crate::clock::{Micros, to_micros};
use crate::lock;

/// How long a free call waits to be written.
const WRITE_DELAY: Duration = Duration::from_millis(200);

/// What one account has used of one tool in one month.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UsageRow {
    /// The calendar month in UTC, such as `2031-03`.
    pub month: String,
    /// The account.
    pub account: Arc<str>,
    /// The tool or the route.
    pub tool: Arc<str>,
    /// The calls that succeeded or were charged.
    pub calls: u64,
    /// The units of work that they reported.
    pub units: u64,
    /// The month's charges, less its refunds.
    pub credits: i64,
}

/// Rows that are being added up.
#[derive(Clone, Default)]
pub(super) struct Sums {
    /// By month, account and tool, in one text, so that adding to a row allocates nothing.
    rows: HashMap<String, UsageRow>,
    key: String,
    /// The month of the time that was added last.
    month: (Range<Micros>, String),
}

impl Sums {
    pub fn add(&mut self, at: Micros, account: &str, tool: &str, calls: u64, units: u64, credits: i64) {
        if !self.month.0.contains(&at) {
            self.month = (start_of_month(at)..end_of(Period::Monthly, at), month_name(at));
        }
        self.key.clear();
        self.key.extend([&*self.month.1, account, "\0", tool]);
        let units = units.min(MAX_BALANCE);
        if let Some(row) = self.rows.get_mut(&self.key) {
            (row.calls, row.units) = (row.calls + calls, (row.units + units).min(MAX_BALANCE));
            row.credits = row.credits.saturating_add(credits);
        } else {
            let (month, account, tool) = (self.month.1.clone(), account.into(), tool.into());
            self.rows.insert(self.key.clone(), UsageRow { month, account, tool, calls, units, credits });
        }
    }

    /// Adds an entry of the ledger, if it is a charge or a refund.
    pub fn add_entry(
        &mut self,
        at: Micros,
        account: &str,
        tool: &str,
        kind: EntryKind,
        amount: i64,
        units: u64,
    ) {
        if matches!(kind, EntryKind::Charge | EntryKind::Refund) {
            self.add(at, account, tool, (kind == EntryKind::Charge).into(), units, -amount);
        }
    }

    /// Adds a row, if its month starts in this time.
    pub fn add_row(&mut self, time: &Range<Micros>, row: &UsageRow) {
        if let Some(start) = month_start(&row.month).filter(|start| time.contains(start)) {
            self.add(start, &row.account, &row.tool, row.calls, row.units, row.credits);
        }
    }

    pub fn rows(&self) -> impl Iterator<Item = &UsageRow> {
        self.rows.values()
    }

    /// By month, account and tool.
    pub fn into_rows(self) -> Vec<UsageRow> {
        let mut rows = Vec::from_iter(self.rows.into_values());
        rows.sort_unstable_by(|a, b| (&a.month, &a.account, &a.tool).cmp(&(&b.month, &b.account, &b.tool)));
        rows
    }
}

/// The free calls that this process has not written yet.
#[derive(Default)]
pub(super) struct FreeCalls {
    sums: Sums,
    write_at: Option<Instant>,
}

impl Store {
    /// What each account has used of each tool, in one month such as `2031-03`, or in every month. It
    /// holds up no call.
    ///
    /// # Errors
    ///
    /// [`StoreError::Invalid`] if the month is written in another way.
    pub async fn monthly_usage(&self, month: Option<&str>) -> Result<Vec<UsageRow>> {
        let time = match month.map(|month| month_start(month).ok_or(month)) {
            Some(Ok(start)) => start..end_of(Period::Monthly, start),
            Some(Err(month)) => {
                return Err(StoreError::Invalid(format!("{month:?} is no month; write one such as 2031-03")));
            }
            None => ALL_TIME,
        };
        self.write_free_calls().await?;
        self.run(Durability::Scan, ReadSet::Usage(time.clone()), move |tables, _| {
            let mut sums = Sums::default();
            tables.sum_charges(time.clone(), &mut sums)?;
            tables.sum_free_calls(time, &mut sums)?;
            Ok(sums.into_rows())
        })
        .await
    }

    /// Counts a call that has succeeded at no charge.
    pub(crate) fn count_free_call(&self, account: &str, tool: &str, units: u64) {
        let at = to_micros(self.now());
        let free = &mut *lock(&self.0.free_calls);
        free.sums.add(at, account, tool, 1, units, 0);
        let now = Instant::now();
        if free.write_at.is_none_or(|due| now > due)
            && let Ok(runtime) = Handle::try_current()
        {
            let (due, store) = (*free.write_at.insert(now + WRITE_DELAY), Arc::downgrade(&self.0));
            runtime.spawn(write_later(store, due));
        }
    }

    /// If it fails, the counts are written with the next.
    pub(crate) async fn write_free_calls(&self) -> Result<()> {
        let rows: Arc<[_]> = std::mem::take(&mut *lock(&self.0.free_calls)).sums.into_rows().into();
        let written = self.add_free_calls(rows.clone()).await;
        if written.is_err() {
            rows.iter().for_each(|row| lock(&self.0.free_calls).sums.add_row(&ALL_TIME, row));
        }
        written
    }

    pub(super) async fn add_free_calls(&self, rows: Arc<[UsageRow]>) -> Result<()> {
        if rows.is_empty() {
            return Ok(());
        }
        self.run(Durability::Write, ReadSet::Nothing, move |tables, _| {
            rows.iter().try_for_each(|row| tables.add_free_calls(row))
        })
        .await
    }
}

/// From 1970 to the year 9000.
pub(super) const ALL_TIME: Range<Micros> = 0..crate::clock::LATEST;

async fn write_later(store: Weak<super::Shared>, due: Instant) {
    sleep_until(due).await;
    if let Some(store) = store.upgrade() {
        // The store logs a failure.
        let _ = Store(store).write_free_calls().await;
    }
}

fn month_start(month: &str) -> Option<Micros> {
    let start = humantime::parse_rfc3339(&format!("{month}-01T00:00:00Z")).ok()?;
    Some(crate::clock::to_micros(start)).filter(|start| ALL_TIME.contains(start))
}
