//! The server as an OAuth resource server.

use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::Duration;

use ring::hmac;
use serde_json::{Value, json};
use tokio::task::{JoinSet, spawn_blocking};
use toolcat::http::{Access, OAuth};
use toolcat::{AuthError, Call, Clock, Reply, ServerBuilder, Store};
use toolcat_test_support::node;

use crate::access::{Tokens, as_holder};
use crate::issuer::{Issuer, Key, encode, unsigned};
use crate::lab::{Lab, bundle, clock};
use crate::transports::{Answer, Http, call, loopback, request};

const URL: &str = "https://library.example/v1";
const METADATA: &str = "https://library.example/v1/.well-known/oauth-protected-resource/mcp";

/// The whole seconds of [`clock`].
const NOW: u64 = 1_893_538_799;

/// A service whose tools answer with their caller, and its issuer.
struct Guarded {
    issuer: Issuer,
    clock: Clock,
    http: Http,
}

impl Guarded {
    async fn new(set_up: impl FnOnce(OAuth) -> OAuth) -> Self {
        Self::of("endpoints: {mcp: {}, other: {}}", &["who", "admin\nscopes: [staff, audit]"], set_up).await
    }

    async fn of(settings: &str, tools: &[&str], set_up: impl FnOnce(OAuth) -> OAuth) -> Self {
        let (issuer, clock) = (Issuer::start().await, clock());
        let who = async |call: Call, _| {
            let toolcat::Caller { account, token_id, plan, scopes, .. } = call.caller();
            let caller = json!({"account": **account, "token": **token_id, "plan": plan.as_deref(), "scopes": scopes.as_deref()});
            Ok(Reply::Content(caller.to_string().into()))
        };
        let server = ServerBuilder::from_fn(bundle(settings, tools), who).build().unwrap();
        let oauth = set_up(OAuth::new(&issuer.url, URL).unwrap().clock(clock.clone()));
        Self { http: Http::new(server.http(Access::oauth(oauth))), issuer, clock }
    }

    /// Good claims with these changes, in which null removes a claim.
    fn claims(&self, changes: Value) -> Value {
        let mut claims = json!({
            "iss": self.issuer.url, "aud": format!("{URL}/mcp"), "sub": "ann", "client_id": "desk", "exp": NOW + 86_400,
        });
        let members = claims.as_object_mut().unwrap();
        members.extend(changes.as_object().unwrap().clone());
        members.retain(|_, value| !value.is_null());
        claims
    }

    fn token(&self, changes: Value) -> String {
        Key(1).sign(&self.claims(changes))
    }

    fn ask(&self, token: &str) -> impl Future<Output = Answer> + use<> {
        as_holder(&self.http, token).stateless(call("who", json!({}))).send()
    }

    async fn status(&self, key: Key) -> u16 {
        self.ask(&key.sign(&self.claims(json!({})))).await.status
    }

    async fn caller(&self, changes: Value) -> Value {
        let result = self.ask(&self.token(changes)).await.result();
        serde_json::from_str(result["content"][0]["text"].as_str().unwrap()).unwrap()
    }

    fn wait(&self, seconds: u64) {
        self.clock.advance(Duration::from_secs(seconds));
    }
}

