//! Where a back end's credentials come from, and whose they are.

use serde_json::json;
use toolcat::http::Access;
use toolcat::{AuthError, Authenticator, Backend, BoxFuture, BuildError, Caller, Server};

use crate::mock::*;

const TOOL: &str = "effect: write\nhttp: POST /x";

fn serve(catalog: &str, tool: &str, backend: Backend) -> Result<Server, BuildError> {
    builder(bundle(catalog, tool), "").backend(backend).build()
}

fn with_issuer(auth: &str, api: &Mock, issuer: &Mock) -> Server {
    let backend = Backend::new(&api.url)
        .variable("LIBRARY_BACKEND_TOKEN_URL", format!("{}/token", issuer.url))
        .variable("LIBRARY_BACKEND_CLIENT_ID", "desk")
        .variable("LIBRARY_BACKEND_CLIENT_SECRET", "open sesame");
    serve(&format!("backend: {{auth: {auth}}}"), TOOL, backend).unwrap()
}

fn issued(token: &str, seconds: u32) -> String {
    response(200, &[], &json!({"access_token": token, "expires_in": seconds}).to_string())
}

fn authorizations(mock: &Mock) -> Vec<String> {
    mock.take().iter().map(|seen| seen.header("authorization").unwrap_or_default().to_owned()).collect()
}

fn forms(mock: &Mock) -> Vec<String> {
    mock.take().into_iter().map(|seen| String::from_utf8(seen.body).unwrap()).collect()
}

/// Takes any token, and all for one account, so that only the token tells callers apart.
struct Anyone;

impl Authenticator for Anyone {
    fn authenticate<'a>(&'a self, _: &'a str) -> BoxFuture<'a, Result<Caller, AuthError>> {
        Box::pin(async { Ok(Caller::new("team", "t1")) })
    }
}

#[tokio::test]
async fn headers_and_a_query_take_secrets_from_variables_and_hide_them() {
    let catalog = "backend:\n  headers: {X-Version: 1.10, X-App: {env: DESK_APP}, X-Sign: 'v1 ${DESK_SIGN} $${X}'}\n  \
        query: {key: '${DESK_APP}'}";
    let tool = "http: {request: 'GET /x?beta=true', headers: {X-Own: {value: '${DESK_OWN}'}}}";
    let mock = Mock::start(&[response(200, &[], "app-secret-1 sign-secret-2 own-secret-3")]).await;
    let backend =
        Backend::new(&mock.url).variable("DESK_APP", "app-secret-1").variable("DESK_SIGN", "sign-secret-2");
    let missing = serve(catalog, tool, backend.clone()).err().unwrap().to_string();
    assert!(missing.contains("DESK_OWN"), "{missing}");

    let server = serve(catalog, tool, backend.variable("DESK_OWN", "own-secret-3")).unwrap();
    assert_eq!(call(&server, json!({})).await.text(), "[hidden] [hidden] [hidden]");
    let seen = mock.take().remove(0);
    assert_eq!(seen.line, "GET /x?beta=true&key=app-secret-1");
    assert_eq!(
        ["x-version", "x-app", "x-sign", "x-own"].map(|name| seen.header(name).unwrap()),
        ["1.10", "app-secret-1", "v1 sign-secret-2 ${X}", "own-secret-3"]
    );
}

#[tokio::test]
async fn a_token_of_the_servers_own_is_shared_until_it_is_refused() {
    let issuer = Mock::start(&[issued("first-token", 3600), issued("second-token", 3600)]).await;
    let api = Mock::start(&[200, 200, 401, 200].map(|status| response(status, &[], "second-token"))).await;
    let server = with_issuer("{oauth: client_credentials, scope: [read, lend]}", &api, &issuer);
    tokio::join!(call(&server, json!({})), call(&server, json!({})));
    assert_eq!(call(&server, json!({})).await.text(), "[hidden]");
    assert_eq!(
        authorizations(&api),
        ["first", "first", "first", "second"].map(|it| format!("Bearer {it}-token"))
    );
    let [seen, _] = issuer.take().try_into().unwrap();
    assert_eq!(seen.body, b"grant_type=client_credentials&scope=read%20lend");
    assert_eq!(seen.header("authorization"), Some("Basic ZGVzazpvcGVuJTIwc2VzYW1l"));
}

