//! The tests that a call's arguments pass before its guards run.

use serde_json::Value;
use toolcat_spec::{Unmet, envelope};

use super::{CallResult, Invocation};
use crate::error::{ErrorBuilder, page_size_fault};
use crate::schema::{Check, Validation};

impl Invocation {
    /// Leaves arguments that fit the tool's schema, or gives the answer to those that do not.
    pub(super) async fn validate(&mut self) -> Result<(), CallResult> {
        self.check_requirements()?;
        let (env, context) = (&*self.pipeline.env, &*self.context);
        let schema = context.operation.input.as_ref().map_err(|cause| self.refused(self.internal(cause)))?;
        schema.drop_host_keys(&mut self.arguments, &env.contract);
        let language = context.request.language;
        let check = if self.spec().kind.is_tool() {
            Check::Arguments { language }
        } else {
            Check::Texts { language }
        };
        let mut faults = match schema.check(&mut self.arguments, check, &env.contract, &env.bounds).await {
            Validation::Fits => return Ok(()),
            Validation::Repaired(sent) => {
                if let Some(forwarding) = &mut self.forwarding {
                    forwarding.exact_arguments.get_or_insert(sent);
                }
                // The text `[]` has become an empty list, which meets no requirement.
                return self.check_requirements();
            }
            Validation::Breaks(faults) => faults,
            Validation::Busy => return Err(self.refused(ErrorBuilder::unavailable())),
        };
        // The schema has the page sizes of the most generous plan, which would mislead this caller.
        if let Some((paging, sent)) = self.spec().limits.paging.as_ref().zip(self.arguments.as_object())
            && let Some((min, max)) = env.admission.missed_page_sizes(&context.request.caller, paging, sent)
        {
            let own = page_size_fault(&paging.size_argument, min, max, context.locale());
            faults.retain(|fault| fault.path != own.path);
            faults.insert(0, own);
        }
        Err(self.refused(ErrorBuilder::invalid(&faults)))
    }

    fn check_requirements(&self) -> Result<(), CallResult> {
        let is_given = |name: &String| match self.arguments.get(name) {
            None | Some(Value::Null) => false,
            Some(Value::String(text)) => !text.trim().is_empty(),
            Some(Value::Array(items)) => !items.is_empty(),
            Some(_) => true,
        };
        let requirements = &self.spec().limits.requires;
        let Some(unmet) = requirements.iter().find(|requirement| !requirement.any_of.iter().any(is_given))
        else {
            return Ok(());
        };
        Err(match unmet.otherwise {
            Unmet::Error(error) => {
                self.refused(ErrorBuilder::new(error).text("inputs", unmet.any_of.join(", ")))
            }
            Unmet::Notice(notice) => {
                let (notice, language) =
                    (&self.pipeline.env.contract.notices[notice.0], self.context.request.language);
                let (text, object) = envelope::notice(notice, &unmet.any_of, language, self.context.locale());
                CallResult::Notice { text, object }
            }
        })
    }
}
