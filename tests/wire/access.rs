//! Who is let in, and from which pages.

use std::net::SocketAddr;

use axum::Router;
use axum::extract::ConnectInfo;
use serde_json::json;
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use toolcat::http::{Access, AddressRange};
use toolcat::store::TokenOptions;
use toolcat::{AuthError, Authenticator, BoxFuture, Caller};

use crate::lab::{Lab, log};
use crate::transports::{Http, call, dial, listen, loopback, read_all, request};

/// A service's own accounts, in which a token is its holder's name.
pub struct Tokens;

impl Authenticator for Tokens {
    fn authenticate<'a>(&'a self, token: &'a str) -> BoxFuture<'a, Result<Caller, AuthError>> {
        Box::pin(std::future::ready(match token {
            "ann" | "ann-refreshed" => Ok(Caller::new("ann", "t1")),
            "bob" => Ok(Caller::new("bob", "t1").with_scopes(["staff"])),
            "eve" => Ok(Caller::new("eve", "t1").with_scopes(["audit", "staff"])),
            "reader" => Ok(Caller::new("rea", "t1").with_scopes(["read"])),
            "outage" => Err(AuthError::Unavailable),
            _ => Err(AuthError::Invalid),
        }))
    }
}

pub fn as_holder(http: &Http, token: &str) -> Http {
    http.header("authorization", &format!("Bearer {token}"))
}

/// A call that answers with its caller's account.
fn who(access: Access) -> Http {
    Http::new(Lab::new().server.http(access)).stateless(call("routed", json!({})))
}

async fn account(request: Http) -> String {
    request.send().await.result()["content"][0]["text"].as_str().unwrap().into()
}

