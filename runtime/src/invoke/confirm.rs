//! `confirm`: the person's consent, which comes after the guards and before admission.

use toolcat_spec::{Builtin, CONFIRMATION};

use super::{CallResult, Invocation};
use crate::call::questions::ask;
use crate::error::ErrorBuilder;
use crate::{Answer, Failure, Refusal};

impl Invocation {
    /// Notes the arguments that questions show, and asks for the tool's confirmation if it has one.
    pub(super) async fn confirm(&self) -> Result<(), CallResult> {
        let (tool, Some(dialog)) = (self.spec(), &self.context.request.channel.dialog) else { return Ok(()) };
        let shown = tool
            .shown
            .iter()
            .map(|(name, default)| (name.clone(), self.arguments.get(name).unwrap_or(default).clone()));
        dialog.change(|state| state.shown = shown.collect());
        let Some(question) = tool.questions.iter().find(|question| question.name == CONFIRMATION) else {
            return Ok(());
        };
        match ask(&self.context, CONFIRMATION, &[]).await {
            Ok(Answer::Accepted(_)) => Ok(()),
            Ok(_) => {
                // Or the same state could come again with a yes.
                self.spend_state().await?;
                Err(self.refused(self.describe(&Refusal::declined())))
            }
            Err(Failure::MissingCapability(_)) if question.is_optional => Ok(()),
            Err(Failure::MissingCapability(_)) => {
                Err(self.refused(ErrorBuilder::new(Builtin::CannotConfirm.id())))
            }
            Err(failure) => Err(self.report(failure, false)),
        }
    }

    /// Uses up the state that came with the call. That waits for its admission, so that a repeat of a call whose
    /// answer was lost still gets that answer, and a call that a limit refused can come again.
    pub(super) async fn spend_state(&self) -> Result<(), CallResult> {
        let Some(once) = &self.once else { return Ok(()) };
        match self.pipeline.env.admission.counts().compare_and_set(None, (**once).clone()).wait().await {
            Ok(true) => Ok(()),
            Ok(false) => Err(CallResult::InvalidState),
            Err(_) => Err(self.refused(ErrorBuilder::unavailable())),
        }
    }
}
