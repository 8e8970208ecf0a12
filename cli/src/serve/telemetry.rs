//! Sends spans and durations over OTLP/HTTP, as OpenTelemetry's own environment variables say.

use std::env;

use opentelemetry::global;
use opentelemetry_otlp::{MetricExporter, Protocol, SpanExporter, WithExportConfig};
use opentelemetry_sdk::metrics::SdkMeterProvider;
use opentelemetry_sdk::trace::SdkTracerProvider;

use crate::console;
use crate::failure::{Failure, Outcome};

/// Dropping it sends what is still held.
pub struct Exporters {
    traces: Option<SdkTracerProvider>,
    metrics: Option<SdkMeterProvider>,
}

impl Exporters {
    pub fn start() -> Outcome<Self> {
        // The exporters' HTTP client takes its cryptography from the process.
        #[allow(deprecated, reason = "rustls marks it for having no post-quantum key exchange")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let mut exporters = Self { traces: None, metrics: None };
        if let Some(protocol) = protocol("TRACES")? {
            let provider = SdkTracerProvider::builder()
                .with_batch_exporter(SpanExporter::builder().with_http().with_protocol(protocol).build()?);
            global::set_tracer_provider(exporters.traces.insert(provider.build()).clone());
        }
        if let Some(protocol) = protocol("METRICS")? {
            let provider = SdkMeterProvider::builder().with_periodic_exporter(
                MetricExporter::builder().with_http().with_protocol(protocol).build()?,
            );
            global::set_meter_provider(exporters.metrics.insert(provider.build()).clone());
        }
        Ok(exporters)
    }
}

/// The protocol in which a signal is exported. `None` if it is turned off, or no variable asks for it.
fn protocol(signal: &str) -> Outcome<Option<Protocol>> {
    let read = |name: String| {
        let value = env::var(&name).ok()?.trim().to_ascii_lowercase();
        (!value.is_empty()).then_some((name, value))
    };
    let setting = |key: &str| {
        read(format!("OTEL_EXPORTER_OTLP_{signal}_{key}"))
            .or_else(|| read(format!("OTEL_EXPORTER_OTLP_{key}")))
    };
    if read("OTEL_SDK_DISABLED".into()).is_some_and(|(_, value)| value == "true") {
        return Ok(None);
    }
    match read(format!("OTEL_{signal}_EXPORTER")) {
        None if setting("ENDPOINT").is_none() => return Ok(None),
        Some((name, value)) if value.split(',').all(|exporter| exporter.trim() != "otlp") => {
            if value != "none" {
                console::warning(format_args!(
                    "{name} is `{value}`, and toolcat has only `otlp`, so it exports none"
                ));
            }
            return Ok(None);
        }
        _ => {}
    }
    match setting("PROTOCOL") {
        Some((_, value)) if value == "http/json" => Ok(Some(Protocol::HttpJson)),
        Some((name, value)) if value != "http/protobuf" => Err(Failure::Usage(format!(
            "{name} is `{value}`: use `http/protobuf` or `http/json`, which a collector takes on port 4318"
        ))),
        _ => Ok(Some(Protocol::HttpBinary)),
    }
}

impl Drop for Exporters {
    fn drop(&mut self) {
        let traces = self.traces.iter().map(SdkTracerProvider::shutdown);
        for error in traces.chain(self.metrics.iter().map(SdkMeterProvider::shutdown)).filter_map(Result::err)
        {
            console::warning(format_args!("the last telemetry was not sent: {error}"));
        }
    }
}
