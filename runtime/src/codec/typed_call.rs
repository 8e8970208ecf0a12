//! Calls a tool through the in-process client, with its generated types.

use std::fmt;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::Declared;
use crate::{BoxFuture, Client, Content, ProtocolError, ToolResult};

/// The future of a tool module's `call` function.
pub type TypedCall<Output, Error> = BoxFuture<'static, Result<Output, CallError<Error>>>;

/// Why a typed call gave no output. `E` is the tool's `Error`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum CallError<E> {
    /// One of the errors that the tool or its guards declare.
    Declared(E),
    /// Any other error or a notice, such as a refusal by a limit.
    Other(Box<ToolResult>),
    /// The tool is not on the client's endpoint, or the caller lacks its scopes.
    Protocol(ProtocolError),
    /// The input or the output does not fit a type of the app's own. The text says why.
    Codec(String),
}

/// What a tool can succeed with.
pub trait Received: Sized {
    /// Reads it from a result that is no error.
    fn from_result(result: ToolResult) -> serde_json::Result<Self>;
}

impl<T: DeserializeOwned> Received for T {
    fn from_result(result: ToolResult) -> serde_json::Result<Self> {
        serde_json::from_value(result.structured)
    }
}

impl Received for Content {
    fn from_result(result: ToolResult) -> serde_json::Result<Self> {
        serde_json::from_value(result.content.into()).map(Self)
    }
}

/// Reads an error object as `E`, if its code is that of the declared error `D`.
pub fn error<D: Declared, E: From<D>>(object: &Value) -> Option<E> {
    (object["error_code"] == D::CODE).then(|| D::from_details(&object["details"]))?.map(E::from)
}

/// Calls the named tool. `errors` has an [`error`] function for each that it declares.
pub fn call<I: Serialize, O: Received, E: Send + 'static>(
    client: &Client,
    tool: &'static str,
    input: &I,
    errors: &'static [fn(&Value) -> Option<E>],
) -> TypedCall<O, E> {
    let misfit = |error: serde_json::Error| CallError::Codec(error.to_string());
    let (client, arguments) = (client.clone(), serde_json::to_value(input));
    Box::pin(async move {
        let result = client.call(tool, arguments.map_err(misfit)?).await.map_err(CallError::Protocol)?;
        let result = client.finish_job(result).await.map_err(CallError::Protocol)?;
        if !result.is_error && !result.is_notice() {
            return O::from_result(result).map_err(misfit);
        }
        let declared = errors.iter().find_map(|read| read(&result.structured));
        Err(declared.map_or_else(|| CallError::Other(result.into()), CallError::Declared))
    })
}

impl<E> CallError<E> {
    /// The code of an error that the tool does not declare, such as `RATE_LIMITED`.
    pub fn other_code(&self) -> Option<&str> {
        if let Self::Other(result) = self { result.error_code() } else { None }
    }
}

impl<E: fmt::Debug> fmt::Display for CallError<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Declared(error) => error.fmt(f),
            Self::Other(result) => {
                f.write_str(result.structured["message"].as_str().unwrap_or(result.text()))
            }
            Self::Protocol(error) => fmt::Display::fmt(error, f),
            Self::Codec(cause) => f.write_str(cause),
        }
    }
}

impl<E: fmt::Debug> std::error::Error for CallError<E> {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        if let Self::Protocol(error) = self { Some(error) } else { None }
    }
}
