//! What `catalog.yaml` must say of the API as a whole.

use toolcat_codegen::internal::json::Json;

use super::document::{entries, items, text};

/// The refusals that any API has, and that no built-in error stands for.
const ERRORS: [(u64, &str, &str); 3] = [
    (403, "FORBIDDEN", "The service does not allow this call."),
    (404, "NOT_FOUND", "What the arguments name was not found."),
    (409, "CONFLICT", "The call conflicts with the current state."),
];

/// The back end's entry, which stands under `keys` and starts as `entry`, and the errors that it names.
pub fn settings(keys: &[&str], mut entry: Json) -> Vec<(Vec<String>, Json)> {
    entry.set("reasons", true);
    entry.set("errors", Json::object(ERRORS.map(|(status, code, _)| (status.to_string(), code.into()))));
    let backend = (keys.iter().map(|key| key.to_string()).collect(), entry);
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
