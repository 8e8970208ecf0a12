//! The pipeline that every call goes through, whatever its transport and whatever answers it:
//! validate, guard, prepare, admit, execute, settle.
//!
//! All that comes before admission spends nothing. A call that is admitted is settled once, however it ends.

mod arguments;
mod confirm;
mod detach;
mod digest;
mod errors;
mod execute;
pub(crate) mod guards;
mod hooks;
mod invocation;
pub(crate) mod jobs;
mod lifecycle;
mod panic;
mod recorder;
mod repeats;
mod result;
pub(crate) mod rounds;
mod seal;
mod truncate;

use std::sync::{Arc, OnceLock};

#[cfg(feature = "http")]
pub(crate) use self::detach::Detach;
use self::guards::Guards;
pub use self::hooks::{CallOutcome, Hook, Next};
pub(crate) use self::invocation::{Invocation, MemoryHold};
pub(crate) use self::lifecycle::Lifecycle;
use self::repeats::Allowances;
pub(crate) use self::repeats::{Delivery, Tracker};
pub(crate) use self::result::{CallResult, Finished, JsonText};
use crate::executors::{Environment, Executors};
use crate::observe::ToolMetrics;
use crate::operation::Operation;

/// What all calls of a server share.
pub(crate) struct Pipeline {
    pub env: Arc<Environment>,
    pub executors: Executors,
    pub guards: Guards,
    /// The outermost first.
    pub hooks: Vec<Box<dyn Hook>>,
    pub lifecycle: Arc<Lifecycle>,
    /// One for each of the contract's tools, or none if no metrics are kept.
    pub metrics: Vec<Arc<ToolMetrics>>,
    allowances: Allowances,
    /// That of each tool, made at its first call.
    operations: Vec<OnceLock<Arc<Operation>>>,
}

impl Pipeline {
    /// A pipeline with no executors, guards or hooks yet.
    pub fn new(env: Environment) -> Self {
        Self {
            operations: env.contract.tools.iter().map(|_| OnceLock::new()).collect(),
            env: Arc::new(env),
            executors: Executors::default(),
            guards: Guards::default(),
            hooks: Vec::new(),
            lifecycle: Arc::default(),
            metrics: Vec::new(),
            allowances: Allowances::default(),
        }
    }

    /// The operation of the tool at this position in the contract.
    pub fn operation(&self, tool: usize) -> &Arc<Operation> {
        let Environment { contract, catalog, admission, .. } = &*self.env;
        let new = || Operation {
            store: Some(admission.counts().clone()),
            ..Operation::of_tool(contract, catalog, tool)
        };
        self.operations[tool].get_or_init(|| new().into())
    }
}
