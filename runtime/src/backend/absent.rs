//! What stands in for the back ends without the `backend` feature.

#[path = "ending.rs"]
mod ending;

use serde_json::Value;
use toolcat_spec::{Binding, Contract};

pub(crate) use self::ending::{Applied, Fault, Returned};
use crate::call::Context;
use crate::memory::Share;
use crate::pipeline::Forwarding;
use crate::server::Core;
use crate::{Bounds, BuildError, InvalidArgument};

pub(crate) type Given = Vec<std::convert::Infallible>;

pub(crate) enum Request {}

#[derive(Default)]
pub(crate) struct Backends {}

impl Backends {
    pub fn connect(contract: &Contract, _: Given, _: &Bounds) -> Result<Self, BuildError> {
        match contract.tools.iter().find(|tool| matches!(tool.binding, Binding::Http(_))) {
            None => Ok(Self {}),
            Some(tool) => Err(BuildError::new(format!(
                "the tool `{}` is bound with `http:`: add `features = [\"backend\"]` to the toolcat dependency in Cargo.toml",
                tool.name
            ))),
        }
    }

    pub fn prepare(
        &self,
        _: &Contract,
        _: usize,
        _: usize,
        _: &mut Value,
        _: Forwarding,
    ) -> Result<Option<Request>, InvalidArgument> {
        Ok(None)
    }
}

pub(crate) async fn forward(
    _: &Core,
    _: &Context,
    request: Request,
    _: Value,
    _: &mut Share,
) -> Result<Returned, Fault> {
    match request {}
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
