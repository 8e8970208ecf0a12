//! A tool's example request, result and error, as they are on the wire.

use std::time::Duration;

use serde_json::{Map, Value};
use toolcat_spec::envelope::{self, ERROR_FIELDS, Field, NOTICE_FIELDS, Occurrence, Wait};
use toolcat_spec::locale::Arg;
use toolcat_spec::text::percent_encode;
use toolcat_spec::{Builtin, ErrorId, ErrorSpec, NoticeId, NoticeSpec, Unmet, UriTemplate};

use super::words::Words;
use crate::json::Json;
use crate::model::public;
use crate::model::{Catalog, Text, Tool};
use crate::sample;

/// A call and its result as text, which is the same in every language.
pub struct Call<'a> {
    pub title: Option<&'a Text>,
    pub arguments: Json,
    pub request: String,
    pub params: Json,
    pub result: Option<String>,
    /// Whether the request was made from the schema.
    pub made_request: bool,
    pub made_result: bool,
}

/// The manifest's examples, or else one made from the schemas.
pub fn calls<'a>(catalog: &Catalog, tool: &'a Tool) -> Vec<Call<'a>> {
    let call = |title, input: Json, output: Option<&Json>, made_request| {
        let params = params(tool, &input);
        let result = match output {
            Some(Json::String(text)) => Some(text.clone()),
            Some(value) => Some(format!("{value:#}")),
            None => sample::output(catalog, tool).map(|value| format!("{value:#}")),
        };
        Call {
            title,
            arguments: input,
            request: format!("{params:#}"),
            params,
            result,
            made_request,
            made_result: output.is_none(),
        }
    };
    if tool.examples.is_empty() {
        return sample::input(catalog, tool).map(|input| call(None, input, None, true)).into_iter().collect();
    }
    tool.examples.iter().map(|e| call(e.title.as_ref(), e.input.clone(), e.output.as_ref(), false)).collect()
}

/// The `params` of a request with these arguments.
fn params(tool: &Tool, input: &Json) -> Json {
    let text = |value: &Json| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    if let Some(template) = tool.content.uri.as_ref().and_then(|uri| UriTemplate::parse(uri).ok()) {
        let encoded = |name: &str| Some(percent_encode(&text(input.get(name)?)));
        return Json::object([("uri", template.expand(encoded).into())]);
    }
    let as_texts = || Json::object(input.entries().iter().map(|(name, value)| (name, text(value).into())));
    Json::object([
        ("name", tool.wire_name().into()),
        ("arguments", if tool.kind.is_tool() { input.clone() } else { as_texts() }),
    ])
}

/// One way that a call fails, with the figures of the tool's own limits.
#[derive(Debug)]
pub struct Failure {
    error: ErrorId,
    retry_safe: bool,
    details: Map<String, Value>,
    args: Vec<(&'static str, Arg<'static>)>,
    /// The arguments of which none was given.
    inputs: String,
}

impl Failure {
    /// The failure that is most particular to a tool, of a call with these arguments.
    pub fn of(catalog: &Catalog, tool: &Tool, arguments: Option<&Json>) -> Self {
        let mut errors = public::own_errors(catalog, tool).into_iter();
        let failure = errors.find_map(|error| Self::with_figures(catalog, tool, error));
        let mut failure = failure.unwrap_or_else(Self::internal);
        // A call that misses a requirement has other arguments than the example.
        if let Some(arguments) = arguments.filter(|_| failure.inputs.is_empty()) {
            let is_id = |id: &Json| matches!(id, Json::Number(_) | Json::String(_));
            let are_ids =
                |ids: &&Json| is_id(ids) || matches!(ids, Json::Array(ids) if ids.iter().all(is_id));
            for name in tool.id_arguments(&catalog.types) {
                if let Some(id) = arguments.get(&name).filter(are_ids) {
                    failure.details.insert(name, id.to_value());
                }
            }
        }
        failure
    }

    /// A failure that any catalog has.
    pub fn internal() -> Self {
        Self::new(Builtin::InternalError.id(), false)
    }

