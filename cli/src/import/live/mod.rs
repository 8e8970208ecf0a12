//! Asks a running MCP server for its tools, resources and prompts, in whichever revision of the protocol it speaks.

mod http;
mod stdio;

use std::collections::HashSet;
use std::ffi::OsString;
use std::time::Duration;

use serde_json::{Value, json};
use toolcat_codegen::internal::json::Json;
use toolcat_spec::wire::STATELESS_REVISION;

use self::http::Http;
use self::stdio::Stdio;
use super::bounds::MAX_BYTES;
use crate::console;
use crate::failure::{Failure, Outcome};

const WITH_HANDSHAKE: &str = "2025-11-25";
const MAX_PAGES: usize = 10_000;

#[derive(clap::Args)]
#[command(next_help_heading = "Live server")]
#[group(id = "live")]
pub struct Options {
    /// Run SOURCE as a command, and ask it over stdio
    #[arg(long)]
    stdio: bool,
    /// The bearer token for a server at a URL
    #[arg(long, env = "TOOLCAT_IMPORT_TOKEN", hide_env_values = true)]
    token: Option<String>,
    /// A further header for a server at a URL. It can be repeated
    #[arg(long = "header", value_name = "NAME: VALUE")]
    headers: Vec<String>,
    /// How many seconds to wait for each answer
    #[arg(long, value_name = "SECONDS", default_value_t = 60, value_parser = clap::value_parser!(u64).range(1..=3600))]
    timeout: u64,
}

/// Why a request gave no result.
enum Miss {
    /// The server answered, and did not take it. It may speak another revision.
    Refused(String),
    Failed(String),
}

trait Transport {
    /// Sends a message, and waits for its response if it has an id. `version` is the agreed revision.
    fn send(&mut self, message: &Value, version: Option<&str>) -> Result<Option<Json>, Miss>;
}

impl Options {
    /// The name and the text of a source that is not a file.
    pub fn fetch(&self, source: &[OsString], tools_only: bool) -> Outcome<Option<(String, Vec<u8>)>> {
        let timeout = Duration::from_secs(self.timeout);
        let is_url = |text: &&str| {
            ["http://", "https://"].iter().any(|scheme| text.to_ascii_lowercase().starts_with(scheme))
        };
        let (name, read) = match source.first().and_then(|first| first.to_str()).filter(is_url) {
            _ if self.stdio => {
                let mut server = Stdio::start(source, timeout)?;
                (server.name.clone(), lists(&mut server, tools_only))
            }
            Some(url) if source.len() == 1 => {
                let mut server = Http::new(url, self.token.as_deref(), &self.headers, timeout)?;
                (
                    server.name(),
                    if server.is_a_file() { server.download() } else { lists(&mut server, tools_only) },
                )
            }
            _ => return Ok(None),
        };
        match read {
            Ok(bytes) => Ok(Some((name, bytes))),
            // The words may be the server's, and must not reach a terminal as commands.
            Err(Miss::Refused(cause) | Miss::Failed(cause)) => Err(Failure::Error(format!(
                "cannot import from {name}: {}",
                cause.replace(char::is_control, " ")
            ))),
        }
    }
}

struct Client<'t> {
    transport: &'t mut dyn Transport,
    version: Option<String>,
    requests: u64,
    /// What the server says that it has.
    capabilities: Option<Json>,
}

/// The lists beside that of tools: the capability that has each, its method, and its key in a result.
const OTHER_LISTS: [(&str, &str, &str); 3] = [
    ("resources", "resources/list", "resources"),
    ("resources", "resources/templates/list", "resourceTemplates"),
    ("prompts", "prompts/list", "prompts"),
];

/// All its lists, as one JSON object.
fn lists(transport: &mut dyn Transport, tools_only: bool) -> Result<Vec<u8>, Miss> {
    let mut client = Client { transport, version: None, requests: 0, capabilities: None };
    let refusal = client.shake_hands()?;
    let tools = list(&mut client, "tools/list", "tools");
    if refusal.is_some() && !tools_only && !matches!(tools, Err(Miss::Failed(_))) {
        let introduction = client.request("server/discover", json!({})).ok();
        client.capabilities = introduction.and_then(|mut it| it.remove("capabilities"));
    }
    let capabilities = client.capabilities.take().filter(|_| !tools_only).unwrap_or(Json::Null);
    let others = Vec::from_iter(OTHER_LISTS.iter().filter(|it| capabilities.get(it.0).is_some()));
    let tools = match (tools, refusal) {
        (Err(Miss::Refused(_)), _) if !others.is_empty() && capabilities.get("tools").is_none() => {
            "[]".into()
        }
        (Err(Miss::Refused(cause)), Some(first)) if cause != first => {
            return Err(Miss::Failed(format!("{first}; and {cause}")));
        }
        (tools, _) => tools?,
    };
    let mut text = format!("{{\"tools\": {tools}");
    for (_, method, key) in others {
        match list(&mut client, method, key) {
            // Many servers with resources have no templates, and do not know the method.
            Err(Miss::Refused(cause)) if cause.ends_with("(-32601)") => {}
            Err(Miss::Refused(cause)) => {
                console::warning(console::harmless(&format!("left out a list, as {cause}")))
            }
            listed => text += &format!(",\n\"{key}\": {}", listed?),
        }
    }
    Ok((text + "}").into_bytes())
}

