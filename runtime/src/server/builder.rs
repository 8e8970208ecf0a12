//! Puts a server together.

use std::error::Error;
use std::fmt;
use std::sync::Arc;

use serde_json::Value;
use toolcat_spec::{Bundle, Contract};

use super::{Part, Server, part};
use crate::admission::Admission;
use crate::catalog::Catalog;
use crate::executors::handler::{HandlerFn, Handlers};
use crate::executors::rest::{Backends, Given};
use crate::executors::{Environment, Executors};
use crate::invoke::guards::Guards;
use crate::invoke::{Hook, Pipeline};
use crate::limits::Limiter;
use crate::mcp::Protocol;
use crate::memory::Memory;
use crate::{Bounds, Call, Clock, Failure, Metrics, Reply, Store};

/// Finds the handler of each of a contract's tools.
type Bind = Box<dyn FnOnce(&Contract) -> Result<Handlers, BuildError> + Send>;

/// Puts a [`Server`] together. A catalog's generated `server` function makes one.
#[must_use]
pub struct ServerBuilder {
    bundle: Bundle,
    bind: Bind,
    /// `None` if the handlers also answer for HTTP-bound tools.
    backends: Option<Given>,
    guards: Guards,
    hooks: Vec<Box<dyn Hook>>,
    store: Option<Store>,
    clock: Clock,
    pub(crate) bounds: Bounds,
    metrics: Option<Metrics>,
    /// Whether an edit of the catalog can replace the server, and the one that this replaces.
    pub(crate) reloads: bool,
    pub(crate) previous: Option<Server>,
}

