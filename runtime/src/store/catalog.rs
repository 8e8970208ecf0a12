//! What a store remembers of its catalog, so that accounts can be managed without the manifests.

use serde::{Deserialize, Serialize};
use toolcat_spec::{Contract, Plan, Policy};

use super::claim::Grants;
use super::error::Result;
use super::tables::Tables;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Remembered {
    pub name: String,
    pub policy: Policy,
    /// Whether accounts have balances.
    pub bills: bool,
}

impl Remembered {
    pub fn of(contract: &Contract) -> Self {
        let plans = &contract.policy.plans;
        let has_credits = |plan: &Plan| {
            plan.starting_credits > 0 || plan.monthly_credits > 0 || plan.rates_without_credits.is_some()
        };
        let bills = !plans.is_empty() && (contract.has_prices() || plans.iter().any(has_credits));
        Self { name: contract.name.clone(), policy: contract.policy.clone(), bills }
    }

    /// One that another version of toolcat wrote in another shape counts as none: the next server
    /// to start writes it again.
    pub(super) fn load(tables: &mut dyn Tables) -> Result<Option<Self>> {
        Ok(tables.catalog()?.and_then(|json| serde_json::from_str(&json).ok()))
    }

    pub fn find_plan(&self, name: &str) -> Option<usize> {
        self.policy.plans.iter().position(|plan| plan.name == name)
    }

    /// The named plan's position. With no name, or one that the catalog lacks, the default plan's.
    pub fn plan_or_default(&self, name: Option<&str>) -> usize {
        name.and_then(|name| self.find_plan(name)).unwrap_or(0)
    }

    pub fn grants(&self, plan: usize) -> Grants {
        let plan = self.policy.plans.get(plan);
        Grants {
            plan: plan.map(|plan| plan.name.as_str().into()),
            starting: plan.map_or(0, |plan| plan.starting_credits),
            monthly: plan.map_or(0, |plan| plan.monthly_credits),
        }
    }
}
