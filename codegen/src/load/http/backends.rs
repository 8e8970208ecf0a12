//! `backend` and `backends` in `catalog.yaml`.

use heck::ToShoutySnakeCase;
use toolcat_spec::http::{Auth, BackendSpec, DEFAULT_BACKEND, is_header_name, is_reserved_header};
use toolcat_spec::variables;

use super::statuses::Mapping;
use crate::keys;
use crate::load::errors::Errors;
use crate::load::reader::{Fields, Reader};
use crate::yaml::Node;

const DEFAULT_MAX_RESPONSE: u64 = 8 << 20;

/// A back end, with the errors that all its tools map.
pub(in crate::load) struct Backend {
    pub spec: BackendSpec,
    pub(super) errors: Vec<Mapping>,
}

/// The default back end, and then the named ones.
pub(in crate::load) fn read_backends(
    reader: &mut Reader,
    errors: &mut Errors,
    catalog: &Fields<'_>,
) -> Vec<Backend> {
    let catalog_name = catalog.get("name").and_then(Node::text).unwrap_or_default();
    let mut backends = vec![backend(reader, errors, catalog_name, DEFAULT_BACKEND, catalog.get("backend"))];
    for entry in reader.map(catalog.get("backends"), "back ends") {
        reader.check_name(&entry.key, entry.key_span, "a back end", "_-");
        let named = backend(reader, errors, catalog_name, &entry.key, Some(&entry.value));
        let spec = &named.spec;
        if backends.iter().any(|other| other.spec.name == spec.name || other.spec.env == spec.env) {
            reader
                .error("conflict", entry.key_span, "another back end has this name or the same variables")
                .help("rename it, or give it an `env` of its own");
        }
        backends.push(named);
    }
    backends
}

fn backend(
    reader: &mut Reader,
    errors: &mut Errors,
    catalog: &str,
    name: &str,
    node: Option<&Node>,
) -> Backend {
    let fields = node.and_then(|node| reader.fields(node, "a back end", keys::BACKEND)).unwrap_or_default();
    let responses = [("tolerant", false), ("strict", true)];
    let (auth, prefix, token) = super::auth::read(reader, fields.get("auth"));
    let mut spec = BackendSpec {
        name: name.to_owned(),
        env: reader.optional(&fields, "env", env).unwrap_or_else(|| default_env(catalog, name)),
        auth,
        prefix,
        token,
        headers: Vec::new(),
        query: Vec::new(),
        reasons: reader.optional(&fields, "reasons", Reader::boolean).unwrap_or(false),
        strict: reader.optional(&fields, "responses", |reader, node| reader.choice(node, &responses))
            == Some(true),
        identity: reader.optional(&fields, "identity", Reader::boolean).unwrap_or(false),
        reservations: reader.optional(&fields, "reservations", Reader::boolean).unwrap_or(false),
        max_response: reader.optional(&fields, "max_response", Reader::size).unwrap_or(DEFAULT_MAX_RESPONSE),
    };
    spec.headers = fixed_values(reader, fields.get("headers"), &spec, false);
    spec.query = fixed_values(reader, fields.get("query"), &spec, true);
    Backend { spec, errors: Mapping::read_all(reader, errors, fields.get("errors")) }
}

/// The start of the names of a back end's environment variables, unless its `env` says otherwise.
pub fn default_env(catalog: &str, backend: &str) -> String {
    format!("{catalog}_{backend}").to_shouty_snake_case()
}

fn env(reader: &mut Reader, node: &Node) -> Option<String> {
    let name = reader.string(node)?;
    let valid = reader.check_name(&name, node.span, "an environment variable", "_");
    valid.then(|| name.trim_end_matches('_').to_owned())
}

/// The headers or the query parameters of every request.
fn fixed_values(
    reader: &mut Reader,
    node: Option<&Node>,
    spec: &BackendSpec,
    in_query: bool,
) -> Vec<(String, String)> {
    let mut values: Vec<(String, String)> = Vec::new();
    for entry in reader.map(node, "names and their values") {
        let is = |name: &str| name.eq_ignore_ascii_case(&entry.key);
        let carries_token = match &spec.auth {
            Auth::Query(name) => in_query && is(name),
            Auth::Header(name) => !in_query && is(name),
            Auth::Bearer | Auth::Basic => !in_query && is("authorization"),
        };
        let is_allowed = is("authorization") || is("cookie") || !is_reserved_header(&entry.key);
        if carries_token || values.iter().any(|(name, _)| is(name)) {
            (reader.error("conflict", entry.key_span, format!("`{}` has a value already", entry.key))).help(
                "remove it here: `auth` says where the token goes, and letter case tells no names apart",
            );
        } else if !(in_query || is_header_name(&entry.key) && is_allowed) {
            (reader.error(
                "invalid-header",
                entry.key_span,
                format!("a request cannot be given the header `{}`", entry.key),
            ))
            .help(
                "use ASCII letters, digits and `-`, and leave out the headers that frame or route a request",
            );
        }
        let value = match entry.value.entries() {
            None => reader.string(&entry.value),
            Some(_) => (reader.fields(&entry.value, "a value", keys::FIXED_VALUE))
                .and_then(|fields| reader.required(&fields, "env", "APP_KEY"))
                .and_then(|node| variable(reader, node)),
        };
        values.extend(value.map(|value| (entry.key.to_string(), value)));
    }
    values
}

/// The template of the variable that a node names.
pub(super) fn variable(reader: &mut Reader, node: &Node) -> Option<String> {
    let template = node.text().filter(|name| variables::is_name(name)).map(|name| format!("${{{name}}}"));
    if template.is_none() {
        // What is written is never repeated, as it may be the secret itself.
        (reader.error("invalid-value", node.span, "`env` takes the name of a variable, and not its value"))
            .help("use capitals, digits and `_`, as in `APP_KEY`");
    }
    template
}
