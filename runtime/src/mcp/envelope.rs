//! The members of a message as they were sent. Those that every call has go straight to a field.

use std::borrow::Cow;

use serde_json::Value;

use crate::json::{Expected, Member, Members};

pub(crate) const META_VERSION: &str = "io.modelcontextprotocol/protocolVersion";
pub(crate) const META_CAPABILITIES: &str = "io.modelcontextprotocol/clientCapabilities";
pub(crate) const META_CLIENT: &str = "io.modelcontextprotocol/clientInfo";

#[derive(Default)]
pub(super) struct Envelope {
    pub is_json_rpc: bool,
    pub id: Option<Value>,
    pub method: Option<Value>,
    pub params: Option<Expected<Params>>,
    /// The `result` or the `error` of a response, under its name.
    pub response: Option<Value>,
}

/// A member that was not sent is null.
#[derive(Default)]
pub(crate) struct Params {
    pub name: Value,
    pub uri: Value,
    pub arguments: Value,
    /// The same with [marked](crate::digits) numbers, where that differs and a back end may need it.
    pub exact_arguments: Option<Value>,
    pub meta: Meta,
    /// An object of the other members.
    pub other: Value,
}

/// `params._meta`.
#[derive(Default)]
pub(crate) struct Meta {
    pub version: Option<Value>,
    pub capabilities: Value,
    pub client: Value,
    /// An object of the other members.
    pub other: Value,
}

impl Members for Envelope {
    fn take<M: Member>(&mut self, name: Cow<'_, str>, member: M) -> Result<(), M::Error> {
        match &*name {
            "jsonrpc" => self.is_json_rpc = member.read::<Value>()? == "2.0",
            "id" => self.id = Some(member.read()?),
            "method" => self.method = Some(member.read()?),
            "params" => self.params = Some(member.read()?),
            name @ ("result" | "error") => self.response.get_or_insert_default()[name] = member.read()?,
            _ => drop(member.read::<Value>()?),
        }
        Ok(())
    }
}

impl Members for Params {
    fn take<M: Member>(&mut self, name: Cow<'_, str>, member: M) -> Result<(), M::Error> {
        match &*name {
            "name" => self.name = member.read()?,
            "uri" => self.uri = member.read()?,
            "arguments" => self.arguments = member.read()?,
            "_meta" => {
                self.meta =
                    if let Expected::<Meta>::Object(meta) = member.read()? { *meta } else { Meta::default() }
            }
            other => self.other[other] = member.read()?,
        }
        Ok(())
    }
}

impl Members for Meta {
    fn take<M: Member>(&mut self, name: Cow<'_, str>, member: M) -> Result<(), M::Error> {
        match &*name {
            META_VERSION => self.version = Some(member.read()?),
            META_CLIENT => self.client = member.read()?,
            META_CAPABILITIES => self.capabilities = member.read()?,
            other => self.other[other] = member.read()?,
        }
        Ok(())
    }
}
