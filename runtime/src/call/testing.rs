//! A call that a unit test makes, with no server.

use std::fmt;
use std::sync::{Arc, OnceLock};

use serde_json::{Value, json};
use toolcat_spec::{Contract, Effect, Locale, Tool};

use super::context::{Context, Extension, Request};
use super::{Answer, Call};
use crate::channel::{ClientInfo, Dialog, Modes};
use crate::operation::Operation;
use crate::{Caller, Content, lock};

/// Builds a [`Call`] for a unit test of a handler or a guard. No schema, limit, guard or hook applies to it.
///
/// ```
/// use toolcat::{Call, Caller};
///
/// let call = Call::test(vec!["Don Quijote"]).caller(Caller::new("acme", "test")).language("es").build();
/// assert_eq!((&*call.caller().account, call.language(), call.state().len()), ("acme", "es", 1));
/// ```
#[must_use = "call `build`"]
pub struct TestCall<S> {
    state: S,
    tool: Tool,
    language: String,
    request: Request,
    guard_values: Vec<OnceLock<Extension>>,
    extensions: Vec<Extension>,
}

impl<S> Call<S> {
    /// Starts on a call for a unit test: by the local caller, in English, and with no deadline to speak of.
    pub fn test(state: S) -> TestCall<S> {
        TestCall {
            state,
            tool: Tool::unlimited("test", Effect::Read),
            language: "en".into(),
            request: Request::new(Caller::local(), 0),
            guard_values: Vec::new(),
            extensions: Vec::new(),
        }
    }

    /// The units of work that have been [reported](Self::report_work).
    pub fn reported_work(&self) -> u64 {
        self.context.work()
    }

    /// Whether the charge has been [waived](Self::waive_charge).
    pub fn is_waived(&self) -> bool {
        lock(&self.context.state).is_waived
    }

    /// The content blocks that have been [attached](Self::attach).
    pub fn attachments(&self) -> Content {
        lock(&self.context.state).attachments.clone()
    }
}

impl<S> TestCall<S> {
    /// Sets who is calling.
    pub fn caller(mut self, caller: Caller) -> Self {
        self.request.caller = caller;
        self
    }

    /// Sets the tool's name.
    pub fn tool(mut self, name: &str) -> Self {
        self.tool.name = name.into();
        self
    }

    /// Sets the endpoint's language.
    pub fn language(self, code: &str) -> Self {
        Self { language: code.into(), ..self }
    }

    /// Sets the client's name and its MCP capabilities.
    pub fn client(mut self, name: &str, capabilities: Value) -> Self {
        self.request.channel.client = ClientInfo::new(json!({"name": name}), capabilities);
        self
    }

    /// Adds the value that the named guard would have returned.
    pub fn guard(mut self, name: &str, value: impl Send + Sync + 'static) -> Self {
        self.tool.guards.push(name.into());
        self.guard_values.push(OnceLock::from(Box::new(value) as Extension));
        self
    }

    /// Adds what the person does when the handler asks the question of this name. The content is not checked.
    pub fn answer(mut self, name: &str, answer: Answer<Value>) -> Self {
        let new = || Dialog { modes: Modes { form: true, ..Modes::default() }, ..Dialog::default() }.into();
        self.request
            .channel
            .dialog
            .get_or_insert_with(new)
            .change(|state| state.answered.insert(name.into(), answer.into_json()));
        self
    }

    /// Adds an extension.
    pub fn extension(mut self, value: impl Clone + Send + Sync + 'static) -> Self {
        self.extensions.push(Box::new(value));
        self
    }

    /// Adds a request header.
    ///
    /// # Panics
    ///
    /// If HTTP does not allow the name or the value.
    #[cfg(feature = "http")]
    pub fn header(mut self, name: &str, value: &str) -> Self {
        let name = http::HeaderName::try_from(name).expect("a header's name");
        self.http().head.headers.append(name, value.try_into().expect("a header's value"));
        self
    }

    /// Sets the address that the request came from.
    #[cfg(feature = "http")]
    pub fn peer(mut self, address: std::net::IpAddr) -> Self {
        self.http().peer = Some(address);
        self
    }

    #[cfg(feature = "http")]
    fn http(&mut self) -> &mut super::HttpRequest {
        let empty = || super::HttpRequest { head: http::Request::new(()).into_parts().0, peer: None }.into();
        Arc::get_mut(self.request.http.get_or_insert_with(empty)).expect("nothing shares it before `build`")
    }

    /// The call.
    pub fn build(self) -> Call<S> {
        let locales = vec![Locale { code: self.language, ..Locale::default() }];
        let operation = Operation::new(&Arc::new(Contract { locales, ..Contract::default() }), self.tool);
        let context = Context {
            guard_values: self.guard_values.into(),
            ..Context::new(operation.into(), self.request)
        };
        lock(&context.state).extensions = self.extensions;
        Call { state: Arc::new(self.state), context: Arc::new(context) }
    }
}

impl<S> fmt::Debug for TestCall<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TestCall").field("caller", &self.request.caller).finish_non_exhaustive()
    }
}
