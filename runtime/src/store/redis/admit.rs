//! Admission: one script on the account, and one more if a limit spans accounts.
//!
//! The account goes first. So a call that its own limits refuse never holds, even for a moment, what
//! other accounts need.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use serde_json::json;
use toolcat_spec::Builtin;

use super::calls::Call;
use super::part::{Part, Seat};
use super::records::note;
use super::{Job, Redis, lua};
use crate::clock::{Micros, length};
use crate::store::calendar::end_of;
use crate::store::claim::{Claim, QuotaClaim, Standing, Tally, Verdict};
use crate::store::error::Result;
use crate::store::{Durability, Focus, Pending, steps};
use crate::{Cause, Refusal};

/// How much a script may take.
#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Look,
    Seat,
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
struct Finding {
    state: String,
    /// Whether the call has a lease there.
    holds: bool,
    balance: u64,
    obstacles: Vec<(Rank, Refusal)>,
}

/// The order in which limits are tested.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Seat(usize),
    Credits,
    Quota(usize),
    Window(usize),
}

impl Redis {
    /// Takes the seats and all that is claimed, or nothing. `None` means that the call has only its
    /// place in a queue, and is to ask again at its [turn](Self::turn).
    pub(crate) fn admit_seated(&self, claim: Claim, seats: &[Seat]) -> Pending<Option<Verdict>> {
        self.judge(claim, seats, Mode::Take, |verdict, waits| (!waits).then_some(verdict))
    }

    pub(in crate::store) fn admit(&self, claim: Claim) -> Pending<Verdict> {
        self.judge(claim, &[], Mode::Take, |verdict, _| verdict)
    }

    pub(in crate::store) fn preview(&self, claim: Claim) -> Pending<Verdict> {
        self.judge(Claim { lease: None, ..claim }, &[], Mode::Look, |verdict, _| verdict)
    }

    fn judge<T: Send + 'static>(
        &self,
        claim: Claim,
        seats: &[Seat],
        mode: Mode,
        answer: fn(Verdict, bool) -> T,
    ) -> Pending<T> {
        let parts = Part::of(&self.shared.link.address, &claim, seats);
        let leased = parts.iter().filter(|part| part.is_leased(&claim)).map(|part| part.partition.clone());
        let lease = claim.lease.as_ref().map(|lease| lease.id);
        let call = self.shared.calls.enter(lease, leased.collect());
        self.start(|job| async move {
            let _step = call.step.lock().await;
            let result = job.admit(&call, &claim, parts, mode).await;
            if let Some(lease) =
                lease.filter(|_| !result.as_ref().is_ok_and(|(found, _)| found.obstacles.is_empty()))
            {
                job.shared.calls.leave(lease);
            }
            result.map(|(verdict, waits)| answer(verdict, waits))
        })
    }

    pub(in crate::store) fn inspect(&self, claim: Claim) -> Pending<Standing> {
        self.start(|job| async move {
            let (balance, _) = job.funds(&claim).await?;
            let (mut windows, mut quotas) = (Vec::new(), Vec::new());
            for part in Part::of(job.address(), &claim, &[]) {
                let (_, in_windows, in_quotas) = job.count(&part, &claim).await?;
                let tally = |(used, resets_at)| Tally { used, resets_at };
                quotas.extend(part.quotas(&claim).iter().cloned().zip(in_quotas.into_iter().map(tally)));
                windows.extend(part.windows.into_iter().zip(in_windows.into_iter().map(tally)));
            }
            windows.retain(|((_, window), _)| window.counts(balance));
            windows.sort_by_key(|((position, _), _)| *position);
            let windows = windows.into_iter().map(|((_, window), tally)| (window.rate, tally)).collect();
            Ok(Standing { balance, windows, quotas })
        })
    }

    /// How many calls each of these seats holds.
    pub(crate) fn occupancy(&self, claim: Claim, seats: Vec<Seat>) -> Pending<Vec<u32>> {
        self.start(|job| async move {
            let mut counts = vec![0; seats.len()];
            for part in Part::of(job.address(), &claim, &seats).iter().filter(|part| !part.seats.is_empty()) {
                let (taken, ..) = job.count(part, &claim).await?;
                part.seats.iter().zip(taken).for_each(|((position, _), taken)| counts[*position] = taken);
            }
            Ok(counts)
        })
    }
}

type Tallies = Vec<(u64, Micros)>;

impl Job {
    async fn count(&self, part: &Part, claim: &Claim) -> Result<(Vec<u32>, Tallies, Tallies)> {
        let ask = part.describe(claim, self.now());
        Ok(self.run(lua!("scripts/inspect.lua"), &part.partition, &part.window_keys(), &ask).await?.1)
    }

