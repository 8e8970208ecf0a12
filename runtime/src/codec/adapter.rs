//! Fits a typed handler to the pipeline, which knows only JSON.

use serde_json::{Map, Value};

use super::{Decode, Encode, Encoded, Reader};
use crate::handler::{Running, Success};
use crate::{Call, Failure, HandlerFuture, Reply};

/// Starts the handlers that take an `I` and give an `R`.
pub trait Start<I, R> {
    /// Reads the input, and starts the handler on it.
    fn start<S, F>(call: Call<S>, arguments: Value, handler: fn(Call<S>, I) -> F) -> HandlerFuture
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
    fn start<S, F>(call: Call<S>, arguments: Value, handler: fn(Call<S>, I) -> F) -> HandlerFuture
    where
        F: Future<Output = Result<T, E>> + Send + 'static,
    {
        let mut reader = Reader::exact();
        match I::decode(&mut reader, &arguments) {
            Some(input) if !reader.has_failed() => {
                Box::<dyn Running>::into_pin(Box::new(handler(call, input)))
            }
            _ => refuse(reader),
        }
    }
}

/// Reads the input, or gives what answers in the handler's place.
pub fn input<I: Decode>(arguments: &Value) -> Result<I, HandlerFuture> {
    let mut reader = Reader::exact();
    reader.read(arguments).ok_or_else(|| refuse(reader))
}

#[cold]
#[inline(never)]
fn refuse(reader: Reader) -> HandlerFuture {
    Box::pin(std::future::ready(Err::<Reply, _>(Failure::InvalidArgument(reader.into_fault().into()))))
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

/// A declared error. Its details are an object, or `&()` if it has none.
#[inline(never)]
pub fn declared(code: &'static str, details: &dyn Encode) -> Failure {
    match details.encode() {
        Ok(Some(Value::Object(details))) => Failure::Declared { code, details },
        Ok(_) => Failure::Declared { code, details: Map::new() },
        Err(fault) => Failure::Internal(format!("the details of {code} are not JSON: {fault}").into()),
    }
}
