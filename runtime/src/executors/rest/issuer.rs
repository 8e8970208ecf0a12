//! Gets a back end's tokens from an OAuth issuer: for the server itself, or in exchange for a caller's.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use reqwest::header::{ACCEPT, CONTENT_TYPE};
use reqwest::{Client, Url};
use serde_json::Value;
use sha2::{Digest, Sha256};
use tokio::time::Instant;
use toolcat_spec::http::{BackendSpec, BodyFormat, TokenRequest};

use super::credential::Credential;
use super::settings::{Backend, Connection, web_address};
use super::styles::escape;
use crate::http_client::http_client;
use crate::lock;
use crate::text::{shorten, with_sources};

const ACCESS_TOKEN: &str = "urn:ietf:params:oauth:token-type:access_token";
const TOKEN_EXCHANGE: &str = "urn:ietf:params:oauth:grant-type:token-exchange";

const FETCH_TIME: Duration = Duration::from_secs(10);
const MAX_ANSWER_BYTES: usize = 256 << 10;

/// The life of a token whose issuer names none, and the longest that any is kept.
const USUAL_LIFE: Duration = Duration::from_secs(300);
const LONGEST_LIFE: Duration = Duration::from_secs(24 * 3600);

/// A token is replaced this long before it expires, or at half its life.
const MARGIN: Duration = Duration::from_secs(30);

/// How long a failure answers for further calls, so that they do not flood the issuer.
const FAILURE_TIME: Duration = Duration::from_secs(1);

/// The most callers whose tokens are kept.
const MAX_SUBJECTS: usize = 10_000;

pub(super) struct Issuer {
    url: Url,
    client: Client,
    id: String,
    secret: String,
    request: TokenRequest,
    /// By the hash of the whole token that was exchanged, so that no caller can reach another's.
    slots: Mutex<HashMap<[u8; 32], Arc<Slot>>>,
}

/// It is locked during a fetch, so that calls at the same time share one.
type Slot = tokio::sync::Mutex<Option<(Issued, Instant)>>;

pub(super) type Issued = Result<Arc<Credential>, Unissued>;

/// Why the issuer gave no token.
#[derive(Clone)]
pub(super) enum Unissued {
    /// It does not take the caller's token.
    Subject,
    /// The server is set up wrongly.
    Settings(String),
    Unavailable(String),
}

impl Issuer {
    pub fn new(spec: &BackendSpec, request: &TokenRequest, backend: &Backend) -> Result<Self, String> {
        let [url, id, secret] =
            ["TOKEN_URL", "CLIENT_ID", "CLIENT_SECRET"].map(|name| format!("{}_{name}", spec.env));
        let address = web_address(&backend.read(&url)?, &url)?;
        Ok(Self {
            client: http_client(&address)
                .map_err(|error| format!("cannot set up HTTPS for {url}: {error}"))?,
            url: address,
            id: backend.read(&id)?,
            secret: backend.read(&secret)?,
            request: request.clone(),
            slots: Mutex::default(),
        })
    }

    /// A current credential: the server's, or that of the holder of `subject`. It is never the `refused` one.
    pub async fn credential(
        &self,
        connection: &Connection,
        subject: Option<&str>,
        refused: Option<&Arc<Credential>>,
    ) -> Issued {
        let slot = self.slot(subject);
        let mut slot = slot.lock().await;
        let is_refused =
            |issued: &Issued| issued.as_ref().ok().zip(refused).is_some_and(|(a, b)| Arc::ptr_eq(a, b));
        if let Some((issued, _)) =
            slot.as_ref().filter(|(issued, until)| Instant::now() < *until && !is_refused(issued))
        {
            return issued.clone();
        }
        let asked = Instant::now();
        let (issued, until) = match self.fetch(connection, subject).await {
            Ok((credential, life)) => (Ok(Arc::new(credential)), asked + life - MARGIN.min(life / 2)),
            Err(failure) => (Err(failure), Instant::now() + FAILURE_TIME),
        };
        slot.insert((issued, until)).0.clone()
    }

    fn slot(&self, subject: Option<&str>) -> Arc<Slot> {
        let (key, mut slots) = (Sha256::digest(subject.unwrap_or_default()).into(), lock(&self.slots));
        if slots.len() >= MAX_SUBJECTS && !slots.contains_key(&key) {
            // A token that is dropped is only fetched again.
            let mut kept = 0..MAX_SUBJECTS / 2;
            slots.retain(|_, _| kept.next().is_some());
        }
        slots.entry(key).or_default().clone()
    }

    async fn fetch(
        &self,
        connection: &Connection,
        subject: Option<&str>,
    ) -> Result<(Credential, Duration), Unissued> {
        let (status, answer) = self.ask(subject).await.map_err(|error| {
            Unissued::Unavailable(format!(
                "its OAuth issuer cannot be reached: {}",
                with_sources(&error.without_url())
            ))
        })?;
        let Some(token) = answer["access_token"].as_str().filter(|_| status == 200) else {
            // Only the code is repeated, as a description may quote a token.
            let code = answer["error"].as_str().unwrap_or_default();
            let cause = format!("its OAuth issuer answered {status} {:?}", shorten(code));
            let is_callers =
                ["invalid_grant", "invalid_request", "invalid_token", "access_denied"].contains(&code);
            return Err(match status {
                408 | 429 | 500.. => Unissued::Unavailable(cause),
                _ if subject.is_some() && is_callers => {
                    tracing::warn!(cause, "a caller's token was not exchanged");
                    Unissued::Subject
                }
                _ => Unissued::Settings(format!(
                    "{cause}: check {}_CLIENT_ID, its secret, and `auth` in catalog.yaml",
                    connection.spec.env
                )),
            });
        };
        let credential = connection.fixed.with_token(&connection.spec, token);
        let credential = credential.ok_or_else(|| {
            Unissued::Settings("its OAuth issuer's token cannot be sent in a header".into())
        })?;
        let seconds = &answer["expires_in"];
        let seconds = seconds.as_f64().or_else(|| seconds.as_str()?.parse().ok());
        let life =
            seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()).unwrap_or(USUAL_LIFE);
        Ok((credential, life.min(LONGEST_LIFE)))
    }

    async fn ask(&self, subject: Option<&str>) -> reqwest::Result<(u16, Value)> {
        let mut form = match subject {
            None => vec![("grant_type", "client_credentials")],
            Some(token) => vec![
                ("grant_type", TOKEN_EXCHANGE),
                ("subject_token", token),
                ("subject_token_type", ACCESS_TOKEN),
                ("requested_token_type", ACCESS_TOKEN),
            ],
        };
        form.extend(self.request.parameters.iter().map(|(name, value)| (&**name, &**value)));
        let mut request = self.client.post(self.url.clone()).timeout(FETCH_TIME);
        if self.request.secret_in_body {
            form.extend([("client_id", &*self.id), ("client_secret", &*self.secret)]);
        } else {
            request = request.basic_auth(escape(&self.id), Some(escape(&self.secret)));
        }
        let body = Vec::from_iter(form.into_iter().map(|(name, value)| format!("{name}={}", escape(value))))
            .join("&");
        let request = request
            .header(CONTENT_TYPE, BodyFormat::Form.media_type())
            .header(ACCEPT, BodyFormat::Json.media_type());
        let (mut response, mut answer) = (request.body(body).send().await?, Vec::new());
        while let Some(chunk) = response.chunk().await?.filter(|_| answer.len() <= MAX_ANSWER_BYTES) {
            answer.extend_from_slice(&chunk);
        }
        Ok((response.status().as_u16(), serde_json::from_slice(&answer).unwrap_or_default()))
    }
}
