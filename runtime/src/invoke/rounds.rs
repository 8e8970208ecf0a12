//! Runs a call that may ask questions. Each round is a whole invocation, so nothing is held between two.

use std::sync::Arc;

use serde_json::{Map, Value, json};
use tokio::time::timeout;
use toolcat_spec::CONFIRMATION;

use super::seal::{ANSWER_TIME, Seal};
use super::{CallResult, Finished, Invocation};
use crate::channel::{Dialog, Outbox, Requests};
use crate::error::ErrorBuilder;
use crate::store::random_hex;

/// The most rounds that the server runs for one request. A client whose answers never fit must not loop for ever.
const MOST_ROUNDS: usize = 16;

/// How the questions reach the client.
pub(crate) enum Way {
    /// They cannot.
    None,
    /// After a handshake, the server sends requests and runs the next round itself.
    Live(Arc<Requests>, Outbox),
    /// On the stateless revision, the client repeats the call with its `requestState` and `inputResponses`.
    Repeated { state: Value, answers: Map<String, Value> },
}

impl Invocation {
    pub async fn run_in_rounds(self, way: Way) -> Finished {
        let (context, dialog) =
            (self.context.clone(), self.context.request.channel.dialog.clone().unwrap_or_default());
        let finished = match way {
            Way::None => Some(self.run(None).await),
            Way::Live(requests, outbox) => self.run_live(&dialog, &requests, &outbox).await,
            Way::Repeated { state, answers } => self.run_repeated(&dialog, state, answers).await,
        };
        let error = || {
            ErrorBuilder::unavailable().finish(&context.operation.contract, context.request.language, true)
        };
        finished.unwrap_or_else(|| CallResult::Error(error()).into())
    }

    /// `None` if the store fails.
    async fn run_repeated(
        mut self,
        dialog: &Dialog,
        state: Value,
        mut answers: Map<String, Value>,
    ) -> Option<Finished> {
        let (seal, mut answered, mut was_asked) = (Seal::of(&self), Map::new(), false);
        if !state.is_null() {
            let Some(state) = seal.open(&state).await.ok()? else {
                return Some(CallResult::InvalidState.into());
            };
            self.once = Some(seal.spent(&state).into());
            (was_asked, answered) = (state.asked.iter().any(|name| name == CONFIRMATION), state.answered);
        }
        // A form's answer is only data. A confirmation must be that of this very call.
        answers.retain(|name, _| was_asked || name != CONFIRMATION);
        dialog.change(|state| (state.given, state.answered) = (answers, answered));
        let mut finished = self.run(None).await;
        if let CallResult::NeedsInput = finished.result {
            let (open, answered) =
                dialog.change(|state| (std::mem::take(&mut state.open), state.answered.clone()));
            let state = seal.close(open.keys().cloned().collect(), answered).await.ok()?;
            finished.result = CallResult::InputRequired((open, state).into());
        }
        Some(finished)
    }

    /// `None` if the server shuts down.
    async fn run_live(mut self, dialog: &Dialog, requests: &Requests, outbox: &Outbox) -> Option<Finished> {
        let (pipeline, context, tracker) =
            (self.pipeline.clone(), self.context.clone(), self.tracker.clone());
        let (arguments, forwarding, memory) =
            (self.arguments.clone(), self.forwarding.clone(), self.memory.clone());
        for round in 1.. {
            let finished = self.run(None).await;
            if !matches!(finished.result, CallResult::NeedsInput) {
                return Some(finished);
            }
            for (name, mut request) in dialog.change(|state| std::mem::take(&mut state.open)) {
                if request["params"]["mode"] == "url" {
                    request["params"]["elicitationId"] = random_hex::<16>().ok()?.into();
                }
                let answer = tokio::select! {
                    biased;
                    answer = timeout(ANSWER_TIME, requests.send(outbox, request)), if round < MOST_ROUNDS => answer.ok().flatten(),
                    () = pipeline.lifecycle.draining(), if round < MOST_ROUNDS => return None,
                    else => None,
                };
                dialog.change(|state| {
                    state.given.insert(name, answer.unwrap_or_else(|| json!({"action": "cancel"})))
                });
            }
            tracker.iter().for_each(|tracker| tracker.restart());
            self =
                Self::start(&pipeline, context.operation.clone(), context.request.clone(), arguments.clone());
            (self.forwarding, self.memory, self.tracker) =
                (forwarding.clone(), memory.clone(), tracker.clone());
        }
        None
    }
}
