//! A back end's address and credentials, which no message of this module repeats.

use std::collections::HashMap;
use std::env::{self, VarError};
use std::fmt;
use std::sync::Arc;

use reqwest::{Client, Url};
use tokio::sync::Semaphore;
use toolcat_spec::http::{BackendSpec, HttpBinding, Source, TokenSource};
use toolcat_spec::variables::expand;

use super::credential::{Credential, replace};
use super::issuer::Issuer;
use crate::http_client::{http_client, is_plain};

/// A back end's address and credentials, given in code in place of the environment's.
#[derive(Clone)]
pub struct Backend {
    url: String,
    token: Option<String>,
    variables: HashMap<String, String>,
}

impl Backend {
    /// The back end at this address, such as `https://api.example.com/v2`.
    pub fn new(url: impl Into<String>) -> Self {
        Self { url: url.into(), token: None, variables: HashMap::new() }
    }

    /// The same back end with these credentials. `auth` in `catalog.yaml` says where they go.
    #[must_use]
    pub fn token(self, token: impl Into<String>) -> Self {
        Self { token: Some(token.into()), ..self }
    }

    /// The same back end with a value for any other variable that it would read from the environment.
    #[must_use]
    pub fn variable(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.variables.insert(name.into(), value.into());
        self
    }

    fn from_env(prefix: &str) -> Result<Self, String> {
        let url = read_env(&format!("{prefix}_URL"))?.ok_or_else(|| {
            format!(
                "tools are bound to a back end with `http:`: set {prefix}_URL to its address, and {prefix}_TOKEN if it \
                 needs credentials"
            )
        })?;
        Ok(Self { token: read_env(&format!("{prefix}_TOKEN"))?, ..Self::new(url) })
    }

    pub(super) fn read(&self, name: &str) -> Result<String, String> {
        let value =
            self.variables.get(name).cloned().map_or_else(|| read_env(name), |value| Ok(Some(value)))?;
        value
            .map(|value| value.trim().to_owned())
            .ok_or_else(|| format!("a back end needs the variable {name}: set it"))
    }
}

fn read_env(name: &str) -> Result<Option<String>, String> {
    match env::var(name) {
        Ok(value) => Ok(Some(value).filter(|value| !value.trim().is_empty())),
        Err(VarError::NotPresent) => Ok(None),
        Err(VarError::NotUnicode(_)) => Err(format!("{name} is not UTF-8")),
    }
}

pub(super) fn web_address(text: &str, what: &str) -> Result<Url, String> {
    let url = Url::parse(text.trim()).ok().filter(|url| ["http", "https"].contains(&url.scheme()));
    url.ok_or_else(|| format!("{what} is no web address such as https://api.example.com/v2"))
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
    /// What every request carries beside its token.
    pub fixed: Credential,
    /// The same with the token of the environment, if there is one.
    pub standing: Arc<Credential>,
    pub issuer: Option<Issuer>,
    /// The token of the environment, where it is one to exchange.
    pub subject: Option<String>,
}

impl Connection {
    /// It also fills in the variables of its tools' bindings.
    pub fn open<'b>(
        spec: &BackendSpec,
        in_code: Option<Backend>,
        sockets: usize,
        bindings: impl Iterator<Item = &'b mut HttpBinding>,
    ) -> Result<Self, String> {
        let (address, credentials) = match in_code {
            Some(_) => ("the back end's address".to_owned(), "the back end's token".to_owned()),
            None => (format!("{}_URL", spec.env), format!("{}_TOKEN", spec.env)),
        };
        let backend = in_code.map_or_else(|| Backend::from_env(&spec.env), Ok)?;
        let base = web_address(&backend.url, &address)?;
        if !is_plain(&base) {
            return Err(format!(
                "{address} must end with its path and name no user: credentials go in {credentials}"
            ));
        }
        let client =
            http_client(&base).map_err(|error| format!("cannot set up HTTPS for {address}: {error}"))?;
        let fixed = fixed_values(spec, &backend, bindings)?;
        let (issuer, token, subject) = match (&spec.token, backend.token.clone()) {
            (TokenSource::TokenExchange(request), token) => {
                (Some(Issuer::new(spec, request, &backend)?), None, token)
            }
            // A token that is at hand stands in for the issuer, as in a first try.
            (TokenSource::ClientCredentials(request), None) => {
                (Some(Issuer::new(spec, request, &backend)?), None, None)
            }
            (_, token) => (None, token, None),
        };
        let standing = token.map_or(Some(fixed.clone()), |token| fixed.with_token(spec, &token));
        let standing = standing.ok_or_else(|| format!("{credentials} cannot be sent in a header"))?.into();
        let sockets = Semaphore::new(sockets.min(Semaphore::MAX_PERMITS));
        Ok(Self { spec: spec.clone(), client, sockets, base, fixed, standing, issuer, subject })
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

    /// Takes the address out of a text about a failure, and says whether it had it.
    pub fn hide_address(&self, text: &mut String) -> bool {
        // A bare name, such as `api`, is also a word.
        let host = self.base.host_str().filter(|host| host.contains(['.', ':']));
        let names = [self.base.authority()].into_iter().chain(host);
        names.fold(false, |found, name| replace(text, name, "[back end]") | found)
    }
}

/// The headers and the query of every request. Whatever comes from a variable is a secret.
fn fixed_values<'b>(
    spec: &BackendSpec,
    backend: &Backend,
    bindings: impl Iterator<Item = &'b mut HttpBinding>,
) -> Result<Credential, String> {
    let mut fixed = Credential::default();
    let fill = |fixed: &mut Credential, template: &str| {
        expand(template, |name| backend.read(name).inspect(|value| fixed.keep_secret(value)))
    };
    for (name, template) in &spec.headers {
        let value = fill(&mut fixed, template)?;
        fixed
            .add_header(name, &value)
            .ok_or_else(|| format!("the value of `{name}` cannot be sent in a header"))?;
    }
    for (name, template) in &spec.query {
        let value = fill(&mut fixed, template)?;
        fixed.add_to_query(name, &value);
    }
    for parameter in bindings.flat_map(HttpBinding::parameters_mut) {
        if let Source::Template(template) = &parameter.source {
            parameter.source = Source::Value(fill(&mut fixed, template)?.into());
        }
    }
    Ok(fixed)
}
