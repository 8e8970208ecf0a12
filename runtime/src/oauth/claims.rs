//! What the claims of a verified token grant.

use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use reqwest::Url;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::Caller;
use crate::store::checked_name;

/// The seconds by which the issuer's clock may be ahead. Expiry gets no such grace.
const CLOCK_SKEW: f64 = 30.0;

/// Where issuers name the client: RFC 9068, OpenID Connect, Entra ID and Okta.
const CLIENT_CLAIMS: [&str; 4] = ["client_id", "azp", "appid", "cid"];

pub(super) struct Grant {
    pub caller: Caller,
    pub audiences: Vec<String>,
    /// Whether it has something that no ID token has.
    pub is_surely_for_access: bool,
    pub client: Option<String>,
    /// In seconds since 1970.
    not_before: f64,
    expires: f64,
}

impl Grant {
    pub fn read(
        claims: &Value,
        issuer: &str,
        account_claim: &str,
        scope_prefix: &str,
    ) -> Result<Self, String> {
        // The tenants of one service may share its keys.
        if claims["iss"] != issuer {
            return Err("it is from another issuer".into());
        }
        if claims.get("cnf").is_some() {
            return Err("it is bound to a key, so it is no bearer token".into());
        }
        let lacks = |name: &str| format!("it has no usable `{name}`");
        let subject = claim(claims, "sub").ok_or_else(|| lacks("sub"))?;
        let account = claim(claims, account_claim).ok_or_else(|| lacks(account_claim))?;
        let account = checked_name("its account", &account).map_err(|error| error.to_string())?;
        let client = client(claims);
        // A refresh keeps this name, and with it the token's limits and MCP sessions.
        let holder = Sha256::digest(json!([claims["iss"], *subject, client]).to_string());
        let token_id = format!("oauth:{}", URL_SAFE_NO_PAD.encode(&holder[..18]));
        // Cognito names no audience unless the client asks for a resource.
        let is_unaddressed = claims.get("aud").is_none() && claims["token_use"] == "access";
        Ok(Self {
            caller: Caller { can_step_up: true, ..Caller::new(account, token_id) }
                .with_scopes(scopes(claims, scope_prefix)),
            audiences: strings(&claims[if is_unaddressed { "client_id" } else { "aud" }])
                .map(normalized)
                .collect(),
            is_surely_for_access: false,
            client: client.map(normalized),
            not_before: claims.get("nbf").map_or(Some(0.0), Value::as_f64).ok_or_else(|| lacks("nbf"))?,
            expires: claims["exp"].as_f64().ok_or_else(|| lacks("exp"))?,
        })
    }

    pub fn is_current(&self, now: SystemTime) -> bool {
        let now = now.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs_f64();
        (self.not_before - CLOCK_SKEW..self.expires).contains(&now)
    }
}

/// A claim that is a text or a whole number, by its name or by a JSON Pointer.
pub(super) fn claim(claims: &Value, name: &str) -> Option<Arc<str>> {
    match if name.starts_with('/') { claims.pointer(name)? } else { claims.get(name)? } {
        Value::String(text) if !text.is_empty() => Some(text.as_str().into()),
        Value::Number(number) if !number.is_f64() => Some(number.to_string().into()),
        _ => None,
    }
}

fn client(claims: &Value) -> Option<&str> {
    CLIENT_CLAIMS.into_iter().find_map(|name| claims[name].as_str())
}

/// Whether it has one of the claims that Entra ID puts only in access tokens.
pub(super) fn is_entra_access_token(claims: &Value) -> bool {
    ["azpacr", "appidacr", "idtyp"].iter().any(|name| claims.get(name).is_some())
}

/// The token's scopes, without the prefix.
fn scopes<'a>(claims: &'a Value, prefix: &'a str) -> impl Iterator<Item = &'a str> {
    let name = match (claims.get("scope"), claims.get("scp")) {
        (Some(_), _) => "scope",
        // An application has roles in place of scopes. A user's roles are not the client's to use.
        (None, None) if is_entra_access_token(claims) => "roles",
        _ => "scp",
    };
    let words = strings(&claims[name]).flat_map(str::split_whitespace);
    // Entra ID leaves the prefix out. In `scope`, a name without it is another service's.
    words.filter_map(move |scope| scope.strip_prefix(prefix).or((name != "scope").then_some(scope)))
}

/// An audience as it is compared: in a URL, the scheme and the host have no case.
pub(super) fn normalized(audience: &str) -> String {
    Url::parse(audience).map_or_else(|_| audience.to_owned(), String::from)
}

/// One string, or those of a list.
fn strings(value: &Value) -> impl Iterator<Item = &str> {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().filter_map(Value::as_str)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn claims_grant_nothing_under_another_issuer() {
        let claims = json!({"iss": "https://id.example/a", "sub": "ann", "exp": 1});
        let account = |issuer| Grant::read(&claims, issuer, "sub", "").map(|grant| grant.caller.account);
        assert_eq!(account("https://id.example/a"), Ok("ann".into()));
        assert_eq!(account("https://id.example/b"), Err("it is from another issuer".into()));
    }
}
