//! Endpoints that list only the built-in tools, and callers who narrow an endpoint by URL.

use serde_json::{Value, json};
use toolcat::http::Access;
use toolcat::{Caller, Client, Server};

use crate::access::{Tokens, as_holder};
use crate::lab::{Lab, bundle, echoing};
use crate::transports::{Http, call, request, with_progress};

const SETTINGS: &str = "
format: 1
name: library
languages: [en, bg, es, uk]
endpoints:
  mcp: {exclude: [elsewhere]}
  find: {discovery: true, exclude: [elsewhere]}
  reading: {discovery: true, effects: [read], language: uk}
  mild: {discovery: true, effects: [write], language: bg}
  spanish: {discovery: true, language: es}
";

const TOOLS: [(&str, &str); 7] = [
    (
        "books/books_search",
        "effect: read\ndescription: {en: Finds books by title., bg: Намира книги по заглавие., \
         es: Busca libros por título., uk: Шукає книжки за назвою.}",
    ),
    (
        "books/loans/lendCopy",
        "effect: write\ntags: [desk]\ninput: {properties: {days: {type: integer, description: The deadline.}}}\n\
         description: {en: Lends a copy to a reader., bg: Заема екземпляр на читател., \
         es: Presta un ejemplar a un lector., uk: Видає примірник читачеві.}",
    ),
    ("shelves/shelves_clear", "effect: destructive\ndescription: Empties a shelf. 清空书架"),
    (
        "shelves/shelves_audit",
        "effect: read\nscopes: [audit]\ntags: [desk]\ndescription: Counts secret stock.",
    ),
    ("search_tools", "effect: read\ndescription: Looks for hammers."),
    ("elsewhere", "effect: read\ndescription: Counts secret stock."),
    ("hidden", "effect: read\nvisibility: internal\ndescription: Counts secret stock."),
];

fn catalog() -> toolcat_codegen::internal::model::Catalog {
    let manifests = TOOLS.map(|(path, keys)| {
        (format!("tools/{path}.yaml"), format!("name: {}\n{keys}", path.rsplit('/').next().unwrap()))
    });
    let files = [&[("catalog.yaml".to_owned(), SETTINGS.to_owned())], &manifests[..]].concat();
    toolcat_codegen::internal::load_texts(&files).unwrap_or_else(|report| panic!("{report}")).catalog
}

fn library() -> Server {
    echoing(toolcat_codegen::internal::emit::bundle(&catalog()))
}

fn client(endpoint: &str) -> Client {
    library().client().with_endpoint(endpoint).unwrap()
}

fn names(tools: &Value) -> Vec<&str> {
    tools.as_array().unwrap().iter().map(|tool| tool["name"].as_str().unwrap()).collect()
}

async fn search(client: &Client, query: &str) -> Value {
    client.call("search_tools", json!({"query": query})).await.unwrap().structured["tools"].take()
}

#[tokio::test]
async fn the_list_is_small_and_its_hints_say_what_the_calls_can_do() {
    let mut lists = Vec::new();
    for endpoint in ["find", "reading", "mild", "spanish"] {
        let list = Value::from(client(endpoint).list_tools().await.unwrap());
        assert!(list.to_string().len() < 4000 && !list.to_string().contains("discovery."), "{list}");
        lists.push(list);
    }
    assert_eq!(names(&lists[0]), ["call_read_tool", "call_write_tool", "describe_tool", "search_tools"]);
    assert_eq!(lists[0][0]["annotations"], json!({"readOnlyHint": true}));
    assert_eq!(lists[0][1]["annotations"], json!({"readOnlyHint": false, "destructiveHint": true}));
    assert_eq!(names(&lists[1]), ["call_read_tool", "describe_tool", "search_tools"]);
    assert!(lists[1][2]["description"].as_str().unwrap().starts_with("Знаходить інструменти library"));
    assert_eq!(names(&lists[2]), ["call_write_tool", "describe_tool", "search_tools"]);
    assert_eq!(lists[2][0]["annotations"]["destructiveHint"], false);

    let catalog = catalog();
    let exported =
        toolcat_codegen::internal::emit::listing::discovery_list(&catalog, &catalog.endpoints[1], 0);
    assert_eq!(exported.to_value(), lists[0]);
    let pages = toolcat_codegen::internal::emit::export(&catalog);
    let home = pages.iter().find(|file| file.path == "docs/en/index.md").unwrap();
    assert!(String::from_utf8_lossy(&home.bytes).contains("`/find` lists only a few built-in tools"));
}

