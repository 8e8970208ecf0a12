//! What makes one call a repeat of another.

use std::time::Duration;

use serde_json::Value;
use toolcat_spec::http::TokenSource;
use toolcat_spec::locale::Arg;
use toolcat_spec::{Binding, Idempotency, pointer};

use super::super::digest::Hasher;
use super::super::{CallResult, Invocation};
use crate::error::ErrorBuilder;
use crate::store::records::RecordKey;
use crate::{InvalidArgument, lock};

/// How long the result of a call with no key is kept, if its answer was lost.
const LOST_ANSWER_TIME: Duration = Duration::from_secs(600);

pub(super) struct Identity {
    pub record: RecordKey,
    /// A hash of the tool and the arguments, if the record is named by a key.
    pub fingerprint: String,
    pub keep: Duration,
}

impl Invocation {
    /// Works out which record the call would share with an earlier one. The arguments are valid by now.
    pub(in crate::invoke) fn identify(&mut self) -> Result<(), CallResult> {
        let Some(tracker) = &self.tracker else { return Ok(()) };
        let (tool, caller) = (self.spec(), &self.context.request.caller);
        let own = tool.limits.idempotency.as_ref();
        let in_arguments =
            own.and_then(|own| Some((self.arguments.get(&own.argument)?, pointer::escape(&own.argument))));
        let given = in_arguments.map(|(key, name)| (key, format!("/{name}"))).into_iter();
        let mut given = given.chain(tracker.sent_key.iter().map(|key| (key, String::new())));
        // Hosts fill an optional argument with null or blank text.
        let key =
            given.find(|(key, _)| !key.is_null() && key.as_str().is_none_or(|text| !text.trim().is_empty()));
        let key = key.map(|(key, path)| self.key_text(key, path)).transpose()?;

        let mut owner = Hasher::default();
        owner.text(&caller.account);
        owner.text(self.own_credential().unwrap_or_default());
        let mut call = if key.is_some() { Hasher::default() } else { owner.clone() };
        self.hash_into(&mut call, own.map(|own| &*own.argument));
        let account = caller.account.clone();
        tracker.identify(match key {
            Some(key) => {
                owner.text(&key);
                let hash = lock(&self.context.state).idempotency_key.insert(owner.finish()).clone();
                let keep = own.map_or(Idempotency::DEFAULT_KEEP, |own| own.keep);
                Identity {
                    record: RecordKey { account, name: format!("key {hash}") },
                    fingerprint: call.finish(),
                    keep,
                }
            }
            None => {
                call.text(&caller.token_id);
                let record = RecordKey { account, name: ["lost ", &call.finish()].concat() };
                Identity { record, fingerprint: String::new(), keep: LOST_ANSWER_TIME }
            }
        });
        Ok(())
    }

    fn key_text(&self, key: &Value, path: String) -> Result<String, CallResult> {
        let text = key.as_str().map(str::to_owned).or_else(|| key.as_number().map(ToString::to_string));
        text.filter(|text| text.chars().count() <= Idempotency::MAX_KEY_CHARS).ok_or_else(|| {
            let most = [("max", Arg::Number(Idempotency::MAX_KEY_CHARS as u64))];
            let fault =
                InvalidArgument::new(path, self.context.locale().say("invalid.idempotency_key", &most));
            self.refused(ErrorBuilder::invalid(&[fault]))
        })
    }

    /// The token that the caller brings for the tool's back end. People who share a caller differ by it.
    fn own_credential(&self) -> Option<&str> {
        let Binding::Http(binding) = &self.spec().binding else { return None };
        let TokenSource::Header(name) = &self.pipeline.env.contract.backends[binding.backend].token else {
            return None;
        };
        self.context.request.header(name)
    }
}
