//! What a store remembers of its catalog, so that accounts can be managed without the manifests.
//!
//! During a deploy, servers run two versions of the catalog, and any of them may restart. So the store
//! keeps the recent versions in the order that it first saw them, and goes by the newest one that a
//! living server runs.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use toolcat_spec::{Contract, Plan, Policy};

use super::backend::{self, Registration};
use super::claim::Grants;
use super::error::Result;
use super::in_force::InForce;
use super::tables::{ReadSet, Tables};
use super::{Durability, Store, StoreError};

const MOST_VERSIONS: usize = 8;

/// What a store has in place of its catalog while accounts are being moved in, so that no server starts on it.
pub(super) const FILLING: &str = "\"filling\"";

/// What it has after a move from a store that had met no catalog.
pub(super) const NO_CATALOG: &str = "null";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct StoredCatalog {
    pub name: String,
    pub policy: Policy,
    /// Whether accounts have balances.
    pub bills: bool,
}

/// The store's record of its catalog.
#[derive(Serialize, Deserialize)]
struct Record {
    /// The version that a server last started with. Its name is that of the store's owner.
    #[serde(flatten)]
    latest: StoredCatalog,
    /// Oldest first, each with its id.
    #[serde(default)]
    versions: Vec<(String, StoredCatalog)>,
    /// The names and the aliases of the latest version's tools.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    tools: Vec<String>,
}

impl Store {
    /// Makes this the store of a catalog, and keeps its plans and quotas, to check names and show usage
    /// by. A limiter does this when it starts. It blocks until they are written.
    ///
    /// # Errors
    ///
    /// [`StoreError::OtherCatalog`] if the store belongs to a catalog of another name. A catalog that
    /// bills is also refused by a Redis that may lose its ledger.
    pub fn remember(&self, contract: &Contract) -> Result<()> {
        let catalog = StoredCatalog::of(contract);
        let (name, version, bills) = (catalog.name.clone(), catalog.version(), catalog.bills);
        let tools = Vec::from_iter(contract.tools.iter().flat_map(|tool| tool.names().cloned()));
        let step = backend::step(move |tables, _| {
            catalog.save(tables, tools)?;
            InForce::default().with(tables.controls(0)?)
        });
        // So that no call is served before the controls are known.
        let read_at = self.age();
        let controls = self.backend().register(Registration { step, name, version, bills })?;
        self.0.controls.set(backend::output::<InForce>(controls).into(), read_at);
        Ok(())
    }

    /// Passes the store to the new name of a catalog that was renamed. Servers that are running go on,
    /// but only a catalog of the new name can start on it. Doing so again changes nothing.
    ///
    /// # Errors
    ///
    /// [`StoreError::Invalid`] if the store's catalog has neither name.
    pub async fn rename_catalog(&self, from: &str, to: &str) -> Result<()> {
        let (from, to) = (from.to_owned(), to.to_owned());
        self.manage(ReadSet::Catalog, move |tables, _| match Record::load(tables)? {
            Some(mut record) if record.latest.name == from || record.latest.name == to => {
                record.latest.name = to;
                record.save(tables)
            }
            Some(Record { latest, .. }) => Err(StoreError::Invalid(format!(
                "the store belongs to the catalog `{}`, not to `{from}`",
                latest.name
            ))),
            None => Err(StoreError::Invalid("no server has used this store, so any catalog can".into())),
        })
        .await
    }

    /// The names of the catalog's plans, the default first, or `None` if the store has not met its
    /// catalog yet.
    pub async fn plans(&self) -> Result<Option<Vec<String>>> {
        let names = |catalog: StoredCatalog| catalog.policy.plans.into_iter().map(|plan| plan.name).collect();
        Ok(self.stored_catalog().await?.map(names))
    }

    pub(crate) async fn stored_catalog(&self) -> Result<Option<StoredCatalog>> {
        self.run(Durability::Read, ReadSet::Catalog, |tables, _| StoredCatalog::load(tables)).await
    }
}

/// Fails if the store knows the catalog's tools, and this is none of them.
pub(super) fn require_tool(tables: &mut dyn Tables, name: &str) -> Result<()> {
    let tools = Record::load(tables)?.map(|record| record.tools).unwrap_or_default();
    if tools.is_empty() || tools.iter().any(|tool| tool == name) {
        return Ok(());
    }
    let similar = toolcat_spec::text::closest(name, &mut tools.iter().map(String::as_str));
    let advice = similar.map(|similar| format!("; did you mean {similar:?}?")).unwrap_or_default();
    Err(StoreError::Invalid(format!("the catalog has no tool {name:?}{advice}")))
}

impl Record {
    fn load(tables: &mut dyn Tables) -> Result<Option<Self>> {
        let damaged = |error| StoreError::unavailable(format!("the store's catalog is damaged: {error}"));
        match tables.catalog()? {
            Some(json) if json == NO_CATALOG => Ok(None),
            Some(json) if json == FILLING => Err(StoreError::Invalid(
                "the move to this store has not finished; run `toolcat store move` again".into(),
            )),
            json => json.map(|json| serde_json::from_str(&json).map_err(damaged)).transpose(),
        }
    }

    fn save(&self, tables: &mut dyn Tables) -> Result<()> {
        tables.put_catalog(&serde_json::to_string(self).expect("a catalog is plain data"))
    }
}

impl StoredCatalog {
    pub fn of(contract: &Contract) -> Self {
        let plans = &contract.policy.plans;
        let bills = !plans.is_empty() && (contract.has_prices() || plans.iter().any(Plan::has_credits));
        Self { name: contract.name.clone(), policy: contract.policy.clone(), bills }
    }

    /// The newest version that is being served. While none is, the one that a server last started with.
    pub(super) fn load(tables: &mut dyn Tables) -> Result<Option<Self>> {
        let Some(Record { latest, versions, .. }) = Record::load(tables)? else { return Ok(None) };
        let served = if versions.len() > 1 { tables.served_versions()? } else { Vec::new() };
        Ok(Some(match versions.into_iter().rfind(|(id, _)| served.contains(id)) {
            Some((_, newest)) => Self { name: latest.name, ..newest },
            None => latest,
        }))
    }

    fn save(self, tables: &mut dyn Tables, tools: Vec<String>) -> Result<()> {
        let mut versions = match Record::load(tables)? {
            Some(Record { latest, .. }) if latest.name != self.name => {
                return Err(StoreError::OtherCatalog { owner: latest.name, catalog: self.name });
            }
            record => record.map(|record| record.versions).unwrap_or_default(),
        };
        let id = self.version();
        if versions.iter().all(|(known, _)| *known != id) {
            versions.drain(..versions.len().saturating_sub(MOST_VERSIONS - 1));
            versions.push((id, self.clone()));
        }
        Record { latest: self, versions, tools }.save(tables)
    }

    /// An id that changes with any plan or limit.
    fn version(&self) -> String {
        let json = serde_json::to_vec(&(&self.policy, self.bills)).expect("a catalog is plain data");
        format!("{:x}", Sha256::digest(json))[..16].to_owned()
    }

    pub fn find_plan(&self, name: &str) -> Option<usize> {
        self.policy.plans.iter().position(|plan| plan.is_called(name))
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
