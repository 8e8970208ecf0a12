//! Runs the steps that manage accounts: it reads what a step names, runs the step in memory, and
//! writes the difference unless another change came between. Then it starts again.

use std::sync::{Arc, LazyLock};

use redis::cmd;
use serde_json::{Map, Value, json};

use super::encoding::{self, ACCOUNT_FIELDS, account_values};
use super::ledger::refunded;
use super::link::Lua;
use super::{Job, PAGE, in_bulk, lua};
use crate::clock::{Micros, Moment};
use crate::store::claim::Tally;
use crate::store::credits::Account;
use crate::store::error::Result;
use crate::store::memory::Memory;
use crate::store::tables::{Page, Posting, Tables};
use crate::store::{Durability, EntryKind, LedgerEntry, ReadSet, StoreError, TokenInfo};

/// Each try that fails lets another change through, so this is reached only in a stampede.
const MOST_TRIES: usize = 100;

static SWAP: LazyLock<Lua> = LazyLock::new(|| Lua::new(include_str!("scripts/swap.lua")));

struct Snapshot {
    tables: Memory,
    now: Micros,
    /// The account of the read set as it was read, and the name of its latest change.
    stored: Option<(Account, String)>,
    /// The position after the last control that was read.
    controls: usize,
    /// The index of the charge that is to be refunded.
    charge: usize,
    tokens: Vec<TokenInfo>,
    /// The catalog as it was read.
    catalog: Option<String>,
}

impl Job {
    pub(super) async fn step<T>(
        &self,
        durability: Durability,
        reads: &ReadSet,
        step: impl FnOnce(&mut dyn Tables, Moment) -> Result<T> + Clone,
    ) -> Result<T> {
        for _ in 0..MOST_TRIES {
            let mut snapshot = self.read(reads).await?;
            let now = Moment { wall: snapshot.now, steady: snapshot.now };
            let result = step.clone()(&mut snapshot.tables, now)?;
            if durability <= Durability::Read || self.write(reads, snapshot).await? {
                return Ok(result);
            }
        }
        Err(StoreError::unavailable("too many changes of this account at once; try again".into()))
    }

    async fn read(&self, reads: &ReadSet) -> Result<Snapshot> {
        let (link, address) = (self.link(), self.address());
        let mut snapshot = Snapshot {
            tables: Memory::default(),
            now: self.now().wall,
            stored: None,
            controls: 0,
            charge: 0,
            tokens: Vec::new(),
            catalog: None,
        };
        let tables = &mut snapshot.tables;
        if matches!(
            reads,
            ReadSet::Catalog | ReadSet::Account(_) | ReadSet::Reference(..) | ReadSet::Accounts
        ) && let Some(json) = link.send::<Option<String>>(cmd("GET").arg(address.key("catalog"))).await?
        {
            tables.put_catalog(&json)?;
            tables.served_versions = link.served_versions().await?;
            snapshot.catalog = Some(json);
        }
        if let Some(name) = reads.account() {
            (snapshot.now, snapshot.stored) = self.read_account(name).await?;
        }
        let (mut last_posting, mut tokens) = (None, Vec::new());
        match reads {
            ReadSet::Account(_) | ReadSet::Wallet(_) | ReadSet::Nothing => {}
            ReadSet::Catalog | ReadSet::Controls(_) => {
                let from = if let ReadSet::Controls(from) = reads { *from } else { 0 };
                let texts: Vec<String> =
                    link.send(cmd("LRANGE").arg(address.key("controls")).arg(from).arg(-1)).await?;
                snapshot.controls = from + texts.len();
                tables.controls.extend((from..).zip(texts));
            }
            ReadSet::Reference(name, reference) => {
                if let Some(earlier) = self.read_top_up(name, reference).await? {
                    tables.references.insert(reference.clone(), earlier);
                    // It may have been added since the account was read.
                    (snapshot.now, snapshot.stored) = self.read_account(name).await?;
                }
            }
            ReadSet::Refund(name, charge) => {
                let (index, is_refunded) = self.find_refund(name, *charge).await?;
                snapshot.charge = index;
                if is_refunded {
                    tables.refunded.insert(*charge);
                    (snapshot.now, snapshot.stored) = self.read_account(name).await?;
                }
            }
            ReadSet::Ledger(name, most) => {
                for entry in self.latest_entries(name, *most).await? {
                    last_posting = Some(tables.post(Posting { previous: last_posting, entry })?);
                }
            }
            ReadSet::Entries(page) => {
                for entry in self.entries(page).await? {
                    tables.post(Posting { previous: None, entry })?;
                }
            }
            // The sums of the ledger stand among those of the free calls, and the step adds up both.
            ReadSet::Usage(time) => {
                self.sum_charges(time, &mut tables.free_calls).await?;
                self.sum_free_calls(&mut tables.free_calls).await?;
            }
            ReadSet::FreeCalls => self.sum_free_calls(&mut tables.free_calls).await?,
            ReadSet::Accounts => _ = self.read_accounts("", usize::MAX, tables).await?,
            ReadSet::Whole(after, most) => {
                let read = |name: Arc<str>| {
                    let job = self.clone();
                    async move {
                        Ok((job.read_quotas(&name).await?, job.read_tokens(Some(name.clone())).await?, name))
                    }
                };
                for (quotas, own, name) in
                    in_bulk(self.read_accounts(after, *most, tables).await?, read).await?
                {
                    quotas
                        .into_iter()
                        .try_for_each(|(quota, tally)| tables.put_quota(&name, &quota, tally))?;
                    tokens.extend(own);
                }
            }
            ReadSet::Token(id, hash) => tokens.extend(self.find_token(id, hash).await?),
            ReadSet::Tokens(account) => tokens = self.read_tokens(account.clone()).await?,
        }
        for (hash, token) in tokens {
            snapshot.tokens.push(token.clone());
            tables.put_token(hash, token)?;
        }
        if let Some((name, (account, _))) = reads.account().zip(snapshot.stored.as_ref()) {
            tables.put_account(name, Account { last_posting, ..account.clone() })?;
        }
        Ok(snapshot)
    }

