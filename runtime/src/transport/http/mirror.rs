//! The headers in which a stateless request repeats parts of its body, for proxies to route by.

use std::borrow::Cow;
use std::sync::OnceLock;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use http::{HeaderMap, HeaderName};
use serde_json::Value;
use toolcat_spec::Contract;
use toolcat_spec::pointer::escape;

use super::{UNREADABLE, header};
use crate::mcp::Protocol;
use crate::mcp::{Answer, Message, ProtocolError, Revision, code};

pub(super) const PROTOCOL_VERSION: HeaderName = HeaderName::from_static("mcp-protocol-version");
const METHOD: HeaderName = HeaderName::from_static("mcp-method");
const NAME: HeaderName = HeaderName::from_static("mcp-name");

const ANNOTATION: &str = "x-mcp-header";

/// For each tool, the arguments that its published schema marks with `x-mcp-header`.
pub(super) struct Mirrors(Vec<OnceLock<Vec<Mirror>>>);

struct Mirror {
    header: String,
    /// Where the argument is.
    pointer: String,
}

impl Mirrors {
    pub fn new(contract: &Contract) -> Self {
        Self(contract.tools.iter().map(|_| OnceLock::new()).collect())
    }

    /// Checks a stateless request's `_meta` and headers, in the order that the revision gives.
    pub fn check(
        &self,
        server: &Protocol,
        endpoint: usize,
        headers: &HeaderMap,
        message: &Message,
    ) -> Result<Revision, Answer> {
        let agree = |name: &str, agrees: bool| {
            let text = || format!("The `{name}` header is missing, malformed or unlike the body.");
            if agrees {
                Ok(())
            } else {
                Err(message.reject(ProtocolError::new(code::HEADER_MISMATCH, text())))
            }
        };
        let version = message.stated_version()?;
        agree("MCP-Protocol-Version", header(headers, PROTOCOL_VERSION) == Some(version))?;
        let revision = message.stateless_revision(version)?;
        agree("Mcp-Method", header(headers, METHOD) == Some(&message.method))?;
        let name = match &*message.method {
            "tools/call" | "prompts/get" => &message.params.name,
            "resources/read" => &message.params.uri,
            "tasks/get" | "tasks/update" | "tasks/cancel" => &message.params.other["taskId"],
            _ => &Value::Null,
        };
        let Some(name) = name.as_str() else { return Ok(revision) };
        agree("Mcp-Name", header(headers, NAME).and_then(decode).is_some_and(|sent| sent == name))?;
        let Some(tool) = server.served_tool(endpoint, name).filter(|_| message.method == "tools/call") else {
            return Ok(revision);
        };
        for mirror in self.0[tool].get_or_init(|| mirrors_in(server.env.catalog.listing(tool, 0))) {
            let argument = message.params.arguments.pointer(&mirror.pointer);
            agree(&mirror.header, repeats(header(headers, mirror.header.as_str()), argument))?;
        }
        Ok(revision)
    }
}

fn repeats(header: Option<&str>, argument: Option<&Value>) -> bool {
    let Some(argument) =
        argument.filter(|value| value.is_string() || value.is_number() || value.is_boolean())
    else {
        return header.is_none();
    };
    header.and_then(decode).is_some_and(|sent| match argument {
        Value::String(text) => sent == *text,
        Value::Number(number) if number.is_f64() => sent.parse().ok() == number.as_f64(),
        // Digit by digit, as two large integers can be one float.
        Value::Number(number) => {
            let (whole, fraction) = sent.split_once('.').unwrap_or((&sent, ""));
            let is_exact = |float: f64| float.abs() < (1_u64 << 53) as f64 && Some(float) == number.as_f64();
            (fraction.bytes().all(|digit| digit == b'0') && whole.parse().ok() == number.as_i128())
                || (sent.contains(['e', 'E']) && sent.parse().is_ok_and(is_exact))
        }
        other => sent == other.to_string(),
    })
}

/// A header's text, which comes as `=?base64?…?=` if a header could not hold it.
fn decode(value: &str) -> Option<Cow<'_, str>> {
    match value.strip_prefix("=?base64?").and_then(|rest| rest.strip_suffix("?=")) {
        Some(encoded) => String::from_utf8(STANDARD.decode(encoded).ok()?).ok().map(Cow::Owned),
        None => (value != UNREADABLE).then_some(value.into()),
    }
}

fn mirrors_in(listing: &str) -> Vec<Mirror> {
    let mut mirrors = Vec::new();
    if listing.contains(ANNOTATION) {
        collect(&serde_json::from_str::<Value>(listing).unwrap_or_default()["inputSchema"], "", &mut mirrors);
    }
    mirrors
}

fn collect(schema: &Value, pointer: &str, mirrors: &mut Vec<Mirror>) {
    for (name, property) in schema["properties"].as_object().into_iter().flatten() {
        let pointer = format!("{pointer}/{}", escape(name));
        collect(property, &pointer, mirrors);
        if let Some(suffix) = property[ANNOTATION].as_str() {
            mirrors.push(Mirror { header: format!("Mcp-Param-{suffix}"), pointer });
        }
    }
}
