//! The atomic steps of a call, written once for every store that has [`Tables`].

use std::sync::Arc;

use toolcat_spec::Builtin;

use super::calendar::{end_of, latest_end};
use super::claim::{Claim, Decision, QuotaClaim, Settlement, Tally, Usage, Window};
use super::credits::Wallet;
use super::error::Result;
use super::tables::{Hold, Tables};
use super::{EntryKind, StoreError, records};
use crate::clock::{Moment, length};
use crate::{Cause, Refusal};

/// Takes all that is claimed if every limit has room, and else nothing.
pub(super) fn admit(tables: &mut dyn Tables, now: Moment, claim: &Claim) -> Result<Decision> {
    let mut wallet = wallet(tables, now, claim)?;
    let (decision, tallies) = judge(tables, now, claim, wallet.as_ref())?;
    if decision.is_granted() {
        for window in claim.windows.iter().filter(|window| window.counts(decision.balance)) {
            count(tables, now, window)?;
        }
        if let Some(lease) = claim.lease.filter(|_| claim.takes_hold()) {
            let account = claim.origin.account.clone();
            let mut quotas = Vec::new();
            for (quota, tally) in claim.quotas.iter().zip(tallies) {
                tables.put_quota(&account, &quota.name, Tally { used: tally.used + 1, ..tally })?;
                quotas.push((quota.name.to_string(), tally.resets_at));
            }
            if let Some(wallet) = &mut wallet {
                wallet.account.reserved += claim.credits;
            }
            let (token, subject) = (claim.origin.token.clone(), claim.subject.clone());
            tables.put_hold(lease, Hold { account, token, subject, credits: claim.credits, quotas })?;
        }
    }
    wallet.map_or(Ok(()), |wallet| wallet.save(tables))?;
    Ok(decision)
}

/// What [`admit`] would answer.
pub(super) fn preview(tables: &mut dyn Tables, now: Moment, claim: &Claim) -> Result<Decision> {
    let wallet = wallet(tables, now, claim)?;
    Ok(judge(tables, now, claim, wallet.as_ref())?.0)
}

/// Ends a call and returns the balance, or `None` if its hold is gone and nothing was done.
pub(super) fn settle(tables: &mut dyn Tables, now: Moment, settlement: &Settlement) -> Result<Option<u64>> {
    let Settlement { claim, charge, units, spends_quotas, unknown, windows, record } = settlement;
    let Claim { origin, subject, lease, .. } = &**claim;
    let is_own = match record.as_ref().filter(|record| record.expected.is_some()) {
        Some(record) => records::read(tables, now, &record.update.key)? == record.expected,
        None => true,
    };
    let record = record.as_ref().filter(|_| is_own).map(|record| &record.update);
    let mut wallet = Wallet::load(tables, &origin.account, now.wall)?;
    if let Some(lease) = lease.filter(|_| claim.takes_hold()) {
        let Some(hold) = tables.take_hold(lease)? else {
            // A result that was to be paid for is not kept.
            record
                .iter()
                .filter(|_| *charge == 0)
                .try_for_each(|record| records::write(tables, now, record))?;
            return Ok(None);
        };
        wallet.release(&hold, if is_own { *charge } else { 0 }, *units);
        if !(*spends_quotas && is_own) {
            return_quotas(tables, &hold)?;
        }
    }
    if *unknown {
        wallet.note(EntryKind::Unknown, 0, Some(subject), Some(&origin.token));
    }
    for window in windows {
        count(tables, now, window)?;
    }
    record.iter().try_for_each(|record| records::write(tables, now, record))?;
    let balance = wallet.account.balance();
    if claim.grants.is_some() {
        wallet.save(tables)?;
    }
    Ok(is_own.then_some(balance))
}

/// Raises a call's reservation. If the account has too few credits, it gives how many the call could have.
pub(super) fn reserve(
    tables: &mut dyn Tables,
    now: Moment,
    claim: &Claim,
    credits: u64,
) -> Result<Option<u64>> {
    let mut wallet = Wallet::load(tables, &claim.origin.account, now.wall)?;
    let lease = claim.lease.unwrap_or(-1);
    let mut hold = tables.take_hold(lease)?.ok_or_else(no_hold)?;
    let available = hold.credits + wallet.account.free();
    if (hold.credits..=available).contains(&credits) {
        wallet.account.reserved += credits - hold.credits;
        hold.credits = credits;
    }
    tables.put_hold(lease, hold)?;
    wallet.save(tables)?;
    Ok((credits > available).then_some(available))
}

pub(super) fn no_hold() -> StoreError {
    StoreError::Invalid("the call has ended, or its reservation has lapsed".into())
}

/// Gives back what a call held when its process died.
#[cfg(any(feature = "postgres", feature = "sqlite"))]
pub(super) fn reclaim(tables: &mut dyn Tables, now: Moment, hold: &Hold) -> Result<()> {
    let mut wallet = Wallet::load(tables, &hold.account, now.wall)?;
    wallet.release(hold, 0, 0);
    wallet.note(EntryKind::Unknown, 0, Some(&hold.subject), Some(&hold.token));
    wallet.save(tables)?;
    return_quotas(tables, hold)
}