/// The entries of all pages, as one JSON array.
fn list(client: &mut Client<'_>, method: &str, key: &str) -> Result<String, Miss> {
    let (mut entries, mut bytes) = (Vec::new(), 0);
    let (mut cursor, mut cursors) = (None::<String>, HashSet::new());
    for _ in 0..MAX_PAGES {
        // An empty cursor is a cursor, but some servers end their list with one. Asked for it, those
        // refuse or start again.
        let may_be_over = cursor.as_deref() == Some("");
        let params = cursor.map_or_else(|| json!({}), |cursor| json!({"cursor": cursor}));
        let page = match client.request(method, params) {
            Err(Miss::Refused(cause)) if may_be_over && is_about_cursor(&cause) => {
                return Ok(as_array(&entries));
            }
            page => page?,
        };
        let Some(Json::Array(listed)) = page.get(key) else {
            return Err(Miss::Failed(format!("its answer to `{method}` has no `{key}`")));
        };
        let listed = Vec::from_iter(listed.iter().map(Json::to_string));
        cursor = page.get("nextCursor").and_then(Json::as_str).map(str::to_owned);
        let is_stuck = cursor.as_deref() == Some("") && listed.is_empty();
        if may_be_over && listed.first().map_or(is_stuck, |first| entries.contains(first)) {
            return Ok(as_array(&entries));
        }
        bytes += listed.iter().chain(&cursor).map(|text| text.len() as u64).sum::<u64>();
        entries.extend(listed);
        match &cursor {
            None => return Ok(as_array(&entries)),
            Some(_) if bytes > MAX_BYTES => return Err(too_large()),
            Some(cursor) if !cursor.is_empty() && !cursors.insert(cursor.clone()) => break,
            Some(_) => {}
        }
    }
    Err(Miss::Failed(format!("its list does not end: it repeats a cursor, or has over {MAX_PAGES} pages")))
}

fn is_about_cursor(refusal: &str) -> bool {
    refusal.ends_with("(-32602)") || refusal.to_ascii_lowercase().contains("cursor")
}

fn as_array(entries: &[String]) -> String {
    format!("[\n{}\n]", entries.join(",\n"))
}

impl Client<'_> {
    /// Agrees on a revision. Gives the refusal of a server that may have no handshake.
    fn shake_hands(&mut self) -> Result<Option<String>, Miss> {
        let client = json!({"name": "toolcat", "version": env!("CARGO_PKG_VERSION")});
        let hello = json!({"protocolVersion": WITH_HANDSHAKE, "capabilities": {}, "clientInfo": client});
        match self.request("initialize", hello) {
            Ok(mut answer) => {
                self.capabilities = answer.remove("capabilities");
                let version = answer.get("protocolVersion").and_then(Json::as_str).unwrap_or(WITH_HANDSHAKE);
                self.version = Some(version.to_owned());
                self.transport
                    .send(&json!({"jsonrpc": "2.0", "method": "notifications/initialized"}), Some(version))?;
                Ok(None)
            }
            Err(Miss::Refused(cause)) => {
                self.version = Some(STATELESS_REVISION.to_owned());
                Ok(Some(cause))
            }
            Err(failed) => Err(failed),
        }
    }

    fn request(&mut self, method: &str, mut params: Value) -> Result<Json, Miss> {
        if self.version.as_deref() == Some(STATELESS_REVISION) {
            params["_meta"] = json!({
                "io.modelcontextprotocol/protocolVersion": STATELESS_REVISION,
                "io.modelcontextprotocol/clientCapabilities": {},
            });
        }
        self.requests += 1;
        let request = json!({"jsonrpc": "2.0", "id": self.requests, "method": method, "params": params});
        let mut response = self.transport.send(&request, self.version.as_deref())?.unwrap_or(Json::Null);
        response.remove("result").ok_or_else(|| {
            let message = response.get("error").and_then(|error| error.get("message")?.as_str());
            let code = response.get("error").and_then(|error| error.get("code"));
            Miss::Refused(format!(
                "it refused `{method}`: {:.300}{}",
                message.unwrap_or("the answer has no result"),
                code.map(|code| format!(" ({:.12})", code.to_string())).unwrap_or_default()
            ))
        })
    }
}

/// Whether a message is the response to a request.
fn answers(message: &Json, request: &Value) -> bool {
    let id = message.get("id").map_or(Value::Null, Json::to_value);
    message.get("method").is_none()
        && (id == request["id"] || (id.is_null() && message.get("error").is_some()))
}

/// The answer to a server's own request, if the message is one. Only `ping` is served.
fn reply_to(message: &Json) -> Option<Value> {
    let id = message.get("id")?.to_value();
    Some(match message.get("method")?.as_str() {
        Some("ping") => json!({"jsonrpc": "2.0", "id": id, "result": {}}),
        _ => json!({"jsonrpc": "2.0", "id": id, "error": {"code": -32601, "message": "Method not found"}}),
    })
}

fn too_large() -> Miss {
    Miss::Failed(format!("it sends more than {} MiB", MAX_BYTES >> 20))
}

fn too_slow(timeout: Duration) -> Miss {
    Miss::Failed(format!("it gave no answer in {} s: `--timeout` waits longer", timeout.as_secs()))
}
