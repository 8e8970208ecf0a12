//! Tools that forward to a REST back end.

mod access;
mod almost_json;
mod answer;
mod body;
mod credential;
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
use toolcat_spec::http::{BackendSpec, HttpBinding, Source, TokenSource};
use toolcat_spec::{Binding, Contract, Tool};

use self::access::Access;
pub(crate) use self::request::Request;
pub use self::settings::Backend;
use self::settings::Connection;
use self::trim::Trimmer;
use super::{Applied, ExecutionError, Forwarding, Returned};
use crate::call::Context;
use crate::{Bounds, BoxFuture, Call, Failure, lock, open_files};

/// What an app has given in code, by the name of the back end.
#[derive(Default)]
pub(crate) struct Given {
    pub backends: Vec<(String, Backend)>,
    pub credentials: Vec<(String, Box<CredentialFn>)>,
}

/// Gives a back end's token for one call.
pub(crate) type CredentialFn = dyn Fn(Call) -> BoxFuture<'static, Result<String, Failure>> + Send + Sync;

/// The back ends of a server.
#[derive(Default)]
pub(crate) struct Backends {
    /// One for each of the contract's back ends that a tool uses.
    connections: Vec<Option<Arc<Connection>>>,
    /// For each of the contract's back ends, the function that gives each caller's token, if there is one.
    credentials: Vec<Option<Box<CredentialFn>>>,
    /// That of each tool, once a result has been trimmed.
    trimmers: Vec<OnceLock<Trimmer>>,
    /// The bindings that have variables, with those filled in, by their tool.
    filled: BTreeMap<usize, HttpBinding>,
    /// The hashes of the departures from a schema that have been logged.
    logged: Mutex<HashSet<u64>>,
}

impl Backends {
    /// Takes each back end that a tool uses from `given`, or else from the environment.
    pub fn connect(contract: &Contract, mut given: Given, bounds: &Bounds) -> Result<Self, String> {
        let mut names = given.backends.iter().map(|it| &it.0).chain(given.credentials.iter().map(|it| &it.0));
        if let Some(name) = names.find(|name| contract.backends.iter().all(|spec| spec.name != **name)) {
            return Err(format!("the catalog has no back end `{name}`"));
        }
        let (mut connections, mut credentials) = (Vec::new(), Vec::new());
        let used = BTreeSet::from_iter(
            (0..contract.tools.len()).filter_map(|tool| Some(binding(&contract.tools[tool])?.backend)),
        );
        let has_variables =
            |binding: &&HttpBinding| binding.parameters().any(|it| matches!(it.source, Source::Template(_)));
        let filled = (0..contract.tools.len())
            .filter_map(|tool| Some((tool, binding(&contract.tools[tool]).filter(has_variables)?.clone())));
        let mut filled = BTreeMap::from_iter(filled);
        for (at, spec) in contract.backends.iter().enumerate() {
            let (in_code, credential) = (take(&mut given.backends, spec), take(&mut given.credentials, spec));
            if credential.is_some() && !matches!(spec.token, TokenSource::Environment) {
                let name = &spec.name;
                return Err(format!(
                    "the back end `{name}` is given its tokens in Rust, so remove `oauth` or `from_header` from its `auth`"
                ));
            }
            credentials.push(credential);
            let bindings = filled.values_mut().filter(|binding| binding.backend == at);
            let sockets =
                || open_files::allowance(bounds.calls.saturating_mul(used.len())).div_ceil(used.len());
            let connection = used.contains(&at).then(|| Connection::open(spec, in_code, sockets(), bindings));
            connections.push(connection.transpose()?.map(Arc::new));
        }
        let trimmers = contract.tools.iter().map(|_| OnceLock::new()).collect();
        Ok(Self { connections, credentials, trimmers, filled, logged: Mutex::default() })
    }

    /// Asks the app for the caller's token, if the tool's back end takes one from it.
    pub fn token(&self, context: &Arc<Context>) -> Option<BoxFuture<'static, Result<String, Failure>>> {
        let credential = self.credentials.get(binding(&context.operation.spec)?.backend)?.as_ref()?;
        Some(credential(Call::stateless(context)))
    }

    /// The request of a call, if its tool is bound to a back end that this server forwards to.
    pub fn prepare(
        &self,
        context: &Context,
        arguments: &mut Value,
        forwarding: Forwarding,
        token: Option<String>,
    ) -> Result<Option<Request>, Failure> {
        let operation = &context.operation;
        let Some(binding) = binding(&operation.spec) else { return Ok(None) };
        let Some(Some(connection)) = self.connections.get(binding.backend) else { return Ok(None) };
        let binding = operation.position.and_then(|tool| self.filled.get(&tool)).unwrap_or(binding);
        let explain = |cause: request::Unsendable| cause.explain(&operation.spec.name, context.locale());
        let access = match token {
            Some(token) => Access::given(connection, &token)?,
            None => Access::of(connection, context).map_err(explain)?,
        };
        // The back end gets the account's own form of the key, as all accounts may share one credential there.
        let key = lock(&context.state).idempotency_key.clone();
        let added =
            operation.spec.limits.idempotency.as_ref().filter(|own| own.is_added).map(|own| &own.argument);
        let is_placed = added.is_some_and(|name| binding.places(name));
        if let Some((name, arguments)) = added.zip(arguments.as_object_mut()) {
            arguments.remove(name);
            arguments.extend(key.clone().filter(|_| is_placed).map(|key| (name.clone(), key.into())));
        }
        let mut request =
            Request::new(connection, binding, arguments, forwarding, access).map_err(explain)?;
        if let Some(Ok(key)) = key.filter(|_| !is_placed && !request.method.is_safe()).map(TryInto::try_into)
        {
            request.headers.entry("idempotency-key").or_insert(key);
        }
        Ok(Some(request))
    }
}

/// Takes the last that was given for a back end.
fn take<T>(given: &mut Vec<(String, T)>, spec: &BackendSpec) -> Option<T> {
    given.iter().rposition(|(name, _)| *name == spec.name).map(|at| given.remove(at).1)
}

fn binding(tool: &Tool) -> Option<&HttpBinding> {
    match &tool.binding {
        Binding::Http(binding) => Some(binding),
        _ => None,
    }
}

/// Stands in the generated code of a catalog with HTTP-bound tools.
#[doc(hidden)]
#[macro_export]
macro_rules! require_backend_feature {
    () => {};
}
