//! Finds an issuer's published keys, by RFC 8414 or OpenID Connect Discovery.

use std::error::Error;
use std::time::Duration;

use reqwest::header::ACCEPT;
use reqwest::{Client, Url};
use serde_json::Value;

use crate::http_client::{http_client, is_loopback};

/// For all the requests of one look at the keys.
const FETCH_TIME: Duration = Duration::from_secs(5);

const MAX_DOCUMENT_BYTES: usize = 1 << 20;

type Failure = Box<dyn Error + Send + Sync>;

pub(super) struct Issuer {
    /// As tokens spell it.
    pub name: String,
    url: Url,
    client: Client,
}

impl Issuer {
    pub fn new(name: &str, url: Url) -> Result<Self, Failure> {
        Ok(Self { name: name.to_owned(), client: http_client(&url)?, url })
    }

    /// The members of its JWK Set.
    pub async fn published_keys(&self) -> Result<Vec<Value>, Failure> {
        let fetch = async {
            let url = self.keys_url().await?;
            match self.get(url.clone()).await??.get_mut("keys").map(Value::take) {
                Some(Value::Array(keys)) => Ok(keys),
                _ => Err(format!("{url} has no `keys`").into()),
            }
        };
        tokio::time::timeout(FETCH_TIME, fetch).await.map_err(|_| format!("no answer in {FETCH_TIME:?}"))?
    }

    async fn keys_url(&self) -> Result<Url, Failure> {
        let path = self.url.path().trim_end_matches('/');
        let mut places = vec![
            format!("{path}/.well-known/openid-configuration"),
            format!("/.well-known/oauth-authorization-server{path}"),
        ];
        places.extend((!path.is_empty()).then(|| format!("/.well-known/openid-configuration{path}")));
        let mut faults = Vec::new();
        for place in places {
            let mut url = self.url.clone();
            url.set_path(&place);
            match self.get(url).await?.and_then(|metadata| self.keys_url_in(&metadata)) {
                Ok(url) => return Ok(url),
                Err(fault) => faults.push(fault),
            }
        }
        Err(faults.join("; ").into())
    }

    fn keys_url_in(&self, metadata: &Value) -> Result<Url, String> {
        if metadata["issuer"] != self.name {
            return Err(format!(
                "its metadata names the issuer {}, which must match exactly",
                metadata["issuer"]
            ));
        }
        let url = metadata["jwks_uri"].as_str().and_then(|url| Url::parse(url).ok());
        url.filter(|url| is_safe(url) && url.scheme() == self.url.scheme())
            .ok_or_else(|| format!("its metadata has no `jwks_uri` on {}", self.url.scheme()))
    }

    /// The inner error is an answer that holds no document.
    async fn get(&self, url: Url) -> reqwest::Result<Result<Value, String>> {
        let mut response = self.client.get(url.clone()).header(ACCEPT, "application/json").send().await?;
        if !response.status().is_success() {
            return Ok(Err(format!("{url} answers {}", response.status())));
        }
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await? {
            body.extend_from_slice(&chunk);
            if body.len() > MAX_DOCUMENT_BYTES {
                return Ok(Err(format!("{url} has more than {MAX_DOCUMENT_BYTES} bytes")));
            }
        }
        Ok(serde_json::from_slice(&body).map_err(|error| format!("{url} is not JSON: {error}")))
    }
}

/// Whether nobody on the way can read or change what travels to this address.
pub(super) fn is_safe(url: &Url) -> bool {
    url.scheme() == "https" || (url.scheme() == "http" && is_loopback(url))
}
