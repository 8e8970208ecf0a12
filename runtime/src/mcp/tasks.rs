//! The tasks extension, which is how a client that declares it sees a job.

use std::sync::Arc;

use serde_json::Value;

use super::envelope::Params;
use super::methods::invalid_params;
use super::result::{Open, missing_capability};
use super::{Answer, Handling, META_COST, Message, Peer, Protocol, ProtocolError, Revision, Status, code};
use crate::MissingCapability;
use crate::call::Request;
use crate::clock::{Micros, rfc3339};
use crate::invoke::jobs::{End, Job};
use crate::invoke::{CallResult, Delivery};
use crate::store::StoreError;

pub(super) const EXTENSION: &str = "io.modelcontextprotocol/tasks";

const POLL_MILLIS: u64 = 1000;

pub(super) fn are_declared(params: &Params) -> bool {
    params.meta.capabilities["extensions"].get(EXTENSION).is_some()
}

/// `tasks/get`, `tasks/update` and `tasks/cancel`.
pub(super) fn serve(server: &Arc<Protocol>, peer: Peer, message: Message, revision: Revision) -> Handling {
    if !are_declared(&message.params) {
        return missing_capability(&MissingCapability(EXTENSION.into()))
            .answer(&message.id, Status::BadRequest)
            .into();
    }
    let server = server.clone();
    let work = async move {
        let id = message.id.clone();
        let unavailable = |_| {
            ProtocolError::new(code::REFUSED, "Tasks cannot be reached for now.")
                .answer(&id, Status::Unavailable)
        };
        Some(answer(&server, peer, message, revision).await.unwrap_or_else(unavailable))
    };
    Handling::Running(Box::pin(work), Delivery::default())
}

async fn answer(
    server: &Protocol,
    peer: Peer,
    Message { id, method, mut params }: Message,
    revision: Revision,
) -> Result<Answer, StoreError> {
    let (env, store) = (&*server.env, server.env.admission.counts());
    if env.admission.controls().await.is_some_and(|controls| controls.is_suspended(&peer.caller.account)) {
        return Ok(ProtocolError::new(code::REFUSED, "The account is suspended.").answer(&id, Status::Served));
    }
    let request = Request::new(peer.caller, env.contract.endpoints[peer.endpoint].language);
    let Some(job) = Job::read(env, &request, params.other["taskId"].as_str().unwrap_or_default()).await?
    else {
        return Ok(invalid_params(&id, "There is no such task, or it has expired.".into()));
    };
    let mut open = server.results.open_for(&id, revision, None, false);
    match &*method {
        "tasks/cancel" => job.cancel(store).await?,
        "tasks/update" => {
            job.answer(
                store,
                params.other["inputResponses"].as_object_mut().map(std::mem::take).unwrap_or_default(),
            )
            .await?
        }
        _ => {
            fields(&mut open, &job);
            match job.result().filter(|_| !matches!(job.end, Some(End::Cancelled(_)))) {
                Some(CallResult::MissingCapability(missing)) => {
                    _ = open.key("error").value(&missing_capability(&missing))
                }
                Some(result) => {
                    open.key("result").raw(r#"{"resultType":"complete""#);
                    if server.results.has_prices {
                        open.key("_meta").raw("{").key(META_COST).value(&job.cost).raw("}");
                    }
                    open.tool_result(result, revision).raw("}");
                }
                None if job.status.questions.is_empty() => {}
                None => _ = open.key("inputRequests").value(&job.status.questions),
            }
        }
    }
    Ok(open.close_with(None))
}

/// The result of a call that has become a job.
pub(super) fn created(server: &Protocol, id: &Value, revision: Revision, job: &Job) -> Answer {
    let mut open = server.results.open_as("task", id, revision, None, false);
    fields(&mut open, job);
    open.close_with(None)
}

fn fields(open: &mut Open, job: &Job) {
    let status = match job.end {
        None if job.status.questions.is_empty() => "working",
        None => "input_required",
        Some(End::Completed(_)) => "completed",
        Some(End::Cancelled(_)) => "cancelled",
        Some(End::Failed(_)) => "failed",
    };
    let time = |micros: Micros| rfc3339(micros).to_string();
    open.key("taskId").value(&job.id).key("status").value(status);
    job.status_message().into_iter().for_each(|message| _ = open.key("statusMessage").value(&message));
    open.key("createdAt").value(&time(job.created_at)).key("lastUpdatedAt").value(&time(job.updated_at));
    open.key("ttlMs")
        .value(&((job.expires_at - job.created_at) / 1000))
        .key("pollIntervalMs")
        .value(&POLL_MILLIS);
}
