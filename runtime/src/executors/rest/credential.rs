//! What a request carries to be let in, and the forms in which a back end could echo it.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use reqwest::header::{AUTHORIZATION, HeaderMap, HeaderName, HeaderValue};
use toolcat_spec::http::{Auth, BackendSpec};

use super::styles::escape;

/// A shorter token could be an ordinary word of an answer.
const SHORTEST_SECRET: usize = 8;

/// The shortest user name that is taken for a key, although a password comes with it.
const SHORTEST_KEY: usize = 16;

#[derive(Clone, Default)]
pub(super) struct Credential {
    pub headers: HeaderMap,
    /// Each as `name=value`.
    pub query: Vec<String>,
    /// The longest first, so that none is left half hidden.
    secrets: Vec<String>,
}

impl Credential {
    /// The same with a token in its place. `None` if no header can hold it.
    pub fn with_token(&self, spec: &BackendSpec, token: &str) -> Option<Self> {
        let (mut credential, token) = (self.clone(), token.trim());
        credential.keep_secret(token);
        // People paste a token with the word that goes before it, and without.
        let after = |word: &str| match token.split_once(' ') {
            Some((first, rest)) if first.eq_ignore_ascii_case(word) => format!("{word} {rest}"),
            _ => format!("{word} {token}"),
        };
        match (&spec.auth, &spec.prefix) {
            (Auth::Bearer, _) => credential.add_header(AUTHORIZATION.as_str(), &after("Bearer"))?,
            (Auth::Basic, _) => {
                credential.add_header(AUTHORIZATION.as_str(), &format!("Basic {}", STANDARD.encode(token)))?
            }
            (Auth::Header(name), Some(word)) if !token.contains(' ') => {
                credential.add_header(name, &after(word))?
            }
            (Auth::Header(name), _) => credential.add_header(name, token)?,
            (Auth::Query(name), _) => credential.add_to_query(name, token),
        }
        Some(credential)
    }

    pub fn add_header(&mut self, name: &str, value: &str) -> Option<()> {
        let mut value = HeaderValue::try_from(value).ok()?;
        value.set_sensitive(true);
        self.headers.insert(HeaderName::try_from(name).ok()?, value);
        Some(())
    }

    pub fn add_to_query(&mut self, name: &str, value: &str) {
        self.query.push(format!("{}={}", escape(name), escape(value)));
    }

    pub fn keep_secret(&mut self, token: &str) {
        let (user, password) = token.split_once(':').unwrap_or(("", token));
        // Many APIs take their key as the user, with no password or a fixed one: `KEY:`, `KEY:api_token`.
        let is_key = password.len() <= 1 || (user.len() >= SHORTEST_KEY && !user.contains('@'));
        let key = if is_key { user } else { "" };
        // What follows a scheme, as in `Token KEY`.
        let last_word = token.rsplit(' ').next().unwrap_or(token);
        for form in [token, &escape(token), &STANDARD.encode(token), last_word, password, key, &escape(key)] {
            if form.len().min(token.len()) >= SHORTEST_SECRET && self.secrets.iter().all(|kept| kept != form)
            {
                self.secrets.push(form.to_owned());
            }
        }
        self.secrets.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
    }

    /// JSON can spell a secret with escapes, which only its parsed strings show.
    pub fn may_be_in(&self, json: &str) -> bool {
        !self.secrets.is_empty()
            && (json.contains('\\') || self.secrets.iter().any(|secret| json.contains(secret)))
    }

    /// Takes the secrets out of a text of the back end's, and says whether it had any.
    pub fn hide(&self, text: &mut String) -> bool {
        self.secrets.iter().fold(false, |found, secret| replace(text, secret, "[hidden]") | found)
    }
}

pub(super) fn replace(text: &mut String, part: &str, mark: &str) -> bool {
    let found = text.contains(part);
    if found {
        *text = text.replace(part, mark);
    }
    found
}
