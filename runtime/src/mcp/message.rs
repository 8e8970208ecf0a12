//! What a client sends.

use serde_json::{Value, json};

use super::envelope::{Envelope, META_CAPABILITIES, META_VERSION, Meta, Params};
use super::{Answer, ProtocolError, Revision, Status, code};
use crate::Bounds;
use crate::digits;
use crate::json::{self, Expected, MAX_DEPTH, Unreadable};
use crate::mcp::Protocol;
use crate::text::shorten;

/// One HTTP body, or one line of stdio.
pub(crate) enum Incoming {
    Single(Message),
    Batch(Vec<Result<Message, Answer>>),
}

/// A request or a notification. A client's response reads as a notification with no method, whose
/// `params.other` is the whole response.
pub(crate) struct Message {
    /// Null for a notification.
    pub id: Value,
    pub method: String,
    pub params: Box<Params>,
}

impl Incoming {
    /// It takes the JSON values that it reads from `values_left`.
    pub fn parse(bytes: &[u8], bounds: &Bounds, values_left: &mut usize) -> Result<Self, Answer> {
        match json::parse::<Expected<Envelope, Expected<Envelope>>>(bytes, 0, values_left) {
            Ok(Expected::List(items)) if items.is_empty() => {
                Err(invalid(&Value::Null, "The batch is empty."))
            }
            Ok(Expected::List(items)) if items.len() > bounds.batch_messages => {
                Err(too_large(&format!("A batch holds at most {} messages.", bounds.batch_messages)))
            }
            Ok(Expected::List(items)) => Ok(Self::Batch(items.into_iter().map(Message::read).collect())),
            Ok(sent) => Message::read(sent).map(Self::Single),
            Err(Unreadable::Syntax(error)) => {
                let error =
                    ProtocolError::new(code::PARSE_ERROR, format!("The message is not JSON: {error}."));
                Err(error.answer(&Value::Null, Status::BadRequest))
            }
            Err(Unreadable::TooDeep) => {
                Err(invalid(&Value::Null, &format!("A message nests at most {MAX_DEPTH} levels deep.")))
            }
            Err(Unreadable::TooManyValues) => {
                Err(too_large(&format!("A message holds at most {} JSON values.", bounds.message_values)))
            }
        }
    }

    /// Reads the same bytes again for the digits of the arguments, if a back end could miss any.
    pub fn keep_digits(&mut self, server: &Protocol, bytes: &[u8]) {
        let has_floats = |message: &Message| digits::has_floats(&message.params.arguments);
        if server.env.contract.backends.is_empty() || !self.messages_mut().any(|message| has_floats(message))
        {
            return;
        }
        let exact = digits::mark(bytes)
            .and_then(|marked| Self::parse(&marked, &server.env.bounds, &mut usize::MAX.clone()).ok());
        let Some(mut exact) = exact else { return };
        for (message, exact) in
            self.messages_mut().zip(exact.messages_mut()).filter(|pair| pair.0.id == pair.1.id)
        {
            message.params.exact_arguments = Some(exact.params.arguments.take());
        }
    }

    fn messages_mut(&mut self) -> impl Iterator<Item = &mut Message> {
        let (single, batch) = match self {
            Self::Single(message) => (Some(message), &mut [][..]),
            Self::Batch(messages) => (None, &mut messages[..]),
        };
        single.into_iter().chain(batch.iter_mut().flatten())
    }

    /// Whether it asks for a stream of changes.
    #[cfg(feature = "http")]
    pub fn listens(&self) -> bool {
        matches!(self, Self::Single(message) if message.method == "subscriptions/listen")
    }

    #[cfg(feature = "http")]
    pub fn asks_for_progress(&self) -> bool {
        match self {
            Self::Single(message) => message.progress_token().is_some(),
            Self::Batch(messages) => {
                messages.iter().flatten().any(|message| message.progress_token().is_some())
            }
        }
    }
}

/// The answer to a message of more bytes than a transport may read.
pub(crate) fn too_long(bounds: &Bounds) -> Answer {
    too_large(&format!("A message holds at most {} bytes.", bounds.message_bytes))
}

/// The answer to a message that is past a bound.
fn too_large(message: &str) -> Answer {
    ProtocolError::new(code::INVALID_REQUEST, message).answer(&Value::Null, Status::TooLarge)
}

/// The answer to a message that is not JSON-RPC as MCP uses it.
pub(super) fn invalid(id: &Value, message: &str) -> Answer {
    ProtocolError::new(code::INVALID_REQUEST, message).answer(id, Status::BadRequest)
}

/// Whether a value can be a request's id or a progress token.
fn is_id(value: &Value) -> bool {
    value.is_string() || value.is_i64() || value.is_u64()
}

impl Message {
    fn read<Item>(sent: Expected<Envelope, Item>) -> Result<Self, Answer> {
        let Expected::Object(envelope) = sent else {
            return Err(invalid(&Value::Null, "A message must be a JSON object."));
        };
        let Envelope { is_json_rpc, id, method, params, response } = *envelope;
        if let (None, Some(mut response)) = (&method, response) {
            response["id"] = id.unwrap_or_default();
            let params = Box::new(Params { other: response, ..Params::default() });
            return Ok(Self { id: Value::Null, method: String::new(), params });
        }
        if id.as_ref().is_some_and(|id| !is_id(id)) {
            return Err(invalid(&Value::Null, "`id` must be a string or an integer."));
        }
        let id = id.unwrap_or_default();
        if !is_json_rpc {
            return Err(invalid(&id, "`jsonrpc` must be \"2.0\"."));
        }
        let Some(Value::String(method)) = method else {
            return Err(invalid(&id, "`method` must be a string."));
        };
        match params {
            Some(Expected::Object(params)) => Ok(Self { id, method, params }),
            None | Some(Expected::Scalar(Value::Null)) => Ok(Self { id, method, params: Box::default() }),
            Some(_) => Err(invalid(&id, "`params` must be an object.")),
        }
    }

    pub fn is_request(&self) -> bool {
        !self.id.is_null()
    }

    /// Whether its body alone shows that it is of the stateless revision.
    pub fn is_stateless(&self) -> bool {
        self.params.meta.version.is_some() || self.method == "server/discover"
    }

    pub fn progress_token(&self) -> Option<&Value> {
        Some(&self.params.meta.other["progressToken"]).filter(|token| is_id(token))
    }

    /// The version that a stateless request names, if its `_meta` has all that it must.
    pub fn stated_version(&self) -> Result<&str, Answer> {
        let Meta { version, capabilities, .. } = &self.params.meta;
        version.as_ref().and_then(Value::as_str).filter(|_| capabilities.is_object()).ok_or_else(|| {
            let message = format!(
                "`params._meta` needs a string `{META_VERSION}` and an object `{META_CAPABILITIES}`."
            );
            self.reject(ProtocolError::new(code::INVALID_PARAMS, message))
        })
    }

    /// The revision of a stateless request that names this version.
    pub fn stateless_revision(&self, version: &str) -> Result<Revision, Answer> {
        let supported = Revision::STATELESS.name();
        if version == supported {
            return Ok(Revision::STATELESS);
        }
        let message = format!(
            "A stateless request must be of version {supported}. Older ones start with `initialize`."
        );
        let data = json!({"supported": Revision::ALL.map(Revision::name), "requested": shorten(version)});
        Err(self.reject(ProtocolError::new(code::UNSUPPORTED_VERSION, message).with_data(data)))
    }

    /// Answers it as a bad request.
    pub fn reject(&self, error: ProtocolError) -> Answer {
        error.answer(&self.id, Status::BadRequest)
    }
}
