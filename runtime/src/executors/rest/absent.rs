//! What stands in for the back ends without the `backend` feature.

use std::sync::Arc;

use serde_json::Value;
use toolcat_spec::{Binding, Contract};

use super::{Environment, ExecutionError, Forwarding, Returned};
use crate::call::Context;
use crate::memory::Share;
use crate::{Bounds, BoxFuture, Failure};

#[derive(Default)]
pub(crate) struct Given {}

pub(crate) enum Request {}

#[derive(Default)]
pub(crate) struct Backends {}

impl Backends {
    pub fn connect(contract: &Contract, _: Given, _: &Bounds) -> Result<Self, String> {
        match contract.tools.iter().find(|tool| matches!(tool.binding, Binding::Http(_))) {
            None => Ok(Self {}),
            Some(tool) => Err(format!(
                "the tool `{}` is bound with `http:`: add `features = [\"backend\"]` to the toolcat dependency in Cargo.toml",
                tool.name
            )),
        }
    }

    pub fn token(&self, _: &Arc<Context>) -> Option<BoxFuture<'static, Result<String, Failure>>> {
        None
    }

    pub fn prepare(
        &self,
        _: &Context,
        _: &mut Value,
        _: Forwarding,
        _: Option<String>,
    ) -> Result<Option<Request>, Failure> {
        Ok(None)
    }

    pub async fn forward(
        &self,
        _: &Environment,
        _: &Context,
        request: Request,
        _: Value,
        _: &mut Share,
    ) -> Result<Returned, ExecutionError> {
        match request {}
    }
}

/// Stands in the generated code of a catalog with HTTP-bound tools.
#[doc(hidden)]
#[macro_export]
macro_rules! require_backend_feature {
    () => {
        ::core::compile_error!(
            "this catalog has tools that are bound with `http:`: add `features = [\"backend\"]` to the toolcat dependency in Cargo.toml"
        );
    };
}
