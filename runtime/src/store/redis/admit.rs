//! Admission: one script on the account, and one more if a limit spans accounts.
//!
//! The account goes first. So a call that its own limits refuse never holds, even for a moment, what
//! other accounts need.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use serde_json::json;
use toolcat_spec::Builtin;

use super::calls::Call;
use super::encoding::note;
use super::part::Part;
use super::{Job, Redis, lua};
use crate::clock::{Micros, length};
use crate::store::calendar::end_of;
use crate::store::claim::{Claim, Decision, QuotaClaim, Tally, Usage};
use crate::store::error::Result;
use crate::store::{Durability, Pending, ReadSet, steps};
use crate::{Cause, Refusal};

/// How much a script may take.
#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Look,
    Slot,
    Take,
}

/// Which credits a script judges by.
#[derive(Clone, Copy)]
enum Funds {
    /// The account's, but if grants are due, it only says so.
    UnlessDue,
    Stored,
    /// This balance, and this much of it that is free.
    Given(u64, u64),
}

/// What one script found.
struct ScriptResult {
    state: String,
    /// Whether the call has a lease there.
    holds: bool,
    balance: u64,
    refusals: Vec<(Rank, Refusal)>,
}

/// The order in which limits are tested.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Slot(usize),
    Credits,
    Quota(usize),
    Window(usize),
}

impl Redis {
    pub(super) fn start_admission(&self, claim: Arc<Claim>) -> Pending<Decision> {
        let parts = Part::of(&self.shared.link.address, &claim);
        let leased = parts.iter().filter(|part| part.is_leased(&claim)).map(|part| part.partition.clone());
        let call = self.shared.calls.enter(claim.lease, leased.collect());
        self.start(|job| async move {
            let _step = call.step.lock().await;
            let decision = job.admit(&call, &claim, parts).await;
            let is_refused = !decision.as_ref().is_ok_and(Decision::is_granted);
            if let Some(lease) = claim.lease.filter(|_| is_refused) {
                job.shared.calls.leave(lease);
            }
            decision
        })
    }
}

type Tallies = Vec<(u64, Micros)>;

impl Job {
    pub(super) async fn inspect(&self, claim: &Claim) -> Result<Usage> {
        let (balance, _) = self.funds(claim).await?;
        let (mut windows, mut quotas, mut slots) = (Vec::new(), Vec::new(), vec![0; claim.slots.len()]);
        for part in Part::of(self.address(), claim) {
            let (taken, in_windows, in_quotas) = self.count(&part, claim).await?;
            let tally = |(used, resets_at)| Tally { used, resets_at };
            part.slots.iter().zip(taken).for_each(|((position, _), taken)| slots[*position] = taken);
            quotas.extend(part.quotas(claim).iter().cloned().zip(in_quotas.into_iter().map(tally)));
            windows.extend(part.windows.into_iter().zip(in_windows.into_iter().map(tally)));
        }
        windows.retain(|((_, window), _)| window.counts(balance));
        windows.sort_by_key(|((position, _), _)| *position);
        let windows = windows.into_iter().map(|((_, window), tally)| (window.rate, tally)).collect();
        Ok(Usage { balance, windows, quotas, slots })
    }

    pub(super) async fn reserve(&self, call: &Call, claim: &Claim, credits: u64) -> Result<Option<u64>> {
        let (partition, ask) = (
            self.address().partition(Some(&claim.origin.account)),
            json!({"id": call.id, "credits": credits}),
        );
        let reserve = self.run(lua!("scripts/reserve.lua"), &partition, &[], &ask);
        let (_, (available,)): (_, (Option<u64>,)) =
            self.link().replicated(Some(&partition.key("account")), reserve).await?;
        Ok(Some(available.ok_or_else(steps::no_hold)?).filter(|available| credits > *available))
    }

    async fn count(&self, part: &Part, claim: &Claim) -> Result<(Vec<u32>, Tallies, Tallies)> {
        let ask = part.describe(claim, self.now());
        Ok(self.run(lua!("scripts/inspect.lua"), &part.partition, &part.window_keys(), &ask).await?.1)
    }