#[tokio::test]
async fn a_search_takes_any_language_and_any_form_of_a_word() {
    let client = client("spanish");
    for (query, expected) in [
        ("I want to find a book", "books_search"),
        ("намери книга", "books_search"),
        ("TITULO del libro", "books_search"),
        ("шукати книжку", "books_search"),
        ("видати примірники", "lendCopy"),
        ("lending", "lendCopy"),
        ("encontrar", "books_search"),
        ("знайти", "books_search"),
        ("lendcopy", "lendCopy"),
        ("deadline", "lendCopy"),
        ("loans", "lendCopy"),
        ("书架", "shelves_clear"),
        ("shelves_clear", "shelves_clear"),
    ] {
        assert_eq!(search(&client, query).await[0]["name"], expected, "{query}");
    }
    assert_eq!(search(&client, "zebra ?!").await, json!([]));
    let hit = json!({
        "name": "lendCopy", "summary": "Presta un ejemplar a un lector.", "effect": "write", "call_with": "call_write_tool",
    });
    assert_eq!(search(&client, "reader").await, json!([hit]));
    let first = client.call("search_tools", json!({"query": "", "limit": "2"})).await.unwrap().structured;
    assert_eq!((names(&first["tools"]), &first["total"]), (vec!["books_search", "elsewhere"], &json!(6)));
}

#[tokio::test]
async fn a_description_is_the_entry_that_a_plain_endpoint_lists() {
    let described = client("find").call("describe_tool", json!({"name": "lendCopy"})).await.unwrap();
    let entry = client("mcp").list_tools().await.unwrap().swap_remove(1);
    assert_eq!(described.structured, json!({"tool": entry, "call_with": "call_write_tool"}));
}

#[tokio::test]
async fn nothing_outside_the_endpoint_or_the_scopes_is_found_or_called() {
    assert_eq!(names(&search(&client("find"), "secret stock").await), ["shelves_audit"]);
    let narrow = client("find").with_caller(Caller::local().with_scopes(["other"]));
    assert_eq!(search(&narrow, "secret stock").await, json!([]));
    let ask = async |tool, name| narrow.call(tool, json!({"name": name})).await;
    let unknown = ask("describe_tool", "missing").await.unwrap();
    assert_eq!(unknown.error_code(), Some("INVALID_ARGUMENTS"));
    for name in ["elsewhere", "hidden", "shelves_audit", "describe_tool"] {
        assert!(!names(&search(&narrow, name).await).contains(&name));
        assert!(!names(&search(&narrow, "").await).contains(&name));
        assert_eq!(ask("describe_tool", name).await.unwrap(), unknown);
        match name {
            "shelves_audit" => {
                assert!(ask("call_read_tool", name).await.unwrap_err().message.contains("audit."))
            }
            _ => assert_eq!(ask("call_read_tool", name).await.unwrap(), unknown),
        }
    }
    let http = as_holder(&Http::new(library().http(Access::authenticator(Tokens))), "bob").at("/find");
    let refused = http.stateless(call("call_read_tool", json!({"name": "shelves_audit"}))).send().await;
    let challenge = r#"Bearer error="insufficient_scope", scope="audit""#;
    assert_eq!((refused.status, refused.header("www-authenticate")), (403, challenge));
    assert!(client("mcp").call("call_read_tool", json!({"name": "books_search"})).await.is_err());
}

#[tokio::test]
async fn each_call_tool_takes_only_its_own_effect() {
    let client = client("find");
    for (tool, right, wrong) in [
        ("books_search", "call_read_tool", "call_write_tool"),
        ("search_tools", "call_read_tool", "call_write_tool"),
        ("lendCopy", "call_write_tool", "call_read_tool"),
        ("shelves_clear", "call_write_tool", "call_read_tool"),
    ] {
        assert_eq!(client.call(right, json!({"name": tool})).await.unwrap().text(), "{}");
        let refused = client.call(wrong, json!({"name": tool})).await.unwrap();
        assert!(refused.is_error && refused.text().contains(right), "{refused:?}");
    }
}