/// How much is used of each window and quota that the claim names.
pub(super) fn inspect(tables: &mut dyn Tables, now: Moment, claim: &Claim) -> Result<Usage> {
    let (balance, _) = funds(tables, now, claim)?;
    let mut usage = Usage { balance, windows: Vec::new(), quotas: Vec::new(), slots: Vec::new() };
    for Window { key, rate, .. } in claim.windows.iter().filter(|window| window.counts(balance)) {
        let used = tables.calls_in(key, now.steady)?;
        let leaves_at = tables.nth_latest_call(key, used.min(rate.calls.into()))?.unwrap_or(now.steady);
        usage.windows.push((rate.clone(), Tally { used, resets_at: now.wall + leaves_at - now.steady }));
    }
    for quota in &claim.quotas {
        usage.quotas.push((quota.clone(), quota_tally(tables, now, &claim.origin.account, quota)?));
    }
    Ok(usage)
}

/// The account's credits and those that no call holds, with the grants that are due.
pub(super) fn funds(tables: &mut dyn Tables, now: Moment, claim: &Claim) -> Result<(u64, u64)> {
    Ok(wallet(tables, now, claim)?.map_or((0, 0), |wallet| (wallet.account.balance(), wallet.account.free())))
}

/// Gives the account the grants that are due.
#[cfg(feature = "redis")]
pub(super) fn grant(tables: &mut dyn Tables, now: Moment, claim: &Claim) -> Result<()> {
    wallet(tables, now, claim)?.map_or(Ok(()), |wallet| wallet.save(tables))
}

fn wallet(tables: &mut dyn Tables, now: Moment, claim: &Claim) -> Result<Option<Wallet>> {
    let Some(grants) = &claim.grants else { return Ok(None) };
    let mut wallet = Wallet::load(tables, &claim.origin.account, now.wall)?;
    wallet.grant(grants);
    Ok(Some(wallet))
}

/// The decision, and the tally of each quota that is claimed.
fn judge(
    tables: &mut dyn Tables,
    now: Moment,
    claim: &Claim,
    wallet: Option<&Wallet>,
) -> Result<(Decision, Vec<Tally>)> {
    let (free, balance) = wallet.map_or((0, 0), |wallet| (wallet.account.free(), wallet.account.balance()));
    if let Some(key) = &claim.repeats
        && records::read(tables, now, key)?.is_some()
    {
        return Ok((Decision { balance, is_repeat: true, ..Decision::default() }, Vec::new()));
    }
    let mut refusals = Vec::new();
    if claim.credits > free {
        let cause = Cause::Credits { cost: claim.credits, balance: free };
        refusals.push(Refusal { error: Builtin::InsufficientCredits.id(), cause });
    }
    let mut tallies = Vec::new();
    for quota in &claim.quotas {
        let tally = quota_tally(tables, now, &claim.origin.account, quota)?;
        if let Some(limit) = quota.limit.filter(|limit| tally.used >= *limit) {
            refusals.push(quota.refusal(limit, tally.resets_at, now.wall));
        }
        tallies.push(tally);
    }
    for window in claim.windows.iter().filter(|window| window.tests(balance)) {
        // A window of n calls is full for as long as the nth latest call is in it.
        let leaves_at = tables.nth_latest_call(&window.key, window.rate.calls.into())?;
        if let Some(leaves_at) = leaves_at.filter(|leaves_at| *leaves_at > now.steady) {
            refusals.push(window.refusal(leaves_at - now.steady));
        }
    }
    Ok((Decision { refusals, balance, ..Decision::default() }, tallies))
}

fn count(tables: &mut dyn Tables, now: Moment, window: &Window) -> Result<()> {
    tables.record_call(&window.key, now.steady, now.steady + length(window.rate.window))
}

/// A period ends only when its end is reached, so a clock that steps back stays in the later one.
fn quota_tally(
    tables: &mut dyn Tables,
    now: Moment,
    account: &Arc<str>,
    quota: &QuotaClaim,
) -> Result<Tally> {
    let is_running =
        |tally: &Tally| tally.resets_at > now.wall && tally.resets_at <= latest_end(quota.resets, now);
    let running = tables.quota(account, &quota.name)?.filter(is_running);
    Ok(running.unwrap_or_else(|| Tally { used: 0, resets_at: end_of(quota.resets, now.wall) }))
}

/// Gives back the quotas of a call whose charge is taken back, and whose hold is gone.
#[cfg(feature = "postgres")]
pub(super) fn return_spent_quotas(
    tables: &mut dyn Tables,
    claim: &Claim,
    charge: &super::LedgerEntry,
) -> Result<()> {
    let spent = |quota: &QuotaClaim| {
        (quota.name.to_string(), end_of(quota.resets, crate::clock::to_micros(charge.at)))
    };
    let (account, token, subject) =
        (charge.account.clone(), claim.origin.token.clone(), claim.subject.clone());
    return_quotas(
        tables,
        &Hold { account, token, subject, credits: 0, quotas: claim.quotas.iter().map(spent).collect() },
    )
}

/// A unit goes back only to the period that it came from.
fn return_quotas(tables: &mut dyn Tables, hold: &Hold) -> Result<()> {
    for (name, resets_at) in &hold.quotas {
        if let Some(tally) = tables.quota(&hold.account, name)?.filter(|tally| tally.resets_at == *resets_at)
        {
            tables.put_quota(&hold.account, name, Tally { used: tally.used.saturating_sub(1), ..tally })?;
        }
    }
    Ok(())
}
