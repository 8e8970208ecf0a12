//! The handlers and guards that share one state. A server has one such part, or one for each crate.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use serde_json::Value;
use toolcat_spec::{Binding, Contract};

use super::BuildError;
use crate::Call;
use crate::call::Context;
use crate::executors::handler::{HandlerFn, Handlers, Started};
use crate::invoke::guards::{BoundGuard, GuardFn, Guards};

/// Starts the handler at a position among those of its part.
type Start = Box<dyn Fn(usize, Arc<Context>, &Value) -> Started + Send + Sync>;

/// Handlers and guards with their state. Its type names neither, so the crate that puts a server together
/// compiles nothing for each tool.
pub struct Part {
    tools: Vec<&'static str>,
    start: Start,
    guards: Vec<(&'static str, BoundGuard)>,
    guarded_tools: Vec<&'static str>,
}

impl Part {
    /// Each function comes with the name of its tool or its guard. The guards run for `guarded_tools`, and those
    /// of a server's first part also for any tool that no part names.
    pub fn new<S: Send + Sync + 'static>(
        state: S,
        handlers: &[(&'static str, HandlerFn<S>)],
        guards: &[(&'static str, GuardFn<S>)],
        guarded_tools: &[&'static str],
    ) -> Self {
        let state = Arc::new(state);
        let mut bound: Vec<(_, BoundGuard)> = Vec::new();
        for &(name, guard) in guards {
            let state = state.clone();
            bound.push((
                name,
                Box::new(move |context, input| guard(Call { state: state.clone(), context }, input)),
            ));
        }
        let (tools, handlers): (_, Vec<_>) = handlers.iter().copied().unzip();
        Self {
            tools,
            start: Box::new(move |at, context, input| {
                handlers[at](Call { state: state.clone(), context }, input)
            }),
            guards: bound,
            guarded_tools: guarded_tools.to_vec(),
        }
    }
}

/// Takes the guards out of these parts.
pub(super) fn guards(parts: &mut [Part]) -> Guards {
    let mut guards = Guards::default();
    for part in parts {
        guards.add(&part.guarded_tools, std::mem::take(&mut part.guards));
    }
    guards
}

/// Finds the handler of each of a contract's tools.
pub(super) fn handlers(parts: Vec<Part>, contract: &Contract) -> Result<Handlers, BuildError> {
    let mut places = HashMap::new();
    for (part, Part { tools, .. }) in parts.iter().enumerate() {
        places.extend(tools.iter().enumerate().map(|(at, tool)| (*tool, (part, at))));
    }
    let found = contract.tools.iter().map(|tool| match tool.binding {
        Binding::Handler => (places.get(tool.name.as_str()).copied()).ok_or_else(|| {
            BuildError::new(format!("the {} `{}` has no handler", tool.kind.noun(), tool.name))
        }),
        _ => Ok((0, 0)),
    });
    let places = found.collect::<Result<Vec<_>, _>>()?;
    Ok(Handlers::Compiled(Box::new(move |context, arguments| {
        let (part, at) =
            places[context.operation.position.expect("only a tool of the catalog has a handler")];
        (parts[part].start)(at, context, arguments)
    })))
}

impl fmt::Debug for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Part").field("tools", &self.tools).finish_non_exhaustive()
    }
}
