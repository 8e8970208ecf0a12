//! Where arguments go, and that they go nowhere else.

use serde_json::{Value, json};
use toolcat::{Backend, Call, Caller, Failure, HandlerFn, Reply, ServerBuilder};

use crate::mock::*;

const BOOK: &str = "input: {required: [id], properties: {id: {}, q: {}, n: {type: integer, default: 5}}}";

#[tokio::test]
async fn the_short_form_places_arguments_by_the_method() {
    let arguments = json!({"id": 7.0, "q": "Їж & a=b"});
    for method in ["GET", "HEAD", "DELETE"] {
        let seen = sent(&format!("http: {method} /books/{{id}}\n{BOOK}"), arguments.clone()).await;
        assert_eq!(seen.line, format!("{method} /api/books/7?n=5&q=%D0%87%D0%B6%20%26%20a%3Db"));
        assert_eq!((seen.body.len(), seen.header("content-type")), (0, None));
    }
    let seen = sent(&format!("http: post /books/{{id}}\n{BOOK}"), arguments.clone()).await;
    assert_eq!((&*seen.line, seen.json()), ("POST /api/books/7", json!({"n": 5, "q": "Їж & a=b"})));
    assert_eq!(seen.header("content-type"), Some("application/json"));
    assert_eq!(seen.header("authorization"), Some(&*format!("Bearer {TOKEN}")));
    assert_eq!(seen.header("toolcat-account"), None);

    let seen = sent(&format!("http: PATCH /books/{{id}}\n{BOOK}"), json!({"id": 1, "q": null})).await;
    assert_eq!(seen.json(), json!({"q": null}), "a patch gets no defaults");
    let seen = sent("http: POST /reindex", json!({})).await;
    assert_eq!((seen.header("content-length"), seen.header("content-type")), (Some("0"), None));
}

#[tokio::test]
async fn defaults_are_filled_in_at_any_depth() {
    let tool = "http: POST /\ninput: {properties: {a: {default: {}, properties: {b: {default: 1}}}, \
        list: {items: {properties: {c: {default: 2}, again: {$ref: '#'}}}}}}";
    let seen = sent(tool, json!({"list": [{}, {"c": 3}]})).await;
    assert_eq!(seen.json(), json!({"a": {"b": 1}, "list": [{"c": 2}, {"c": 3}]}));
}

#[tokio::test]
async fn each_style_is_written_as_openapi_defines_it() {
    let (list, object) = (json!(["a,b", "c"]), json!({"R": 1, "G": 2}));
    for (place, style, explode, of_list, of_object) in [
        ("path", "simple", false, "/a%2Cb,c", "/G,2,R,1"),
        ("path", "simple", true, "/a%2Cb,c", "/G=2,R=1"),
        ("path", "label", false, "/.a%2Cb,c", "/.G,2,R,1"),
        ("path", "label", true, "/.a%2Cb.c", "/.G=2.R=1"),
        ("path", "matrix", false, "/;v=a%2Cb,c", "/;v=G,2,R,1"),
        ("path", "matrix", true, "/;v=a%2Cb;v=c", "/;G=2;R=1"),
        ("query", "form", true, "/?v=a%2Cb&v=c", "/?G=2&R=1"),
        ("query", "form", false, "/?v=a%2Cb,c", "/?v=G,2,R,1"),
        ("query", "spaceDelimited", false, "/?v=a%2Cb%20c", "/?v=G%202%20R%201"),
        ("query", "pipe_delimited", false, "/?v=a%2Cb%7Cc", "/?v=G%7C2%7CR%7C1"),
        ("query", "deep_object", true, "/?v%5B0%5D=a%2Cb&v%5B1%5D=c", "/?v%5BG%5D=2&v%5BR%5D=1"),
    ] {
        let path = if place == "path" { "/{v}" } else { "/" };
        let tool = format!(
            "http: {{request: 'GET {path}', {place}: {{v: {{style: {style}, explode: {explode}}}}}}}\n\
             input: {{required: [v], properties: {{v: {{}}}}}}"
        );
        for (value, target) in [(&list, of_list), (&object, of_object)] {
            assert_eq!(sent(&tool, json!({"v": value})).await.line, format!("GET /api{target}"));
        }
    }
}

