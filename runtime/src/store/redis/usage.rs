//! Sums the ledger by month, and counts the calls that are not in it.

use std::ops::Range;
use std::sync::Arc;

use redis::cmd;
use serde_json::json;

use super::{Job, PAGE, encoding, in_bulk};
use crate::clock::{Micros, to_micros};
use crate::store::UsageRow;
use crate::store::calendar::DAY;
use crate::store::error::Result;
use crate::store::usage::{ALL_TIME, Sums};

/// How many ledgers are read at once. Their pages share the connection with calls.
const LEDGERS_AT_ONCE: usize = 4;

impl Job {
    pub(super) async fn sum_charges(&self, time: &Range<Micros>, sums: &mut Sums) -> Result<()> {
        for accounts in self.account_names("", usize::MAX).await?.chunks(LEDGERS_AT_ONCE) {
            let parts =
                in_bulk(accounts.to_vec(), |account| self.clone().sum_account(account, time.clone())).await?;
            parts.iter().flat_map(Sums::rows).for_each(|row| sums.add_row(&ALL_TIME, row));
        }
        Ok(())
    }

    /// It reads backwards, and stops a day before the time, in case the clock has stepped back.
    async fn sum_account(self, account: Arc<str>, time: Range<Micros>) -> Result<Sums> {
        let (mut sums, mut end) = (Sums::default(), self.ledger_length(&account).await?);
        while end > 0 {
            let start = end.saturating_sub(PAGE);
            let page = self.read_list(&account, start..end).await?;
            for entry in page.iter().map(|listed| &listed.entry).filter(|it| time.contains(&to_micros(it.at)))
            {
                let tool = entry.subject.as_deref().unwrap_or_default();
                sums.add_entry(to_micros(entry.at), &account, tool, entry.kind, entry.amount, entry.units);
            }
            let is_past = page.first().is_none_or(|first| to_micros(first.entry.at) < time.start - DAY);
            end = if is_past { 0 } else { start };
        }
        Ok(sums)
    }

    /// They are one hash, with two fields for each month, account and tool.
    pub(super) async fn sum_free_calls(&self, sums: &mut Sums) -> Result<()> {
        // A scan may give a field twice.
        let (mut cursor, mut counts) = (0, foldhash::HashMap::default());
        loop {
            let mut scan = cmd("HSCAN");
            scan.arg(self.address().key("free-calls")).arg(cursor).arg("COUNT").arg(PAGE);
            let (next, page): (u64, Vec<(String, u64)>) = self.link().send(&scan).await?;
            counts.extend(page);
            cursor = next;
            if cursor == 0 {
                break;
            }
        }
        for (field, count) in counts {
            let (month, account, tool, what): (_, String, String, &str) = encoding::parse(&field)?;
            let (calls, units) = if what == "calls" { (count, 0) } else { (0, count) };
            sums.add_row(
                &ALL_TIME,
                &UsageRow { month, account: account.into(), tool: tool.into(), calls, units, credits: 0 },
            );
        }
        Ok(())
    }

    pub(super) async fn add_free_calls(&self, sums: &Sums) -> Result<()> {
        let fields = sums.rows().flat_map(|UsageRow { month, account, tool, calls, units, .. }| {
            [("calls", *calls), ("units", *units)]
                .map(|(what, count)| (json!([month, &**account, &**tool, what]), count))
        });
        let add = |(field, count): (serde_json::Value, u64)| {
            let job = self.clone();
            async move {
                let key = job.address().key("free-calls");
                job.link().send::<()>(cmd("HINCRBY").arg(key).arg(field.to_string()).arg(count)).await
            }
        };
        in_bulk(fields.filter(|(_, count)| *count > 0).collect(), add).await.map(drop)
    }
}
