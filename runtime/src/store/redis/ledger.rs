//! Reads the ledger, and gives its entries their ids.
//!
//! Each account has a list of its own, which a cluster keeps on its own node, so a charge cannot take the next
//! id of the whole store. Entries get their ids when they are first read, in runs.

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use redis::cmd;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::encoding::{self, Listed};
use super::link::Lua;
use super::{Job, PAGE, in_bulk};
use crate::store::error::Result;
use crate::store::tables::Page;
use crate::store::{EntryKind, LedgerEntry};

static NUMBER: LazyLock<Lua> = LazyLock::new(|| Lua::new(include_str!("scripts/number.lua")));

/// Entries of one account that follow one another in its list and in their ids: the account, the first's index
/// and id, and their number.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Run(pub String, pub usize, pub u64, pub usize);

impl Run {
    /// The same without its first entries.
    fn skip(self, skipped: usize) -> Self {
        let (Self(account, index, id, count), skipped) = (self.clone(), skipped.min(self.3));
        Self(account, index + skipped, id + skipped as u64, count - skipped)
    }
}

impl Job {
    /// The key of all runs, or of one account's.
    pub(super) fn runs_key(&self, account: Option<&str>) -> String {
        match account {
            Some(account) => self.address().key(format_args!("{{ledger}}:runs:{account}")),
            None => self.address().key("{ledger}:runs"),
        }
    }

    pub(super) fn ledger_key(&self, account: &str) -> String {
        self.address().partition(Some(account)).key("ledger")
    }

    pub(super) async fn ledger_length(&self, account: &str) -> Result<usize> {
        self.link().send(cmd("LLEN").arg(self.ledger_key(account))).await
    }

    /// The latest entries, oldest first.
    pub(super) async fn latest_entries(&self, account: &Arc<str>, most: usize) -> Result<Vec<LedgerEntry>> {
        self.number(vec![account.clone()]).await?;
        let first = self.ledger_length(account).await?.saturating_sub(most);
        let runs = self.runs(Some(account), first as u64, usize::MAX).await?;
        self.read_runs(runs.into_iter().map(|run| run.clone().skip(first.saturating_sub(run.1))).collect())
            .await
    }

    pub(super) async fn entries(
        &self,
        Page { after, account, most, is_first }: &Page,
    ) -> Result<Vec<LedgerEntry>> {
        match account {
            _ if !is_first => {}
            Some(account) => self.number(vec![account.clone()]).await?,
            None => self.number(self.account_names("", usize::MAX).await?).await?,
        }
        let (mut wanted, mut next, mut left) = (Vec::new(), after + 1, *most);
        while left > 0 {
            let runs = self.runs(None, next, if account.is_some() { PAGE } else { left }).await?;
            let Some(Run(_, _, id, count)) = runs.last().cloned() else { break };
            for run in runs.into_iter().filter(|run| account.as_deref().is_none_or(|name| run.0 == name)) {
                let mut run = run.clone().skip(next.saturating_sub(run.2) as usize);
                run.3 = run.3.min(left);
                left -= run.3;
                wanted.push(run);
            }
            next = id + count as u64;
        }
        self.read_runs(wanted).await
    }

    /// The index of the charge with this id, and whether it is refunded.
    pub(super) async fn find_refund(&self, account: &Arc<str>, charge: u64) -> Result<(usize, bool)> {
        let run = self.runs(None, charge, 1).await?.pop();
        let index = run.map_or(0, |Run(_, index, id, _)| index + charge.saturating_sub(id) as usize);
        let key = self.address().partition(Some(account)).key("account");
        let marks: Vec<Option<String>> =
            self.link().send(cmd("HMGET").arg(key).arg(&refunded(charge, index))).await?;
        // A refund of format 1 has no mark. It has the call's id, and follows soon after.
        let later = self.read_list(account, index..index + PAGE).await?;
        let is_its_refund = |listed: &Listed| {
            listed.entry.kind == EntryKind::Refund && !listed.call.is_empty() && listed.call == later[0].call
        };
        Ok((index, marks.iter().any(Option::is_some) || later.iter().any(is_its_refund)))
    }

    pub(super) async fn read_list(&self, account: &Arc<str>, indexes: Range<usize>) -> Result<Vec<Listed>> {
        let mut command = cmd("LRANGE");
        command.arg(self.ledger_key(account)).arg(indexes.start).arg(indexes.end - 1);
        self.link()
            .send::<Vec<String>>(&command)
            .await?
            .iter()
            .map(|text| encoding::entry(account, text))
            .collect()
    }

    /// Gives ids to the entries of these accounts that have none.
    async fn number(&self, accounts: Vec<Arc<str>>) -> Result<()> {
        let number = |account: Arc<str>| {
            let job = self.clone();
            async move {
                let arguments =
                    [json!(&*account).to_string(), job.ledger_length(&account).await?.to_string()];
                job.link()
                    .evaluate::<()>(&NUMBER, &[job.runs_key(None), job.runs_key(Some(&account))], &arguments)
                    .await
            }
        };
        // An id that has been shown must not pass to another entry in a failover.
        self.link().replicated(None, in_bulk(accounts, number)).await.map(drop)
    }

    /// The first runs that reach this id, or in one account, this index.
    async fn runs(&self, account: Option<&str>, from: u64, most: usize) -> Result<Vec<Run>> {
        let mut command = cmd("ZRANGE");
        command
            .arg(self.runs_key(account))
            .arg(from)
            .arg(&["+inf", "BYSCORE", "LIMIT", "0"])
            .arg(most.min(1 << 53));
        self.link().send::<Vec<String>>(&command).await?.iter().map(|text| encoding::parse(text)).collect()
    }

    async fn read_runs(&self, runs: Vec<Run>) -> Result<Vec<LedgerEntry>> {
        let pages =
            runs.iter().flat_map(|run| (0..run.3).step_by(PAGE).map(|skipped| run.clone().skip(skipped)));
        let read = |run| self.clone().read_page(run);
        let mut entries = in_bulk(pages.collect(), read).await?.concat();
        entries.sort_unstable_by_key(|entry| entry.id);
        Ok(entries)
    }

    async fn read_page(self, Run(account, index, first, count): Run) -> Result<Vec<LedgerEntry>> {
        let (account, mut entries) = (Arc::from(account), Vec::new());
        for (id, listed) in (first..).zip(self.read_list(&account, index..index + count.min(PAGE)).await?) {
            let mut entry = LedgerEntry { id, ..listed.entry };
            if let Some(charge) = listed.refunds {
                let run = self.runs(Some(&account), charge as u64, 1).await?.pop();
                entry.refunds = run.map(|Run(_, index, id, _)| id + (charge - index) as u64);
            }
            entries.push(entry);
        }
        Ok(entries)
    }
}

/// The fields of an account that mark a charge as refunded: by its id, and by its index for the scripts.
pub(super) fn refunded(charge: u64, index: usize) -> [String; 2] {
    [format!("refunded:{charge}"), format!("refunded:#{index}")]
}