#[tokio::test]
async fn a_client_without_a_token_is_led_to_the_issuer() {
    let Guarded { http, issuer, .. } = Guarded::new(|oauth| oauth).await;
    let answer = http.send().await;
    let challenge = format!(r#"Bearer scope="audit staff", resource_metadata="{METADATA}""#);
    assert_eq!((answer.status, answer.header("www-authenticate")), (401, &*challenge));
    let expected = json!({
        "resource": format!("{URL}/mcp"), "resource_name": "lab", "authorization_servers": [issuer.url],
        "scopes_supported": ["audit", "staff"], "bearer_methods_supported": ["header"],
    });
    let reader = http.method("GET").header("origin", "https://anywhere.example");
    for path in ["/.well-known/oauth-protected-resource/mcp", "/.well-known/oauth-protected-resource/v1/mcp"]
    {
        let answer = reader.at(path).send().await;
        assert_eq!((answer.json(), answer.header("access-control-allow-origin")), (expected.clone(), "*"));
    }
    assert_eq!(reader.at("/.well-known/oauth-protected-resource/none").send().await.status, 404);
    assert_eq!(issuer.state().requests, 0);
}

#[tokio::test]
async fn a_token_with_any_fault_is_refused() {
    let guarded = Guarded::new(|oauth| oauth).await;
    guarded.issuer.state().keys.push(json!({"kty": "oct", "kid": "shared", "k": encode("secret")}));
    let good = guarded.claims(json!({}));
    let shared = unsigned(&json!({"alg": "HS256", "kid": "shared"}), &good);
    let mac = hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, b"secret"), shared.as_bytes());
    let signature = Key(1).sign(&good).rsplit('.').next().unwrap().to_owned();
    let mut tokens = vec![
        format!("{}.", unsigned(&json!({"alg": "none"}), &good)),
        format!("{}.", unsigned(&json!({"alg": "EdDSA", "kid": "1"}), &good)),
        format!(
            "{}.{signature}",
            unsigned(&json!({"alg": "EdDSA", "kid": "1"}), &guarded.claims(json!({"sub": "eve"})))
        ),
        format!("{shared}.{}", encode(mac)),
        Key(2).sign(&good),
        Key(2).sign_as(&json!({"alg": "EdDSA", "kid": "1"}), &good),
        Key(2).sign_as(&json!({"alg": "EdDSA", "jwk": Key(2).jwk()}), &good),
        Key(1).sign_as(&json!({"alg": "ES256", "kid": "1"}), &good),
        Key(1).sign_as(&json!({"alg": "EdDSA", "kid": "1", "crit": ["novel"], "novel": 1}), &good),
        "a.b.c".into(),
    ];
    let faults = json!([
        {"exp": NOW}, {"exp": null}, {"exp": "never"}, {"nbf": NOW + 31}, {"nbf": "now"},
        {"aud": null}, {"aud": []}, {"aud": "https://library.example"}, {"aud": format!("{URL}/other")},
        {"aud": format!("{URL}/mcp2")}, {"aud": format!("{URL}.evil.example")}, {"aud": "desk"}, {"aud": format!("{URL}/MCP")},
        {"iss": null}, {"iss": format!("{}/", guarded.issuer.url)}, {"iss": [guarded.issuer.url]},
        {"sub": null}, {"sub": ""}, {"sub": "a\nb"}, {"cnf": {"jkt": "thumbprint"}},
    ]);
    tokens.extend(faults.as_array().unwrap().iter().map(|fault| guarded.token(fault.clone())));
    let challenge =
        format!(r#"Bearer error="invalid_token", scope="audit staff", resource_metadata="{METADATA}""#);
    // The second time, those with a good signature come from the cache.
    for (at, token) in tokens.iter().chain(&tokens).enumerate() {
        let answer = guarded.ask(token).await;
        assert_eq!((answer.status, answer.header("www-authenticate")), (401, &*challenge), "token {at}");
    }
    for fine in [
        json!({"nbf": NOW + 29}),
        json!({"aud": "HTTPS://Library.Example:443/v1/mcp"}),
        json!({"aud": ["x", format!("{URL}/")]}),
        json!({"exp": NOW as f64 + 0.9}),
    ] {
        assert_eq!(guarded.caller(fine).await["account"], "ann");
    }
    assert_eq!(guarded.ask(&Key(1).sign_as(&json!({"alg": "EdDSA"}), &good)).await.status, 200);
}

