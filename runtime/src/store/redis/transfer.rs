//! Writes the rows that a move brings.

use std::collections::BTreeMap;
use std::sync::Arc;

use redis::cmd;
use serde_json::json;

use super::encoding::{ACCOUNT_FIELDS, account_values, entry_text};
use super::ledger::{Run, refunded};
use super::snapshot::paid;
use super::{Job, in_bulk};
use crate::store::LedgerEntry;
use crate::store::catalog::FILLING;
use crate::store::claim::Tally;
use crate::store::error::Result;
use crate::store::transfer::{Rows, WholeAccount};

impl Job {
    pub(super) async fn fill(&self, rows: &Rows) -> Result<()> {
        self.link().require_durable()?;
        match rows {
            Rows::Catalog(json) => {
                self.link().send::<()>(cmd("SET").arg(self.address().key("catalog")).arg(json)).await?;
                // A page is not written atomically, so what an earlier try has left is written again.
                if json == FILLING {
                    self.link().send(cmd("DEL").arg(self.runs_key(None))).await
                } else {
                    Ok(())
                }
            }
            Rows::Accounts(accounts) => {
                in_bulk(accounts.clone(), |it| self.clone().fill_account(it)).await.map(drop)
            }
            Rows::Entries(entries) => {
                let mut by_account = BTreeMap::<_, Vec<_>>::new();
                entries
                    .iter()
                    .for_each(|entry| by_account.entry(&entry.account).or_default().push(entry.clone()));
                let fill =
                    |(account, entries): (&Arc<str>, _)| self.clone().fill_ledger(account.clone(), entries);
                in_bulk(Vec::from_iter(by_account), fill).await.map(drop)
            }
        }
    }

    async fn fill_account(self, WholeAccount { name, account, quotas, tokens }: WholeAccount) -> Result<()> {
        let (link, key) = (self.link(), self.address().partition(Some(&name)).key("account"));
        self.list_account(&name).await?;
        link.send::<()>(cmd("DEL").arg(&key).arg(self.ledger_key(&name))).await?;
        link.send::<()>(cmd("DEL").arg(self.runs_key(Some(&name)))).await?;
        let mut fields = cmd("HSET");
        fields.arg(key).arg("version").arg(self.shared.calls.unique_name());
        for (field, value) in ACCOUNT_FIELDS.into_iter().zip(account_values(&account)) {
            fields.arg(field).arg(value);
        }
        for (quota, Tally { used, resets_at }) in quotas {
            fields.arg(format!("used:{quota}")).arg(used).arg(format!("resets:{quota}")).arg(resets_at);
        }
        link.send::<()>(&fields).await?;
        for (hash, token) in &tokens {
            self.write_token(hash, token).await?;
        }
        Ok(())
    }

    async fn fill_ledger(self, account: Arc<str>, entries: Vec<LedgerEntry>) -> Result<()> {
        let (link, key) = (self.link(), self.address().partition(Some(&account)).key("account"));
        for entry in &entries {
            if let Some(reference) = entry.reference() {
                self.bind_reference(reference, &account, entry.amount).await?;
                link.send::<()>(cmd("HSET").arg(&key).arg(paid(reference)).arg(entry.amount)).await?;
            } else if let Some(charge) = entry.refunds {
                link.send::<()>(cmd("HSET").arg(&key).arg(&refunded(charge, 0)[0]).arg(1)).await?;
            }
        }
        let texts = Vec::from_iter(entries.iter().map(entry_text));
        let length: usize = link.send(cmd("RPUSH").arg(self.ledger_key(&account)).arg(texts)).await?;
        let (mut all, mut own, mut index) = (cmd("ZADD"), cmd("ZADD"), length - entries.len());
        all.arg(self.runs_key(None));
        own.arg(self.runs_key(Some(&account)));
        for run in entries.chunk_by(|a, b| a.id + 1 == b.id) {
            let text = json!(Run(account.to_string(), index, run[0].id, run.len())).to_string();
            index += run.len();
            all.arg(run[run.len() - 1].id).arg(&text);
            own.arg(index - 1).arg(&text);
        }
        link.send::<()>(&own).await?;
        link.send(&all).await
    }
}