#[tokio::test]
async fn a_whole_body_is_json_text_or_bytes() {
    for (body, value, media_type, bytes) in [
        ("type: application/json-patch+json", json!([1]), "application/json-patch+json", &b"[1]"[..]),
        ("format: form", json!({"a": "b c"}), "application/x-www-form-urlencoded", b"a=b%20c"),
        ("format: text", json!("a\nb"), "text/plain; charset=utf-8", b"a\nb"),
        ("format: binary", json!("AP8="), "application/octet-stream", &[0, 255]),
    ] {
        let tool = format!("http: {{request: PUT /x, body: {{argument: q, {body}}}}}\n{BOOK}");
        let seen = sent(&tool, json!({"id": 1, "q": value})).await;
        assert_eq!(seen.line, "PUT /api/x?id=1&n=5");
        assert_eq!((seen.header("content-type"), &*seen.body), (Some(media_type), bytes));
    }
}

#[tokio::test]
async fn a_multipart_body_has_a_part_for_each_value() {
    let tool = "http: {request: POST /x, body: {format: multipart, fields: {scan: {style: file, filename: name}}}}\n\
        input: {properties: {scan: {}, name: {}, meta: {}, tags: {}}}";
    let arguments =
        json!({"scan": "aGk", "name": "../a\"\r\nX: y.pdf", "meta": {"a": 1}, "tags": ["p", "q"]});
    let seen = sent(tool, arguments).await;
    let boundary =
        seen.header("content-type").unwrap().strip_prefix("multipart/form-data; boundary=").unwrap();
    let expected = "--B\nContent-Disposition: form-data; name=\"scan\"; filename=\"a%22%0D%0AX: y.pdf\"\n\
        Content-Type: application/octet-stream\n\nhi\n\
        --B\nContent-Disposition: form-data; name=\"meta\"\nContent-Type: application/json\n\n{\"a\":1}\n\
        --B\nContent-Disposition: form-data; name=\"tags\"\n\np\n\
        --B\nContent-Disposition: form-data; name=\"tags\"\n\nq\n--B--\n";
    assert_eq!(String::from_utf8_lossy(&seen.body).replace(boundary, "B"), expected.replace('\n', "\r\n"));
}

#[tokio::test]
async fn no_argument_leaves_its_path_segment() {
    let mock = Mock::ok().await;
    let server = mock.serve("", &format!("rate: 4/minute\nhttp: GET /books/{{id}}/pages\n{BOOK}"));
    for id in
        ["..", ".", "", " ", "a/b", "../x", "//x", "a\\b", "%2e%2E", ".%2e", "a%2Fb", "..;", "a\n", "\0"]
    {
        let result = call(&server, json!({"id": id})).await;
        assert_eq!(result.structured["details"]["validation_errors"][0]["path"], "/id", "{id:?}");
    }
    for id in [json!(null), json!([]), json!([".."])] {
        assert_eq!(call(&server, json!({"id": id})).await.error_code(), Some("INVALID_ARGUMENTS"));
    }
    assert!(mock.take().is_empty());
    // The refused calls have left room in the rate for these.
    for (id, segment) in [("a?b#c", "a%3Fb%23c"), ("@x:1", "%40x%3A1"), ("1%", "1%25"), ("a..b", "a..b")] {
        call(&server, json!({"id": id})).await;
        assert_eq!(mock.take()[0].line, format!("GET /api/books/{segment}/pages?n=5"));
    }

    let server = mock.serve("", &format!("http: GET /files/.{{id}}\n{BOOK}"));
    assert!(call(&server, json!({"id": "."})).await.is_error);
    let server = mock.serve(
        "",
        &format!("http: {{request: 'GET /{{id}}', path: {{id: {{style: encoded_path}}}}}}\n{BOOK}"),
    );
    assert!(call(&server, json!({"id": "a/../b"})).await.is_error);
    call(&server, json!({"id": "a/b"})).await;
    assert_eq!(Vec::from_iter(mock.take().into_iter().map(|seen| seen.line)), ["GET /api/a%2Fb?n=5"]);
}

