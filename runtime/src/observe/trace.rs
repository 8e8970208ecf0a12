//! A span and a duration for each request, by OpenTelemetry's conventions for MCP. They go to the global
//! providers that the app has set when the server is built.

use std::sync::Mutex;

use opentelemetry::context::FutureExt;
use opentelemetry::global::{self, BoxedTracer};
use opentelemetry::metrics::Histogram;
use opentelemetry::trace::{Link, SpanBuilder, SpanContext, SpanKind, Status, TraceContextExt, TraceFlags};
use opentelemetry::{Context, InstrumentationScope, KeyValue};
use serde_json::Value;
use tokio::time::Instant;

use super::TraceParent;
use crate::lock;
use crate::text::shorten;

/// The buckets that the conventions give, in seconds.
const BUCKETS: [f64; 14] = [0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 30.0, 60.0, 120.0, 300.0];

const CALL: &str = "tools/call";
const TOOL_NAME: &str = "gen_ai.tool.name";

/// What a span says of its request.
pub(crate) struct RequestInfo<'a> {
    /// `None` for a method that the server lacks. That is a client's own text, which would give names and
    /// labels without end.
    pub method: Option<&'static str>,
    /// The tool that is called, if the catalog has it.
    pub tool: Option<&'a str>,
    pub revision: &'static str,
    pub id: &'a Value,
    /// The request's `_meta`.
    pub meta: &'a Value,
}

pub(crate) struct Tracer {
    spans: BoxedTracer,
    durations: Histogram<f64>,
}

impl Tracer {
    pub fn new() -> Self {
        let scope = InstrumentationScope::builder("toolcat").with_version(env!("CARGO_PKG_VERSION")).build();
        let meter = global::meter_with_scope(scope.clone());
        let durations = (meter.f64_histogram("mcp.server.operation.duration"))
            .with_description("The time from a request's arrival to its result.")
            .with_unit("s")
            .with_boundaries(BUCKETS.into());
        Self { spans: global::tracer_with_scope(scope), durations: durations.build() }
    }
}

/// A request's measurement, which travels in its context until it is taken.
struct Measurement {
    arrived: Instant,
    durations: Histogram<f64>,
    attributes: Mutex<Option<Vec<KeyValue>>>,
}

/// The context of one request.
#[derive(Clone, Default)]
pub(crate) struct Trace(Context);

impl Trace {
    pub fn start(tracer: &Tracer, request: RequestInfo<'_>) -> Self {
        let method = request.method.unwrap_or("_OTHER");
        let tool = request.tool.filter(|_| method == CALL);
        let mut attributes = vec![
            KeyValue::new("mcp.method.name", method),
            KeyValue::new("mcp.protocol.version", request.revision),
        ];
        attributes.extend((method == CALL).then(|| KeyValue::new("gen_ai.operation.name", "execute_tool")));
        attributes.extend(tool.map(|name| KeyValue::new(TOOL_NAME, name.to_owned())));
        let id = request.id.as_str().map_or_else(|| request.id.to_string(), |id| shorten(id).to_string());
        let mut span =
            SpanBuilder::from_name(tool.map_or(method.to_owned(), |tool| format!("{method} {tool}")))
                .with_kind(SpanKind::Server)
                .with_attributes(attributes.iter().cloned().chain([KeyValue::new("jsonrpc.request.id", id)]));

        // The client's span is the parent. That of the transport, if the app makes one, is then a link.
        let mut parent = Context::current();
        if let Some(client) = client_span(request.meta) {
            span = span.with_links(vec![Link::with_context(parent.span().span_context().clone())]);
            parent = parent.with_remote_span_context(client);
        }
        let Tracer { spans, durations } = tracer;
        let measurement = Measurement {
            arrived: Instant::now(),
            durations: durations.clone(),
            attributes: Mutex::new(Some(attributes)),
        };
        Self(parent.with_span(span.start_with_context(spans, &parent)).with_value(measurement))
    }

    /// That of the request that is being dispatched.
    pub fn current() -> Self {
        Self(Context::current())
    }

    /// Makes it the current context while the function runs.
    pub fn enter<T>(&self, work: impl FnOnce() -> T) -> T {
        let _current = self.0.clone().attach();
        work()
    }

    pub fn is_on(&self) -> bool {
        self.0.get::<Measurement>().is_some()
    }

    pub fn id(&self) -> Option<String> {
        let span = self.0.span();
        span.span_context().is_valid().then(|| span.span_context().trace_id().to_string())
    }

    /// Its span, as the parent of a back end's.
    #[cfg(feature = "backend")]
    pub fn as_parent(&self) -> Option<TraceParent> {
        let span = self.0.span();
        let context = span.span_context();
        context.is_valid().then(|| TraceParent {
            trace: u128::from_be_bytes(context.trace_id().to_bytes()),
            span: u64::from_be_bytes(context.span_id().to_bytes()),
            is_sampled: context.is_sampled(),
            state: context.trace_state().header(),
        })
    }

    /// Makes it the current context of the work, so that spans made there are its children.
    pub fn around<F: Future>(self, work: F) -> impl Future<Output = F::Output> {
        work.with_context(self.0)
    }

    pub fn end_call(&self, tool: &str, outcome: &str, is_error: bool, credits: u64) {
        if self.is_on() {
            self.name(tool);
            let credits = i64::try_from(credits).unwrap_or(i64::MAX);
            let own = [
                KeyValue::new("toolcat.outcome", outcome.to_owned()),
                KeyValue::new("toolcat.credits", credits),
            ];
            self.0.span().set_attributes(own);
            self.end(is_error.then(|| (vec![KeyValue::new("error.type", "tool_error")], outcome.to_owned())));
        }
    }

    /// Names the tool that ran, where the request named only a built-in tool of discovery.
    fn name(&self, tool: &str) {
        if let Some(measurement) = self.0.get::<Measurement>()
            && let Some(attributes) = &mut *lock(&measurement.attributes)
            && attributes.iter().all(|known| known.key.as_str() != TOOL_NAME)
        {
            let (span, attribute) = (self.0.span(), KeyValue::new(TOOL_NAME, tool.to_owned()));
            span.update_name(format!("{CALL} {tool}"));
            span.set_attribute(attribute.clone());
            attributes.push(attribute);
        }
    }

    /// Ends the span of a request that ran no call. `error` is its JSON-RPC code and message.
    pub fn end_request(&self, error: Option<(i32, String)>) {
        self.end(error.map(|(code, message)| {
            let keys = ["error.type", "rpc.response.status_code"];
            (keys.map(|key| KeyValue::new(key, code.to_string())).into(), message)
        }));
    }

    /// `error` is its attributes and its description.
    fn end(&self, error: Option<(Vec<KeyValue>, String)>) {
        let Some(measurement) = self.0.get::<Measurement>() else { return };
        let Some(mut attributes) = lock(&measurement.attributes).take() else { return };
        let span = self.0.span();
        if let Some((more, description)) = error {
            span.set_attributes(more.iter().cloned());
            span.set_status(Status::error(description));
            attributes.extend(more);
        }
        measurement.durations.record(measurement.arrived.elapsed().as_secs_f64(), &attributes);
        span.end();
    }
}

/// The span that `traceparent` and `tracestate` name. They are read here, as the global propagator
/// reads nothing until the app sets one.
fn client_span(meta: &Value) -> Option<SpanContext> {
    let TraceParent { trace, span, is_sampled, state } = TraceParent::read(meta)?;
    let flags = TraceFlags::default().with_sampled(is_sampled);
    Some(SpanContext::new(trace.into(), span.into(), flags, true, state.parse().unwrap_or_default()))
}
