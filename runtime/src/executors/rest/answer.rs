//! Turns a back end's success into a tool's result.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use reqwest::header::{CONTENT_TYPE, HeaderMap, LINK};
use serde::de::IgnoredAny;
use serde_json::{Map, Value};
use toolcat_spec::Effect;
use toolcat_spec::envelope::OMITTED_FIELD;
use toolcat_spec::http::is_json;

use super::exchange::Exchange;
use super::receive::Received;
use super::statuses::internal;
use super::trim::Trimmer;
use super::{ExecutionError, Returned, almost_json};
use crate::admission::reservation::WORK_HEADER;
use crate::schema::{Check, Schema};
use crate::{Content, Failure, InvalidArgument, Reply, digits, encode, json, lock};

/// Holds an answer that is no object, where the output should be one.
const RESULT_FIELD: &str = "result";

/// The most departures that are remembered, so that each is logged once.
const MAX_LOGGED: usize = 10_000;

impl Exchange<'_> {
    pub(super) async fn answer(&self, received: Received) -> Result<Returned, ExecutionError> {
        let Received { status, headers, body } = received;
        let header = |name| headers.get(name).and_then(|value| value.to_str().ok());
        if self.tool.limits.cost.each > 0 {
            self.context.work.store(self.work(header(WORK_HEADER)), Ordering::Relaxed);
        }
        let media_type = header(CONTENT_TYPE.as_str()).unwrap_or_default();
        let schema = self.context.operation.output.as_ref().map_err(|cause| internal(cause.clone()))?;
        let Some(body) = body else { return self.unread(schema.is_some()) };
        match schema {
            Some(schema) => match self.output(schema, body, media_type, &headers).await {
                Ok(Some(output)) => Ok(Returned::Checked(output)),
                Ok(None) => self.unread(true),
                Err(fault) if self.tool.effect == Effect::Read => Err(fault),
                // The back end took the write, so the caller must not be told that it failed.
                Err(_) => Err(self.no_response("the back end's answer does not fit the output schema", true)),
            },
            None if body.is_empty() => Ok(Returned::Unchecked(Reply::Content(status.to_string().into()))),
            None => Ok(Returned::Unchecked(Reply::Content(self.content(body, media_type)))),
        }
    }

    fn position(&self) -> usize {
        self.context.operation.position.expect("only a tool of the catalog is bound to a back end")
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

    /// What comes of a success whose body is too large, or could not be read.
    fn unread(&self, is_structured: bool) -> Result<Returned, ExecutionError> {
        let (most, locale) = (self.request.connection.spec.max_response, self.locale());
        let cause = format!(
            "the back end's answer is larger than `max_response`, {most} bytes, or past the bounds of a message"
        );
        if self.keeps_unread_writes() {
            tracing::warn!(
                tool = self.tool.name,
                "a write has succeeded, but its answer was cut short or {cause}"
            );
            let note = locale.phrase("result.unread");
            return Ok(match is_structured {
                true => Returned::Checked(Map::from_iter([(OMITTED_FIELD.into(), note.into())]).into()),
                false => Returned::Unchecked(Reply::Content(note.into())),
            });
        }
        if self.tool.effect != Effect::Read {
            return Err(self.no_response(&cause, true));
        }
        tracing::warn!(tool = self.tool.name, cause);
        Err(Failure::InvalidArgument(InvalidArgument::new("", locale.phrase("invalid.refused.answer")))
            .into())
    }

    fn content(&self, body: Vec<u8>, media_type: &str) -> Content {
        let essence = media_type.split(';').next().unwrap_or_default().trim().to_ascii_lowercase();
        let bytes = match essence.split_once('/') {
            Some(("image", _)) => return Content::image(body, essence),
            Some(("audio", _)) => return Content::audio(body, essence),
            _ => match String::from_utf8(body) {
                Ok(text) if !text.contains('\0') => {
                    // A resource has the response's media type, unless its manifest names one.
                    let is_untyped = self
                        .tool
                        .content
                        .as_ref()
                        .is_some_and(|it| it.uri.is_some() && it.mime_type.is_none());
                    let text = self.without_secrets(text);
                    return if is_untyped { Content::resource("", text, essence) } else { text.into() };
                }
                Ok(text) => text.into_bytes(),
                Err(error) => error.into_bytes(),
            },
        };
        let media_type = if essence.is_empty() { "application/octet-stream" } else { &essence };
        Content::binary_resource(format!("toolcat:{}/result", self.tool.name), bytes, media_type)
    }

    fn without_secrets(&self, mut text: String) -> String {
        if self.request.credential.may_be_in(&text)
            && let Some(value) = self.parse(&text)
        {
            let mut value = digits::parse_marked(text.as_bytes()).unwrap_or(value);
            if self.hide_secrets(&mut value) {
                text = encode::to_json(&value);
            }
        }
        self.request.credential.hide(&mut text);
        text
    }

    fn hide_secrets(&self, value: &mut Value) -> bool {
        rewrite_strings(value, &|text| self.request.credential.hide(text))
    }

    /// The success value. It fits the schema, or else the back end is tolerated and the log says where it does not.
    /// `None` if it is JSON that is too large to trim.
    async fn output(
        &self,
        schema: &Arc<Schema>,
        body: Vec<u8>,
        media_type: &str,
        headers: &HeaderMap,
    ) -> Result<Option<Value>, ExecutionError> {
        let mut text = String::from_utf8(body).or_else(|error| {
            let text = String::from_utf8_lossy(error.as_bytes()).into_owned();
            self.depart("the answer is not UTF-8, and declares no other charset").map(|()| text)
        })?;
        let mut parsed = self.parse(&text);
        // As a text, it would show the fields that the output does not list.
        if parsed.is_none()
            && !self.request.connection.spec.strict
            && let Some(repaired) = almost_json::repair(&text)
        {
            parsed = self.parse(&repaired);
            if parsed.is_some() {
                self.depart("the answer has what JSON does not allow, such as NaN")?;
                text = repaired;
            } else if self.binding.trims && serde_json::from_str::<IgnoredAny>(&repaired).is_ok() {
                return Ok(None);
            }
        }
        let mut output = self.read_value(&text, parsed, media_type)?;
        // Hiding them in the text could break its JSON, which then could not be trimmed.
        let may_have_secrets = self.request.credential.may_be_in(&text);
        if may_have_secrets {
            self.hide_secrets(&mut output);
        }
        if let Some((result, more)) = self.binding.result.as_ref().zip(self.binding.more_field.as_ref()) {
            output[more] = self.has_more(&output[result], headers).into();
        }
        if self.binding.trims {
            let trimmer = || Trimmer::new(&serde_json::from_str(schema.source()).unwrap_or_default());
            self.backends.trimmers[self.position()].get_or_init(trimmer).trim(&mut output);
        }
        let check = if self.request.connection.spec.strict { Check::Answer } else { Check::Result };
        if let Some(cause) =
            schema.check(&mut output, check, &self.env.contract, &self.env.bounds).await.fault_of_result()
        {
            self.depart(&cause)?;
        }
        let json = text.trim_start_matches('\u{feff}').as_bytes();
        if let Some(sent) = digits::has_floats(&output).then(|| digits::parse_marked(json)).flatten() {
            let place = self.binding.result.as_ref().and_then(|field| output.get_mut(field));
            match place {
                Some(place) => digits::restore(place, &sent),
                None => digits::restore(&mut output, &sent),
            }
            if may_have_secrets {
                self.hide_secrets(&mut output);
            }
        }
        Ok(Some(if output.is_object() {
            output
        } else {
            Map::from_iter([(RESULT_FIELD.into(), output)]).into()
        }))
    }

    fn read_value(
        &self,
        text: &str,
        parsed: Option<Value>,
        media_type: &str,
    ) -> Result<Value, ExecutionError> {
        let under = |field: &String, value| Ok(Map::from_iter([(field.clone(), value)]).into());
        match &self.binding.result {
            Some(field) if text.trim().is_empty() && self.binding.more_field.is_some() => {
                under(field, Value::Array(Vec::new()))
            }
            _ if text.trim().is_empty() => Ok(Map::new().into()),
            None => match parsed {
                Some(value) => Ok(value),
                None => self
                    .depart("the answer is not JSON, or is past the bounds of a message")
                    .map(|()| text.into()),
            },
            Some(field) => {
                let is_plain = media_type.starts_with("text/") && !is_json(media_type);
                let parsed = parsed.filter(|value| !is_plain || value.is_array() || value.is_object());
                under(field, parsed.unwrap_or_else(|| text.into()))
            }
        }
    }

    /// Fails for a strict back end. For any other, it logs each kind of departure once.
    fn depart(&self, cause: &str) -> Result<(), ExecutionError> {
        if self.request.connection.spec.strict {
            return Err(internal(cause.to_owned()));
        }
        // The same fault in another row of a list is no news.
        let mut hasher = DefaultHasher::new();
        (self.position(), cause.replace(|character: char| character.is_ascii_digit(), "")).hash(&mut hasher);
        let mut logged = lock(&self.backends.logged);
        if logged.len() >= MAX_LOGGED {
            logged.clear();
        }
        if logged.insert(hasher.finish()) {
            tracing::warn!(
                tool = self.tool.name,
                cause,
                "the back end's answer departs from the output schema, and is passed on"
            );
        }
        Ok(())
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
        let mut values = self.env.bounds.message_values;
        json::parse(text.trim_start_matches('\u{feff}').as_bytes(), 0, &mut values).ok()
    }
}

/// Rewrites every string and key in a value, and each number that is replaced whole. Like `rewrite`, it says whether anything changed.
pub(super) fn rewrite_strings(value: &mut Value, rewrite: &dyn Fn(&mut String) -> bool) -> bool {
    let visit = |changed: bool, inner: &mut Value| rewrite_strings(inner, rewrite) | changed;
    let number = match &*value {
        Value::Number(number) => Some(number.to_string()),
        other => other.as_str().and_then(digits::digits_of).map(str::to_owned),
    };
    if let Some(mut text) = number {
        let is_replaced = rewrite(&mut text) && !text.contains(|character: char| character.is_ascii_digit());
        if is_replaced {
            *value = text.into();
        }
        return is_replaced;
    }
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
