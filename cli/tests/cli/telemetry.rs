//! OpenTelemetry, with the real SDK.

use std::net::TcpListener;
use std::sync::mpsc::{self, Sender};

use opentelemetry::global;
use opentelemetry::trace::{SpanKind, Status, Tracer};
use opentelemetry_sdk::error::OTelSdkResult;
use opentelemetry_sdk::trace::{SdkTracerProvider, SpanData, SpanExporter};
use serde_json::{Value, json};
use toolcat::{Reply, ServerBuilder};

use crate::harness::{Desk, Ended};
use crate::serving::{Serving, call, read_request, request, respond, serve};

const TRACE: &str = "0af7651916cd43dd8448eb211c80319c";
const PARENT: &str = "b7ad6b7169203331";
const FILES: [(&str, &str); 2] =
    [("catalog.yaml", "format: 1\nname: shop\n"), ("tools/note.yaml", "name: note\ndescription: Notes.\n")];

fn traced(mut message: Value) -> Value {
    message["params"]["_meta"] =
        json!({"traceparent": format!("00-{TRACE}-{PARENT}-01"), "tracestate": "shop=7"});
    message
}

#[derive(Debug)]
struct Keep(Sender<SpanData>);

impl SpanExporter for Keep {
    async fn export(&self, batch: Vec<SpanData>) -> OTelSdkResult {
        batch.into_iter().for_each(|span| self.0.send(span).unwrap());
        Ok(())
    }
}

#[test]
fn spans_follow_the_conventions_and_the_clients_trace() {
    let (sender, spans) = mpsc::channel();
    global::set_tracer_provider(SdkTracerProvider::builder().with_simple_exporter(Keep(sender)).build());
    let catalog = "format: 1\nname: shop\nendpoints: {mcp: {discovery: true}}\n";
    let files =
        [("catalog.yaml", catalog), FILES[1], ("tools/wipe.yaml", "name: wipe\ndescription: Wipes.\n")];
    let bundle = toolcat_codegen::internal::emit::bundle(
        &toolcat_codegen::internal::load_texts(&files).unwrap().catalog,
    );
    let server = ServerBuilder::from_fn(bundle, |_, _| async {
        tokio::task::yield_now().await;
        global::tracer("app").in_span("query", |_| Ok(Reply::Content("noted".into())))
    });
    let mut malformed = call("note", json!({"wish": "a secret"}));
    malformed["params"]["_meta"] = json!({"traceparent": format!("00-{TRACE}-+{}-01", &PARENT[1..])});
    let messages = [
        traced(call("note", json!({}))),
        malformed,
        call("call_write_tool", json!({"name": "wipe", "arguments": {"all": true}})),
        call("missing", json!({})),
        request("invented", json!({})),
    ];
    let input: String = messages.iter().map(|message| format!("{message}\n")).collect();
    let serving = server.build().unwrap().stdio().serve_on(input.as_bytes(), tokio::io::sink());
    tokio::runtime::Runtime::new().unwrap().block_on(serving).unwrap();

    let spans = Vec::from_iter(spans.try_iter());
    let attribute = |span: &SpanData, key: &str| {
        span.attributes
            .iter()
            .find(|pair| pair.key.as_str() == key)
            .map(|pair| pair.value.to_string())
            .unwrap_or_default()
    };
    let find = |name: &str, error: &str| {
        let found = spans.iter().find(|span| span.name == name && attribute(span, "error.type") == error);
        found.unwrap_or_else(|| panic!("{name} {error} is not in {spans:#?}"))
    };
    let served = find("tools/call note", "");
    assert_eq!(
        (served.span_context.trace_id().to_string(), served.parent_span_id.to_string()),
        (TRACE.into(), PARENT.into())
    );
    assert_eq!(
        (&served.span_kind, served.span_context.trace_state().get("shop")),
        (&SpanKind::Server, Some("7"))
    );
    let keys = ["mcp.method.name", "gen_ai.tool.name", "gen_ai.operation.name", "jsonrpc.request.id"];
    assert_eq!(keys.map(|key| attribute(served, key)), ["tools/call", "note", "execute_tool", "1"]);
    assert_eq!(find("query", "").parent_span_id, served.span_context.span_id());

    let refused = find("tools/call note", "tool_error");
    assert_eq!(refused.status, Status::error("INVALID_ARGUMENTS"));
    assert_ne!(refused.span_context.trace_id().to_string(), TRACE);
    assert_eq!(attribute(find("tools/call", "-32602"), "rpc.response.status_code"), "-32602");
    find("_OTHER", "-32601");
    let discovered = find("tools/call wipe", "tool_error");
    assert_eq!(attribute(discovered, "gen_ai.tool.name"), "wipe");
    assert_eq!(spans.len(), 6);
    assert!(!format!("{spans:?}").contains("a secret"));
}

