//! Finds the credentials that a document lists among the plain parameters of most operations.

use std::collections::{BTreeMap, BTreeSet};

use heck::ToSnakeCase;
use toolcat_codegen::internal::json::Json;

use super::document::{Document, Operation, is_set, text};

const NAMES: [&str; 10] = [
    "access_token",
    "api_key",
    "api_secret",
    "api_token",
    "apikey",
    "app_key",
    "auth_token",
    "authorization",
    "oauth_token",
    "private_token",
];

/// A parameter's location and its name, in lower case.
pub type Place = (String, String);

pub fn place_of(name: &str, location: &str) -> Place {
    (location.to_ascii_lowercase(), name.to_ascii_lowercase())
}

pub struct Secret<'a> {
    pub name: &'a str,
    pub place: &'a str,
    pub parameter: &'a Json,
    /// Whether any operation requires it.
    pub is_required: bool,
}

/// `of_schemes` are the places that security schemes name.
pub fn find<'a>(
    document: &Document<'a>,
    operations: &[Operation<'a>],
    of_schemes: &BTreeSet<Place>,
) -> Vec<Secret<'a>> {
    let (mut found, mut uses) = (BTreeMap::new(), BTreeMap::<String, usize>::new());
    for Operation { item, source, .. } in operations {
        for (name, place, parameter) in document.parameters(item, source).unwrap_or_default() {
            let key = place_of(name, place);
            if of_schemes.contains(&key) || seems_secret(name, parameter) {
                *uses.entry(key.1.clone()).or_default() += 1;
                let secret =
                    found.entry(key).or_insert(Secret { name, place, parameter, is_required: false });
                secret.is_required |= is_set(parameter, "required");
            }
        }
    }
    found.into_iter().filter(|(key, _)| 2 * uses[&key.1] > operations.len()).map(|entry| entry.1).collect()
}

/// A bare `token` or `key` is as often a page's or an entry's, so its description must say more.
pub fn seems_secret(name: &str, holder: &Json) -> bool {
    let says_so = || {
        let description = text(holder, "description").unwrap_or_default().to_ascii_lowercase();
        ["authenticat", "authoriz", "api key", "api token", "access token"]
            .iter()
            .any(|words| description.contains(words))
    };
    match name.to_snake_case().trim_start_matches("x_") {
        "token" | "key" => says_so(),
        name => NAMES.contains(&name),
    }
}