    /// The names of the first accounts after this one, and of those whose making was cut short.
    pub(super) async fn account_names(&self, after: &str, most: usize) -> Result<Vec<Arc<str>>> {
        let (key, mut names) = (self.address().key("accounts"), Vec::<Arc<str>>::new());
        loop {
            let mut page = cmd("ZRANGE");
            page.arg(&key).arg(format!("({}", names.last().map_or(after, |last| last)));
            page.arg(&["+", "BYLEX", "LIMIT", "0"]).arg(PAGE.min(most - names.len()));
            let page: Vec<String> = self.link().send(&page).await?;
            if page.is_empty() {
                return Ok(names);
            }
            names.extend(page.into_iter().map(Arc::from));
        }
    }

    /// Puts the first accounts after this name in the tables, and gives their names.
    async fn read_accounts(&self, after: &str, most: usize, tables: &mut Memory) -> Result<Vec<Arc<str>>> {
        let read = |name: Arc<str>| {
            let job = self.clone();
            async move { Ok(job.read_account(&name).await?.1.map(|(account, _)| (name, account))) }
        };
        let accounts = in_bulk(self.account_names(after, most).await?, read).await?.into_iter().flatten();
        accounts.map(|(name, account)| tables.put_account(&name, account).map(|()| name)).collect()
    }

    async fn read_quotas(&self, name: &str) -> Result<Vec<(String, Tally)>> {
        let key = self.address().partition(Some(name)).key("account");
        let fields: std::collections::HashMap<String, String> =
            self.link().send(cmd("HGETALL").arg(key)).await?;
        let quota = |(field, used): (&String, &String)| {
            let quota = field.strip_prefix("used:")?;
            let resets_at = fields.get(&format!("resets:{quota}"))?.parse().ok()?;
            Some((quota.to_owned(), Tally { used: used.parse().ok()?, resets_at }))
        };
        Ok(fields.iter().filter_map(quota).collect())
    }

    async fn read_account(&self, name: &str) -> Result<(Micros, Option<(Account, String)>)> {
        let fields: Value = ACCOUNT_FIELDS.into_iter().chain(["version"]).collect();
        let (now, mut values): (_, Vec<Option<String>>) =
            self.run(lua!("scripts/read.lua"), &self.address().partition(Some(name)), &[], &fields).await?;
        let Some(version) = values.pop().flatten() else { return Ok((now, None)) };
        Ok((now, Some((encoding::account(&values)?, version))))
    }

    /// A top-up is two writes, which a cluster may keep apart: one binds the reference to an account
    /// and an amount, and one adds the credits. If only the first is there, the top-up is still open.
    async fn read_top_up(&self, name: &str, reference: &Arc<str>) -> Result<Option<LedgerEntry>> {
        // The account has the first word, as a failover may have lost the binding and not the credits.
        let own = self.address().partition(Some(name)).key("account");
        let added: Option<i64> = self.link().send(cmd("HGET").arg(own).arg(paid(reference))).await?;
        let bound: Option<String> = self.link().send(cmd("GET").arg(self.reference_key(reference))).await?;
        let (account, amount) =
            match (added, bound.as_deref().map(encoding::parse::<(String, i64)>).transpose()?) {
                (Some(amount), _) => (name.to_owned(), amount),
                (None, Some((account, amount))) if account != name => (account, amount),
                _ => return Ok(None),
            };
        let entry = LedgerEntry::new(account.into(), 0, EntryKind::TopUp, amount);
        Ok(Some(LedgerEntry { subject: Some(reference.clone()), ..entry }))
    }

