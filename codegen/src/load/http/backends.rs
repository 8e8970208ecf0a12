//! `backend` and `backends` in `catalog.yaml`.

use heck::ToShoutySnakeCase;
use toolcat_spec::http::{Auth, BackendSpec, DEFAULT_BACKEND, is_header_name};

use super::statuses::Mapping;
use crate::load::errors::Errors;
use crate::load::reader::{Fields, Reader};
use crate::yaml::Node;

const KEYS: &[&str] = &["env", "auth", "identity", "reservations", "max_response", "errors"];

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
    let fields = node.and_then(|node| reader.fields(node, "a back end", KEYS)).unwrap_or_default();
    let spec = BackendSpec {
        name: name.to_owned(),
        env: reader.optional(&fields, "env", env).unwrap_or_else(|| default_env(catalog, name)),
        auth: reader.optional(&fields, "auth", auth).unwrap_or(Auth::Bearer),
        identity: reader.optional(&fields, "identity", Reader::boolean).unwrap_or(false),
        reservations: reader.optional(&fields, "reservations", Reader::boolean).unwrap_or(false),
        max_response: reader.optional(&fields, "max_response", Reader::size).unwrap_or(DEFAULT_MAX_RESPONSE),
    };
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

/// What is written is never repeated, as it may be the secret itself.
fn auth(reader: &mut Reader, node: &Node) -> Option<Auth> {
    let place =
        |key| node.get(key).and_then(Node::text).filter(|_| node.entries().is_some_and(|all| all.len() == 1));
    let auth = match node.text().map(str::to_ascii_lowercase).as_deref() {
        Some("bearer") => Some(Auth::Bearer),
        Some("basic") => Some(Auth::Basic),
        _ => (place("header").filter(|name| is_header_name(name)).map(|name| Auth::Header(name.into())))
            .or_else(|| place("query").map(|name| Auth::Query(name.into()))),
    };
    if auth.is_none() {
        reader.error("invalid-value", node.span, "`auth` says only where the credentials go").help(
            "write `bearer`, `basic`, `{header: X-Api-Key}` or `{query: key}`; the secret comes from the environment",
        );
    }
    auth
}