#[tokio::test]
async fn an_expired_token_is_replaced_and_a_refused_one_only_once() {
    let issuer = Mock::start(&[issued("first-token", 0), issued("second-token", 3600)]).await;
    let api = Mock::start(&[200, 200, 401].map(|status| response(status, &[], ""))).await;
    let server = with_issuer("{oauth: client_credentials, client_auth: body}", &api, &issuer);
    for code in [None, None, Some("INTERNAL_ERROR")] {
        assert_eq!(call(&server, json!({})).await.error_code(), code);
    }
    assert_eq!(
        authorizations(&api),
        ["first", "second", "second", "second"].map(|it| format!("Bearer {it}-token"))
    );
    assert_eq!(
        forms(&issuer),
        ["grant_type=client_credentials&client_id=desk&client_secret=open%20sesame"; 3]
    );
}

#[tokio::test]
async fn without_a_token_from_the_issuer_nothing_is_sent() {
    for (status, code) in [(401, "INTERNAL_ERROR"), (503, "UNAVAILABLE")] {
        let issuer = Mock::start(&[response(status, &[], r#"{"error": "invalid_client"}"#)]).await;
        let api = Mock::ok().await;
        let result = call(&with_issuer("{oauth: client_credentials}", &api, &issuer), json!({})).await;
        assert_eq!((result.error_code(), api.take().len()), (Some(code), 0));
    }
}

#[tokio::test]
async fn each_callers_token_is_exchanged_for_one_of_its_own() {
    let refused = response(400, &[], r#"{"error": "invalid_grant"}"#);
    let issuer = Mock::start(&[issued("for-ann", 3600), issued("for-bob", 3600), refused]).await;
    let api = Mock::ok().await;
    let server = with_issuer("{oauth: token_exchange, audience: shelves}", &api, &issuer);
    let service = server.http(Access::authenticator(Anyone));
    for (token, is_served) in
        [("ann", true), ("bob", true), ("eve", false), ("tc_own", false), ("ann", true), ("bob", true)]
    {
        let answer = post(&service, &[("authorization", &format!("Bearer {token}"))], "{}").await;
        assert_eq!(!answer.contains("own valid credential"), is_served, "{token}: {answer}");
    }
    assert!(post(&server.http(Access::anonymous()), &[], "{}").await.contains("own valid credential"));
    assert!(call(&server, json!({})).await.is_error);
    assert_eq!(authorizations(&api), ["ann", "bob", "ann", "bob"].map(|name| format!("Bearer for-{name}")));
    let forms = forms(&issuer);
    assert_eq!(forms.len(), 3);
    for (form, name) in forms.iter().zip(["ann", "bob", "eve"]) {
        let parts = ["token-exchange&", &format!("&subject_token={name}&"), "&audience=shelves"];
        assert!(parts.iter().all(|part| form.contains(part)), "{form}");
    }
}

#[tokio::test]
async fn a_caller_acts_only_with_the_credential_in_its_own_header() {
    let api = Mock::start(&[200, 200, 401].map(|status| response(status, &[], "key-of-ann"))).await;
    let catalog = "backend: {auth: {header: Authorization, prefix: token, from_header: X-Library-Token}}";
    let server = api.serve(catalog, TOOL);
    let service = server.http(Access::authenticator(Anyone));
    let with =
        async |key| post(&service, &[("authorization", "Bearer mcp"), ("x-library-token", key)], "{}").await;
    assert!(with("key-of-ann").await.contains("[hidden]"));
    assert!(!with("token key-of-bob").await.contains("isError"));
    // The token of the environment stands in for nobody who has headers.
    let without = post(&service, &[("authorization", "Bearer mcp")], "{}").await;
    for answer in [without, with("").await, with("revoked").await] {
        assert!(answer.contains("credential in the HTTP header X-Library-Token"), "{answer}");
    }
    call(&server, json!({})).await;
    assert_eq!(
        authorizations(&api),
        ["key-of-ann", "key-of-bob", "revoked", TOKEN].map(|key| format!("token {key}"))
    );
}
