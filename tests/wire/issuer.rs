//! An OAuth issuer on loopback, which signs whatever a test gives it.

use std::sync::{Arc, Mutex, MutexGuard};

use axum::http::{StatusCode, Uri};
use axum::{Json, Router};
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use ring::signature::{Ed25519KeyPair, KeyPair};
use serde_json::{Value, json};

use crate::transports::loopback;

/// A signing key, which its number both names and seeds.
#[derive(Clone, Copy)]
pub struct Key(pub u8);

impl Key {
    fn pair(self) -> Ed25519KeyPair {
        Ed25519KeyPair::from_seed_unchecked(&[self.0; 32]).unwrap()
    }

    pub fn jwk(self) -> Value {
        json!({"kty": "OKP", "crv": "Ed25519", "kid": self.0.to_string(), "x": encode(self.pair().public_key())})
    }

    pub fn sign(self, claims: &Value) -> String {
        self.sign_as(&json!({"alg": "EdDSA", "kid": self.0.to_string()}), claims)
    }

    pub fn sign_as(self, header: &Value, claims: &Value) -> String {
        let message = unsigned(header, claims);
        format!("{message}.{}", encode(self.pair().sign(message.as_bytes())))
    }
}

pub fn unsigned(header: &Value, claims: &Value) -> String {
    format!("{}.{}", encode(header.to_string()), encode(claims.to_string()))
}

pub fn encode(bytes: impl AsRef<[u8]>) -> String {
    URL_SAFE_NO_PAD.encode(bytes)
}

pub struct Issuer {
    pub url: String,
    state: Arc<Mutex<State>>,
}

pub struct State {
    pub metadata_path: &'static str,
    pub metadata: Value,
    pub keys: Vec<Value>,
    pub is_down: bool,
    pub requests: usize,
}

impl Issuer {
    /// It has a path, as a tenant's issuer has, and publishes `Key(1)`.
    pub async fn start() -> Self {
        let (listener, address) = loopback().await;
        let url = format!("http://{address}/tenant");
        let state = Arc::new(Mutex::new(State {
            metadata_path: "/tenant/.well-known/openid-configuration",
            metadata: json!({"issuer": url, "jwks_uri": format!("http://{address}/keys")}),
            keys: vec![json!({"kty": "unheard of"}), json!(7), Key(1).jwk()],
            is_down: false,
            requests: 0,
        }));
        let shared = state.clone();
        let app = Router::new().fallback(async move |uri: Uri| {
            let mut state = shared.lock().unwrap();
            state.requests += 1;
            match uri.path() {
                _ if state.is_down => Err(StatusCode::BAD_GATEWAY),
                "/keys" => Ok(Json(json!({"keys": state.keys}))),
                path if path == state.metadata_path => Ok(Json(state.metadata.clone())),
                _ => Err(StatusCode::NOT_FOUND),
            }
        });
        tokio::spawn(axum::serve(listener, app).into_future());
        Self { url, state }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }
}
