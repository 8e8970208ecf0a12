//! Turns a back end's success into a tool's result.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use reqwest::header::{CONTENT_TYPE, HeaderMap, LINK};
use serde_json::{Map, Value};
use toolcat_spec::Effect;
use toolcat_spec::http::is_json;

use super::exchange::Exchange;
use super::receive::Received;
use super::statuses::internal;
use super::trim::trim;
use super::{Fault, Returned};
use crate::limits::reservation::WORK_HEADER;
use crate::schema::{Check, Schema};
use crate::{Content, Failure, InvalidArgument, Reply, json};

impl Exchange<'_> {
    pub(super) async fn answer(&self, received: Received) -> Result<Returned, Fault> {
        let Received { status, headers, body } = received;
        let body = body.ok_or_else(|| self.too_large())?;
        let header = |name| headers.get(name).and_then(|value| value.to_str().ok());
        if self.tool.limits.cost.each > 0 {
            self.context.work.store(self.work(header(WORK_HEADER)), Ordering::Relaxed);
        }
        let media_type = header(CONTENT_TYPE.as_str()).unwrap_or_default();
        match self.server.tools.output(self.context.tool).map_err(internal)? {
            Some(schema) => match self.output(schema, body, media_type, &headers).await {
                Ok(output) => Ok(Returned::Checked(output)),
                Err(fault) if self.tool.effect == Effect::Read => Err(fault),
                // The back end took the write, so the caller must not be told that it failed.
                Err(_) => Err(self.silence("the back end's answer does not fit the output schema", true)),
            },
            None if body.is_empty() => Ok(Returned::Unchecked(Reply::Content(status.to_string().into()))),
            None => Ok(Returned::Unchecked(Reply::Content(self.content(body, media_type)))),
        }
    }

    /// The units of work that a response reports. A part of a unit counts as a whole one.
    fn work(&self, header: Option<&str>) -> u64 {
        let rounded = |text: &str| {
            text.parse()
                .ok()
                .filter(|units: &f64| units.is_finite() && *units >= 0.0)
                .map(|units| units.ceil() as u64)
        };
        header.and_then(|text| text.parse().ok().or_else(|| rounded(text))).unwrap_or_else(|| {
            let fault = if header.is_some() { "is not a number of units" } else { "is missing" };
            tracing::warn!(
                tool = self.tool.name,
                "the back end's `Toolcat-Work` header {fault}, so no work is billed"
            );
            0
        })
    }

    fn too_large(&self) -> Fault {
        let most = self.request.connection.spec.max_response;
        let cause = format!("the back end's answer is larger than `max_response`, {most} bytes");
        if self.tool.effect != Effect::Read {
            return self.silence(&cause, true);
        }
        tracing::warn!(tool = self.tool.name, cause);
        let locale = &self.server.contract.locales[self.context.language];
        Failure::InvalidArgument(InvalidArgument::new("", locale.phrase("invalid.refused.answer"))).into()
    }

    fn content(&self, body: Vec<u8>, media_type: &str) -> Content {
        let essence = media_type.split(';').next().unwrap_or_default().trim().to_ascii_lowercase();
        let bytes = match essence.split_once('/') {
            Some(("image", _)) => return Content::image(body, essence),
            Some(("audio", _)) => return Content::audio(body, essence),
            _ => match String::from_utf8(body) {
                Ok(text) if !text.contains('\0') => return self.without_secrets(text).into(),
                Ok(text) => text.into_bytes(),
                Err(error) => error.into_bytes(),
            },
        };
        let media_type = if essence.is_empty() { "application/octet-stream" } else { &essence };
        Content::binary_resource(format!("toolcat:{}/result", self.tool.name), bytes, media_type)
    }

    fn without_secrets(&self, mut text: String) -> String {
        if self.may_escape_secrets(&text)
            && let Some(mut value) = self.parse(&text)
            && self.hide_secrets(&mut value)
        {
            text = value.to_string();
        }
        self.request.connection.hide_secrets(&mut text);
        text
    }

    /// JSON can spell a secret with escapes, which only its parsed strings show.
    fn may_escape_secrets(&self, json: &str) -> bool {
        self.request.connection.has_secrets() && json.contains('\\')
    }

    fn hide_secrets(&self, value: &mut Value) -> bool {
        rewrite_strings(value, &|text| self.request.connection.hide_secrets(text))
    }

    /// The success value, which fits the schema.
    async fn output(
        &self,
        schema: &Arc<Schema>,
        body: Vec<u8>,
        media_type: &str,
        headers: &HeaderMap,
    ) -> Result<Value, Fault> {
        let mut text =
            String::from_utf8(body).map_err(|_| internal("the back end's answer is not UTF-8".into()))?;
        self.request.connection.hide_secrets(&mut text);
        let may_escape_secrets = self.may_escape_secrets(&text);
        let mut output = match &self.binding.result {
            Some(field) if text.trim().is_empty() && self.binding.more_field.is_some() => {
                Map::from_iter([(field.clone(), Value::Array(Vec::new()))]).into()
            }
            _ if text.trim().is_empty() => Map::new().into(),
            None => self.parse(&text).ok_or_else(|| {
                internal("the back end's answer is not JSON, or is past the bounds of a message".into())
            })?,
            Some(field) => {
                let is_plain = media_type.starts_with("text/") && !is_json(media_type);
                let parsed =
                    self.parse(&text).filter(|value| !is_plain || value.is_array() || value.is_object());
                Map::from_iter([(field.clone(), parsed.unwrap_or_else(|| text.into()))]).into()
            }
        };
        if may_escape_secrets {
            self.hide_secrets(&mut output);
        }
        if let Some((result, more)) = self.binding.result.as_ref().zip(self.binding.more_field.as_ref()) {
            output[more] = self.has_more(&output[result], headers).into();
        }
        if self.binding.trims {
            let parsed = || serde_json::from_str(schema.source()).unwrap_or_default();
            trim(self.server.backends.outputs[self.context.tool].get_or_init(parsed), &mut output);
        }
        let fault = schema.check(&mut output, Check::Answer, self.server).await.fault_of_result();
        fault.map_or(Ok(output), |cause| Err(internal(cause)))
    }

    /// What the `Link` header says, or else whether the page is full.
    fn has_more(&self, items: &Value, headers: &HeaderMap) -> bool {
        let links: Vec<_> = headers.get_all(LINK).iter().filter_map(|value| value.to_str().ok()).collect();
        let parameters = links.iter().flat_map(|link| link.split([';', ',']));
        let values = parameters.filter_map(|parameter| parameter.split_once('='));
        let relations = values.filter(|(name, _)| name.trim().eq_ignore_ascii_case("rel"));
        let relations: Vec<_> = relations.flat_map(|(_, value)| value.split(['"', ' '])).collect();
        let has = |relation: &str| relations.iter().any(|word| word.eq_ignore_ascii_case(relation));
        if ["next", "prev", "first", "last"].into_iter().any(has) {
            return has("next");
        }
        let size = self
            .tool
            .limits
            .paging
            .as_ref()
            .map(|paging| self.arguments[&paging.size_argument].as_u64().unwrap_or(paging.default));
        items.as_array().zip(size).is_some_and(|(items, size)| items.len() as u64 >= size)
    }

    pub(super) fn parse(&self, text: &str) -> Option<Value> {
        let mut values = self.server.bounds.message_values;
        json::parse(text.trim_start_matches('\u{feff}').as_bytes(), 0, &mut values).ok()
    }
}

/// Rewrites every string and key in a value. Like `rewrite`, it says whether anything changed.
pub(super) fn rewrite_strings(value: &mut Value, rewrite: &dyn Fn(&mut String) -> bool) -> bool {
    let visit = |changed: bool, inner: &mut Value| rewrite_strings(inner, rewrite) | changed;
    match value {
        Value::String(text) => rewrite(text),
        Value::Array(items) => items.iter_mut().fold(false, visit),
        Value::Object(members) => {
            let has_new_keys = members.keys().any(|key| rewrite(&mut key.clone()));
            if has_new_keys {
                for (mut key, member) in std::mem::take(members) {
                    rewrite(&mut key);
                    members.insert(key, member);
                }
            }
            members.values_mut().fold(has_new_keys, visit)
        }
        _ => false,
    }
}
