//! Tools that forward to a REST back end. They differ from others only in the handler step.

mod almost_json;
mod answer;
mod body;
mod credential;
mod ending;
mod exchange;
mod issuer;
mod reasons;
mod receive;
mod request;
mod settings;
mod statuses;
mod styles;
mod trim;

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::{Arc, Mutex, OnceLock};

use serde_json::Value;
use toolcat_spec::http::{HttpBinding, Source};
use toolcat_spec::{Binding, Contract};

pub(crate) use self::ending::{Applied, Fault, Returned};
pub(crate) use self::exchange::forward;
pub(crate) use self::request::Request;
pub use self::settings::Backend;
use self::settings::Connection;
use self::trim::Trimmer;
use crate::pipeline::Forwarding;
use crate::{Bounds, BuildError, InvalidArgument, open_files};

/// The back ends that were given in code, by name.
pub(crate) type Given = Vec<(String, Backend)>;

/// The back ends of a server.
#[derive(Default)]
pub(crate) struct Backends {
    /// One for each of the contract's back ends that a tool uses.
    connections: Vec<Option<Arc<Connection>>>,
    /// That of each tool, once a result has been trimmed.
    trimmers: Vec<OnceLock<Trimmer>>,
    /// The bindings that have variables, with those filled in, by their tool.
    filled: BTreeMap<usize, HttpBinding>,
    /// The hashes of the departures from a schema that have been logged.
    logged: Mutex<HashSet<u64>>,
}

impl Backends {
    /// Takes each back end that a tool uses from `given`, or else from the environment.
    pub fn connect(contract: &Contract, mut given: Given, bounds: &Bounds) -> Result<Self, BuildError> {
        if let Some((name, _)) =
            given.iter().find(|(name, _)| contract.backends.iter().all(|spec| spec.name != *name))
        {
            return Err(BuildError::new(format!("the catalog has no back end `{name}`")));
        }
        let mut connections = Vec::new();
        let used = BTreeSet::from_iter(
            (0..contract.tools.len()).filter_map(|tool| Some(binding(contract, tool)?.backend)),
        );
        let has_variables =
            |binding: &&HttpBinding| binding.parameters().any(|it| matches!(it.source, Source::Template(_)));
        let filled = (0..contract.tools.len())
            .filter_map(|tool| Some((tool, binding(contract, tool).filter(has_variables)?.clone())));
        let mut filled = BTreeMap::from_iter(filled);
        for (at, spec) in contract.backends.iter().enumerate() {
            let in_code =
                given.iter().rposition(|(name, _)| *name == spec.name).map(|at| given.swap_remove(at).1);
            let bindings = filled.values_mut().filter(|binding| binding.backend == at);
            let sockets =
                || open_files::allowance(bounds.calls.saturating_mul(used.len())).div_ceil(used.len());
            let connection = used.contains(&at).then(|| Connection::open(spec, in_code, sockets(), bindings));
            connections.push(connection.transpose().map_err(BuildError::new)?.map(Arc::new));
        }
        let trimmers = contract.tools.iter().map(|_| OnceLock::new()).collect();
        Ok(Self { connections, trimmers, filled, logged: Mutex::default() })
    }

    /// The request of a call, if its tool is bound to a back end that this server forwards to.
    pub fn prepare(
        &self,
        contract: &Contract,
        tool: usize,
        language: usize,
        arguments: &mut Value,
        forwarding: Forwarding,
    ) -> Result<Option<Request>, InvalidArgument> {
        let Some(binding) = binding(contract, tool) else { return Ok(None) };
        let Some(Some(connection)) = self.connections.get(binding.backend) else { return Ok(None) };
        let request =
            Request::new(connection, self.filled.get(&tool).unwrap_or(binding), arguments, forwarding);
        request
            .map(Some)
            .map_err(|fault| fault.explain(&contract.tools[tool].name, &contract.locales[language]))
    }
}

fn binding(contract: &Contract, tool: usize) -> Option<&HttpBinding> {
    match &contract.tools[tool].binding {
        Binding::Http(binding) => Some(binding),
        Binding::Handler | Binding::Account => None,
    }
}

/// Stands in the generated code of a catalog with HTTP-bound tools.
#[doc(hidden)]
#[macro_export]
macro_rules! require_backend_feature {
    () => {};
}
