//! Whether a caller may use a tool at all: the operator's controls, and the tool's plans.

use std::sync::Arc;

use toolcat_spec::{Builtin, Tool};

use super::Admission;
use super::rules::Entitlement;
use crate::store::in_force::InForce;
use crate::{Caller, Cause, Refusal};

/// The controls that are in force. A server with no store has none.
pub(crate) type Controls = Option<Arc<InForce>>;

impl Admission {
    /// The controls, or `None` if they must first be [read](Self::controls).
    pub fn fresh_controls(&self) -> Option<Controls> {
        self.store().map_or(Some(None), |store| store.fresh_controls().map(Some))
    }

    pub async fn controls(&self) -> Controls {
        match self.fresh_controls() {
            Some(controls) => controls,
            // Boxed, so that the many calls that need not wait do not carry its size.
            None => Some(Box::pin(self.store()?.controls()).await),
        }
    }

    pub fn check_access(&self, tool: &Tool, caller: &Caller, controls: &Controls) -> Result<(), Refusal> {
        let refuse = |error: Builtin, cause| Err(Refusal { error: error.id(), cause });
        if let Some(controls) = controls {
            if controls.is_suspended(&caller.account) {
                return refuse(Builtin::AccountSuspended, Cause::Suspended);
            }
            if let Some(control) = controls.disabled(tool.names().map(String::as_str)) {
                return refuse(Builtin::ToolDisabled, Cause::Disabled { reason: control.reason.clone() });
            }
        }
        if tool.limits.plans.is_empty() || tool.limits.allows(self.plan_of(caller)) {
            return Ok(());
        }
        let names =
            tool.limits.plans.iter().map(|plan| self.0.rules.catalog.policy.plans[*plan].name.clone());
        refuse(Builtin::PlanRequired, Cause::Plan { plans: names.collect() })
    }

    pub(super) fn entitlement<'a>(&self, caller: &Caller, controls: &'a Controls) -> Entitlement<'a> {
        let own = controls.as_ref().and_then(|controls| controls.limits(&caller.account));
        Entitlement { plan: self.plan_of(caller), own: own.map(|own| (own, self.0.counts.now())) }
    }
}
