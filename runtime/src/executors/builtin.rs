//! What the server answers itself.

use std::sync::Arc;

use serde_json::Value;
use toolcat_spec::locale::Arg;

use super::Environment;
use super::handler::{HandlerFuture, Reply};
use crate::call::Context;
use crate::content::Block;
use crate::{Content, Failure};

/// The account tool: the caller's limits, and its use of them.
pub(super) fn account_report(env: &Environment, context: &Arc<Context>) -> HandlerFuture {
    let (admission, context) = (env.admission.clone(), context.clone());
    Box::pin(async move {
        let request = &context.request;
        admission.account_report(&request.caller, request.session.as_ref()).await.map(Reply::Structured)
    })
}

/// A static resource or prompt, with the arguments in its text.
pub(super) fn static_content(
    env: &Environment,
    context: &Context,
    arguments: &Value,
) -> Result<Reply, Failure> {
    let (operation, language) = (&context.operation, context.request.language);
    let block = operation.position.and_then(|at| env.catalog.content(&env.contract, at, language));
    let is_template = || {
        operation.spec.content.as_ref().is_some_and(|it| it.uri.as_ref().is_none_or(|uri| uri.contains('{')))
    };
    let block = match block.ok_or_else(|| Failure::Internal("the bundle lacks its content".into()))? {
        Block::Text { text } if is_template() => {
            let values = operation.spec.shown.iter().map(|(name, default)| {
                match arguments.get(name).unwrap_or(default) {
                    Value::Null => (&**name, Arg::Text("")),
                    value => (&**name, Arg::Json(value)),
                }
            });
            Block::Text { text: context.locale().fill(text, &Vec::from_iter(values)) }
        }
        block => block.clone(),
    };
    Ok(Reply::Content(Content(vec![block])))
}
