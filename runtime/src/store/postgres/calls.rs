//! The steps of a call. They add the slots that replicas share to the steps of every store.

use std::sync::Arc;

use super::batch::{Batch, Wanted};
use super::connection::statement;
use super::rows;
use super::windows::place;
use crate::store::claim::{Claim, Decision, Settlement, Slot};
use crate::store::error::Result;
use crate::store::tables::{Page, Tables};
use crate::store::{LedgerEntry, ledger, steps};

/// The rows that a step of this call reads.
pub(super) fn wanted(claim: &Claim) -> Wanted {
    let keys = claim.slots.iter().map(|slot| &slot.key).chain(claim.windows.iter().map(|window| &window.key));
    let mut owners = vec![claim.origin.account.clone()];
    owners.extend(keys.into_iter().any(|key| key.owner.parts().1.is_none()).then(Arc::default));
    Wanted { owners, records: Vec::new() }
}

impl Batch<'_> {
    pub(super) fn admit(&mut self, claim: &Claim) -> Result<Decision> {
        let call = claim.lease.map(|lease| self.call_name(lease)).unwrap_or_default();
        let mut places = Vec::new();
        for slot in &claim.slots {
            let calls = self.calls_at(slot)?;
            places.push(calls.iter().position(|other| *other == call).ok_or(calls.len()));
        }
        let is_new = places.iter().any(|place| place.is_err());
        let places = claim.slots.iter().zip(places.iter().map(|(Ok(place) | Err(place))| *place));
        let full =
            Vec::from_iter(places.filter(|(slot, place)| *place >= slot.max as usize).map(|(slot, _)| slot));
        let now = self.now;
        let decision = match full.iter().find(|slot| is_new && !slot.queues) {
            Some(slot) => Decision { refusals: vec![slot.refusal()], ..Decision::default() },
            None if full.iter().all(|slot| !slot.queues) => steps::admit(self, now, claim)?,
            // A call that lacks anything else is told at once, and not after its wait.
            None if is_new => Decision { is_queued: true, ..steps::preview(self, now, claim)? },
            None => Decision { is_queued: true, ..Decision::default() },
        };
        if !decision.is_granted() {
            self.leave_slots(claim)?;
        } else if is_new {
            for slot in &claim.slots {
                let (owner, name) = place(&slot.key);
                let calls = self.change(&owner)?.activity.slots.entry(name).or_default();
                calls.extend((!calls.contains(&call)).then(|| call.clone()));
            }
        }
        Ok(decision)
    }

    /// It gives the balance, and the entry of the charge.
    pub(super) fn settle(&mut self, settlement: &Settlement) -> Result<(Option<u64>, Option<LedgerEntry>)> {
        let (now, before) = (self.now, self.last_entry);
        self.caller = settlement.claim.origin.account.clone();
        let balance = steps::settle(self, now, settlement)?;
        let charge = self.entries.last().filter(|entry| entry.id > before && entry.amount < 0).cloned();
        self.leave_slots(&settlement.claim)?;
        Ok((balance, charge))
    }

    /// Gives back a charge whose result was withheld, if its transaction was committed after all.
    pub(super) fn refund_if_posted(&mut self, claim: &Claim, charge: &LedgerEntry) -> Result<()> {
        let page = Page { after: charge.id - 1, account: None, most: 1, is_first: false };
        let now = self.now;
        if Tables::entries(self, &page)?.first() == Some(charge)
            && ledger::refund(self, now, charge, None)?.added
        {
            steps::return_spent_quotas(self, claim, charge)?;
        }
        Ok(())
    }

    /// Takes back an admission that its call never heard of.
    pub(super) fn withdraw(&mut self, claim: &Arc<Claim>) -> Result<()> {
        let (charge, units, spends_quotas, unknown, windows, record) = Default::default();
        let claim = claim.clone();
        self.settle(&Settlement { claim, charge, units, spends_quotas, unknown, windows, record }).map(drop)
    }

    pub(super) fn calls_at(&mut self, slot: &Slot) -> Result<&[String]> {
        let (owner, name) = place(&slot.key);
        Ok(self.owner(&owner)?.activity.slots.get(&name).map_or(&[], Vec::as_slice))
    }

    /// Gives back what the calls of these dead replicas held. The calls that wait behind them ask again by themselves.
    pub(super) fn reclaim(&mut self, replicas: Vec<String>) -> Result<()> {
        let sql = "SELECT name FROM toolcat.owners WHERE activity LIKE ANY($1)";
        let patterns = Vec::from_iter(replicas.iter().map(|replica| format!("%\"{replica}-%")));
        let owners = self.query(statement!(sql, patterns))?;
        let owners = owners.iter().map(|row| rows::name(row, 0)).collect::<Result<Vec<_>>>()?;
        self.fetch("", None, Wanted { owners: owners.clone(), records: Vec::new() })?;
        let is_dead = |call: &String| replicas.iter().any(|replica| call.starts_with(replica));
        for name in owners {
            let (now, activity) = (self.now, &mut self.change(&name)?.activity);
            activity.slots.values_mut().for_each(|calls| calls.retain(|call| !is_dead(call)));
            let (dead, living): (Vec<_>, Vec<_>) =
                std::mem::take(&mut activity.holds).into_iter().partition(|it| is_dead(&it.0));
            activity.holds.extend(living);
            for (_, hold) in dead {
                steps::reclaim(self, now, &hold.into_hold(name.clone()))?;
            }
        }
        self.writes.push(statement!(
            "UPDATE toolcat.replicas SET may_have_calls = false WHERE name = ANY($1)",
            replicas
        ));
        Ok(())
    }

    /// A slot passes straight to the first in its queue, so no newcomer can take it.
    fn leave_slots(&mut self, claim: &Claim) -> Result<()> {
        let Some(call) = claim.lease.map(|lease| self.call_name(lease)) else { return Ok(()) };
        for slot in &claim.slots {
            let Some(at) = self.calls_at(slot)?.iter().position(|other| *other == call) else { continue };
            let (owner, name) = place(&slot.key);
            let calls = self.change(&owner)?.activity.slots.entry(name).or_default();
            calls.remove(at);
            let next = calls.get(slot.max as usize - 1).filter(|_| at < slot.max as usize).cloned();
            self.woken.extend(next);
        }
        Ok(())
    }
}
