//! Programs that make a call: a command for curl, and scripts for the official SDKs.
//!
//! Each starts with a prelude that has the address and the credentials. Where a server serves the site, a
//! script replaces the prelude with the one that fits that server.

use std::collections::BTreeSet;

use toolcat_spec::Kind;
use toolcat_spec::http::TokenSource;
use toolcat_spec::wire::STATELESS_REVISION;

use crate::json::Json;
use crate::model::{Catalog, Tool};

/// What goes in each language's fence, in the order of [`preludes`].
pub const LANGUAGES: [&str; 3] = ["sh", "ts", "python"];

pub fn method(kind: Kind) -> &'static str {
    match kind {
        Kind::Resource => "resources/read",
        Kind::Prompt => "prompts/get",
        _ => "tools/call",
    }
}

/// The headers in which back ends want each caller's own credential.
pub fn credential_headers(catalog: &Catalog) -> BTreeSet<&str> {
    let names = catalog.backends.iter().filter_map(|backend| match &backend.token {
        TokenSource::Header(name) => Some(name.as_str()),
        _ => None,
    });
    names.collect()
}

/// The start of a program in each language. Secrets come from the environment.
pub fn preludes(catalog: &Catalog, address: &str, has_token: bool) -> [String; 3] {
    let mut headers = [Vec::new(), Vec::new(), Vec::new()];
    let mut add = |each: [String; 3]| headers.iter_mut().zip(each).for_each(|(all, header)| all.push(header));
    if has_token {
        add([
            r#""Authorization: Bearer $TOKEN""#.into(),
            "Authorization: `Bearer ${process.env.TOKEN}`".into(),
            r#""Authorization": f"Bearer {os.environ['TOKEN']}""#.into(),
        ]);
    }
    for name in credential_headers(catalog) {
        add([
            format!(r#"'{}: '"$CREDENTIAL""#, in_quotes(name)),
            format!("{}: `${{process.env.CREDENTIAL}}`", Json::from(name)),
            format!(r#"{}: os.environ["CREDENTIAL"]"#, Json::from(name)),
        ]);
    }
    let ([for_curl, for_typescript, for_python], url) = (headers, Json::from(address));
    let options = String::from_iter(for_curl.iter().map(|header| format!("  -H {header} \\\n")));
    let (headers, init) = match &for_typescript[..] {
        [] => (String::new(), ""),
        all => (format!("const headers = {{ {} }};\n", all.join(", ")), ", { requestInit: { headers } }"),
    };
    let typescript = format!(
        r#"import {{ Client, StreamableHTTPClientTransport }} from "@modelcontextprotocol/client";

const url = new URL({url});
{headers}const client = new Client({{ name: "example", version: "1.0.0" }});
await client.connect(new StreamableHTTPClientTransport(url{init}));

"#
    );
    let python = match for_python.join(", ").as_str() {
        "" => format!(
            "import asyncio

from mcp import Client

URL = {url}


async def main() -> None:
    async with Client(URL) as client:
"
        ),
        headers => format!(
            "import asyncio
import os

import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

URL = {url}
HEADERS = {{{headers}}}


async def main() -> None:
    async with (
        httpx2.AsyncClient(headers=HEADERS, timeout=300) as http,
        Client(streamable_http_client(URL, http_client=http)) as client,
    ):
"
        ),
    };
    [format!("curl '{}' \\\n{options}", in_quotes(address)), typescript, python]
}

/// Text for a shell's single quotes.
fn in_quotes(text: &str) -> String {
    text.replace('\'', r"'\''")
}

/// Whether a client must repeat some arguments in headers, which an SDK does and a reader would not.
fn mirrors_arguments(tool: &Tool) -> bool {
    let mut found = false;
    tool.input.walk(&mut |schema| found |= schema.get("x-mcp-header").is_some());
    found
}

pub fn curl(prelude: &str, tool: &Tool, params: &Json) -> Option<String> {
    let name = in_quotes(params.entries().first().filter(|_| !mirrors_arguments(tool))?.1.as_str()?);
    let member =
        |(key, value): &(String, Json)| format!("\n      \"{key}\": {},", in_quotes(&value.to_string()));
    let (method, members) = (method(tool.kind), String::from_iter(params.entries().iter().map(member)));
    Some(format!(
        r#"{prelude}  -H 'Content-Type: application/json' \
  -H 'Accept: application/json, text/event-stream' \
  -H 'MCP-Protocol-Version: {STATELESS_REVISION}' \
  -H 'Mcp-Method: {method}' \
  -H 'Mcp-Name: {name}' \
  -d '{{
    "jsonrpc": "2.0", "id": 1, "method": "{method}",
    "params": {{{members}
      "_meta": {{
        "io.modelcontextprotocol/protocolVersion": "{STATELESS_REVISION}",
        "io.modelcontextprotocol/clientCapabilities": {{}}
      }}
    }}
  }}'"#
    ))
}

/// `request` is the call's `params` as JSON, which TypeScript reads as it is.
pub fn typescript(prelude: &str, tool: &Tool, request: &str) -> String {
    let (call, shown) = match tool.kind {
        Kind::Resource => ("readResource", "contents"),
        Kind::Prompt => ("getPrompt", "messages"),
        _ => ("callTool", if tool.output.is_some() { "structuredContent" } else { "content" }),
    };
    format!(
        "{prelude}const result = await client.{call}({request});\nconsole.log(result.{shown});\nawait client.close();"
    )
}

pub fn python(prelude: &str, tool: &Tool, params: &Json) -> String {
    let (call, shown) = match tool.kind {
        Kind::Resource => ("read_resource", "contents"),
        Kind::Prompt => ("get_prompt", "messages"),
        _ => ("call_tool", if tool.output.is_some() { "structured_content" } else { "content" }),
    };
    // The SDK learns from the list which arguments to repeat.
    let list = if mirrors_arguments(tool) { "        await client.list_tools()\n" } else { "" };
    let line = |(_, value): &(String, Json)| format!("            {},\n", python_literal(value, 3));
    let arguments = String::from_iter(params.entries().iter().map(line));
    format!(
        "{prelude}{list}        result = await client.{call}(\n{arguments}        )\n        print(result.{shown})\n\n\n\
         asyncio.run(main())"
    )
}

/// A value that starts on a line of this many indents, with a line for each of its members.
fn python_literal(value: &Json, depth: usize) -> String {
    let block = |open: &str, members: Vec<String>, close: &str| {
        let indent = "    ".repeat(depth);
        let lines = String::from_iter(members.iter().map(|member| format!("\n{indent}    {member},")));
        if members.is_empty() { [open, close].concat() } else { format!("{open}{lines}\n{indent}{close}") }
    };
    let nested = |value| python_literal(value, depth + 1);
    match value {
        Json::Null => "None".into(),
        Json::Bool(true) => "True".into(),
        Json::Bool(false) => "False".into(),
        Json::Number(_) | Json::String(_) => value.to_string(),
        Json::Array(items) => block("[", items.iter().map(nested).collect(), "]"),
        Json::Object(entries) => {
            let entries =
                entries.iter().map(|(key, value)| format!("{}: {}", Json::from(key.as_str()), nested(value)));
            block("{", entries.collect(), "}")
        }
    }
}