#[tokio::test]
async fn a_request_without_a_good_token_is_challenged() {
    log();
    let http = who(Access::authenticator(Tokens));
    for (request, challenge) in [
        (http.clone(), "Bearer"),
        (http.at("/mcp?access_token=ann"), "Bearer"),
        (http.method("GET"), "Bearer"),
        (http.header("authorization", "Basic ann"), "Bearer"),
        (as_holder(&http, "s3cret"), r#"Bearer error="invalid_token""#),
    ] {
        let answer = request.send().await;
        assert_eq!((answer.status, answer.header("www-authenticate")), (401, challenge));
        assert!(!answer.text.contains("s3cret") && !log().contains("s3cret"));
    }
    assert_eq!(account(http.header("authorization", "bearer  ann")).await, "ann");
}

#[tokio::test]
async fn a_token_that_cannot_be_checked_gets_a_short_wait() {
    let answer = as_holder(&who(Access::authenticator(Tokens)), "outage").send().await;
    assert_eq!((answer.status, answer.header("retry-after")), (503, "3"));
}

#[tokio::test]
async fn a_stores_token_works_until_it_is_revoked() {
    let lab = Lab::new();
    lab.store.create_account("acme", None).await.unwrap();
    let token = lab.store.create_token("acme", TokenOptions::default()).await.unwrap();
    let http = Http::new(lab.server.http(Access::authenticator(lab.store.clone())));
    let request = as_holder(&http, &token.secret).stateless(call("routed", json!({})));
    assert_eq!(account(request.clone()).await, "acme");
    lab.store.revoke_token(&token.info.id).await.unwrap();
    assert_eq!(request.send().await.status, 401);
}

#[tokio::test]
async fn scopes_narrow_both_the_list_and_the_calls() {
    let http = Http::new(Lab::new().server.http(Access::authenticator(Tokens)));
    for (holder, may) in [("ann", true), ("bob", false), ("eve", true), ("bob", false)] {
        let http = as_holder(&http, holder);
        let list = http.stateless(request("tools/list", json!({}))).send().await.result();
        let is_listed = list["tools"].as_array().unwrap().iter().any(|tool| tool["name"] == "admin");
        assert_eq!((is_listed, &list["cacheScope"]), (may, &json!("private")), "{holder}");

        let answer = http.stateless(call("admin", json!({}))).send().await;
        let expected =
            if may { (200, "") } else { (403, r#"Bearer error="insufficient_scope", scope="staff audit""#) };
        assert_eq!((answer.status, answer.header("www-authenticate")), expected);
    }
}

#[tokio::test]
async fn anonymous_callers_have_no_scope() {
    let http = Http::new(Lab::new().server.http(Access::anonymous()));
    assert_eq!(http.stateless(call("admin", json!({}))).send().await.status, 403);
}

#[tokio::test]
async fn anonymous_callers_count_by_address() {
    let http = who(Access::anonymous());
    for (peer, expected) in [
        ("192.0.2.7", "anonymous:192.0.2.7"),
        ("::ffff:192.0.2.7", "anonymous:192.0.2.7"),
        ("2001:db8:1:2:3:4:5:6", "anonymous:2001:db8:1:2::/64"),
        ("unknown", "anonymous"),
    ] {
        assert_eq!(account(http.peer(peer)).await, expected);
    }
}

#[tokio::test]
async fn only_a_trusted_proxy_says_who_an_anonymous_caller_is() {
    let proxies = ["10.0.0.0/8", " 2001:db8:ffff::/48"].map(|range| range.parse().unwrap());
    let http = who(Access::anonymous().trusted_proxies(proxies));
    for (peer, headers, expected) in [
        ("192.0.2.7", "", Ok("192.0.2.7")),
        ("10.1.2.3", "x-forwarded-for: 192.0.2.7", Ok("192.0.2.7")),
        (
            "::ffff:10.1.2.3",
            "x-forwarded-for: forged, 198.51.100.1, 192.0.2.7:4711, 10.9.9.9",
            Ok("192.0.2.7"),
        ),
        ("10.1.2.3", "x-forwarded-for: 198.51.100.1|x-forwarded-for: 192.0.2.7", Ok("192.0.2.7")),
        (
            "2001:db8:ffff::1",
            r#"forwarded: for=x, proto=https;For="[2001:db8:1::7]:80""#,
            Ok("2001:db8:1::/64"),
        ),
        ("10.1.2.3", "x-forwarded-for: 192.0.2.7, 10.9.9.9|x-real-ip: 10.9.9.9", Ok("192.0.2.7")),
        ("10.1.2.3", "x-forwarded-for: 192.0.2.7|forwarded: proto=https;host=a", Ok("192.0.2.7")),
        ("10.1.2.3", "x-forwarded-for: 10.5.5.5, 10.9.9.9", Ok("10.5.5.5")),
        ("10.1.2.3", "x-forwarded-for: 198.51.100.1|x-real-ip: 192.0.2.7", Err("different callers")),
        ("10.1.2.3", "x-forwarded-for: 198.51.100.1, unknown", Err("names no address")),
        ("11.0.0.1", "x-forwarded-for: 192.0.2.7", Err("does not trust")),
    ] {
        let pairs = headers.split('|').filter_map(|header| header.split_once(": "));
        let request = pairs.fold(http.peer(peer), |request, (name, value)| request.also(name, value));
        match expected {
            Ok(address) => assert_eq!(account(request).await, format!("anonymous:{address}"), "{headers}"),
            Err(reason) => {
                let answer = request.send().await;
                assert!(answer.status == 403 && answer.text.contains(reason), "{headers}: {answer:?}");
            }
        }
    }
    for text in ["", "localhost", "10.0.0.0/33", "10.0.0.0/", "::/129"] {
        assert!(text.parse::<AddressRange>().is_err(), "{text}");
    }
}

#[tokio::test]
async fn a_forwarded_anonymous_request_is_refused_until_a_proxy_is_trusted() {
    let listening = listen(Lab::new().server.http(Access::anonymous())).await;
    let mut stream = TcpStream::connect(listening.address).await.unwrap();
    let request = "POST /mcp HTTP/1.1\r\nHost: a\r\nConnection: close\r\nX-Forwarded-For: 192.0.2.7\r\n\r\n";
    stream.write_all(request.as_bytes()).await.unwrap();
    assert!(read_all(stream).await.starts_with("HTTP/1.1 403"));
}

#[tokio::test]
async fn local_access_serves_only_this_machine_and_says_why_not() {
    let http = who(Access::local());
    for (peer, host) in [("127.0.0.1", "LOCALHOST"), ("::1", "[::1]:80"), ("::ffff:127.0.0.1", "127.0.0.1:1")]
    {
        assert_eq!(account(http.peer(peer).header("host", host)).await, "local");
    }
    for (request, reason) in [
        (http.peer("192.0.2.7"), "another machine"),
        (http.peer("unknown"), "cannot see the peer's address"),
        (http.header("x-forwarded-for", "127.0.0.1"), "proxy"),
        (http.header("forwarded", "for=192.0.2.7"), "proxy"),
        (http.header("x-real-ip", "192.0.2.7"), "proxy"),
        (http.header("host", "example.com"), "`Host`"),
        (http.header("host", "localhost.example.com:80"), "`Host`"),
        (http.header("host", "localhost:80@example.com"), "`Host`"),
        (http.at("http://example.com/mcp"), "`Host`"),
        (http.without("host"), "`Host`"),
    ] {
        let answer = request.send().await;
        assert!(answer.status == 403 && answer.text.contains(reason), "{reason}: {answer:?}");
    }
}

#[tokio::test]
async fn a_page_of_an_origin_that_is_not_allowed_is_refused() {
    let http = who(Access::anonymous());
    for (origin, host, status) in [
        ("http://localhost:5173", "127.0.0.1:3000", 200),
        ("http://localhost:5173", "api.example.com", 403),
        ("https://example.com", "localhost", 403),
        ("http://example.com", "example.com", 403),
        ("null", "localhost", 403),
    ] {
        let answer = http.header("origin", origin).header("host", host).send().await;
        assert_eq!(
            (answer.status, answer.header("access-control-allow-origin")),
            (status, ""),
            "{origin} {host}"
        );
    }
}

#[tokio::test]
async fn an_allowed_origin_gets_cors_headers_on_every_answer() {
    let origin = "https://app.example.com";
    let service =
        Lab::new().server.http(Access::authenticator(Tokens)).allow_origins(["https://App.example.com/"]);
    let http = Http::new(service).header("origin", origin).stateless(call("read", json!({})));
    let wanted = "authorization, mcp-param-region";
    let preflight = http.method("OPTIONS").header("access-control-request-headers", wanted).send().await;
    assert_eq!((preflight.status, preflight.header("access-control-allow-headers")), (204, wanted));
    assert_eq!(preflight.header("access-control-allow-origin"), origin);
    for (request, status) in [(http.clone(), 401), (as_holder(&http, "ann"), 200)] {
        let answer = request.send().await;
        assert_eq!((answer.status, answer.header("access-control-allow-origin")), (status, origin));
        assert!(answer.header("access-control-expose-headers").contains("Mcp-Session-Id"));
        assert_eq!(answer.header("vary"), "Origin");
    }
    assert_eq!(
        http.header("origin", "https://app.example.com:8443").method("OPTIONS").send().await.status,
        403
    );
}

#[tokio::test]
async fn the_service_mounts_in_an_axum_app_at_the_root_and_under_a_prefix() {
    let server = Lab::new().server;
    let service = server.http(Access::local());
    let app = Router::new().nest_service("/lab", service.clone()).fallback_service(service);
    let (listener, address) = loopback().await;
    let calls = async {
        for (path, language) in [("/mcp", "en"), ("/lab/mcp", "en"), ("/lab/es/mcp", "es")] {
            let answer = read_all(dial(address, path, "language", json!({})).await).await;
            assert!(answer.contains(&format!(r#""text":"{language}""#)), "{answer}");
        }
    };
    toolcat::http::serve(listener, app, &[server], calls).await.unwrap();
}

#[tokio::test]
async fn under_axums_own_server_local_access_is_closed_until_it_is_told_the_peer() {
    let blind = Lab::new().server.http(Access::local());
    let told =
        blind.clone().peer_from(|request| Some(request.extensions.get::<ConnectInfo<SocketAddr>>()?.ip()));
    let access =
        Access::local().socket_from(|request| Some(request.extensions.get::<ConnectInfo<SocketAddr>>()?.0));
    let app = Router::new().nest_service("/blind", blind).nest_service("/told", told);
    let app = app.nest_service("/socket", Lab::new().server.http(access));
    let (listener, address) = loopback().await;
    tokio::spawn(
        axum::serve(listener, app.into_make_service_with_connect_info::<SocketAddr>()).into_future(),
    );
    for (path, status) in
        [("/blind/mcp", "HTTP/1.1 403"), ("/told/mcp", "HTTP/1.1 200"), ("/socket/mcp", "HTTP/1.1 200")]
    {
        assert!(read_all(dial(address, path, "language", json!({})).await).await.starts_with(status));
    }
}

#[tokio::test]
async fn local_access_takes_http_1_0_for_a_proxy() {
    let listening = listen(Lab::new().server.http(Access::local())).await;
    let mut stream = TcpStream::connect(listening.address).await.unwrap();
    stream.write_all(b"POST /mcp HTTP/1.0\r\nHost: 127.0.0.1\r\nContent-Length: 0\r\n\r\n").await.unwrap();
    assert!(read_all(stream).await.starts_with("HTTP/1.0 403"));
}
