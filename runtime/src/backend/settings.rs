//! A back end's address and credentials, which no message of this module repeats.

use std::env::{self, VarError};
use std::fmt;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use reqwest::header::{AUTHORIZATION, HeaderMap, HeaderName, HeaderValue};
use reqwest::{Client, Url};
use tokio::sync::Semaphore;
use toolcat_spec::http::{Auth, BackendSpec};

use super::styles::escape;
use crate::http_client::{http_client, is_plain};

/// A shorter token could be an ordinary word of an answer.
const SHORTEST_SECRET: usize = 8;

/// The shortest user name that is taken for a key, although a password comes with it.
const SHORTEST_KEY: usize = 16;

/// A back end's address and credentials, given in code in place of the environment's.
#[derive(Clone)]
pub struct Backend {
    url: String,
    token: Option<String>,
}

impl Backend {
    /// The back end at this address, such as `https://api.example.com/v2`.
    pub fn new(url: impl Into<String>) -> Self {
        Self { url: url.into(), token: None }
    }

    /// The same back end with these credentials. `auth` in `catalog.yaml` says where they go.
    #[must_use]
    pub fn token(self, token: impl Into<String>) -> Self {
        Self { token: Some(token.into()), ..self }
    }

    fn from_env(prefix: &str) -> Result<Self, String> {
        let read = |suffix: &str| match env::var(format!("{prefix}_{suffix}")) {
            Ok(value) => Ok(Some(value).filter(|value| !value.trim().is_empty())),
            Err(VarError::NotPresent) => Ok(None),
            Err(VarError::NotUnicode(_)) => Err(format!("{prefix}_{suffix} is not UTF-8")),
        };
        let url = read("URL")?.ok_or_else(|| {
            format!(
                "tools are bound to a back end with `http:`: set {prefix}_URL to its address, and {prefix}_TOKEN if it \
                 needs credentials"
            )
        })?;
        Ok(Self { url, token: read("TOKEN")? })
    }
}

impl fmt::Debug for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Backend").finish_non_exhaustive()
    }
}

/// A back end that is ready for requests.
pub(super) struct Connection {
    pub spec: BackendSpec,
    pub client: Client,
    /// One for each request that may be under way.
    pub sockets: Semaphore,
    base: Url,
    /// The credentials, if they go in a header.
    pub headers: HeaderMap,
    /// The credentials as `name=value`, if they go in the query.
    pub query: Option<String>,
    /// The credentials in each form that a back end could echo.
    secrets: Vec<String>,
}

impl Connection {
    pub fn open(spec: &BackendSpec, in_code: Option<Backend>, sockets: usize) -> Result<Self, String> {
        let (address, credentials) = match in_code {
            Some(_) => ("the back end's address".to_owned(), "the back end's token".to_owned()),
            None => (format!("{}_URL", spec.env), format!("{}_TOKEN", spec.env)),
        };
        let Backend { url, token } = in_code.map_or_else(|| Backend::from_env(&spec.env), Ok)?;
        let base = Url::parse(url.trim()).ok().filter(|url| ["http", "https"].contains(&url.scheme()));
        let base =
            base.ok_or_else(|| format!("{address} is no web address such as https://api.example.com/v2"))?;
        if !is_plain(&base) {
            return Err(format!(
                "{address} must end with its path and name no user: credentials go in {credentials}"
            ));
        }
        let client =
            http_client(&base).map_err(|error| format!("cannot set up HTTPS for {address}: {error}"))?;
        let (headers, query, secrets) = Default::default();
        let sockets = Semaphore::new(sockets.min(Semaphore::MAX_PERMITS));
        let mut connection = Self { spec: spec.clone(), client, sockets, base, headers, query, secrets };
        if let Some(token) = token {
            connection
                .authorize(token.trim())
                .ok_or_else(|| format!("{credentials} cannot be sent in a header"))?;
        }
        Ok(connection)
    }

    fn authorize(&mut self, token: &str) -> Option<()> {
        let basic = STANDARD.encode(token);
        let (user, password) = token.split_once(':').unwrap_or(("", token));
        // Many APIs take their key as the user, with no password or a fixed one: `KEY:`, `KEY:api_token`.
        let is_key = password.len() <= 1 || (user.len() >= SHORTEST_KEY && !user.contains('@'));
        let key = if is_key { user } else { "" };
        let bare = token.strip_prefix("Bearer ").unwrap_or(token);
        // What follows any other scheme, as in `Token KEY`.
        let last_word = token.rsplit(' ').next().unwrap_or(token);
        for form in [token, &escape(token), &basic, last_word, password, key, &escape(key)] {
            if form.len().min(token.len()) >= SHORTEST_SECRET && self.secrets.iter().all(|kept| kept != form)
            {
                self.secrets.push(form.to_owned());
            }
        }
        let (name, value) = match &self.spec.auth {
            Auth::Bearer => (AUTHORIZATION, format!("Bearer {bare}")),
            Auth::Basic => (AUTHORIZATION, format!("Basic {basic}")),
            Auth::Header(name) => (HeaderName::try_from(name).ok()?, token.to_owned()),
            Auth::Query(name) => {
                self.query = Some(format!("{}={}", escape(name), escape(token)));
                return Some(());
            }
        };
        let mut value = HeaderValue::try_from(value).ok()?;
        value.set_sensitive(true);
        self.headers.insert(name, value);
        Some(())
    }

    /// The address of a path. Only the path and the query can differ from the back end's own.
    pub fn url(&self, path: &str, query: &str) -> Url {
        let mut url = self.base.clone();
        url.set_path(&[self.base_path(), path].concat());
        url.set_query(Some(query).filter(|query| !query.is_empty()));
        url
    }

    /// Whether an address lies under the back end's.
    pub fn contains(&self, url: &Url) -> bool {
        let rest = url.path().strip_prefix(self.base_path());
        url.origin() == self.base.origin()
            && url.authority() == self.base.authority()
            && rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    }

    fn base_path(&self) -> &str {
        self.base.path().trim_end_matches('/')
    }

    pub fn has_secrets(&self) -> bool {
        !self.secrets.is_empty()
    }

    /// Takes the credentials out of a text of the back end's, and says whether it had any.
    pub fn hide_secrets(&self, text: &mut String) -> bool {
        self.secrets.iter().fold(false, |found, secret| replace(text, secret, "[hidden]") | found)
    }

    /// Takes the credentials and the address out of a text about a failure, and says whether it had any.
    pub fn hide_secrets_and_address(&self, text: &mut String) -> bool {
        // A bare name, such as `api`, is also a word.
        let host = self.base.host_str().filter(|host| host.contains(['.', ':']));
        let names = [self.base.authority()].into_iter().chain(host);
        names.fold(self.hide_secrets(text), |found, name| replace(text, name, "[back end]") | found)
    }
}

fn replace(text: &mut String, part: &str, mark: &str) -> bool {
    let found = text.contains(part);
    if found {
        *text = text.replace(part, mark);
    }
    found
}
