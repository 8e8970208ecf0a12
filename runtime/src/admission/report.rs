//! An account's limits and use, for the account tool and for operators.

use std::sync::Arc;

use serde_json::{Value, json};
use toolcat_spec::Scope;

use super::rules::{Entitlement, Rules};
use super::{Admission, origin};
use crate::clock::Micros;
use crate::store::StoreError;
use crate::store::claim::Usage;
use crate::{Caller, Refusal, Store};

impl Admission {
    /// The caller's plan and balance, and its use of each rate, quota and concurrency limit that spans tools. This
    /// is the account tool's output.
    pub async fn account_report(
        &self,
        caller: &Caller,
        session: Option<&Arc<str>>,
    ) -> Result<Value, Refusal> {
        let (rules, controls) = (&self.0.rules, self.controls().await);
        let entitlement = self.entitlement(caller, &controls);
        let (claim, plan) = (rules.whole_claim(&origin(caller, session), entitlement), entitlement.plan);
        let limits = Vec::from_iter(claim.slots.iter().map(|slot| (slot.key.owner.scope, slot.max)));
        let usage = self.0.counts.inspect(claim).wait().await.map_err(|_| Refusal::unavailable())?;
        let entry = |((per, limit), used)| json!({"per": per, "limit": limit, "used": used});
        let concurrency = limits.into_iter().zip(&usage.slots).map(entry).collect();
        let mut report = describe(rules, &caller.account, plan, usage);
        report["concurrency"] = concurrency;
        Ok(report)
    }
}

impl Store {
    /// What [`Limiter::account_report`](crate::limits::Limiter::account_report) would show of an account, as far as the store knows it: not
    /// its calls at once, nor the rates that count per token or in a server's memory.
    pub async fn usage(&self, account: &str) -> Result<Value, StoreError> {
        let info = self.account(account).await?;
        let Some(catalog) = self.stored_catalog().await? else {
            return Ok(json!({"account": account, "balance": info.balance, "rates": [], "quotas": []}));
        };
        let plan = catalog.plan_or_default(info.plan.as_deref());
        let rules = Rules::new(catalog, &[]);
        let controls = self.read_controls().await?;
        let entitlement = Entitlement { plan, own: controls.limits(account).map(|own| (own, self.now())) };
        let mut claim = rules.whole_claim(&origin(&Caller::new(account, ""), None), entitlement);
        let has_rates = rules.durable || self.is_shared();
        claim.slots.clear();
        claim.windows.retain(|window| has_rates && window.rate.per != Scope::Token);
        let mut report = describe(&rules, account, plan, self.inspect(claim).wait().await?);
        if controls.is_suspended(account) {
            report["suspended"] = true.into();
        }
        Ok(report)
    }
}

fn describe(rules: &Rules, account: &str, plan: usize, usage: Usage) -> Value {
    let mut report = json!({"account": account});
    if let Some(plan) = rules.catalog.policy.plans.get(plan) {
        report["plan"] = plan.name.as_str().into();
    }
    if rules.catalog.bills {
        report["balance"] = usage.balance.into();
    }
    let rates = usage.windows.into_iter().map(|(rate, tally)| {
        let seconds = rate.window.as_millis().div_ceil(1000) as u64;
        let mut entry = json!({"limit": rate.calls, "window_seconds": seconds, "used": tally.used});
        if tally.used > 0 {
            entry["resets_at"] = date_time(tally.resets_at).into();
        }
        entry
    });
    report["rates"] = rates.collect();
    let quotas = usage.quotas.into_iter().map(|(quota, tally)| {
        json!({"name": &*quota.name, "limit": quota.limit, "used": tally.used, "resets_at": date_time(tally.resets_at)})
    });
    report["quotas"] = quotas.collect();
    report
}

/// Rounded up to a second, so that waiting until then is enough.
fn date_time(time: Micros) -> String {
    crate::clock::rfc3339((time + 999_999) / 1_000_000 * 1_000_000).to_string()
}