    async fn lacks_slot(&self, claim: &Claim, parts: &[Part]) -> Result<bool> {
        for part in parts.iter().filter(|part| !part.slots.is_empty()) {
            let (taken, ..) = self.count(part, claim).await?;
            if part.slots.iter().zip(taken).any(|((_, slot), taken)| taken >= slot.max) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    async fn funds(&self, claim: &Claim) -> Result<(u64, u64)> {
        let reads = ReadSet::Wallet(claim.origin.account.clone());
        self.step(Durability::Read, &reads, |tables, now| steps::funds(tables, now, claim)).await
    }

    async fn grant(&self, claim: &Claim) -> Result<()> {
        let reads = ReadSet::Wallet(claim.origin.account.clone());
        self.step(Durability::Write, &reads, |tables, now| steps::grant(tables, now, claim)).await
    }

    async fn admit(&self, call: &Arc<Call>, claim: &Claim, parts: Vec<Part>) -> Result<Decision> {
        let is_new = !call.waits.swap(false, Ordering::Relaxed);
        let account = (claim.credits > 0).then(|| parts[0].partition.key("account"));
        if is_new {
            self.link().require_up()?;
            if let Some(account) = &account {
                self.link().require_durable()?;
                self.link().require_replicas(account)?;
            }
        }
        // A call whose reservation a failover has lost could not be charged, so it must not start.
        let primaries =
            account.map(|key| self.link().primaries_with_replicas(Some(&key))).unwrap_or_default();
        let mut result = self.admit_to_parts(call, claim, &parts, is_new).await;
        if result.as_ref().is_ok_and(|decision| decision.is_granted() && !decision.is_queued) {
            result = self.link().confirm(primaries).await.and(result);
        }
        if result.is_err() {
            // A script may have run though its answer is lost.
            self.withdraw_later(call.clone(), parts);
        }
        result
    }

    async fn admit_to_parts(
        &self,
        call: &Call,
        claim: &Claim,
        parts: &[Part],
        is_new: bool,
    ) -> Result<Decision> {
        let (mut results, mut balance, mut mode) = (Vec::new(), 0, Mode::Take);
        for part in parts {
            let funds = if part.keeps_account(claim) { Funds::UnlessDue } else { Funds::Given(balance, 0) };
            let mut result = self.admit_to(call, claim, part, mode, funds).await?;
            if result.state == "due" {
                // As in every store, only a call that has its slots brings the grants about.
                let funds = if is_new && self.lacks_slot(claim, parts).await? {
                    mode = Mode::Slot;
                    self.funds(claim).await.map(|(balance, free)| Funds::Given(balance, free))?
                } else {
                    self.grant(claim).await.map(|()| Funds::Stored)?
                };
                result = self.admit_to(call, claim, part, mode, funds).await?;
            }
            match result.state.as_str() {
                "refused" | "repeat" => mode = Mode::Look,
                "waits" if mode == Mode::Take => mode = Mode::Slot,
                _ => {}
            }
            balance = result.balance;
            results.push(result);
        }
        for (part, result) in parts.iter().zip(&results) {
            let is_taken = result.state == "taken";
            if mode == Mode::Look && (is_taken || result.holds) || mode == Mode::Slot && is_taken {
                self.withdraw(call, part, mode == Mode::Slot).await?;
            }
        }
        if mode == Mode::Slot && results.iter().all(|result| result.state != "waits") {
            // The slot that it lacked has come free meanwhile.
            return Box::pin(self.admit_to_parts(call, claim, parts, false)).await;
        }
        let is_repeat = results.iter().any(|result| result.state == "repeat");
        let mut refusals: Vec<_> = results.into_iter().flat_map(|result| result.refusals).collect();
        refusals.sort_by_key(|(rank, _)| *rank);
        if let Some((Rank::Slot(_), _)) = refusals.first() {
            refusals.truncate(1);
        }
        call.waits.store(mode == Mode::Slot, Ordering::Relaxed);
        let refusals = refusals.into_iter().map(|(_, refusal)| refusal).collect();
        Ok(Decision { refusals, balance, is_queued: mode == Mode::Slot, is_repeat })
    }

    async fn admit_to(
        &self,
        call: &Call,
        claim: &Claim,
        part: &Part,
        mode: Mode,
        funds: Funds,
    ) -> Result<ScriptResult> {
        let mut ask = part.describe(claim, self.now());
        ask["id"] = call.id.as_str().into();
        ask["mode"] = ["look", "slot", "take"][mode as usize].into();
        ask["credits"] = if part.is_account { claim.credits } else { 0 }.into();
        if part.is_leased(claim) {
            ask["lease"] = length(self.address().lease).into();
            ask["note"] = note(Some(&claim.subject), Some(&claim.origin.token)).into();
        }
        match (funds, &claim.grants) {
            (Funds::Given(balance, free), _) => (ask["balance"], ask["free"]) = (balance.into(), free.into()),
            (Funds::UnlessDue, Some(grants)) => {
                let plan = grants.plan.as_deref().unwrap_or_default();
                ask["grants"] = json!({"plan": plan, "starting": grants.starting, "monthly": grants.monthly});
            }
            _ => {}
        }
        let mut keys = part.window_keys();
        if let Some(record) = claim.repeats.as_ref().filter(|_| part.is_account) {
            ask["repeats"] = true.into();
            keys.push(self.record_key(record));
        }
        type Found = Vec<(String, usize, i64)>;
        let (now, (state, holds, balance, entries, found)): (_, (String, _, _, u64, Found)) =
            self.run(lua!("scripts/admit.lua"), &part.partition, &keys, &ask).await?;
        call.since.fetch_max(entries, Ordering::Relaxed);
        if state == "taken" && part.is_account {
            let spent = |quota: &QuotaClaim| (quota.name.clone(), end_of(quota.resets, now));
            call.quotas.get_or_init(|| claim.quotas.iter().map(spent).collect());
        }
        let refusal = |(kind, at, figure): (String, usize, i64)| match kind.as_str() {
            "slot" => (Rank::Slot(part.slots[at].0), part.slots[at].1.refusal()),
            "window" => (Rank::Window(part.windows[at].0), part.windows[at].1.refusal(figure)),
            "quota" => {
                let quota = &claim.quotas[at];
                (Rank::Quota(at), quota.refusal(quota.limit.unwrap_or_default(), figure, now))
            }
            _ => {
                let cause = Cause::Credits { cost: claim.credits, balance: figure.unsigned_abs() };
                (Rank::Credits, Refusal { error: Builtin::InsufficientCredits.id(), cause })
            }
        };
        Ok(ScriptResult { state, holds, balance, refusals: found.into_iter().map(refusal).collect() })
    }
}
