//! Makes a request of a call's arguments. None of them can reach beyond its own place.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::collections::HashSet;
use std::sync::Arc;

use bytes::Bytes;
use percent_encoding::percent_decode_str;
use reqwest::header::{CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue};
use reqwest::{Method, Url};
use serde_json::Value;
use toolcat_spec::http::{Auth, HttpBinding, Parameter, PathPiece, Source, Style};
use toolcat_spec::{Locale, pointer};

use super::settings::Connection;
use super::{body, styles};
use crate::InvalidArgument;

/// The longest URL that the HTTP client sends.
const MAX_URL_BYTES: usize = 65_534;

/// A request that is ready to be sent, but for the credentials and the caller.
pub(crate) struct Request {
    pub(super) connection: Arc<Connection>,
    pub(super) method: Method,
    pub(super) url: Url,
    pub(super) headers: HeaderMap,
    pub(super) body: Bytes,
}

/// An argument that fits its schema, but not its place in the request.
pub(super) struct Misfit {
    argument: Option<String>,
    phrase: &'static str,
}

impl Misfit {
    pub fn new(argument: Option<&str>, phrase: &'static str) -> Self {
        Self { argument: argument.map(str::to_owned), phrase }
    }

    pub fn in_words(self, locale: &Locale) -> InvalidArgument {
        let path = self.argument.map(|name| format!("/{}", pointer::escape(&name))).unwrap_or_default();
        InvalidArgument::new(path, locale.phrase(self.phrase))
    }
}

/// A parameter, and its value in one call.
pub(super) struct Field<'a> {
    pub parameter: Cow<'a, Parameter>,
    pub value: &'a Value,
    /// Whether the call, and not the binding, gives its name.
    pub is_unplaced: bool,
}

/// The parameters that have a value.
pub(super) fn named<'a>(
    parameters: &'a [Parameter],
    arguments: &'a Value,
) -> impl Iterator<Item = Field<'a>> {
    parameters.iter().filter_map(move |parameter| {
        Some(Field {
            parameter: Cow::Borrowed(parameter),
            value: value_of(parameter, arguments)?,
            is_unplaced: false,
        })
    })
}

/// The members of an object that `keep` accepts, each under its own name, sorted.
pub(super) fn unplaced<'a>(object: &'a Value, keep: impl Fn(&str) -> bool) -> Vec<Field<'a>> {
    let members = object.as_object().into_iter().flatten().filter(|(name, _)| keep(name));
    let field = |(name, value): (&String, _)| Field {
        parameter: Cow::Owned(Parameter::of(name, Style::Form)),
        value,
        is_unplaced: true,
    };
    let mut fields: Vec<_> = members.map(field).collect();
    fields.sort_by(|a, b| a.parameter.name.cmp(&b.parameter.name));
    fields
}

fn value_of<'a>(parameter: &'a Parameter, arguments: &'a Value) -> Option<&'a Value> {
    match &parameter.source {
        Source::Argument(name) => arguments.get(name),
        Source::Value(value) => Some(value),
    }
}

impl Request {
    /// Leaves the arguments with their defaults filled in.
    pub(super) fn new(
        connection: &Arc<Connection>,
        binding: &HttpBinding,
        arguments: &mut Value,
    ) -> Result<Self, Misfit> {
        binding.defaults.iter().for_each(|default| fill(arguments, &default.path, &default.value));
        drop_zero_fractions(arguments);
        let arguments = &*arguments;

        let mut in_query: Vec<_> = named(&binding.query, arguments).collect();
        if binding.body_of_fields().is_none() {
            in_query.extend(unplaced(arguments, |name| !binding.places(name)));
        }
        let credential = if let Auth::Query(name) = &connection.spec.auth { Some(&**name) } else { None };
        let query = form(&in_query, &binding.query, credential)?;
        let url = connection.url(&path(&binding.path, arguments)?, &query);
        if url.as_str().len() + connection.query.as_ref().map_or(0, |pair| pair.len() + 1) > MAX_URL_BYTES {
            return Err(Misfit::new(None, "invalid.refused.large"));
        }

        let mut headers = headers(&binding.headers, arguments)?;
        let mut content = Bytes::new();
        if let Some((media_type, bytes)) = body::write(binding, arguments)? {
            headers.extend(HeaderValue::try_from(media_type).ok().map(|value| (CONTENT_TYPE, value)));
            content = bytes.into();
        }
        let method = binding.method.parse().map_err(|_| Misfit::new(None, "invalid.other"))?;
        Ok(Self { connection: connection.clone(), method, url, headers, body: content })
    }
}

fn fill(value: &mut Value, path: &[Option<String>], default: &Value) {
    match (path, value) {
        ([Some(key)], Value::Object(members)) => {
            members.entry(key).or_insert_with(|| default.clone());
        }
        ([Some(key), rest @ ..], Value::Object(members)) => {
            members.get_mut(key).into_iter().for_each(|member| fill(member, rest, default));
        }
        ([None, rest @ ..], Value::Array(items)) => {
            items.iter_mut().for_each(|item| fill(item, rest, default))
        }
        _ => {}
    }
}

