//! A client that calls a server without a socket.

use std::fmt;
use std::sync::Arc;

use serde_json::{Value, json};

use crate::channel::{Chunks, outbox};
use crate::mcp::{
    self, META_BALANCE, META_CAPABILITIES, META_COST, META_REPLAYED, META_VERSION, Peer, Revision, code,
};
use crate::{Answer, Caller, ProtocolError, Server, UnknownEndpoint};

/// Calls a server in this process, through the same validation, limits and encoding as any client.
///
/// It is one MCP session, which its clones share. Dropping the future of a call cancels the call.
#[derive(Clone)]
pub struct Client {
    server: Server,
    peer: Peer,
    answers: Option<Arc<AnswerFn>>,
}

type AnswerFn = dyn Fn(&str, &Value) -> Answer<Value> + Send + Sync;

/// The most rounds of questions for one call, in case the answers never fit.
const MOST_ROUNDS: usize = 16;

/// What a tool answered.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ToolResult {
    /// Whether the tool failed or the call was refused.
    pub is_error: bool,
    /// The content blocks.
    pub content: Vec<Value>,
    /// The output, the error object or the notice. Null if there are only content blocks.
    pub structured: Value,
    /// What the call cost, if it ran and the catalog states costs.
    pub cost: Option<u64>,
    /// The credits left, if the call ran and the catalog bills.
    pub balance: Option<u64>,
    /// Whether it is the result of an earlier call, which this one has repeated.
    pub is_replay: bool,
    /// The `params` of each progress notification.
    pub progress: Vec<Value>,
}

impl ToolResult {
    /// The text of the first content block, or nothing.
    pub fn text(&self) -> &str {
        self.content.first().and_then(|block| block["text"].as_str()).unwrap_or_default()
    }

    /// Whether it is a notice: the tool asks for more arguments, or goes on as a job.
    pub fn is_notice(&self) -> bool {
        // The text of any other structured result is its JSON.
        !self.is_error && self.structured.is_object() && !self.text().starts_with('{')
    }

    /// The error's code, if it is an error.
    pub fn error_code(&self) -> Option<&str> {
        self.structured["error_code"].as_str().filter(|_| self.is_error)
    }
}

impl Server {
    /// A client that calls the server without a socket, for tests. Each is one MCP session.
    pub fn client(&self) -> Client {
        Client { server: self.clone(), peer: Peer::local(), answers: None }
    }
}

impl Client {
    /// Calls as this caller, and not as the local one.
    #[must_use]
    pub fn with_caller(mut self, caller: Caller) -> Self {
        self.peer.caller = caller;
        self
    }

    /// Calls the endpoint of this name, and not the catalog's first.
    pub fn with_endpoint(mut self, name: &str) -> Result<Self, UnknownEndpoint> {
        self.peer.endpoint = self.server.endpoint(name)?;
        Ok(self)
    }

    /// Answers questions with this function, which gets a question's name and the `params` of its
    /// `elicitation/create`. That of `confirm` is named `confirm`. Without one, the client cannot be asked.
    #[must_use]
    pub fn with_answers(
        self,
        answer: impl Fn(&str, &Value) -> Answer<Value> + Send + Sync + 'static,
    ) -> Self {
        Self { answers: Some(Arc::new(answer)), ..self }
    }

    /// Reads a resource, and gives its `contents`. An error has the error object as its `data`.
    pub async fn read_resource(&self, uri: &str) -> Result<Vec<Value>, ProtocolError> {
        Ok(items(&mut self.request("resources/read", json!({"uri": uri})).await?.0["contents"]))
    }

    /// Gets a prompt, and gives its `messages`.
    pub async fn get_prompt(&self, name: &str, arguments: Value) -> Result<Vec<Value>, ProtocolError> {
        Ok(items(
            &mut self.request("prompts/get", json!({"name": name, "arguments": arguments})).await?.0["messages"],
        ))
    }

    /// The result of the job that this one tells of, once that has ended. Any other result is returned as it is.
    pub async fn finish_job(&self, mut result: ToolResult) -> Result<ToolResult, ProtocolError> {
        while result.is_notice() && result.structured["job_id"].is_string() {
            result = self.call("job_get", json!({"job_id": result.structured["job_id"]})).await?;
        }
        Ok(result)
    }

    /// The tools that this caller sees, as `tools/list` gives them.
    pub async fn list_tools(&self) -> Result<Vec<Value>, ProtocolError> {
        let (mut result, _) = self.request("tools/list", json!({})).await?;
        Ok(items(&mut result["tools"]))
    }

    /// Calls a tool. A refusal or the tool's own error is a result with `is_error`.
    pub async fn call(&self, tool: &str, arguments: Value) -> Result<ToolResult, ProtocolError> {
        let mut params = json!({"name": tool});
        params["arguments"] = arguments;
        let (mut result, progress) = self.request("tools/call", params).await?;
        Ok(ToolResult {
            is_error: result["isError"] == true,
            content: items(&mut result["content"]),
            structured: result["structuredContent"].take(),
            cost: result["_meta"][META_COST].as_u64(),
            balance: result["_meta"][META_BALANCE].as_u64(),
            is_replay: result["_meta"][META_REPLAYED] == true,
            progress,
        })
    }

    async fn request(&self, method: &str, mut params: Value) -> Result<(Value, Vec<Value>), ProtocolError> {
        let Some(answer) = &self.answers else { return self.send(method, params, json!({})).await };
        for _ in 0..MOST_ROUNDS {
            let (mut result, progress) =
                self.send(method, params.clone(), json!({"elicitation": {"form": {}, "url": {}}})).await?;
            let Some(questions) = result["inputRequests"].as_object() else { return Ok((result, progress)) };
            params["inputResponses"] =
                questions.iter().map(|(name, it)| (name, answer(name, &it["params"]).into_json())).collect();
            params["requestState"] = result["requestState"].take();
        }
        Err(ProtocolError::new(code::INVALID_PARAMS, "The answers do not fit their forms."))
    }

    async fn send(
        &self,
        method: &str,
        mut params: Value,
        capabilities: Value,
    ) -> Result<(Value, Vec<Value>), ProtocolError> {
        params["_meta"] = json!({META_VERSION: Revision::STATELESS.name(), META_CAPABILITIES: capabilities, "progressToken": 0});
        let mut request = json!({"jsonrpc": "2.0", "id": 0, "method": method});
        request["params"] = params;
        let (outbox, mut sent) = outbox();
        let peer = Peer { outbox: Some(outbox), ..self.peer.clone() };
        let handling = mcp::receive(&self.server.protocol, peer, request.to_string().as_bytes());
        let mut progress = Vec::new();
        let listen = async {
            while let Some(notification) = sent.recv().await {
                progress.push(decode(&notification)["params"].take());
            }
        };
        let (answer, ()) = tokio::join!(handling.finish(), listen);
        let mut response = answer.map(|answer| decode(&answer.chunks)).unwrap_or_default();
        match response["result"].take() {
            Value::Null => Err(serde_json::from_value(response["error"].take())
                .unwrap_or_else(|_| ProtocolError::new(code::PARSE_ERROR, "The answer could not be read."))),
            result => Ok((result, progress)),
        }
    }
}

fn decode(message: &Chunks) -> Value {
    serde_json::from_slice(&message.concat()).unwrap_or_default()
}

fn items(list: &mut Value) -> Vec<Value> {
    list.as_array_mut().map(std::mem::take).unwrap_or_default()
}

impl fmt::Debug for Client {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Client").field("server", &self.server).field("caller", &self.peer.caller).finish()
    }
}
