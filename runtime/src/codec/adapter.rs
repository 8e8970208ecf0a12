//! Fits a typed handler or guard to the pipeline, which knows only JSON.

use serde_json::Value;

use super::{Decode, Encode, Encoded, Reader};
use crate::call::{Extension, questions};
use crate::executors::handler::{Running, Started, Success, Undecodable};
use crate::invoke::guards::GuardStarted;
use crate::{Answer, Call, Failure, Reply};

/// Starts the handlers that take an `I` and give an `R`.
pub trait Start<I, R> {
    /// Reads the input, and starts the handler on it.
    fn start<S, F>(call: Call<S>, arguments: &Value, handler: fn(Call<S>, I) -> F) -> Started
    where
        F: Future<Output = R> + Send + 'static;
}

/// Starts a handler whose input and output are generated types.
#[derive(Debug)]
pub struct Adapter;

impl<I: Decode, T: Success, E> Start<I, Result<T, E>> for Adapter
where
    Failure: From<E>,
{
    // Inline, so that it is compiled beside the handler, and an edit of that recompiles no others.
    #[inline(always)]
    fn start<S, F>(call: Call<S>, arguments: &Value, handler: fn(Call<S>, I) -> F) -> Started
    where
        F: Future<Output = Result<T, E>> + Send + 'static,
    {
        let mut reader = Reader::exact();
        match I::decode(&mut reader, arguments) {
            Some(input) if !reader.has_failed() => {
                Started::Ok(Box::<dyn Running>::into_pin(Box::new(handler(call, input))))
            }
            _ => Started::Err(refuse(reader)),
        }
    }
}

/// Decodes the input of a handler or a guard.
pub fn input<I: Decode>(arguments: &Value) -> Result<I, Undecodable> {
    let mut reader = Reader::exact();
    reader.read(arguments).ok_or_else(|| refuse(reader))
}

#[cold]
#[inline(never)]
fn refuse(reader: Reader) -> Undecodable {
    let error = reader.into_fault();
    tracing::debug!(%error, "an argument fits its schema, but not its Rust type");
    Undecodable { path: error.pointer(), range: error.range() }
}

impl<T: Encode> Success for T {
    #[inline(always)]
    fn into_reply(self) -> Result<Reply, Failure> {
        structured(self.encode())
    }
}

#[inline(never)]
fn structured(output: Encoded) -> Result<Reply, Failure> {
    match output {
        Ok(value) => Ok(Reply::Structured(value.unwrap_or_default())),
        Err(fault) => Err(Failure::Internal(format!("the output is not JSON: {fault}").into())),
    }
}

/// Decodes a guard's input, and makes its future.
pub fn guard<S, I: Decode, T: Send + Sync + 'static, E, F>(
    call: Call<S>,
    arguments: &Value,
    guard: fn(Call<S>, I) -> F,
) -> GuardStarted
where
    F: Future<Output = Result<T, E>> + Send + 'static,
    Failure: From<E>,
{
    let running = guard(call, input(arguments)?);
    Ok(Box::pin(async { Ok(Box::new(running.await?) as Extension) }))
}

/// Asks the named question, and decodes the answer.
pub async fn ask<S, T: Decode>(
    call: &Call<S>,
    name: &str,
    values: &[(&str, &str)],
) -> Result<Answer<T>, Failure> {
    Ok(match questions::ask(&call.context, name, values).await? {
        Answer::Accepted(content) => {
            let misfit =
                |_| Failure::Internal(format!("the answer to `{name}` does not fit its Rust type").into());
            Answer::Accepted(input(&content).map_err(misfit)?)
        }
        Answer::Declined => Answer::Declined,
        Answer::Dismissed => Answer::Dismissed,
    })
}

/// The value that the named guard has returned.
#[track_caller]
pub fn guard_value<'a, S, T: 'static>(call: &'a Call<S>, guard: &str) -> &'a T {
    let context = &call.context;
    let position = context.operation.spec.guards.iter().position(|name| name == guard);
    match position.and_then(|at| context.guard_values[at].get()).map(|value| value.downcast_ref()) {
        Some(Some(value)) => value,
        Some(None) => panic!("the value of the guard `{guard}` is not a {}", std::any::type_name::<T>()),
        None => panic!("the guard `{guard}` has not run for this call of `{}`", call.tool()),
    }
}
