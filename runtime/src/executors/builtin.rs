//! The tools that the server answers itself.

use std::sync::Arc;

use super::Environment;
use super::handler::{HandlerFuture, Reply};
use crate::call::Context;

/// The account tool: the caller's limits, and its use of them.
pub(super) fn account_report(env: &Environment, context: &Arc<Context>) -> HandlerFuture {
    let (admission, context) = (env.admission.clone(), context.clone());
    Box::pin(async move {
        let request = &context.request;
        admission.account_report(&request.caller, request.session.as_ref()).await.map(Reply::Structured)
    })
}