    fn reference_key(&self, reference: &str) -> String {
        self.address().key(format_args!("reference:{reference}"))
    }

    pub(super) async fn bind_reference(&self, reference: &str, account: &str, amount: i64) -> Result<()> {
        let (key, binding) = (self.reference_key(reference), json!([account, amount]).to_string());
        self.link().send::<()>(cmd("SET").arg(&key).arg(&binding).arg("NX")).await?;
        let bound: String = self.link().send(cmd("GET").arg(&key)).await?;
        if bound == binding { Ok(()) } else { Err(StoreError::ReferenceUsed(reference.to_owned())) }
    }

    pub(super) async fn list_account(&self, name: &str) -> Result<()> {
        self.link().send(cmd("ZADD").arg(self.address().key("accounts")).arg(0).arg(name)).await
    }

    /// Writes what the step changed. False if the account or the catalog has changed since it was read.
    async fn write(&self, reads: &ReadSet, mut snapshot: Snapshot) -> Result<bool> {
        if let Some(json) = snapshot.tables.catalog()?.filter(|json| snapshot.catalog.as_ref() != Some(json))
        {
            let (key, before) = (self.address().key("catalog"), snapshot.catalog.unwrap_or_default());
            return self.link().evaluate(&SWAP, &[key], &[before, json]).await;
        }
        for (hash, token) in
            snapshot.tables.tokens(None)?.iter().filter(|(_, token)| !snapshot.tokens.contains(token))
        {
            self.write_token(hash, token).await?;
        }
        for json in snapshot.tables.controls(snapshot.controls)? {
            self.link().send::<()>(cmd("RPUSH").arg(self.address().key("controls")).arg(json)).await?;
        }
        self.add_free_calls(&snapshot.tables.free_calls).await?;
        let Some(name) = reads.account() else { return Ok(true) };
        match snapshot.tables.account(name)? {
            Some(after) if snapshot.stored.as_ref().is_none_or(|(before, _)| *before != after) => {
                self.write_account(name, after, snapshot).await
            }
            _ => Ok(true),
        }
    }

    async fn write_account(&self, name: &str, after: Account, mut snapshot: Snapshot) -> Result<bool> {
        if snapshot.stored.is_none() {
            self.list_account(name).await?;
        }
        let (before, version) = snapshot.stored.unwrap_or_default();
        let named = |account| {
            ACCOUNT_FIELDS.into_iter().map(String::from).zip(account_values(account).map(Value::from))
        };
        let mut fields: Map<_, _> = named(&after).take(5).collect();
        fields.insert("version".into(), self.shared.calls.unique_name().into());
        let mut expected = Map::new();
        if !version.is_empty() && after.month_ends_at != before.month_ends_at {
            // What lapses depends on the credits. No call is admitted meanwhile, so they come to rest.
            expected.extend(named(&before).skip(5));
        }
        expected.insert("version".into(), version.into());
        let (mut entries, mut takes) = (Vec::new(), false);
        for entry in
            snapshot.tables.entries(&Page { after: 0, account: None, most: usize::MAX, is_first: false })?
        {
            takes |= entry.kind == EntryKind::Adjustment && entry.amount < 0;
            for mark in entry.refunds.into_iter().flat_map(|charge| refunded(charge, snapshot.charge)) {
                self.link().require_durable()?;
                expected.insert(mark.clone(), "".into());
                fields.insert(mark, "1".into());
            }
            if let Some(reference) = entry.reference() {
                self.link().require_durable()?;
                self.bind_reference(reference, name, entry.amount).await?;
                fields.insert(paid(reference), entry.amount.to_string().into());
            }
            let note = encoding::whole_note(&entry);
            entries.push(json!({"amount": entry.amount, "kind": entry.kind.name(), "note": note}));
        }
        let ask = json!({
            "expected": expected,
            "fields": fields,
            "monthly": after.monthly.cast_signed() - before.monthly.cast_signed(),
            "lasting": after.lasting.cast_signed() - before.lasting.cast_signed(),
            "entries": entries,
            "takes": takes,
        });
        let (_, (applied,)) =
            self.run(lua!("scripts/change.lua"), &self.address().partition(Some(name)), &[], &ask).await?;
        Ok(applied)
    }
}

/// The field of an account that holds the amount of a top-up or an adjustment that it has had.
pub(super) fn paid(reference: &str) -> String {
    format!("paid:{reference}")
}