#[tokio::test]
async fn a_remembered_token_still_expires_and_keeps_to_its_endpoint() {
    let guarded = Guarded::new(|oauth| oauth.audience("api://library")).await;
    let elsewhere = async |token: &str| {
        as_holder(&guarded.http, token).at("/other").stateless(call("who", json!({}))).send().await.status
    };
    let token = guarded.token(json!({"exp": NOW + 10}));
    assert_eq!((guarded.ask(&token).await.status, elsewhere(&token).await), (200, 401));
    for audience in [URL, "api://library"] {
        assert_eq!(elsewhere(&guarded.token(json!({"aud": audience}))).await, 200);
    }
    guarded.wait(10);
    assert_eq!(guarded.ask(&token).await.status, 401);
}

#[tokio::test]
async fn scopes_narrow_the_list_and_a_call_without_them_is_told_which_it_needs() {
    let guarded = Guarded::new(|oauth| oauth).await;
    for (claims, tools, status) in [
        (json!({}), 1, 403),
        (json!({"scope": "staff"}), 1, 403),
        (json!({"scope": "staff audit"}), 2, 200),
        (json!({"scp": ["audit", "staff"]}), 2, 200),
    ] {
        let http = as_holder(&guarded.http, &guarded.token(claims));
        let list = http.stateless(request("tools/list", json!({}))).send().await.result();
        let answer = http.stateless(call("admin", json!({}))).send().await;
        assert_eq!((list["tools"].as_array().unwrap().len(), answer.status), (tools, status));
        let challenge = format!(
            r#"Bearer error="insufficient_scope", scope="staff audit", resource_metadata="{METADATA}""#
        );
        assert_eq!(answer.header("www-authenticate") == challenge, status == 403);
    }
}

