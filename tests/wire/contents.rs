//! Resources, prompts, their completion, and apps.

use serde_json::{Value, json};

use crate::desk::Desk;
use crate::lab::Lab;
use crate::transports::{Answer, HANDSHAKE, Http, call, request};

async fn ask(http: &Http, method: &str, params: Value) -> Answer {
    http.stateless(request(method, params)).send().await
}

async fn read(http: &Http, uri: &str) -> Answer {
    ask(http, "resources/read", json!({"uri": uri})).await
}

async fn prompt(http: &Http, name: &str, arguments: Value) -> Answer {
    ask(http, "prompts/get", json!({"name": name, "arguments": arguments})).await
}

async fn names(http: &Http, method: &str, key: &str) -> Vec<Value> {
    let list = ask(http, method, json!({})).await.result();
    list[key].as_array().unwrap().iter().map(|entry| entry["name"].clone()).collect()
}

#[tokio::test]
async fn a_catalog_of_tools_has_empty_lists() {
    let http = Http::local(&Lab::new().server);
    for (method, key) in [
        ("resources/list", "resources"),
        ("resources/templates/list", "resourceTemplates"),
        ("prompts/list", "prompts"),
    ] {
        assert_eq!(ask(&http, method, json!({})).await.result()[key], json!([]));
        for revision in HANDSHAKE {
            assert_eq!(
                http.session(revision).await.json(request(method, json!({}))).send().await.result(),
                json!({key: []})
            );
        }
    }
    let capabilities = ask(&http, "server/discover", json!({})).await.result()["capabilities"].take();
    assert_eq!(capabilities, json!({"tools": {"listChanged": true}}));
}

#[tokio::test]
async fn lists_show_what_the_token_may_use() {
    let desk = Desk::new();
    assert_eq!(
        names(&desk.http("ann"), "resources/list", "resources").await,
        ["chart.ui", "offers", "terms"]
    );
    assert_eq!(
        names(&desk.http("bob"), "resources/list", "resources").await,
        ["chart.ui", "offers", "rota", "terms"]
    );
    assert_eq!(
        names(&desk.http("ann"), "resources/templates/list", "resourceTemplates").await,
        ["book", "file"]
    );
    let prompts = ask(&desk.http("ann"), "prompts/list", json!({})).await.result();
    let arguments = json!([{"name": "genre", "description": "A genre.", "required": true}, {"name": "count", "required": false}]);
    assert_eq!(prompts["prompts"][0]["arguments"], arguments);
    assert_eq!(read(&desk.http("ann"), "desk://rota").await.status, 403);
    assert_eq!(
        read(&desk.http("ann"), "desk://offers").await.json()["error"]["data"]["code"],
        "PLAN_REQUIRED"
    );
    // Neither kind can be called as the other.
    assert!(
        !names(&desk.http("ann"), "tools/list", "tools")
            .await
            .iter()
            .any(|name| name.to_string().contains('/'))
    );
    for name in ["prompts/review", "resources/terms", "resources/book.complete"] {
        assert_eq!(desk.http("ann").stateless(call(name, json!({}))).send().await.fault().1, -32602);
    }
    assert_eq!(prompt(&desk.http("ann"), "greet", json!({})).await.fault().1, -32602);
}

#[tokio::test]
async fn a_static_resource_is_in_the_endpoints_language() {
    let http = Desk::new().http("ann");
    for (http, text) in [(http.clone(), "# Terms {of use}\n"), (http.at("/uk/mcp"), "# Умови\n")] {
        let contents = json!([{"uri": "desk://terms", "mimeType": "text/markdown", "text": text}]);
        assert_eq!(read(&http, "desk://terms").await.result()["contents"], contents);
    }
}

