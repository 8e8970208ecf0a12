//! Starts the invocation of a tool, a resource, a prompt or a completion.

use std::future::pending;
use std::sync::Arc;

use serde_json::Value;
use toolcat_spec::{Binding, Tool};

use super::envelope::Params;
use super::{
    Answer, Handling, Message, Peer, Protocol, ProtocolError, Revision, Status, code, completion, content,
    tasks,
};
use crate::Progress;
use crate::call::Request;
use crate::channel::{Channel, ClientInfo, Dialog, Modes};
use crate::executors::Forwarding;
use crate::invoke::rounds::Way;
use crate::invoke::{CallResult, Delivery, Finished, Invocation, Tracker};
use crate::observe::TraceParent;

const META_KEY: &str = "toolcat/idempotency_key";

/// How the result is written.
pub(super) enum Form {
    /// With whether the client takes a task.
    Tool(bool),
    /// With the URI that was asked for.
    Resource(String),
    Prompt,
    Completion,
}

/// A call of the operation at this position, which the peer may use.
pub(super) struct Target {
    pub position: usize,
    pub arguments: Value,
    pub form: Form,
}

impl Peer {
    /// Fails unless its token has the scopes of the operation at this position.
    pub(super) fn require_scopes(
        &self,
        server: &Protocol,
        position: usize,
        id: &Value,
    ) -> Result<(), Answer> {
        let tool = &server.env.contract.tools[position];
        if self.caller.may_use(tool) {
            return Ok(());
        }
        let text = format!("`{}` needs a token with these scopes: {}.", tool.name, tool.scopes.join(", "));
        Err(ProtocolError::new(code::REFUSED, text).answer(id, Status::Forbidden(position)))
    }
}

pub(super) fn start(
    server: &Arc<Protocol>,
    peer: Peer,
    mut message: Message,
    revision: Revision,
    target: Result<Target, Answer>,
) -> Handling {
    let checked = target.and_then(|it| peer.require_scopes(server, it.position, &message.id).map(|()| it));
    let Target { position, arguments, form } = match checked {
        Ok(target) => target,
        Err(answer) => return answer.into(),
    };
    let operation = server.pipeline.operation(position).clone();
    let cancellation = peer.session.as_ref().map(|session| session.cancellation(&message.id));
    let forwarding = matches!(operation.spec.binding, Binding::Http(_)).then(|| Forwarding {
        trace_parent: TraceParent::read(&message.params.meta.other),
        exact_arguments: message.params.exact_arguments.take(),
    });
    let (channel, way) = channel(&operation.spec, &peer, &mut message, revision);
    let language = server.env.contract.endpoints[peer.endpoint].language;
    let (session, close) = (peer.session.map(|session| session.id.clone()), channel.close_on_drop());
    let request = Request { language, channel, caller: peer.caller, session, http: peer.http };
    let in_header = || request.header("idempotency-key").map(|key| key.trim_matches('"').into());
    let key =
        message.params.meta.other.get(META_KEY).filter(|key| !key.is_null()).cloned().or_else(in_header);
    // A client that sends one key with all its requests must still learn how its job has gone on.
    let takes_key = operation.spec.kind.is_tool() && !operation.spec.binding.is_job_tool();
    let tracker = Tracker::new(&server.pipeline, &operation, key.filter(|_| takes_key));
    let delivery = Delivery::of(tracker.clone());
    let mut invocation = Invocation::start(&server.pipeline, operation, request, arguments);
    (invocation.forwarding, invocation.memory) = (forwarding.map(Box::new), peer.memory);
    invocation.tracker.clone_from(&tracker);
    let (server, id) = (server.clone(), message.id);
    let cancelled = async move {
        let _close = close;
        match cancellation {
            Some(cancellation) => cancellation.await,
            None => pending().await,
        }
        tracker.inspect(|tracker| tracker.lose());
    };
    let write = move |finished| server.write(&id, revision, (position, language), form, finished);
    Handling::Running(
        match way {
            None => Box::pin(unless(cancelled, move || invocation.run(None), write)),
            Some(way) => Box::pin(unless(cancelled, move || invocation.run_in_rounds(way), write)),
        },
        delivery,
    )
}

/// The work's future is made in here, as an argument would take its size a second time.
async fn unless<F: Future<Output = Finished>>(
    cancelled: impl Future<Output = ()>,
    work: impl FnOnce() -> F,
    write: impl FnOnce(Finished) -> Answer,
) -> Option<Answer> {
    tokio::select! {
        biased;
        () = cancelled => None,
        finished = work() => Some(write(finished)),
    }
}

impl Protocol {
    fn write(
        &self,
        id: &Value,
        revision: Revision,
        (position, language): (usize, usize),
        form: Form,
        mut finished: Finished,
    ) -> Answer {
        match (form, &finished.result) {
            (Form::Tool(true), CallResult::Job(job)) => tasks::created(self, id, revision, job),
            (_, CallResult::Job(job)) => {
                finished.result = job.notice("started", &self.env.contract.locales[language]);
                self.results.call(id, revision, finished)
            }
            (Form::Tool(_), _)
            | (
                _,
                CallResult::InputRequired(_) | CallResult::InvalidState | CallResult::MissingCapability(_),
            ) => self.results.call(id, revision, finished),
            (Form::Resource(uri), _) => {
                content::write_resource(self, id, revision, (position, language), &uri, finished)
            }
            (Form::Prompt, _) => content::write_prompt(self, id, revision, finished),
            (Form::Completion, _) => completion::write(self, id, revision, finished),
        }
    }
}

/// The way to the client, and that of its questions if the operation has a dialog.
fn channel(tool: &Tool, peer: &Peer, message: &mut Message, revision: Revision) -> (Channel, Option<Way>) {
    let progress = match message.progress_token().zip(peer.outbox.as_ref()) {
        Some((token, outbox)) => Progress::new(token.clone(), Some(outbox.clone())),
        None if tool.limits.job.is_some() => Progress::new(Value::Null, None),
        None => Progress::default(),
    };
    let Params { meta, other, .. } = &mut *message.params;
    let session = peer.session.as_ref().filter(|_| !revision.is_stateless());
    let client = match session {
        Some(session) => ClientInfo::unpack(session.client()),
        None => ClientInfo::new(meta.client.take(), meta.capabilities.take()),
    };
    if tool.questions.is_empty() && tool.limits.job.is_none() && tool.binding != Binding::JobGet {
        return (Channel { client, progress, dialog: None }, None);
    }
    let way = match session.and_then(|session| session.requests()).zip(peer.outbox.clone()) {
        Some((requests, outbox)) => Way::Live(requests, outbox),
        None if revision.is_stateless() => {
            let answers = other
                .get_mut("inputResponses")
                .and_then(Value::as_object_mut)
                .map(std::mem::take)
                .unwrap_or_default();
            Way::Repeated {
                state: other.get_mut("requestState").map(Value::take).unwrap_or_default(),
                answers,
            }
        }
        None => Way::None,
    };
    let declared =
        client.capabilities().get("elicitation").filter(|it| it.is_object() && !matches!(way, Way::None));
    let (has, has_old_forms) =
        (|mode| declared.is_some_and(|it| it.get(mode).is_some()), revision < Revision::November2025);
    // A client that names no mode has forms.
    let modes = Modes {
        form: has("form") || (declared.is_some() && !has("url")),
        url: has("url") && !has_old_forms,
        has_old_forms,
    };
    (Channel { client, progress, dialog: Some(Dialog { modes, ..Dialog::default() }.into()) }, Some(way))
}