#[tokio::test]
async fn no_argument_adds_a_header_or_replaces_a_parameter() {
    let mock = Mock::ok().await;
    let tool = "http: {request: GET /x, query: {tenant: {value: a}}, headers: {X-Note: note}}\n\
        input: {additionalProperties: true, properties: {note: {}, filter: {}}}";
    let server = mock.serve("backend: {auth: {query: key}}", tool);
    for arguments in [
        json!({"note": "a\r\nX-Admin: 1"}),
        json!({"filter": {"tenant": "b"}}),
        json!({"filter": {"Key[]": "b"}}),
        json!({"tenant": "b"}),
        json!({"key": "b"}),
    ] {
        assert_eq!(call(&server, arguments).await.error_code(), Some("INVALID_ARGUMENTS"));
    }
    call(&server, json!({"note": "hi", "filter": {"a&tenant": "b"}})).await;
    let [seen] = mock.take().try_into().unwrap();
    assert_eq!(seen.line, format!("GET /api/x?tenant=a&a%26tenant=b&key={TOKEN}"));
    assert_eq!((seen.header("x-note"), seen.header("authorization")), (Some("hi"), None));
}

#[tokio::test]
async fn the_manuals_catalog_sends_what_it_says() {
    let page = include_str!("../../docs/http-tools.md");
    let blocks = page.split("```yaml\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    let files = ["tools/a.yaml", "tools/b.yaml", "tools/c.yaml", "catalog.yaml"].into_iter().zip(blocks);
    let catalog = toolcat_codegen::internal::load_texts(&Vec::from_iter(files)).unwrap().catalog;
    let mock = Mock::ok().await;
    let server = builder(toolcat_codegen::internal::emit::bundle(&catalog), &mock.url).build().unwrap();
    let client = server.client().with_caller(Caller::new("ada é", "tok_1").with_plan("pro"));
    client.call("books_get", json!({"id": 7})).await.unwrap();
    let book = json!({"shelf_id": 2, "title": "A B", "tags": ["x", "y"], "dry_run": true, "key": "k"});
    client.call("books_add", book).await.unwrap();

    let [get, add] = mock.take().try_into().unwrap();
    assert_eq!(get.line, "GET /books/7?language=en");
    assert_eq!(add.line, "POST /shelves/2/books?dry-run=true&tags=x,y&api-version=2.10");
    assert_eq!(add.body, b"title=A%20B");
    assert_eq!(
        ["idempotency-key", "x-api-key", "toolcat-account", "toolcat-plan", "toolcat-token-id"]
            .map(|name| add.header(name)),
        ["k", TOKEN, "ada%20%C3%A9", "pro", "tok_1"].map(Some)
    );
    for file in toolcat_codegen::internal::emit::export(&catalog) {
        let is_public = !file.path.starts_with("rust/") && !file.path.starts_with("bundle/");
        assert!(!(is_public && String::from_utf8_lossy(&file.bytes).contains("/shelves/")), "{}", file.path);
    }
}

#[tokio::test]
async fn handlers_and_two_back_ends_mix_in_one_server() {
    let files = [
        ("catalog.yaml", "{format: 1, name: mixed, backends: {billing: {auth: basic}}}"),
        ("tools/a.yaml", "{name: a, description: A., http: GET /a}"),
        ("tools/b.yaml", "{name: b, description: B., http: {request: GET /b, backend: billing}}"),
        ("tools/c.yaml", "{name: c, description: C.}"),
    ];
    let bundle = toolcat_codegen::internal::emit::bundle(
        &toolcat_codegen::internal::load_texts(&files).unwrap().catalog,
    );
    let handler: HandlerFn<()> =
        |_: Call, _| Ok(Box::pin(async { Ok::<_, Failure>(Reply::Content("by hand".into())) }));
    let (main, billing) = (Mock::ok().await, Mock::ok().await);
    let builder =
        |url: &str| ServerBuilder::new(bundle.clone(), (), &[("c", handler)]).backend(Backend::new(url));
    assert!(builder(&main.url).build().unwrap_err().to_string().contains("set MIXED_BILLING_URL"));
    for url in ["ftp://127.0.0.1/secret", "http://ada:secret@127.0.0.1", "http://127.0.0.1/?key=secret"] {
        let error = builder(url).build().unwrap_err().to_string();
        assert!(error.contains("address") && !error.contains("secret"), "{error}");
    }

    let server =
        builder(&main.url).named_backend("billing", Backend::new(&billing.url).token("a:b")).build().unwrap();
    for (tool, text) in [("a", "{}"), ("b", "{}"), ("c", "by hand")] {
        assert_eq!(server.client().call(tool, json!({})).await.unwrap().text(), text);
    }
    assert_eq!(main.take()[0].header("authorization"), None);
    assert_eq!(billing.take()[0].header("authorization"), Some("Basic YTpi"));
}

#[tokio::test]
async fn an_argument_that_no_url_can_hold_is_refused_before_anything_is_sent() {
    let mock = Mock::ok().await;
    let tool = "effect: write\nhttp: DELETE /x\ninput: {properties: {q: {type: string}}}";
    let server = mock.serve("backend: {auth: {query: key}}", tool);
    let room = 65_534 - format!("{}/api/x?q=&key={TOKEN}", mock.url).len();
    assert_eq!(call(&server, json!({"q": "a".repeat(room)})).await.error_code(), None);
    let result = call(&server, json!({"q": "a".repeat(room + 1)})).await;
    assert_eq!((result.error_code(), mock.take().len()), (Some("INVALID_ARGUMENTS"), 1));
    assert_eq!(result.structured["details"]["retry_safe"], true);
}

#[tokio::test]
async fn a_form_of_very_many_members_is_sent_unless_two_of_them_clash() {
    let mock = Mock::ok().await;
    let tool =
        "http: {request: POST /x, body: {format: form}}\ninput: {type: object, additionalProperties: true}";
    let server = mock.serve("", tool);
    let mut members: Value =
        (0..20_000).map(|at| (format!("a{at}"), json!({format!("x{at}"): at}))).collect();
    assert_eq!(call(&server, members.clone()).await.error_code(), None);
    let body = String::from_utf8(mock.take().remove(0).body).unwrap();
    assert_eq!((body.split('&').count(), body.split('&').next_back()), (20_000, Some("x9999=9999")));
    members["last"] = json!({"A19999[]": 1});
    assert_eq!(call(&server, members).await.error_code(), Some("INVALID_ARGUMENTS"));
}

#[tokio::test]
async fn a_key_that_a_host_adds_is_not_forwarded() {
    for input in ["{properties: {q: {}}}", "{properties: {q: {}}, additionalProperties: true}"] {
        let seen =
            sent(&format!("http: GET /x\ninput: {input}"), json!({"q": "a", "toolCallId": "c1"})).await;
        assert_eq!(seen.line, "GET /api/x?q=a");
    }
}

#[tokio::test]
async fn a_key_reaches_the_back_end_as_the_accounts_own_and_only_where_the_binding_says() {
    let arguments = json!({"idempotency_key": "k", "n": 1});
    let tool = |http: &str| format!("idempotency: true\ninput: {{properties: {{n: {{}}}}}}\nhttp: {http}");
    let mock = Mock::ok().await;
    let server = mock.serve("", &tool("POST /a"));
    for account in ["ada", "ada", "grace"] {
        let client = server.client().with_caller(toolcat::Caller::new(account, "key"));
        assert!(!client.call("t", arguments.clone()).await.unwrap().is_error);
    }
    let [ada, grace] = mock.take().try_into().unwrap();
    assert_ne!(ada.header("idempotency-key").unwrap(), grace.header("idempotency-key").unwrap());
    assert_eq!(ada.body, br#"{"n":1}"#);

    let placed =
        sent(&tool("{request: POST /a, headers: {X-Request-Id: idempotency_key}}"), arguments.clone()).await;
    assert_eq!(
        (placed.header("x-request-id").map(str::len), placed.header("idempotency-key")),
        (Some(32), None)
    );
    let read = sent(&tool("GET /a"), arguments).await;
    assert_eq!((&*read.line, read.header("idempotency-key")), ("GET /api/a?n=1", None));
}

#[tokio::test]
async fn callers_who_share_an_account_and_bring_their_own_credentials_do_not_share_keys() {
    let mock = Mock::ok().await;
    let server = mock.serve("backend: {auth: {from_header: X-Token}}", "http: POST /a");
    let service = server.http(toolcat::http::Access::anonymous());
    for token in ["one", "two", "two"] {
        post(&service, &[("x-token", token), ("idempotency-key", "k")], "{}").await;
    }
    assert_eq!(mock.take().len(), 2);
}
