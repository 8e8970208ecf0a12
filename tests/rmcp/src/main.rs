//! Lists a server's tools and calls some with rmcp. It reads the plan and prints the reports that
//! `tests/node/drive.ts` describes.

use std::error::Error;
use std::process::Stdio;

use rmcp::model::ProtocolVersion;
use rmcp::service::{ClientLifecycleMode, ClientServiceExt};
use rmcp::transport::StreamableHttpClientTransport;
use rmcp::transport::streamable_http_client::StreamableHttpClientTransportConfig;
use serde_json::{Value, from_value, json};
use tokio::process::Command;

async fn drive(name: &str, plan: &Value) -> Result<Value, Box<dyn Error>> {
    let lifecycle = match name {
        "rmcp-legacy" => ClientLifecycleMode::Initialize,
        _ => ClientLifecycleMode::Discover { preferred_versions: vec![ProtocolVersion::V_2026_07_28] },
    };
    let mut server = None;
    let client = if let Some(url) = plan["url"].as_str() {
        let mut config = StreamableHttpClientTransportConfig::with_uri(url);
        config.auth_header = from_value(plan["token"].clone())?;
        let http = reqwest::Client::builder().no_proxy().build()?;
        ().serve_with_lifecycle(StreamableHttpClientTransport::with_client(http, config), lifecycle).await?
    } else {
        let command: Vec<String> = from_value(plan["command"].clone())?;
        let child = Command::new(&command[0])
            .args(&command[1..])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let child = server.insert(child);
        let pipes = child.stdout.take().zip(child.stdin.take()).ok_or("the server has no pipes")?;
        ().serve_with_lifecycle(pipes, lifecycle).await?
    };
    let tools: Vec<_> = client.list_all_tools().await?.into_iter().map(|tool| tool.name).collect();
    let mut calls = Vec::new();
    for call in plan["calls"].as_array().into_iter().flatten() {
        calls.push(match client.call_tool(from_value(call.clone())?).await {
            Ok(result) => json!({"result": result}),
            Err(error) => json!({"error": error.to_string()}),
        });
    }
    client.cancel().await?;
    if let Some(mut server) = server {
        server.wait().await?;
    }
    Ok(json!({"client": name, "tools": tools, "calls": calls}))
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let plan: Value = serde_json::from_reader(std::io::stdin())?;
    let mut reports = Vec::new();
    for name in from_value::<Vec<String>>(plan["clients"].clone())? {
        reports.push(drive(&name, &plan).await?);
    }
    println!("{}", Value::from(reports));
    Ok(())
}
