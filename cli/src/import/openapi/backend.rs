//! What `catalog.yaml` must say of the API as a whole.

use toolcat_codegen::json::Json;
use toolcat_spec::http::{Auth, is_header_name};

use super::document::{Document, Operation, entries, items, text};

/// The refusals that any API has, and that no built-in error stands for.
const ERRORS: [(u64, &str, &str); 3] = [
    (403, "FORBIDDEN", "The service does not allow this call."),
    (404, "NOT_FOUND", "What the arguments name was not found."),
    (409, "CONFLICT", "The call conflicts with the current state."),
];

/// The way to send credentials that the most operations take.
pub fn auth(document: &Document<'_>, operations: &[Operation<'_>]) -> Auth {
    let schemes = document.root.get("components").map_or(&[][..], |all| entries(all, "securitySchemes"));
    let takers = |name: &str| {
        let takes_it = |operation: &&Operation<'_>| {
            let holder =
                if operation.source.get("security").is_some() { operation.source } else { document.root };
            items(holder, "security").iter().any(|choice| choice.get(name).is_some())
        };
        operations.iter().filter(takes_it).count()
    };
    let known = schemes
        .iter()
        .filter_map(|(name, scheme)| Some((takers(name), auth_of(document.resolved(scheme).ok()?)?)));
    known.rev().max_by_key(|(takers, _)| *takers).map_or(Auth::Bearer, |(_, auth)| auth)
}

fn auth_of(scheme: &Json) -> Option<Auth> {
    let word = |key| text(scheme, key).map(str::to_ascii_lowercase).unwrap_or_default();
    let name = text(scheme, "name").map(str::to_owned);
    match (&*word("type"), &*word("scheme"), &*word("in")) {
        ("http", "basic", _) => Some(Auth::Basic),
        ("http", "bearer", _) | ("oauth2" | "openidconnect", _, _) => Some(Auth::Bearer),
        ("apikey", _, "header") => name.filter(|name| is_header_name(name)).map(Auth::Header),
        ("apikey", _, "query") => name.map(Auth::Query),
        _ => None,
    }
}

/// The back end's entry, which stands under `keys`, and the errors that it names.
pub fn settings(keys: &[&str], auth: &Auth) -> Vec<(Vec<String>, Json)> {
    let auth = match auth {
        Auth::Bearer => "bearer".into(),
        Auth::Basic => "basic".into(),
        Auth::Header(name) => Json::object([("header", name.as_str().into())]),
        Auth::Query(name) => Json::object([("query", name.as_str().into())]),
    };
    let statuses = Json::object(ERRORS.map(|(status, code, _)| (status.to_string(), code.into())));
    let backend = (
        keys.iter().map(|key| key.to_string()).collect(),
        Json::object([("auth", auth), ("errors", statuses)]),
    );
    let errors = ERRORS.map(|(status, code, message)| {
        (
            vec!["errors".into(), code.into()],
            Json::object([("http_status", status.into()), ("message", message.into())]),
        )
    });
    [backend].into_iter().chain(errors).collect()
}

/// The address that the document gives first, with its variables filled in.
pub fn address(root: &Json) -> Option<String> {
    let server = items(root, "servers").first()?;
    let fill = |url: String, (name, variable): &(String, Json)| {
        text(variable, "default")
            .map_or_else(|| url.clone(), |value| url.replace(&format!("{{{name}}}"), value))
    };
    Some(entries(server, "variables").iter().fold(text(server, "url")?.to_owned(), fill))
        .filter(|url| url != "/")
}
