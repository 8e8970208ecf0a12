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
use toolcat_spec::http::{BackendSpec, HttpBinding, Parameter, PathPiece, Source, Style, TokenSource};
use toolcat_spec::locale::Arg;
use toolcat_spec::{Locale, pointer};

use super::access::Access;
use super::credential::Credential;
use super::settings::Connection;
use super::{body, styles};
use crate::executors::Forwarding;
use crate::observe::TraceParent;
use crate::{InvalidArgument, digits, encode};

/// The longest URL that the HTTP client sends.
const MAX_URL_BYTES: usize = 65_534;

/// A request that is ready to be sent, but for an issuer's token and the caller's name.
pub(crate) struct Request {
    pub(super) connection: Arc<Connection>,
    pub(super) credential: Arc<Credential>,
    /// The caller's token, if an issuer is to exchange it.
    pub(super) subject: Option<String>,
    /// Whether the credential is the caller's own.
    pub(super) is_callers: bool,
    pub(super) trace_parent: Option<TraceParent>,
    pub(super) method: Method,
    pub(super) url: Url,
    pub(super) headers: HeaderMap,
    pub(super) body: Bytes,
}

/// Why a call that fits its schema cannot be sent.
pub(super) enum Unsendable {
    /// An argument does not fit its place in the request, for the reason of this phrase.
    Argument(Option<String>, &'static str),
    /// This parameter of the path would take its value if it had another style.
    Slash(Parameter),
    /// The caller has sent no usable credential in this header.
    Credential(String),
}

impl Unsendable {
    pub fn new(argument: Option<&str>, phrase: &'static str) -> Self {
        Self::Argument(argument.map(str::to_owned), phrase)
    }

    pub fn credential(spec: &BackendSpec) -> Self {
        Self::Credential(if let TokenSource::Header(name) = &spec.token {
            name.clone()
        } else {
            "Authorization".into()
        })
    }

    pub fn explain(self, tool: &str, locale: &Locale) -> InvalidArgument {
        match self {
            Self::Argument(argument, phrase) => {
                let path = argument.map(|name| format!("/{}", pointer::escape(&name))).unwrap_or_default();
                InvalidArgument::new(path, locale.phrase(phrase))
            }
            Self::Slash(parameter) => {
                let setting = format!("path: {{{}: {{style: encoded_path}}}}", parameter.name);
                tracing::warn!(
                    tool,
                    setting,
                    "a slash in a path's argument is refused; if the API takes it as %2F, add this setting to `http`"
                );
                Self::new(parameter.argument(), "invalid.segment").explain(tool, locale)
            }
            Self::Credential(header) => InvalidArgument::new(
                "",
                locale.say("invalid.refused.credential", &[("name", Arg::Text(&header))]),
            ),
        }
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
        // They are filled in when the server starts.
        Source::Template(_) => None,
    }
}

impl Request {
    /// Leaves the arguments with their defaults filled in.
    pub(super) fn new(
        connection: &Arc<Connection>,
        binding: &HttpBinding,
        arguments: &mut Value,
        Forwarding { trace_parent, exact_arguments }: Forwarding,
        Access { credential, subject, is_callers }: Access,
    ) -> Result<Self, Unsendable> {
        binding.defaults.iter().for_each(|default| fill(arguments, &default.path, &default.value));
        let exact = exact_arguments.map(|sent| {
            let mut exact = arguments.clone();
            digits::restore(&mut exact, &sent);
            drop_zero_fractions(&mut exact);
            exact
        });
        drop_zero_fractions(arguments);
        let arguments = exact.as_ref().unwrap_or(arguments);

        let mut in_query: Vec<_> = named(&binding.query, arguments).collect();
        if binding.body_of_fields().is_none() {
            in_query.extend(unplaced(arguments, |name| !binding.places(name)));
        }
        let query = form(&in_query, &binding.query, &Vec::from_iter(connection.spec.own_query()))?;
        let url = connection.url(&path(&binding.path, arguments)?, &query);
        if url.as_str().len() + credential.query.iter().map(|pair| pair.len() + 1).sum::<usize>()
            > MAX_URL_BYTES
        {
            return Err(Unsendable::new(None, "invalid.refused.large"));
        }

        let mut headers = headers(&binding.headers, arguments)?;
        let mut content = Bytes::new();
        if let Some((media_type, bytes)) = body::write(binding, arguments)? {
            headers.extend(HeaderValue::try_from(media_type).ok().map(|value| (CONTENT_TYPE, value)));
            content = bytes.into();
        }
        let method = binding.method.parse().map_err(|_| Unsendable::new(None, "invalid.other"))?;
        Ok(Self {
            connection: connection.clone(),
            credential,
            subject,
            is_callers,
            trace_parent,
            method,
            url,
            headers,
            body: content,
        })
    }

    /// Takes the secrets and the address out of a text about a failure, and says whether it had any.
    pub(super) fn hide_secrets_and_address(&self, text: &mut String) -> bool {
        self.credential.hide(text) | self.connection.hide_address(text)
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

fn path(pieces: &[PathPiece], arguments: &Value) -> Result<String, Unsendable> {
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
            let has_slash = !is_empty && stays_in_place(segment, true);
            return Err(if has_slash {
                Unsendable::Slash(parameter.clone())
            } else {
                Unsendable::new(parameter.argument(), "invalid.segment")
            });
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
    reserved: &[&str],
) -> Result<String, Unsendable> {
    let listed = LazyCell::new(|| {
        Names::of(parameters.iter().map(|other| &*other.name).chain(reserved.iter().copied()))
    });
    let given = LazyCell::new(|| Names::of(fields.iter().map(|other| &*other.parameter.name)));
    let mut pairs = Vec::new();
    for Field { parameter, value, is_unplaced } in fields {
        for (name, value) in styles::pairs(&parameter.name, value, parameter.style, parameter.explode) {
            let is_member = stem(&name) != stem(&parameter.name);
            if ((is_member || *is_unplaced) && listed.has(&name)) || (is_member && given.has(&name)) {
                return Err(Unsendable::new(parameter.argument(), "invalid.reserved"));
            }
            let value = if parameter.allow_reserved { styles::with_reserved(&value) } else { value };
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

fn headers(parameters: &[Parameter], arguments: &Value) -> Result<HeaderMap, Unsendable> {
    let mut headers = HeaderMap::new();
    for Field { parameter, value, .. } in named(parameters, arguments).filter(|field| !field.value.is_null())
    {
        let text = match parameter.style {
            Style::Json => encode::to_json(value),
            _ => styles::joined(value, ",", parameter.explode, |text| text.into()),
        };
        let value = HeaderValue::try_from(&text).ok().filter(|_| !text.contains(char::is_control));
        let header = HeaderName::try_from(&parameter.name).ok().zip(value);
        let (name, value) = header.ok_or_else(|| Unsendable::new(parameter.argument(), "invalid.line"))?;
        headers.insert(name, value);
    }
    Ok(headers)
}
