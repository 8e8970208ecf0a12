//! An operation is anything that can be called and limited: a tool, a resource, a prompt or a REST route.

use std::sync::Arc;

use toolcat_spec::{Contract, Effect, Tool};

use crate::Store;
use crate::admission::Subject;
use crate::catalog::Catalog;
use crate::schema::Schema;

/// All that the pipeline needs to know of what is called.
pub(crate) struct Operation {
    pub contract: Arc<Contract>,
    /// Its name, effect, scopes, errors, guards and limits. Its binding names its executor.
    pub spec: Tool,
    /// Its position among the contract's tools. A route with no tool behind it has none.
    pub position: Option<usize>,
    /// The counters that its limits use.
    pub subject: Subject,
    /// The schema of its arguments, or why it has none.
    pub input: Result<Arc<Schema>, String>,
    /// The schema of its result. `None` is content blocks.
    pub output: Result<Option<Arc<Schema>>, String>,
    /// Where its calls say that a resource has changed.
    pub store: Option<Store>,
}

impl Operation {
    /// The tool at this position. Its schemas are compiled now.
    pub fn of_tool(contract: &Arc<Contract>, catalog: &Catalog, position: usize) -> Self {
        Self {
            position: Some(position),
            input: catalog.input(position).cloned(),
            output: catalog.output(position).map(|schema| schema.cloned()),
            ..Self::new(contract, contract.tools[position].clone())
        }
    }

    /// An operation that the catalog does not list, and that has no schemas.
    pub fn new(contract: &Arc<Contract>, spec: Tool) -> Self {
        Self {
            contract: contract.clone(),
            position: None,
            subject: Subject::new(&spec, &contract.policy),
            input: Err("the operation has no input schema".into()),
            output: Ok(None),
            store: None,
            spec,
        }
    }

    pub fn reads(&self) -> bool {
        self.spec.effect == Effect::Read
    }
}
