//! `job_get` and `job_cancel`, for the clients that know no tasks.

use std::pin::pin;
use std::time::Duration;

use serde_json::{Map, Value};
use tokio::time::sleep;
use toolcat_spec::locale::Arg;
use toolcat_spec::{Binding, Builtin, Locale};

use super::super::{CallResult, Invocation};
use super::{End, Job, key};
use crate::error::ErrorBuilder;

/// How long `job_get` waits unless it is told otherwise, and how long `job_cancel` does.
const GET_SECONDS: f64 = 20.0;
const CANCEL_SECONDS: f64 = 2.0;

/// How often a waiting call looks, in case a wake-up was lost.
const POLL_INTERVAL: Duration = Duration::from_secs(1);

impl Job {
    /// A notice about it. `state` is the end of the id of its phrase, such as `started`.
    pub fn notice(&self, state: &str, locale: &Locale) -> CallResult {
        let (code, message) = (
            format!("JOB_{}", state.to_uppercase()),
            locale.say(&format!("job.{state}"), &[("id", Arg::Text(&self.id))]),
        );
        let progress = &self.status.progress;
        // Many hosts show the model only the text.
        let text = self
            .status_message()
            .map_or_else(|| format!("{code}: {message}"), |it| format!("{code} ({it}): {message}"));
        let fields = [
            ("notice", code.into()),
            ("message", message.into()),
            ("job_id", self.id.as_str().into()),
            ("job_progress", progress.clone()),
        ];
        let fields = fields.into_iter().filter(|(_, value): &(_, Value)| !value.is_null());
        CallResult::Notice { text, object: fields.map(|(name, value)| (name.to_owned(), value)).collect() }
    }

    /// Its progress for people, such as `3/10 Reading`.
    pub fn status_message(&self) -> Option<String> {
        let progress = &self.status.progress;
        let total = progress["total"].as_f64().map(|total| format!("/{total}")).unwrap_or_default();
        let message = progress["message"].as_str().map(|message| format!(" {message}")).unwrap_or_default();
        Some(format!("{}{total}{message}", progress["progress"].as_f64()?))
    }
}

impl Invocation {
    pub(in crate::invoke) async fn serve_job_tool(
        &self,
        arguments: Value,
    ) -> Result<CallResult, ErrorBuilder> {
        let (env, request, locale) = (&*self.pipeline.env, &self.context.request, self.context.locale());
        let (id, store) = (arguments["job_id"].as_str().unwrap_or_default(), env.admission.counts());
        let cancels = self.spec().binding == Binding::JobCancel;
        let seconds =
            arguments["wait_seconds"].as_f64().unwrap_or(if cancels { CANCEL_SECONDS } else { GET_SECONDS });
        let (mut deadline, mut is_late) = (pin!(sleep(Duration::from_secs_f64(seconds))), seconds == 0.0);
        let (listener, mut has_cancelled) =
            (store.listen(vec![key(&request.caller.account, id, "").name]), false);
        let mut answered = Vec::new();
        loop {
            let job = Job::read(env, request, id).await.map_err(|_| ErrorBuilder::unavailable())?;
            let job = job.ok_or_else(|| ErrorBuilder::new(Builtin::JobNotFound.id()))?;
            match &job.end {
                Some(End::Cancelled(_)) if cancels => return Ok(job.notice("cancelled", locale)),
                Some(_) if cancels => return Ok(job.notice("ended", locale)),
                None if cancels && !std::mem::replace(&mut has_cancelled, true) => {
                    job.cancel(store).await.map_err(|_| ErrorBuilder::unavailable())?;
                }
                _ => {}
            }
            if let Some(result) = job.result() {
                return Ok(result);
            }
            if self.relay_questions(&job, &mut answered).await? {
                return Ok(CallResult::NeedsInput);
            }
            if is_late {
                return Ok(job.notice(if cancels { "cancelling" } else { "running" }, locale));
            }
            tokio::select! {
                _ = listener.next() => {}
                () = sleep(POLL_INTERVAL) => {}
                () = &mut deadline => is_late = true,
            }
        }
    }

    /// Passes the client's answers to the job. It is true if the job has further questions, which this call now asks.
    async fn relay_questions(&self, job: &Job, answered: &mut Vec<String>) -> Result<bool, ErrorBuilder> {
        let Some(dialog) =
            self.context.request.channel.dialog.as_ref().filter(|_| !job.status.questions.is_empty())
        else {
            return Ok(false);
        };
        let answers: Map<String, Value> = dialog.change(|state| std::mem::take(&mut state.given));
        answered.extend(answers.keys().cloned());
        job.answer(self.pipeline.env.admission.counts(), answers)
            .await
            .map_err(|_| ErrorBuilder::unavailable())?;
        let mut open = job.status.questions.clone();
        open.retain(|name, request| {
            !answered.contains(name)
                && if request["params"]["mode"] == "url" { dialog.modes.url } else { dialog.modes.form }
        });
        Ok(dialog.change(|state| {
            state.open = open;
            !state.open.is_empty()
        }))
    }
}