#[tokio::test]
async fn arguments_are_repaired_and_checked_at_both_levels() {
    let client = client("find");
    let lend = async |arguments: Value| client.call("call_write_tool", arguments).await.unwrap();
    assert_eq!(
        lend(json!({"name": "lendCopy", "arguments": r#"{"days":"3"}"#})).await.text(),
        r#"{"days":3}"#
    );
    for (arguments, path) in [
        (json!({"name": "lendCopy", "days": 3}), "/days"),
        (json!({"name": "lendCopy", "arguments": [3]}), "/arguments"),
        (json!({"name": "lendCopy", "arguments": {"dais": 3}}), "/dais"),
        (json!({}), "/name"),
    ] {
        assert_eq!(lend(arguments).await.structured["details"]["validation_errors"][0]["path"], path);
    }
}

#[tokio::test]
async fn a_call_has_its_targets_result_price_and_limits_once() {
    let (direct, relayed) = (Lab::new(), Lab::new());
    let finder = relayed.server.client().with_endpoint("find").unwrap();
    for (tool, via, arguments) in [
        ("read", "call_read_tool", json!({"work": 2, "progress": [5]})),
        ("write", "call_write_tool", json!({"work": 1})),
        ("read", "call_read_tool", json!({"then": "fail", "item_id": "a"})),
        ("read", "call_read_tool", json!({"work": []})),
        ("media", "call_read_tool", json!({})),
        ("account", "call_read_tool", json!({})),
    ] {
        finder.call("search_tools", json!({"query": tool})).await.unwrap();
        finder.call("describe_tool", json!({"name": tool})).await.unwrap();
        let result = finder.call(via, json!({"name": tool, "arguments": arguments})).await.unwrap();
        assert_eq!(result, direct.server.client().call(tool, arguments).await.unwrap());
    }
    let entries = relayed.entries().await;
    assert_eq!((entries.len(), entries), (2, direct.entries().await));

    let session = Http::local(&relayed.server).at("/find").session("2025-11-25").await;
    let held = with_progress(call("call_read_tool", json!({"name": "single", "arguments": {"hold": true}})));
    let started = relayed.counts().started;
    tokio::spawn(session.json(held).send());
    relayed.until(|counts| counts.started > started).await;
    let second = session.json(call("single", json!({}))).send().await;
    assert_eq!(second.result()["structuredContent"]["code"], "SESSION_BUSY");
}

#[tokio::test]
async fn a_url_narrows_the_list_the_search_and_the_calls_and_never_widens_them() {
    let http = as_holder(&Http::new(library().http(Access::authenticator(Tokens))), "bob");
    for (query, expected) in [
        ("", &["books_search", "lendCopy", "search_tools", "shelves_clear"][..]),
        ("tools=lendCopy,elsewhere,hidden,shelves_audit,missing", &["lendCopy"]),
        ("groups=books", &["books_search", "lendCopy"]),
        ("groups=books%2Floans&groups=book", &["lendCopy"]),
        ("tags=desk&tools=shelves_clear", &["lendCopy", "shelves_clear"]),
        ("effects=write,+destructive&exclude=lendCopy", &["shelves_clear"]),
        ("groups=books&effects=read", &["books_search"]),
        ("tools=", &[]),
    ] {
        let [plain, finder] = ["mcp", "find"].map(|path| http.at(format!("/{path}?{query}").leak()));
        let listed = plain.stateless(request("tools/list", json!({}))).send().await.result();
        assert_eq!(names(&listed["tools"]), expected, "{query}");
        let found = finder.stateless(call("search_tools", json!({"query": ""}))).send().await.result();
        assert_eq!(names(&found["structuredContent"]["tools"]), expected, "{query}");
        for name in TOOLS.map(|(path, _)| path.rsplit('/').next().unwrap()) {
            let ran = async |http: &Http, tool, arguments| {
                http.stateless(call(tool, arguments)).send().await.json()["result"]["content"][0]["text"]
                    == "{}"
            };
            let relayed = ran(&finder, "call_read_tool", json!({"name": name})).await
                || ran(&finder, "call_write_tool", json!({"name": name})).await;
            assert_eq!(
                [ran(&plain, name, json!({})).await, relayed],
                [expected.contains(&name); 2],
                "{query} {name}"
            );
        }
    }
    let reading = http.at("/find?effects=read").stateless(request("tools/list", json!({})));
    assert!(!reading.send().await.text.contains(r#""name":"call_write_tool""#));
}

#[tokio::test]
async fn a_slip_in_a_url_that_would_leave_too_many_tools_is_refused() {
    let http = Http::local(&echoing(bundle("", &["erase"]))).stateless(call("erase", json!({})));
    for (path, named) in
        [("/mcp?effect=read", "`effect`"), ("/mcp?effects=Read", "`Read`"), ("/mcp?exclude=eraze", "`eraze`")]
    {
        let answer = http.at(path).send().await;
        assert!(answer.status == 400 && answer.text.contains(named), "{answer:?}");
    }
}