#[tokio::test]
async fn a_broad_scope_includes_narrow_ones_and_a_client_is_asked_for_the_least() {
    let hierarchy = "scopes: {admin: {includes: write}, write: {includes: [read]}}";
    let tools =
        ["who\nscopes: read", "edit\nscopes: [write, read]", "wipe\nscopes: admin", "bill\nscopes: billing"];
    let guarded = Guarded::of(hierarchy, &tools, |oauth| oauth.scope_prefix("lab/").or(Tokens)).await;
    let first = guarded.http.send().await;
    assert!(first.header("www-authenticate").contains(r#"scope="lab/billing lab/read""#), "{first:?}");
    let metadata = guarded.http.method("GET").at("/.well-known/oauth-protected-resource/mcp").send().await;
    assert_eq!(metadata.json()["scopes_supported"], json!(["lab/billing", "lab/read"]));
    assert_eq!(
        guarded.caller(json!({"scope": "lab/admin"})).await["scopes"],
        json!(["admin", "read", "write"])
    );

    for (token, listed, challenge) in [
        (guarded.token(json!({"scope": "lab/read"})), "edit who wipe", r#"scope="lab/write""#),
        (guarded.token(json!({"scope": "lab/billing"})), "bill", r#"scope="lab/write""#),
        (guarded.token(json!({"scope": "lab/admin"})), "edit who wipe", ""),
        // A static token cannot get more scopes, so it sees only what it may call.
        ("reader".into(), "who", r#"scope="lab/write""#),
    ] {
        let http = as_holder(&guarded.http, &token);
        let list = http.stateless(request("tools/list", json!({}))).send().await.result();
        let names = Vec::from_iter(
            list["tools"].as_array().unwrap().iter().map(|tool| tool["name"].as_str().unwrap()),
        );
        let answer = http.stateless(call("edit", json!({}))).send().await;
        assert_eq!((&*names.join(" "), answer.status == 200), (listed, challenge.is_empty()));
        assert!(answer.header("www-authenticate").contains(challenge), "{answer:?}");
    }
}

/// The claims are those that each issuer's documentation gives for the kind of token.
#[tokio::test]
async fn each_issuers_access_tokens_pass_and_its_other_tokens_do_not() {
    let app = "6e74172b-be56-4843-9ff4-e66a39bb12e3";
    let endpoint = format!("{URL}/mcp");
    let cases = json!({
           "Entra ID": {
               "prefix": "api://library/",
               "access": [
                   {"aud": app, "azp": "desk", "azpacr": "0", "scp": "read", "roles": ["staff"], "ver": "2.0"},
                   {"aud": app, "azp": app, "azpacr": "1", "roles": ["read"], "ver": "2.0"},
                   {"aud": endpoint, "appid": "desk", "appidacr": "2", "roles": ["read"], "ver": "1.0"},
               ],
               "other": [{"aud": app, "roles": ["read"], "ver": "2.0"}, {"aud": app, "nonce": "n", "c_hash": "h"}],
           },
           "Cognito": {
               "prefix": "https://library.example/v1/",
               "access": [
                   {"token_use": "access", "client_id": app, "scope": "staff other/staff https://library.example/v1/read"},
                   {"token_use": "access", "client_id": "desk", "aud": endpoint, "scope": "https://library.example/v1/read"},
               ],
               "other": [
                   {"token_use": "id", "aud": app, "cognito:username": "ann"},
                   {"token_use": "access", "client_id": "another app", "scope": "https://library.example/v1/read"},
                   {"token_use": "access", "client_id": app, "aud": "https://another.example"},
               ],
           },
           "Auth0": {
               "access": [{"aud": [endpoint, "https://id.example/userinfo"], "azp": "desk", "scope": "read"}],
               "other": [{"aud": app, "sid": "s"}, {"aud": app, "azp": "android"}, {"aud": "https://app.example/id", "azp": "https://app.example/id"},
    {"aud": app, "events": {"http://schemas.openid.net/event/backchannel-logout": {}}}],
           },
           "Okta": {
               "access": [{"aud": endpoint, "cid": "desk", "uid": "00u1", "scp": ["read"], "ver": 1}],
               "other": [{"aud": app, "at_hash": "h", "amr": ["pwd"], "ver": 1}, {"aud": endpoint, "at_hash": "h", "scp": ["read"]}],
           },
           "Keycloak": {
               "access": [{"typ": "Bearer", "aud": [app, "account"], "azp": app, "nonce": "n", "scope": "read"}],
               "other": [
                   {"typ": "ID", "aud": [app, endpoint], "azp": app},
                   {"typ": "Logout", "aud": app},
                   {"typ": "Refresh", "aud": app, "azp": "desk", "scope": "read"},
               ],
           },
       });
    for (issuer, case) in cases.as_object().unwrap() {
        let prefix = case["prefix"].as_str().unwrap_or_default();
        let guarded =
            Guarded::new(|oauth| oauth.audience(app).audience("https://app.example/id").scope_prefix(prefix))
                .await;
        let alone = |claims: &Value| {
            let mut own = json!({"aud": null, "client_id": null});
            own.as_object_mut().unwrap().extend(claims.as_object().unwrap().clone());
            own
        };
        for claims in case["access"].as_array().unwrap() {
            assert_eq!(guarded.caller(alone(claims)).await["scopes"], json!(["read"]), "{issuer}: {claims}");
        }
        for claims in case["other"].as_array().unwrap() {
            assert_eq!(guarded.ask(&guarded.token(alone(claims))).await.status, 401, "{issuer}: {claims}");
        }
    }
    let guarded = Guarded::new(|oauth| oauth).await;
    for (media_type, status) in [("application/AT+JWT", 200), ("logout+jwt", 401), ("oauth-id-jag+jwt", 401)]
    {
        let token = Key(1).sign_as(&json!({"alg": "EdDSA", "typ": media_type}), &guarded.claims(json!({})));
        assert_eq!(guarded.ask(&token).await.status, status, "{media_type}");
    }
}

#[tokio::test]
async fn claims_or_the_store_give_the_account_and_the_plan() {
    let guarded =
        Guarded::new(|oauth| oauth.account_claim("/org/id").plan_claim("https://library.example/plan")).await;
    let caller = guarded.caller(json!({"org": {"id": 7}, "https://library.example/plan": "pro"})).await;
    assert_eq!((&caller["account"], &caller["plan"]), (&json!("7"), &json!("pro")));
    assert_eq!(guarded.caller(json!({"org": {"id": "acme"}})).await["plan"], Value::Null);
    assert_eq!(guarded.ask(&guarded.token(json!({}))).await.status, 401);

    let store = Store::memory();
    let guarded = Guarded::new(|oauth| oauth.plans_from(store.clone())).await;
    assert_eq!(guarded.caller(json!({})).await["plan"], Value::Null);
    store.create_account("ann", Some("pro")).await.unwrap();
    assert_eq!(guarded.caller(json!({})).await["plan"], Value::Null, "the token is remembered");
    guarded.wait(59);
    assert_eq!(guarded.caller(json!({"sub": "bob"})).await["plan"], Value::Null);
    store.create_account("bob", Some("pro")).await.unwrap();
    guarded.wait(1);
    assert_eq!(guarded.caller(json!({})).await["plan"], "pro");
    assert_eq!(
        guarded.caller(json!({"sub": "bob"})).await["plan"],
        Value::Null,
        "each token has its own minute"
    );
    guarded.wait(59);
    assert_eq!(guarded.caller(json!({"sub": "bob"})).await["plan"], "pro");
}

#[tokio::test]
async fn an_mcp_session_outlives_a_refresh_and_belongs_to_one_user_in_one_client() {
    let guarded = Guarded::new(|oauth| oauth.account_claim("org")).await;
    let session =
        as_holder(&guarded.http, &guarded.token(json!({"org": "acme"}))).session("2025-11-25").await;
    for (claims, status) in [
        (json!({"org": "acme", "jti": "next", "exp": NOW + 999}), 200),
        (json!({"org": "acme", "sub": "bob"}), 404),
        (json!({"org": "acme", "client_id": "phone"}), 404),
    ] {
        let ping = as_holder(&session, &guarded.token(claims)).json(request("ping", json!({})));
        assert_eq!(ping.send().await.status, status);
    }
}

#[tokio::test]
async fn a_new_key_is_fetched_and_a_withdrawn_one_is_dropped() {
    let guarded = Guarded::new(|oauth| oauth).await;
    assert_eq!(guarded.status(Key(1)).await, 200);
    guarded.issuer.state().keys.push(Key(2).jwk());
    guarded.wait(3);
    assert_eq!([guarded.status(Key(2)).await, guarded.status(Key(1)).await], [200, 200]);
    guarded.issuer.state().keys = vec![Key(2).jwk()];
    guarded.wait(300);
    assert_eq!([guarded.status(Key(1)).await, guarded.status(Key(2)).await], [401, 200]);
    assert_eq!(guarded.issuer.state().requests, 6);
}

#[tokio::test]
async fn a_flood_of_unknown_keys_causes_one_fetch() {
    let guarded = Guarded::new(|oauth| oauth).await;
    for (is_down, status, requests) in [(false, 401, 2), (false, 401, 4), (true, 503, 7)] {
        guarded.issuer.state().is_down = is_down;
        let flood = (2..40).map(|key| guarded.ask(&Key(key).sign(&guarded.claims(json!({})))));
        assert!(JoinSet::from_iter(flood).join_all().await.iter().all(|answer| answer.status == status));
        assert_eq!(guarded.issuer.state().requests, requests);
        guarded.wait(3);
    }
}

#[tokio::test]
async fn while_the_issuer_is_down_known_keys_and_static_tokens_work_and_the_rest_must_wait() {
    let guarded = Guarded::new(|oauth| oauth.or(Tokens)).await;
    guarded.issuer.state().is_down = true;
    let answer = guarded.ask(&guarded.token(json!({}))).await;
    assert_eq!(
        (answer.status, answer.header("retry-after"), answer.header("www-authenticate")),
        (503, "3", "")
    );
    assert_eq!([guarded.ask("ann").await.status, guarded.ask("nobody").await.status], [200, 401]);
    guarded.issuer.state().is_down = false;
    guarded.wait(3);
    assert_eq!(guarded.status(Key(1)).await, 200);
    guarded.issuer.state().is_down = true;
    for (wait, status) in [(600, 200), (2_990, 200), (70, 503)] {
        guarded.wait(wait);
        assert_eq!(guarded.status(Key(1)).await, status);
    }
}

#[tokio::test]
async fn metadata_is_found_in_each_standard_place_and_must_be_the_issuers_own() {
    for path in ["/.well-known/oauth-authorization-server/tenant", "/.well-known/openid-configuration/tenant"]
    {
        let guarded = Guarded::new(|oauth| oauth).await;
        guarded.issuer.state().metadata_path = path;
        assert_eq!(guarded.status(Key(1)).await, 200);
    }
    for (member, value) in [("issuer", "https://other.example"), ("jwks_uri", "data:,{}")] {
        let guarded = Guarded::new(|oauth| oauth).await;
        guarded.issuer.state().metadata[member] = value.into();
        assert_eq!(guarded.status(Key(1)).await, 503);
    }
}

#[test]
fn an_address_that_would_expose_tokens_or_keys_is_refused() {
    for address in
        ["http://login.example", "login.example", "https://login.example/?a", "https://me@login.example"]
    {
        assert!(OAuth::new(address, URL).unwrap_err().to_string().starts_with("the issuer must be"));
        assert!(
            OAuth::new("http://localhost:1", address)
                .unwrap_err()
                .to_string()
                .starts_with("the service's URL")
        );
    }
}

#[tokio::test]
#[ignore = "needs Node"]
async fn the_official_clients_sign_in_at_a_real_authorization_server() {
    let (listener, address) = loopback().await;
    let url = format!("http://{address}/library");
    let mut script = node().args(["oauth.ts", &format!("{url}/mcp")]).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(script.stdout.take().unwrap()).lines().map(Result::unwrap);
    let issuer = lines.next().expect("the authorization server starts");

    let server = Lab::new().server;
    let service = server.http(Access::oauth(OAuth::new(&issuer, &url).unwrap()));
    tokio::spawn(axum::serve(listener, axum::Router::new().nest_service("/library", service)).into_future());
    let (report, status) = spawn_blocking(move || (lines.last(), script.wait().unwrap())).await.unwrap();
    assert!(status.success());
    let report: Value = serde_json::from_str(&report.unwrap()).unwrap();
    let signed_in = json!({"accounts": ["ann", "ann"], "logins": 1, "refreshed": true});
    assert_eq!(report["clients"], json!([signed_in, signed_in]));
    let algorithms = report["algorithms"].as_object().unwrap();
    assert_eq!(algorithms.len(), 9);
    assert!(
        algorithms.values().all(|statuses| *statuses == json!({"genuine": 200, "forged": 401})),
        "{report}"
    );
}

#[tokio::test]
async fn an_app_maps_claims_to_a_caller_and_its_handlers_see_them() {
    let service = Guarded::new(|oauth| oauth).await;
    let who = async |call: Call, _| {
        let caller = call.caller();
        Ok(Reply::Content(
            json!([*caller.account, caller.subject(), caller.claims()["org"]]).to_string().into(),
        ))
    };
    let server = ServerBuilder::from_fn(bundle("", &["who"]), who).build().unwrap();
    let oauth = OAuth::new(&service.issuer.url, URL).unwrap().clock(service.clock.clone());
    let access = Access::oauth(oauth).map_caller(async |mut caller| {
        caller.account = caller.claims()["org"]["id"].as_str().ok_or(AuthError::Invalid)?.into();
        Ok(caller)
    });
    let service = Guarded { http: Http::new(server.http(access)), ..service };
    // The second call finds the token in the cache.
    for _ in 0..2 {
        let caller = service.caller(json!({"org": {"id": "acme"}})).await;
        assert_eq!(caller, json!(["acme", "ann", {"id": "acme"}]));
    }
    let refused = service.ask(&service.token(json!({}))).await;
    assert_eq!(refused.status, 401);
    assert!(refused.header("www-authenticate").contains("invalid_token"));
}
