//! The site at `/docs`.

use std::fs;
use std::future::pending;
use std::net::SocketAddr;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use toolcat::http::{Access, Docs, HttpService};
use toolcat::{Bounds, Failure, Reply, ServerBuilder, Store};
use toolcat_codegen::internal::emit;
use tower_service::Service;

use crate::{LIBRARY, files, load, server};

/// Serves each service under its prefix, until the test ends.
pub async fn listen(services: impl IntoIterator<Item = (&str, HttpService)>) -> SocketAddr {
    let mount = |app: axum::Router, (prefix, service)| app.nest_service(prefix, service);
    let app = services.into_iter().fold(axum::Router::new(), mount);
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap();
    tokio::spawn(toolcat::http::serve(listener, app, &[], pending()));
    address
}

/// The whole response to a request with this method and path, these headers and this body.
async fn ask(address: SocketAddr, line: &str, headers: &str, body: &str) -> String {
    let mut stream = TcpStream::connect(address).await.unwrap();
    let length = body.len();
    let request = format!(
        "{line} HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\nContent-Length: {length}\r\n{headers}\r\n{body}"
    );
    stream.write_all(request.as_bytes()).await.unwrap();
    let mut response = String::new();
    stream.read_to_string(&mut response).await.unwrap();
    response
}

#[track_caller]
fn assert_answer(response: &str, status: u16, part: &str) {
    assert!(response.starts_with(&format!("HTTP/1.1 {status}")) && response.contains(part), "{response}");
}

#[tokio::test]
async fn a_folder_is_served_and_nothing_beside_it() {
    let export = tempfile::tempdir().unwrap();
    fs::create_dir_all(export.path().join("site/en")).unwrap();
    for path in ["site/en/index.html", "site/en/a b.md", "site/.private", "private.md"] {
        fs::write(export.path().join(path), format!("This is {path}.")).unwrap();
    }
    let service = server(&load(LIBRARY)).http(Access::local()).docs(Docs::folder(export.path().join("site")));
    let address = listen([("/api", service)]).await;
    let cases = [
        ("GET /api/docs/en/", 200, "This is site/en/index.html."),
        ("HEAD /api/docs/en/index.html", 200, "content-type: text/html; charset=utf-8"),
        ("GET /api/docs/en/a%20b.md?x=1", 200, "content-type: text/markdown"),
        ("GET /api/docs/en", 308, "location: ./en/"),
        ("POST /api/docs/en/", 405, "allow: GET, HEAD"),
        ("GET /api/docs/gone.html", 404, "no such page"),
        ("GET /api/docs/.private", 404, "no such page"),
        ("GET /api/docs/../private.md", 404, "no such page"),
        ("GET /api/docs/en/%2e%2e%2f%2e%2e/private.md", 404, "no such page"),
        ("GET /api/docs/%", 404, "no such page"),
    ];
    for (line, status, part) in cases {
        assert_answer(&ask(address, line, "", "").await, status, part);
    }
    let absolute = format!("GET /api/docs/{}", export.path().join("private.md").display());
    assert_answer(&ask(address, &absolute, "", "").await, 404, "no such page");
}

#[tokio::test]
async fn unread_pages_are_held_to_the_bound_on_responses() {
    let site = tempfile::tempdir().unwrap();
    for name in ["large.html", "404.html"] {
        fs::write(site.path().join(name), "a".repeat(200_000)).unwrap();
    }
    let echo = |_, arguments: toolcat::Value| async move {
        Ok::<_, Failure>(Reply::Content(arguments.to_string().into()))
    };
    let builder = ServerBuilder::from_fn(emit::bundle(&load(LIBRARY)), echo).without_guards();
    // A quarter of it is for the site, which is room for one of these pages.
    let bounds = Bounds { response_memory: 1_000_000, ..Bounds::default() };
    let server = builder.store(Store::memory()).bounds(bounds).build().unwrap();
    let mut service = server.http(Access::anonymous()).docs(Docs::folder(site.path()));
    for (path, status) in [("/docs/large.html", 200), ("/docs/gone.html", 404)] {
        let mut get = || {
            let request = axum::http::Request::get(path).header("Host", "localhost");
            service.call(request.body(axum::body::Body::empty()).unwrap())
        };
        let unread = get().await.unwrap();
        assert_eq!(unread.status(), status);
        assert_eq!(get().await.unwrap().status(), 503, "{path}");
        drop(unread);
        assert_eq!(get().await.unwrap().status(), status);
    }
}

#[tokio::test]
async fn the_site_needs_no_token_and_local_access_keeps_it_local() {
    let catalog = load(LIBRARY);
    let (server, docs) = (server(&catalog), Docs::files(files(&catalog, "site/")));
    let tokens = server.http(Access::authenticator(toolcat::Store::memory())).docs(docs.clone());
    let address = listen([("/tokens", tokens), ("/local", server.http(Access::local()).docs(docs))]).await;
    assert_answer(&ask(address, "GET /tokens/docs", "", "").await, 308, "location: ./docs/");
    assert_answer(&ask(address, "GET /tokens/docs/", "", "").await, 200, "City Library");
    assert_answer(&ask(address, "POST /tokens/mcp", "", "").await, 401, "access token");
    assert_answer(&ask(address, "GET /local/docs/", "Via: 1.1 proxy\r\n", "").await, 403, "only local");
}

#[tokio::test]
async fn the_request_for_curl_works() {
    let catalog = load(LIBRARY);
    let page = files(&catalog, "docs/").remove("en/tools/books_lend.md").unwrap();
    let command = page.split_once("```sh").unwrap().1.split_once("```").unwrap().0;
    let quoted: Vec<_> = command.split('\'').skip(1).step_by(2).collect();
    let ["https://library.example/mcp", headers @ .., body] = &quoted[..] else { panic!("{command}") };
    let address = listen([("/api", server(&catalog).http(Access::local()))]).await;
    let response = ask(address, "POST /api/mcp", &(headers.join("\r\n") + "\r\n"), body).await;
    assert_answer(&response, 200, r#""text":"{}""#);
}

#[tokio::test]
async fn the_catalogs_own_site_may_call_it_unless_access_is_local() {
    let server = server(&load(LIBRARY));
    let address =
        listen([("/open", server.http(Access::anonymous())), ("/local", server.http(Access::local()))]).await;
    for (prefix, origin, status) in
        [("open", "library", 204), ("open", "other", 403), ("local", "library", 403)]
    {
        let origin = format!("Origin: https://{origin}.example\r\n");
        assert_answer(&ask(address, &format!("OPTIONS /{prefix}/mcp"), &origin, "").await, status, "");
    }
}

#[tokio::test]
async fn only_a_local_reader_is_told_what_is_wrong_with_a_watched_catalog() {
    let fault = std::sync::Arc::new(Some("tools/internal.yaml:1".to_owned()).into());
    let docs = Docs::files([("index.html", "")]).watched("1".into(), fault);
    let address = listen([("/api", server(&load(LIBRARY)).http(Access::anonymous()).docs(docs))]).await;
    assert_answer(&ask(address, "GET /api/docs/server.js", "", "").await, 200, r#""fault":"tools/internal"#);
    assert_answer(
        &ask(address, "GET /api/docs/server.js", "Via: 1.1 proxy\r\n", "").await,
        200,
        r#""fault":"""#,
    );
}