#[test]
fn serve_sends_spans_and_durations_to_the_collector() {
    let desk = Desk::new();
    FILES.iter().for_each(|(path, text)| _ = desk.write(&format!("shop/{path}"), text));
    let collector = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", collector.local_addr().unwrap());
    let mut command = serve(&desk, "shop --mock --stdio");
    let mut server =
        Serving::start(command.env("OTEL_EXPORTER_OTLP_ENDPOINT", url).env("NO_PROXY", "127.0.0.1"));
    server.ask(&traced(call("note", json!({}))));
    server.logs(&format!("trace_id=\"{TRACE}\""));
    drop(server.child.stdin.take());
    for (path, text) in [("/v1/traces", "tools/call note"), ("/v1/metrics", "mcp.server.operation.duration")]
    {
        let (stream, _) = collector.accept().unwrap();
        let (head, body) = read_request(&stream);
        assert!(head.starts_with(&format!("POST {path} ")), "{head}");
        assert!(String::from_utf8_lossy(&body).contains(text));
        respond(stream, "");
    }
    assert_eq!(server.end(), Some(0));
}

#[test]
fn the_standard_variables_turn_signals_off_and_choose_the_protocol() {
    let desk = Desk::new();
    FILES.iter().for_each(|(path, text)| _ = desk.write(&format!("shop/{path}"), text));
    for (variables, expected) in [
        ("OTEL_SDK_DISABLED=TRUE", None),
        ("OTEL_TRACES_EXPORTER=none OTEL_METRICS_EXPORTER=prometheus", None),
        (
            "OTEL_TRACES_EXPORTER=none OTEL_SDK_DISABLED=false",
            Some(("/v1/metrics", "application/x-protobuf")),
        ),
        (
            "OTEL_METRICS_EXPORTER=None OTEL_EXPORTER_OTLP_PROTOCOL=http/json",
            Some(("/v1/traces", "application/json")),
        ),
        (
            "OTEL_METRICS_EXPORTER=none OTEL_EXPORTER_OTLP_PROTOCOL=grpc OTEL_EXPORTER_OTLP_TRACES_PROTOCOL=http/protobuf",
            Some(("/v1/traces", "application/x-protobuf")),
        ),
    ] {
        let collector = TcpListener::bind("127.0.0.1:0").unwrap();
        let mut command = serve(&desk, "shop --mock --stdio");
        command.env("OTEL_EXPORTER_OTLP_ENDPOINT", format!("http://{}", collector.local_addr().unwrap()));
        command
            .env("NO_PROXY", "127.0.0.1")
            .envs(variables.split(' ').filter_map(|pair| pair.split_once('=')));
        let mut server = Serving::start(&mut command);
        server.ask(&call("note", json!({})));
        drop(server.child.stdin.take());
        if let Some((path, media_type)) = expected {
            let (stream, _) = collector.accept().unwrap();
            let (head, _) = read_request(&stream);
            assert!(head.contains(path) && head.contains(media_type), "{variables}: {head}");
            respond(stream, "");
        }
        assert_eq!(server.end(), Some(0));
        collector.set_nonblocking(true).unwrap();
        assert!(collector.accept().is_err(), "{variables}");
    }
    let grpc = [("OTEL_TRACES_EXPORTER", "otlp"), ("OTEL_EXPORTER_OTLP_PROTOCOL", "grpc")];
    Ended::of(serve(&desk, "shop --mock --stdio").envs(grpc)).exits(2).says("use `http/protobuf`");
}

#[test]
fn a_back_end_joins_the_trace_whether_or_not_the_server_exports() {
    let desk = Desk::new();
    desk.write("shop/catalog.yaml", FILES[0].1);
    desk.write("shop/tools/note.yaml", format!("{}http: POST /notes\n", FILES[1].1));
    let [back_end, collector] = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
    let url = |listener: &TcpListener| format!("http://{}", listener.local_addr().unwrap());
    for endpoint in [String::new(), url(&collector)] {
        let mut command = serve(&desk, "shop --stdio");
        command.env("SHOP_BACKEND_URL", url(&back_end)).env("NO_PROXY", "127.0.0.1");
        let mut server = Serving::start(command.env("OTEL_EXPORTER_OTLP_ENDPOINT", &endpoint));
        server.send(&traced(call("note", json!({}))));
        let (head, _) = read_request(&back_end.accept().unwrap().0);
        assert!(
            head.contains(&format!("traceparent: 00-{TRACE}-")) && head.contains("tracestate: shop=7"),
            "{head}"
        );
        // Its parent is the server's span, if there is one.
        assert_eq!(head.contains(PARENT), endpoint.is_empty(), "{head}");
    }
}
