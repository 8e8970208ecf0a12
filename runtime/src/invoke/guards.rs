//! Guards: an app's checks that a manifest names. They run after validation and before admission.

use std::sync::Arc;

use foldhash::HashMap;
use serde_json::Value;
use tokio::time::sleep_until;
use toolcat_spec::Tool;

use super::{CallResult, Invocation, panic};
use crate::call::{Context, Extension};
use crate::error::ErrorBuilder;
use crate::executors::handler::Undecodable;
use crate::{BoxFuture, Call, Failure};

/// Decodes a guard's arguments, and makes its future.
pub type GuardFn<S> = fn(Call<S>, &Value) -> GuardStarted;

/// A guard that is ready to run, or the argument that it cannot take.
pub type GuardStarted = Result<BoxFuture<'static, Result<Extension, Failure>>, Undecodable>;

/// A [`GuardFn`] with the app's state.
pub(crate) type BoundGuard = Box<dyn Fn(Arc<Context>, &Value) -> GuardStarted + Send + Sync>;

/// The guards of a server.
#[derive(Default)]
pub(crate) struct Guards {
    /// For each of the app's states, its functions by name.
    sets: Vec<HashMap<&'static str, BoundGuard>>,
    /// The set of each tool that does not use the first.
    sets_by_tool: HashMap<&'static str, usize>,
    /// Whether this is a mock, which lets every call through.
    pub are_skipped: bool,
}

impl Guards {
    /// Adds the functions that run for these tools.
    pub fn add(&mut self, tools: &[&'static str], functions: Vec<(&'static str, BoundGuard)>) {
        self.sets_by_tool.extend(tools.iter().map(|tool| (*tool, self.sets.len())));
        self.sets.push(functions.into_iter().collect());
    }

    fn function(&self, tool: &Tool, guard: &str) -> Option<&BoundGuard> {
        self.sets.get(self.sets_by_tool.get(tool.name.as_str()).copied().unwrap_or(0))?.get(guard)
    }

    /// A guard of the tool that has no function. Such a tool must not be served.
    pub fn missing<'a>(&self, tool: &'a Tool) -> Option<&'a String> {
        tool.guards.iter().find(|name| !self.are_skipped && self.function(tool, name).is_none())
    }
}

impl Invocation {
    /// Runs the tool's guards in their order, until one refuses.
    pub(super) async fn guard(&mut self) -> Result<(), CallResult> {
        if self.pipeline.guards.are_skipped {
            return Ok(());
        }
        let (pipeline, context) = (self.pipeline.clone(), self.context.clone());
        let mut guards = Vec::new();
        for name in &context.operation.spec.guards {
            let names = &pipeline.env.contract.guard_arguments[name];
            let given =
                names.iter().filter_map(|name| Some((name.clone(), self.arguments.get(name)?.clone())));
            let function = pipeline.guards.function(&context.operation.spec, name);
            guards.push((function.expect("a tool is served only with its guards"), Value::from_iter(given)));
            // A back end must get the number that the guard has judged, and not digits that rounded to it.
            let exact = self.forwarding.as_mut().and_then(|forwarding| forwarding.exact_arguments.as_mut());
            exact.into_iter().for_each(|exact| crate::digits::forget(exact, names));
        }
        let all = async {
            for ((guard, arguments), value) in guards.iter().zip(&context.guard_values) {
                let running = guard(context.clone(), arguments).map_err(|it| it.explain(context.locale()))?;
                let _ = value.set(running.await?);
            }
            Ok(())
        };
        self.before_admission("a guard", Box::pin(all)).await
    }

    /// Runs an app's code that comes before admission. It has the tool's time limit, and its errors cost
    /// nothing. `what` names it in the log.
    pub(super) async fn before_admission<T>(
        &self,
        what: &str,
        mut work: BoxFuture<'_, Result<T, Failure>>,
    ) -> Result<T, CallResult> {
        let deadline = self.context.start_timer();
        tokio::select! {
            biased;
            result = panic::catch_async(what, work.as_mut()) => return result.map_err(|failure| self.report(failure, false)),
            () = async { sleep_until(deadline).await } => {
                tracing::warn!(tool = self.spec().name, "{what} was stopped at the tool's time limit");
            }
            () = self.pipeline.lifecycle.stopped() => {}
        }
        // Not the tool's error for its time limit, which may say that a write was applied.
        Err(self.refused(ErrorBuilder::unavailable()))
    }
}