impl ServerBuilder {
    /// Serves a bundle with a handler for each tool, by the tool's name. A tool that is bound with
    /// `http:` needs none.
    #[doc(hidden)]
    pub fn new<S: Send + Sync + 'static>(
        bundle: Bundle,
        state: S,
        handlers: &[(&'static str, HandlerFn<S>)],
    ) -> Self {
        Self::of_parts(bundle, vec![Part::new(state, handlers, &[], &[])])
    }

    /// Serves a bundle with the handlers and guards of these parts.
    #[doc(hidden)]
    pub fn of_parts(bundle: Bundle, mut parts: Vec<Part>) -> Self {
        let guards = part::guards(&mut parts);
        let bind = Box::new(|contract: &Contract| part::handlers(parts, contract));
        Self { backends: Some(Given::default()), guards, ..Self::bound(bundle, bind) }
    }

    /// Serves a bundle with one function for all its tools, HTTP-bound ones too. [`Call::tool`] says
    /// which was called.
    #[doc(hidden)]
    pub fn from_fn<F, Answer>(bundle: Bundle, handler: F) -> Self
    where
        F: Fn(Call, Value) -> Answer + Send + Sync + 'static,
        Answer: Future<Output = Result<Reply, Failure>> + Send + 'static,
    {
        let state = Arc::new(());
        let handlers = Handlers::Function(Box::new(move |context, arguments| {
            Box::pin(handler(Call { state: state.clone(), context }, arguments))
        }));
        Self::bound(bundle, Box::new(|_| Ok(handlers)))
    }

    /// Lets every call past its guards. It is for a mock, which has no data to protect.
    #[doc(hidden)]
    pub fn without_guards(mut self) -> Self {
        self.guards.are_skipped = true;
        self
    }

    fn bound(bundle: Bundle, bind: Bind) -> Self {
        Self {
            bundle,
            bind,
            backends: None,
            guards: Guards::default(),
            hooks: Vec::new(),
            store: None,
            clock: Clock::default(),
            bounds: Bounds::default(),
            metrics: None,
            reloads: false,
            previous: None,
        }
    }

    /// Forwards HTTP-bound tools to this back end, and not to the one that the environment names.
    #[cfg(feature = "backend")]
    pub fn backend(self, backend: crate::Backend) -> Self {
        self.named_backend(toolcat_spec::http::DEFAULT_BACKEND, backend)
    }

    /// Like [`Self::backend`], for one of the catalog's `backends`.
    #[cfg(feature = "backend")]
    pub fn named_backend(mut self, name: &str, backend: crate::Backend) -> Self {
        self.backends.get_or_insert_default().backends.push((name.to_owned(), backend));
        self
    }

    /// Asks this function for the token that each call of an HTTP-bound tool sends, in place of the back
    /// end's one token. It runs after the tool's guards and before admission, so its error costs nothing.
    #[cfg(feature = "backend")]
    pub fn backend_token<F>(self, token: impl Fn(Call) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Result<String, Failure>> + Send + 'static,
    {
        self.named_backend_token(toolcat_spec::http::DEFAULT_BACKEND, token)
    }

    /// Like [`Self::backend_token`], for one of the catalog's `backends`.
    #[cfg(feature = "backend")]
    pub fn named_backend_token<F>(
        mut self,
        name: &str,
        token: impl Fn(Call) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Result<String, Failure>> + Send + 'static,
    {
        let credentials = &mut self.backends.get_or_insert_default().credentials;
        credentials.push((name.to_owned(), Box::new(move |call| Box::pin(token(call)))));
        self
    }

    /// Runs this hook for every call. The first that is added is the outermost.
    pub fn hook(mut self, hook: impl Hook) -> Self {
        self.hooks.push(Box::new(hook));
        self
    }

    /// Keeps accounts, quotas and credits in this store.
    pub fn store(self, store: Store) -> Self {
        Self { store: Some(store), ..self }
    }

    /// Counts rates and quotas by this clock, for tests.
    pub fn clock(self, clock: Clock) -> Self {
        Self { clock, ..self }
    }

    /// Takes at most this much from clients.
    pub fn bounds(self, bounds: Bounds) -> Self {
        Self { bounds, ..self }
    }

    /// Counts each tool's calls in these metrics.
    pub fn metrics(self, metrics: &Metrics) -> Self {
        Self { metrics: Some(metrics.clone()), ..self }
    }

    /// The server.
    ///
    /// # Errors
    ///
    /// If a back end lacks its settings, or the store cannot be opened or belongs to another catalog.
    pub fn build(self) -> Result<Server, BuildError> {
        let contract: Contract = serde_json::from_str(&self.bundle.contract).map_err(|error| {
            BuildError::new(format!("the catalog was generated by another version of toolcat: {error}"))
        })?;
        if let Some((tool, guard)) =
            contract.tools.iter().find_map(|tool| Some((tool, self.guards.missing(tool)?)))
        {
            return Err(BuildError::new(format!(
                "the tool `{}` has the guard `{guard}`, which has no function",
                tool.name
            )));
        }
        let handlers = Some((self.bind)(&contract)?);
        let backends = self.backends.map(|given| Backends::connect(&contract, given, &self.bounds));
        let backends = backends.transpose().map_err(BuildError::new)?.unwrap_or_default();
        let previous = self.previous.as_ref().map(|previous| &*previous.protocol.pipeline);
        let admission =
            Admission::new(previous.map(|it| &it.env.admission), &contract, self.store, self.clock);
        #[cfg(feature = "http")]
        let site = self.bundle.site;
        let mut pipeline = Pipeline::new(Environment {
            admission: admission.map_err(BuildError::new)?,
            catalog: Catalog::new(self.bundle, &contract),
            bounds: self.bounds,
            responses: Memory::default(),
            contract: Arc::new(contract),
        });
        (pipeline.executors, pipeline.guards, pipeline.hooks) =
            (Executors { handlers, backends }, self.guards, self.hooks);
        pipeline.metrics =
            self.metrics.map(|metrics| metrics.register(&pipeline.env.contract)).unwrap_or_default();
        // One shutdown waits for the calls of every version of the catalog.
        pipeline.lifecycle = previous.map(|previous| previous.lifecycle.clone()).unwrap_or_default();
        let pipeline = Arc::new(pipeline);
        Ok(Server {
            protocol: Arc::new(Protocol::new(
                pipeline.clone(),
                self.reloads,
                self.previous.as_ref().map(|it| &*it.protocol),
            )),
            limiter: Limiter(pipeline),
            #[cfg(feature = "http")]
            health: Arc::default(),
            #[cfg(feature = "http")]
            site,
        })
    }
}

impl fmt::Debug for ServerBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ServerBuilder").field("bounds", &self.bounds).finish_non_exhaustive()
    }
}

/// Why a server cannot be built.
pub struct BuildError(Box<dyn Error + Send + Sync>);

impl BuildError {
    pub(crate) fn new(cause: impl Into<Box<dyn Error + Send + Sync>>) -> Self {
        Self(cause.into())
    }
}

impl fmt::Display for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The same as `Display`, since this is what `main` prints of an error that it returns.
impl fmt::Debug for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Error for BuildError {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        Some(&*self.0)
    }
}