/// JSON Schema takes `500.0` for an integer, and most back ends do not.
fn drop_zero_fractions(value: &mut Value) {
    const EXACT: f64 = (1_u64 << 53) as f64;
    match value {
        Value::Array(items) => items.iter_mut().for_each(drop_zero_fractions),
        Value::Object(members) => members.values_mut().for_each(drop_zero_fractions),
        Value::Number(number) if number.is_f64() => {
            if let Some(whole) = number.as_f64().filter(|float| float.fract() == 0.0 && float.abs() <= EXACT)
            {
                *value = (whole as i64).into();
            }
        }
        _ => {}
    }
}

fn path(pieces: &[PathPiece], arguments: &Value) -> Result<String, Misfit> {
    let mut path = String::new();
    let mut filled = Vec::new();
    for piece in pieces {
        match piece {
            PathPiece::Text(text) => path.push_str(text),
            PathPiece::Placeholder(parameter) => {
                let value = value_of(parameter, arguments).filter(|value| !value.is_null());
                let write =
                    |value| styles::in_path(&parameter.name, value, parameter.style, parameter.explode);
                let text = value.map(write).unwrap_or_default();
                filled.push((parameter, path.len(), text.is_empty()));
                path.push_str(&text);
            }
        }
    }
    // The whole segment is judged, as two harmless parts can make `..`.
    for (parameter, at, is_empty) in filled {
        let start = path[..at].rfind('/').map_or(0, |slash| slash + 1);
        let segment = path[start..].split('/').next().unwrap_or_default();
        if is_empty || !stays_in_place(segment, parameter.style == Style::EncodedPath) {
            return Err(Misfit::new(parameter.argument(), "invalid.segment"));
        }
    }
    Ok(path)
}

/// Whether a segment is one name, also to a proxy and a server that each decode it before they route.
fn stays_in_place(segment: &str, may_have_slashes: bool) -> bool {
    let once = percent_decode_str(segment).decode_utf8_lossy();
    let twice = percent_decode_str(&once).decode_utf8_lossy();
    // Servlet containers drop what follows `;`.
    let is_name = |part: &str| {
        !part.trim().is_empty() && !matches!(part.split(';').next().unwrap_or_default().trim(), "." | "..")
    };
    !twice.contains(|c: char| c.is_control() || c == '\\' || (c == '/' && !may_have_slashes))
        && twice.split('/').all(is_name)
}

/// A query or a form. A name that a call chooses can be neither a parameter's, an argument's, nor `reserved`.
pub(super) fn form(
    fields: &[Field<'_>],
    parameters: &[Parameter],
    reserved: Option<&str>,
) -> Result<String, Misfit> {
    let listed = LazyCell::new(|| Names::of(parameters.iter().map(|other| &*other.name).chain(reserved)));
    let given = LazyCell::new(|| Names::of(fields.iter().map(|other| &*other.parameter.name)));
    let mut pairs = Vec::new();
    for Field { parameter, value, is_unplaced } in fields {
        for (name, value) in styles::pairs(&parameter.name, value, parameter.style, parameter.explode) {
            let is_member = stem(&name) != stem(&parameter.name);
            if ((is_member || *is_unplaced) && listed.has(&name)) || (is_member && given.has(&name)) {
                return Err(Misfit::new(parameter.argument(), "invalid.reserved"));
            }
            pairs.push(format!("{}={value}", styles::escape(&name)));
        }
    }
    Ok(pairs.join("&"))
}

/// Names that are taken, as a back end may read them: it takes `Key` and `key[]` for `key`.
struct Names(HashSet<String>);

impl Names {
    fn of<'a>(names: impl Iterator<Item = &'a str>) -> Self {
        Self(names.map(str::to_ascii_lowercase).collect())
    }

    fn has(&self, name: &str) -> bool {
        let name = name.to_ascii_lowercase();
        self.0.contains(&name) || self.0.contains(stem(&name))
    }
}

fn stem(name: &str) -> &str {
    name.split('[').next().unwrap_or(name)
}

fn headers(parameters: &[Parameter], arguments: &Value) -> Result<HeaderMap, Misfit> {
    let mut headers = HeaderMap::new();
    for Field { parameter, value, .. } in named(parameters, arguments).filter(|field| !field.value.is_null())
    {
        let text = match parameter.style {
            Style::Json => value.to_string(),
            _ => styles::joined(value, ",", parameter.explode, |text| text.into()),
        };
        let value = HeaderValue::try_from(&text).ok().filter(|_| !text.contains(char::is_control));
        let header = HeaderName::try_from(&parameter.name).ok().zip(value);
        let (name, value) = header.ok_or_else(|| Misfit::new(parameter.argument(), "invalid.line"))?;
        headers.insert(name, value);
    }
    Ok(headers)
}