#[tokio::test]
async fn a_template_has_typed_arguments_a_price_and_a_rate() {
    let desk = Desk::new();
    let http = desk.http("ann");
    let result = read(&http, "desk://books/7?view=full").await.result();
    let contents = json!([{"uri": "desk://books/7?view=full", "mimeType": "application/json", "text": r#"{"id":7,"view":"full"}"#}]);
    assert_eq!(result["contents"], contents);
    assert_eq!((&result["cacheScope"], &result["ttlMs"]), (&json!("private"), &json!(0)));
    for (uri, code) in [
        ("desk://books/seven", "INVALID_ARGUMENTS"),
        ("desk://books/7?view=none", "INVALID_ARGUMENTS"),
        ("desk://books/0", "NO_BOOK"),
    ] {
        let error = read(&http, uri).await.json()["error"].take();
        assert_eq!((&error["code"], &error["data"]["code"]), (&json!(-32602), &json!(code)), "{uri}");
    }
    read(&http, "desk://books/8").await.result();
    let error = read(&http, "desk://books/9").await.json()["error"]["data"].take();
    assert_eq!((&error["code"], &error["retryable"]), (&json!("RATE_LIMITED"), &json!(true)));
    assert_eq!(desk.spent("ann").await, 2);
}

#[tokio::test]
async fn a_uri_cannot_lead_a_handler_out_of_a_folder() {
    let desk = Desk::new();
    let (http, session) = (desk.http("ann"), desk.http("ann").session("2025-11-25").await);
    assert_eq!(
        read(&http, "desk://files/a/b%20c").await.result()["contents"][0]["text"],
        r#"{"path":"a/b c"}"#
    );
    let image = json!({"uri": "desk://files/a.png", "mimeType": "image/png", "blob": "AQID"});
    assert_eq!(read(&http, "desk://files/a.png").await.result()["contents"][0], image);
    for path in ["../x", "a/../../x", "%2e%2E/x", "a%5C..%5Cx", "/etc/x", "%2Fetc", "a%00", "%ff", ""] {
        let uri = format!("desk://files/{path}");
        assert_eq!(read(&http, &uri).await.fault().1, -32602, "{path}");
        assert_eq!(
            session.json(request("resources/read", json!({"uri": uri}))).send().await.fault().1,
            -32002
        );
    }
    assert_eq!(desk.done(), 2);
}

#[tokio::test]
async fn a_prompt_is_filled_in_or_made_by_its_handler() {
    let desk = Desk::new();
    let http = desk.http("ann");
    let message = |role: &str, text: &str| json!({"role": role, "content": {"type": "text", "text": text}});
    let filled = prompt(&http, "recommend", json!({"genre": "novel"})).await.result();
    assert_eq!(filled["messages"], json!([message("user", "Name 3 of novel. Use scan.")]));
    let filled =
        prompt(&http.at("/uk/mcp"), "recommend", json!({"genre": "poetry", "count": "5"})).await.result();
    assert_eq!(filled["messages"], json!([message("user", "Назви 5: poetry. Скористайся scan.")]));
    for arguments in [json!({}), json!({"genre": "law"}), json!({"genre": "novel", "count": "many"})] {
        assert_eq!(prompt(&http, "recommend", arguments).await.fault().1, -32602);
    }
    let made = prompt(&http, "review", json!({"text": "{genre}"})).await.result();
    assert_eq!(made["messages"], json!([message("user", "{genre}"), message("assistant", "What for?")]));
    assert_eq!(desk.spent("ann").await, 2);
}

#[tokio::test]
async fn completion_comes_from_an_enum_or_a_handler_and_is_free() {
    let desk = Desk::new();
    let complete = async |reference: &Value, name: &str, value: &str| {
        let params = json!({"ref": reference, "argument": {"name": name, "value": value}});
        ask(&desk.http("ann"), "completion/complete", params).await.json()
    };
    let prompt = json!({"type": "ref/prompt", "name": "recommend"});
    let template = json!({"type": "ref/resource", "uri": "desk://books/{id}{?view}"});
    for (reference, name, typed, values) in [
        (&prompt, "genre", "P", json!(["poetry", "Prose"])),
        (&prompt, "count", "", json!([])),
        (&template, "view", "s", json!(["short"])),
    ] {
        assert_eq!(complete(reference, name, typed).await["result"]["completion"]["values"], values);
    }
    let many = complete(&template, "id", "4").await["result"]["completion"].take();
    assert_eq!((&many["values"][99], &many["values"][100]), (&json!("499"), &Value::Null));
    assert_eq!((&many["total"], &many["hasMore"]), (&json!(150), &json!(true)));
    assert_eq!(
        complete(&json!({"type": "ref/prompt", "name": "none"}), "a", "").await["error"]["code"],
        -32602
    );
    assert_eq!(desk.spent("ann").await, 0);
}

#[tokio::test]
async fn a_tool_points_to_its_app_which_has_its_policy() {
    let http = Desk::new().http("ann");
    let tools = ask(&http, "tools/list", json!({})).await.result()["tools"].take();
    let chart = tools.as_array().unwrap().iter().find(|tool| tool["name"] == "chart").unwrap();
    assert_eq!(chart["_meta"], json!({"ui": {"resourceUri": "ui://lab/chart.html"}}));
    let csp =
        json!({"connectDomains": ["https://api.example.com"], "resourceDomains": [], "frameDomains": []});
    let app = json!({
        "uri": "ui://lab/chart.html",
        "mimeType": "text/html;profile=mcp-app",
        "text": "<!doctype html><p>{a chart}</p>",
        "_meta": {"ui": {"csp": csp, "prefersBorder": true}},
    });
    assert_eq!(read(&http, "ui://lab/chart.html").await.result()["contents"], json!([app]));
}
