//! The examples in the manifests, and so in the docs, are what the services really answer.

use serde_json::{Value, json};
use toolcat_test_support::repo_root;

use crate::client::{Client, json_of};
use crate::site::{Site, URL};

/// Runs each example of a catalog on a service of its own, and says how many there were.
async fn run_examples(name: &str, start: impl AsyncFn() -> (Site, Client)) -> usize {
    let catalog = toolcat_codegen::internal::load(repo_root().join("catalog").join(name)).unwrap().catalog;
    let mut count = 0;
    // A built-in tool's figures are an illustration, and a static text is its own example.
    for tool in catalog.tools.iter().filter(|tool| tool.is_authored() && tool.content.body.is_none()) {
        assert!(tool.title.is_some() && !tool.examples.is_empty(), "{}", tool.name);
        for example in &tool.examples {
            let (_site, client) = start().await;
            let expected = example.output.as_ref().unwrap().to_value();
            if let Some(template) = &tool.content.uri {
                let uri = template.replace("{slug}", example.input.get("slug").unwrap().as_str().unwrap());
                let read = json_of(&client.request("resources/read", json!({"uri": uri})).await);
                assert_eq!(read["result"]["contents"][0]["text"], expected);
                continue;
            }
            let answer = client.see_through(&tool.name, example.input.to_value()).await;
            answer.assert_fits(&client.tool(&tool.name).await);
            assert_eq!(unsigned(answer.output().clone()), unsigned(expected), "{}", tool.name);
            count += 1;
        }
    }
    count
}

/// An output without the part of a download link that depends on a random key.
fn unsigned(mut output: Value) -> Value {
    if let Some(Value::String(url)) = output.get_mut("download_url") {
        assert!(url.starts_with(URL), "{url}");
        url.truncate(url.rfind('.').unwrap());
    }
    output
}

#[tokio::test(start_paused = true)]
async fn every_paperoffice_example_gives_its_output() {
    let start = async || {
        let (site, client) = Site::paperoffice("free").await;
        (site, client.at("/chatgpt"))
    };
    assert!(run_examples("paperoffice", start).await >= 18);
}

#[tokio::test(start_paused = true)]
async fn every_publicwww_example_gives_its_output() {
    assert!(run_examples("publicwww", async || Site::publicwww("free").await).await >= 2);
}