    async fn lacks_seat(&self, claim: &Claim, parts: &[Part]) -> Result<bool> {
        for part in parts.iter().filter(|part| !part.seats.is_empty()) {
            let (taken, ..) = self.count(part, claim).await?;
            if part.seats.iter().zip(taken).any(|((_, seat), taken)| taken >= seat.max) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    async fn funds(&self, claim: &Claim) -> Result<(u64, u64)> {
        let focus = Focus::Wallet(claim.origin.account.clone());
        self.step(Durability::Read, &focus, |tables, now| steps::funds(tables, now, claim)).await
    }

    async fn grant(&self, claim: &Claim) -> Result<()> {
        let focus = Focus::Wallet(claim.origin.account.clone());
        self.step(Durability::Write, &focus, |tables, now| steps::grant(tables, now, claim)).await
    }

    /// The verdict, and whether the call waits.
    async fn admit(
        &self,
        call: &Arc<Call>,
        claim: &Claim,
        parts: Vec<Part>,
        mode: Mode,
    ) -> Result<(Verdict, bool)> {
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
        let mut result = self.admit_to_parts(call, claim, &parts, mode, is_new).await;
        if mode == Mode::Take && matches!(&result, Ok((verdict, false)) if verdict.obstacles.is_empty()) {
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
        mut mode: Mode,
        is_new: bool,
    ) -> Result<(Verdict, bool)> {
        let (mut findings, mut balance) = (Vec::new(), 0);
        for part in parts {
            let funds = if part.keeps_account(claim) { Funds::UnlessDue } else { Funds::Given(balance, 0) };
            let mut finding = self.admit_to(call, claim, part, mode, funds).await?;
            if finding.state == "due" {
                // As in every store, only a call that has its slots brings the grants about.
                let funds = if is_new && self.lacks_seat(claim, parts).await? {
                    mode = Mode::Seat;
                    self.funds(claim).await.map(|(balance, free)| Funds::Given(balance, free))?
                } else {
                    self.grant(claim).await.map(|()| Funds::Stored)?
                };
                finding = self.admit_to(call, claim, part, mode, funds).await?;
            }
            match finding.state.as_str() {
                "refused" => mode = Mode::Look,
                "waits" if mode == Mode::Take => mode = Mode::Seat,
                _ => {}
            }
            balance = finding.balance;
            findings.push(finding);
        }
        for (part, finding) in parts.iter().zip(&findings) {
            let is_taken = finding.state == "taken";
            if mode == Mode::Look && (is_taken || finding.holds) || mode == Mode::Seat && is_taken {
                self.withdraw(call, part, mode == Mode::Seat).await?;
            }
        }
        if mode == Mode::Seat && findings.iter().all(|finding| finding.state != "waits") {
            // The seat that it lacked has come free meanwhile.
            return Box::pin(self.admit_to_parts(call, claim, parts, Mode::Take, false)).await;
        }
        let mut obstacles: Vec<_> = findings.into_iter().flat_map(|finding| finding.obstacles).collect();
        obstacles.sort_by_key(|(rank, _)| *rank);
        if let Some((Rank::Seat(_), _)) = obstacles.first() {
            obstacles.truncate(1);
        }
        call.waits.store(mode == Mode::Seat, Ordering::Relaxed);
        let obstacles = obstacles.into_iter().map(|(_, refusal)| refusal).collect();
        Ok((Verdict { obstacles, balance }, mode == Mode::Seat))
    }

    async fn admit_to(
        &self,
        call: &Call,
        claim: &Claim,
        part: &Part,
        mode: Mode,
        funds: Funds,
    ) -> Result<Finding> {
        let mut ask = part.describe(claim, self.now());
        ask["id"] = call.id.as_str().into();
        ask["mode"] = ["look", "seat", "take"][mode as usize].into();
        ask["credits"] = if part.is_account { claim.credits } else { 0 }.into();
        if let Some(lease) = claim.lease.as_ref().filter(|_| part.is_leased(claim)) {
            ask["lease"] = length(self.address().lease).into();
            ask["note"] = note(Some(&lease.subject), Some(&claim.origin.token)).into();
        }
        match (funds, &claim.grants) {
            (Funds::Given(balance, free), _) => (ask["balance"], ask["free"]) = (balance.into(), free.into()),
            (Funds::UnlessDue, Some(grants)) => {
                let plan = grants.plan.as_deref().unwrap_or_default();
                ask["grants"] = json!({"plan": plan, "starting": grants.starting, "monthly": grants.monthly});
            }
            _ => {}
        }
        type Found = Vec<(String, usize, i64)>;
        let (now, (state, holds, balance, entries, found)): (_, (String, _, _, u64, Found)) =
            self.run(lua!("scripts/admit.lua"), &part.partition, &part.window_keys(), &ask).await?;
        call.since.fetch_max(entries, Ordering::Relaxed);
        if state == "taken" && part.is_account {
            let spent = |quota: &QuotaClaim| (quota.name.clone(), end_of(quota.resets, now));
            call.quotas.get_or_init(|| claim.quotas.iter().map(spent).collect());
        }
        let obstacle = |(kind, at, figure): (String, usize, i64)| match kind.as_str() {
            "seat" => (Rank::Seat(part.seats[at].0), part.seats[at].1.refusal.clone()),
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
        Ok(Finding { state, holds, balance, obstacles: found.into_iter().map(obstacle).collect() })
    }
}