    fn new(error: ErrorId, retry_safe: bool) -> Self {
        Self { error, retry_safe, details: Map::new(), args: Vec::new(), inputs: String::new() }
    }

    fn with_figures(catalog: &Catalog, tool: &Tool, error: ErrorId) -> Option<Self> {
        let (limits, policy, def) = (&tool.limits, &catalog.policy, catalog.error(error));
        let mut failure = Self::new(error, true);
        if let Some(unmet) = limits.requires.iter().find(|need| need.otherwise == Unmet::Error(error)) {
            failure.inputs = unmet.any_of.join(", ");
            return def.builtin.is_none().then_some(failure);
        }
        match def.builtin {
            None => {
                failure.retry_safe = tool.idempotent;
                for (name, schema) in &def.details {
                    failure.detail(name, sample::value(catalog, schema, name)?.to_value());
                }
            }
            Some(Builtin::SessionBusy | Builtin::AccountBusy) => {
                let concurrency = limits.concurrency.as_ref().filter(|c| c.error == error)?;
                failure.limit(policy.lanes[concurrency.lane].max.into());
                failure.wait(concurrency.backoff);
            }
            Some(Builtin::QuotaExceeded) => {
                let quota =
                    limits.spends.iter().find(|spend| policy.quotas[spend.quota].error == error)?.quota;
                let resets_at = "2030-02-01T00:00:00Z";
                failure.limit(policy.plans.first()?.quotas[quota]?);
                failure.wait(Duration::from_secs(1800));
                failure.detail("quota", policy.quotas[quota].name.as_str());
                failure.detail("resets_at", resets_at);
            }
            Some(Builtin::Timeout | Builtin::WriteOutcomeUnknown) => {
                failure.retry_safe = tool.idempotent;
                failure.detail("timeout_ms", limits.timeout.as_millis() as u64);
                failure.args.push(("timeout", Arg::Duration(limits.timeout)));
            }
            Some(_) => return None,
        }
        Some(failure)
    }

    fn detail(&mut self, name: &str, value: impl Into<Value>) {
        self.details.insert(name.to_owned(), value.into());
    }

    fn limit(&mut self, limit: u64) {
        self.detail("limit", limit);
        self.args.push(("limit", Arg::Number(limit)));
    }

    fn wait(&mut self, wait: Duration) {
        let Wait { details, spoken } = Wait::of(wait);
        details.into_iter().for_each(|(name, value)| self.detail(name, value));
        self.args.push(("wait", Arg::Duration(spoken)));
    }

    /// The error object, as JSON.
    pub fn object(&self, words: Words<'_>) -> String {
        let def = words.catalog.error(self.error);
        let error = ErrorSpec {
            code: def.code.clone(),
            http_status: def.http_status,
            retryable: def.retryable,
            retry_safe: def.retry_safe,
            message: vec![def.message.get(words.language).to_owned()],
            hint: vec![def.hint.get(words.language).to_owned()],
        };
        let args = [self.args.as_slice(), &[("inputs", Arg::Text(&self.inputs))]].concat();
        let (retry_safe, details) = (self.retry_safe, self.details.clone());
        let caution = words.catalog.error(Builtin::WriteOutcomeUnknown.id()).hint.get(words.language);
        let occurrence = Occurrence { error: &error, retry_safe, caution, details, args: &args };
        in_order(&occurrence.into_object(0, words.locale), &ERROR_FIELDS)
    }
}

/// The structured content of a notice that asks for one of `inputs`, as JSON.
pub fn notice(words: Words<'_>, notice: NoticeId, inputs: &[String]) -> String {
    let notice = &words.catalog.notices[notice.0];
    let message = vec![notice.message.get(words.language).to_owned()];
    let spec = NoticeSpec { code: notice.code.clone(), message, url: notice.url.clone() };
    in_order(&envelope::notice(&spec, inputs, 0, words.locale).1, &NOTICE_FIELDS)
}

fn in_order(object: &Map<String, Value>, fields: &[Field]) -> String {
    let entries = fields.iter().filter_map(|field| Some((field.name, object.get(field.name)?.into())));
    format!("{:#}", Json::object(entries))
}
