//! Sends spans and durations over OTLP/HTTP, as OpenTelemetry's own environment variables say.

use std::env;

use opentelemetry::global;
use opentelemetry_otlp::{MetricExporter, SpanExporter};
use opentelemetry_sdk::metrics::SdkMeterProvider;
use opentelemetry_sdk::trace::SdkTracerProvider;

use crate::console;
use crate::failure::Outcome;

/// Dropping it sends what is still held.
pub struct Exporters {
    traces: Option<SdkTracerProvider>,
    metrics: Option<SdkMeterProvider>,
}

impl Exporters {
    /// A signal is exported only if a variable names its endpoint.
    pub fn start() -> Outcome<Self> {
        let is_set = |name: &str| env::var_os(name).is_some_and(|value| !value.is_empty());
        let has_endpoint = |signal: &str| {
            is_set("OTEL_EXPORTER_OTLP_ENDPOINT") || is_set(&format!("OTEL_EXPORTER_OTLP_{signal}_ENDPOINT"))
        };
        // The exporters' HTTP client takes its cryptography from the process.
        #[allow(deprecated, reason = "rustls marks it for having no post-quantum key exchange")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let mut exporters = Self { traces: None, metrics: None };
        if has_endpoint("TRACES") {
            let provider = SdkTracerProvider::builder()
                .with_batch_exporter(SpanExporter::builder().with_http().build()?);
            global::set_tracer_provider(exporters.traces.insert(provider.build()).clone());
        }
        if has_endpoint("METRICS") {
            let provider = SdkMeterProvider::builder()
                .with_periodic_exporter(MetricExporter::builder().with_http().build()?);
            global::set_meter_provider(exporters.metrics.insert(provider.build()).clone());
        }
        Ok(exporters)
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
