//! A server that speaks Streamable HTTP.

use std::error::Error;
use std::thread;
use std::time::{Duration, Instant};

use reqwest::header::{ACCEPT, AUTHORIZATION, CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue, LOCATION};
use reqwest::{Client, Method, Response, Url};
use serde_json::Value;
use tokio::runtime::{Builder, Runtime};
use toolcat_codegen::internal::json::Json;
use toolcat_spec::wire::STATELESS_REVISION;

use super::{MAX_BYTES, Miss, Transport, answers, reply_to, too_large, too_slow};
use crate::failure::{Failure, Outcome};

const SESSION: &str = "mcp-session-id";
const MAX_REDIRECTS: usize = 5;
const DEFAULT_RETRY: Duration = Duration::from_millis(500);

/// Where an event stream can be resumed, and how long to wait before that.
struct Place {
    last_id: Option<HeaderValue>,
    retry: Duration,
}

impl Place {
    /// A stream that was too large would be so again.
    fn give_up_past_limit(&mut self, body: &[u8]) {
        self.last_id.take_if(|_| body.len() as u64 > MAX_BYTES);
    }
}

pub struct Http {
    runtime: Runtime,
    client: Client,
    url: Url,
    /// Those of every request: the user's, and then the session's.
    headers: HeaderMap,
    timeout: Duration,
}

impl Http {
    pub fn new(url: &str, token: Option<&str>, lines: &[String], timeout: Duration) -> Outcome<Self> {
        let url = Url::parse(url)
            .map_err(|error| Failure::Usage(format!("the source is no valid URL: {error}")))?;
        let mut headers = HeaderMap::new();
        let bearer = token
            .filter(|token| !token.trim().is_empty())
            .map(|token| format!("{AUTHORIZATION}: Bearer {}", token.trim()));
        for line in bearer.iter().chain(lines) {
            let header = line.split_once(':').and_then(|(name, value)| {
                HeaderName::try_from(name.trim()).ok().zip(HeaderValue::try_from(value.trim()).ok())
            });
            let (name, value) = header.ok_or_else(|| {
                Failure::Usage("a header is `Name: value`, and it and a token are one line".into())
            })?;
            headers.insert(name, value);
        }
        let client = toolcat::http_client(&url)
            .map_err(|error| Failure::Error(format!("cannot set up HTTPS: {error}")))?;
        Ok(Self {
            runtime: Builder::new_current_thread().enable_all().build()?,
            client,
            url,
            headers,
            timeout,
        })
    }

    /// Its address, without the parts that may hold a secret.
    pub fn name(&self) -> String {
        self.url.origin().ascii_serialization() + self.url.path()
    }

    /// Whether the address is that of a document.
    pub fn is_a_file(&self) -> bool {
        [".json", ".yaml", ".yml", "/api-docs"]
            .iter()
            .any(|end| self.url.path().to_ascii_lowercase().ends_with(end))
    }

    pub fn download(&self) -> Result<Vec<u8>, Miss> {
        self.runtime.block_on(async {
            let mut response = self.request(Method::GET, HeaderMap::new(), String::new()).await?;
            if !response.status().is_success() {
                return Err(Miss::Failed(format!("it answered {}", response.status())));
            }
            let mut body = Vec::new();
            while self.read_more(&mut response, &mut body).await? {}
            Ok(body)
        })
    }

    /// Follows redirects within the origin, as from `/mcp` to `/mcp/`.
    async fn request(&self, method: Method, headers: HeaderMap, body: String) -> Result<Response, Miss> {
        let mut url = self.url.clone();
        for _ in 0..=MAX_REDIRECTS {
            let request = self.client.request(method.clone(), url.clone()).timeout(self.timeout);
            let request = request.headers(headers.clone()).headers(self.headers.clone()).body(body.clone());
            let response = request.send().await.map_err(|error| self.failed(error))?;
            let status = response.status();
            if [401, 403].contains(&status.as_u16()) {
                return Err(Miss::Failed(format!(
                    "it answered {status}: give a token in TOOLCAT_IMPORT_TOKEN, or use `--header`"
                )));
            }
            let location = response.headers().get(LOCATION).and_then(|to| url.join(to.to_str().ok()?).ok());
            match location.filter(|_| status.is_redirection()) {
                None => return Ok(response),
                Some(to) if to.origin() == url.origin() => url = to,
                Some(to) => {
                    let origin = to.origin().ascii_serialization();
                    return Err(Miss::Failed(format!(
                        "it redirects to {origin}{}: give that address if you trust it",
                        to.path()
                    )));
                }
            }
        }
        Err(Miss::Failed("its redirects do not end".into()))
    }

    /// Whether more of the body came.
    async fn read_more(&self, response: &mut Response, body: &mut Vec<u8>) -> Result<bool, Miss> {
        let Some(chunk) = response.chunk().await.map_err(|error| self.failed(error))? else {
            return Ok(false);
        };
        body.extend_from_slice(&chunk);
        if body.len() as u64 > MAX_BYTES { Err(too_large()) } else { Ok(true) }
    }

