//! A back end's `auth`: where its token comes from, and where a request carries it.

use toolcat_spec::http::{Auth, TokenRequest, TokenSource, is_header_name, is_reserved_header};

use crate::keys;
use crate::load::reader::{Fields, Reader, is_word};
use crate::yaml::Node;

const OAUTH_KEYS: [&str; 4] = ["scope", "audience", "resource", "client_auth"];

/// The token's place, the word before it, and its source.
pub(super) fn read(reader: &mut Reader, node: Option<&Node>) -> (Auth, Option<String>, TokenSource) {
    let Some(node) = node else { return (Auth::Bearer, None, TokenSource::Environment) };
    let Some(fields) = node.entries().and_then(|_| reader.fields(node, "`auth`", keys::AUTH)) else {
        return (scheme(reader, node).unwrap_or(Auth::Bearer), None, TokenSource::Environment);
    };
    for keys in [&["scheme", "header", "query"][..], &["from_header", "oauth"]] {
        if let [first, second, ..] = Vec::from_iter(keys.iter().filter_map(|key| fields.entry(key)))[..] {
            (reader.error(
                "conflict",
                second.key_span,
                format!("`auth` has both `{}` and `{}`", first.key, second.key),
            ))
            .help("keep one; a second key for every request goes under `headers` or `query` of the back end");
        }
    }
    if fields.get("header").is_none() {
        reader.refuse_without(&fields, &["prefix"], "header");
    }
    let place = (reader.optional(&fields, "header", word).map(Auth::Header))
        .or_else(|| reader.optional(&fields, "query", Reader::string).map(Auth::Query))
        .or_else(|| reader.optional(&fields, "scheme", scheme));
    (place.unwrap_or(Auth::Bearer), reader.optional(&fields, "prefix", word), source(reader, &fields))
}

fn source(reader: &mut Reader, fields: &Fields<'_>) -> TokenSource {
    let Some(grant) = fields.get("oauth") else {
        reader.refuse_without(fields, &OAUTH_KEYS, "oauth");
        return reader
            .optional(fields, "from_header", callers_header)
            .map_or(TokenSource::Environment, TokenSource::Header);
    };
    let exchanges = reader.choice(grant, &[("client_credentials", false), ("token_exchange", true)]);
    let places = [("basic", false), ("body", true)];
    let mut request = TokenRequest {
        secret_in_body: reader.optional(fields, "client_auth", |reader, node| reader.choice(node, &places))
            == Some(true),
        ..TokenRequest::default()
    };
    for key in &OAUTH_KEYS[..3] {
        let words = reader.optional(fields, key, Reader::strings);
        request.parameters.extend(words.map(|words| (key.to_string(), words.join(" "))));
    }
    if exchanges == Some(true) {
        TokenSource::TokenExchange(request)
    } else {
        TokenSource::ClientCredentials(request)
    }
}

fn callers_header(reader: &mut Reader, node: &Node) -> Option<String> {
    let name = word(reader, node)?;
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    if !is_plain || is_reserved_header(&name) || name.to_ascii_lowercase().starts_with("mcp-") {
        (reader.error("invalid-header", node.span, format!("callers cannot send their credential in `{name}`")))
            .help("name a header of your own, such as `X-Library-Token`: MCP forbids passing on the caller's MCP token");
        return None;
    }
    Some(name)
}

fn scheme(reader: &mut Reader, node: &Node) -> Option<Auth> {
    let known =
        [("bearer", Auth::Bearer), ("basic", Auth::Basic)].into_iter().find(|(name, _)| is_word(node, name));
    known.map(|(_, auth)| auth).or_else(|| refuse(reader, node))
}

/// The name of a header or of a scheme.
fn word(reader: &mut Reader, node: &Node) -> Option<String> {
    let word = node.text().map(str::trim).filter(|word| is_header_name(word));
    word.map(str::to_owned).or_else(|| refuse(reader, node))
}

/// What is written is never repeated, as it may be the secret itself.
fn refuse<T>(reader: &mut Reader, node: &Node) -> Option<T> {
    reader.error("invalid-value", node.span, "`auth` says only where the credentials go").help(
        "write `bearer`, `basic`, `{header: X-Api-Key}` or `{query: key}`; the secret comes from the environment",
    );
    None
}