    /// Reads events until one is the response, as the stream may stay open after it. A stream that ends
    /// before is resumed, if its events have ids.
    async fn response_in_stream(
        &self,
        mut response: Response,
        request: &Value,
        headers: &HeaderMap,
    ) -> Result<Json, Miss> {
        let (mut place, start) = (Place { last_id: None, retry: DEFAULT_RETRY }, Instant::now());
        loop {
            let miss = match self.read_events(response, request, headers, &mut place).await {
                Ok(answer) => return Ok(answer),
                Err(miss) => miss,
            };
            let Some(id) = place.last_id.clone() else { return Err(miss) };
            if start.elapsed() + place.retry > self.timeout {
                return Err(too_slow(self.timeout));
            }
            thread::sleep(place.retry);
            let mut headers = headers.clone();
            headers.insert("last-event-id", id);
            response = self.request(Method::GET, headers, String::new()).await?;
            if !response.status().is_success() {
                return Err(Miss::Failed(format!(
                    "it closed its event stream, and answered {} when asked to resume",
                    response.status()
                )));
            }
        }
    }

    async fn read_events(
        &self,
        mut response: Response,
        request: &Value,
        headers: &HeaderMap,
        place: &mut Place,
    ) -> Result<Json, Miss> {
        let (mut body, mut data, mut id) = (Vec::new(), Vec::new(), None);
        let (mut line_start, mut scanned) = (0, 0);
        while self
            .read_more(&mut response, &mut body)
            .await
            .inspect_err(|_| place.give_up_past_limit(&body))?
        {
            while let Some(length) = body[scanned..].iter().position(|byte| *byte == b'\n') {
                let line = body[line_start..scanned + length].trim_ascii_end();
                let field = |name: &str| Some(line.strip_prefix(name.as_bytes())?.trim_ascii_start());
                data.extend_from_slice(field("data:").unwrap_or_default());
                id = field("id:").and_then(|id| HeaderValue::from_bytes(id).ok()).or(id);
                if let Some(wait) =
                    field("retry:").and_then(|wait| str::from_utf8(wait).ok()?.parse::<u32>().ok())
                {
                    place.retry = Duration::from_millis(wait.max(10).into());
                }
                if line.is_empty() {
                    place.last_id = id.take().or(place.last_id.take());
                    let message = serde_json::from_slice(&std::mem::take(&mut data)).unwrap_or(Json::Null);
                    if answers(&message, request) {
                        return Ok(message);
                    }
                    if let Some(reply) = reply_to(&message) {
                        self.request(Method::POST, headers.clone(), reply.to_string()).await?;
                    }
                }
                scanned += length + 1;
                line_start = scanned;
            }
            scanned = body.len();
        }
        Err(Miss::Failed("its event stream ended before the answer".into()))
    }

    fn failed(&self, error: reqwest::Error) -> Miss {
        if error.is_timeout() && !error.is_connect() {
            return too_slow(self.timeout);
        }
        let error = error.without_url();
        let cause = std::iter::successors(Some(&error as &dyn Error), |error| (*error).source()).last();
        Miss::Failed(cause.map(ToString::to_string).unwrap_or_default())
    }
}

impl Transport for Http {
    fn send(&mut self, message: &Value, version: Option<&str>) -> Result<Option<Json>, Miss> {
        let named = [
            (CONTENT_TYPE, Some("application/json")),
            (ACCEPT, Some("application/json, text/event-stream")),
            (HeaderName::from_static("mcp-protocol-version"), version),
            (
                HeaderName::from_static("mcp-method"),
                message["method"].as_str().filter(|_| version == Some(STATELESS_REVISION)),
            ),
        ];
        let headers: HeaderMap =
            named.into_iter().filter_map(|(name, value)| Some((name, value?.parse().ok()?))).collect();
        let mut response =
            self.runtime.block_on(self.request(Method::POST, headers.clone(), message.to_string()))?;
        if let Some(session) = response.headers().get(SESSION) {
            self.headers.insert(SESSION, session.clone());
        }
        if message.get("id").is_none() {
            return Ok(None);
        }
        let status = response.status();
        let is_stream = response
            .headers()
            .get(CONTENT_TYPE)
            .is_some_and(|it| it.as_bytes().starts_with(b"text/event-stream"));
        self.runtime.block_on(async {
            if is_stream {
                return self.response_in_stream(response, message, &headers).await.map(Some);
            }
            let mut body = Vec::new();
            while self.read_more(&mut response, &mut body).await? {}
            let answer = serde_json::from_slice::<Json>(&body).ok().filter(|answer| answer.get("jsonrpc").is_some());
            answer.map(Some).ok_or_else(|| {
                Miss::Refused(format!(
                    "it answered {status}, and not in MCP: give the address of its Streamable HTTP endpoint, which often \
                     ends in /mcp, or save an OpenAPI document to a file"
                ))
            })
        })
    }
}

impl Drop for Http {
    /// Ends the MCP session, if the server keeps one.
    fn drop(&mut self) {
        if self.headers.contains_key(SESSION) {
            self.timeout = Duration::from_secs(2);
            let _ = self.runtime.block_on(self.request(Method::DELETE, HeaderMap::new(), String::new()));
        }
    }
}
