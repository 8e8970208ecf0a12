//! Counts per tool, in Prometheus's text format. Every label comes from a catalog, none from a client.

use std::collections::BTreeMap;
use std::fmt::{self, Write};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use toolcat_spec::Contract;

use crate::lock;

/// The upper bounds of a histogram's buckets, in seconds.
const BUCKETS: [f64; 13] = [0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 10.0, 30.0, 120.0];

/// The calls, outcomes, latency, waits and credits of each tool. Clones share their counts, and
/// several servers can report to one. See [`ServerBuilder::metrics`](crate::ServerBuilder::metrics).
///
/// Its `Display` form is Prometheus's text format.
#[derive(Clone, Default)]
pub struct Metrics(Arc<Mutex<BTreeMap<String, Arc<ToolMetrics>>>>);

#[derive(Default)]
pub(crate) struct ToolMetrics(Mutex<Counts>);

#[derive(Clone, Default)]
struct Counts {
    running: u64,
    outcomes: BTreeMap<String, u64>,
    duration: Histogram,
    wait: Histogram,
    credits: u64,
}

#[derive(Clone, Default)]
struct Histogram {
    /// Not cumulative. The last is for what is past every bound.
    counts: [u64; BUCKETS.len() + 1],
    sum: Duration,
}

/// A call that has ended.
pub(crate) struct Ended<'a> {
    pub outcome: &'a str,
    pub duration: Duration,
    /// `None` if it never asked to be admitted.
    pub wait: Option<Duration>,
    pub credits: u64,
}

impl Metrics {
    /// The media type of its text.
    pub const CONTENT_TYPE: &str = "text/plain; version=0.0.4; charset=utf-8";

    /// Metrics of no server yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// The counts of each tool. One that an earlier server had goes on counting.
    pub(crate) fn register(&self, contract: &Contract) -> Vec<Arc<ToolMetrics>> {
        let mut all = lock(&self.0);
        // The loader lets no character into a name or a code that a label would have to escape.
        let labels =
            contract.tools.iter().map(|tool| format!(r#"catalog="{}",tool="{}""#, contract.name, tool.name));
        labels.map(|labels| all.entry(labels).or_default().clone()).collect()
    }
}

impl ToolMetrics {
    pub fn start(&self) {
        lock(&self.0).running += 1;
    }

    pub fn end(&self, call: &Ended<'_>) {
        let counts = &mut *lock(&self.0);
        counts.running -= 1;
        match counts.outcomes.get_mut(call.outcome) {
            Some(calls) => *calls += 1,
            None => drop(counts.outcomes.insert(call.outcome.to_owned(), 1)),
        }
        counts.duration.add(call.duration);
        call.wait.inspect(|wait| counts.wait.add(*wait));
        counts.credits = counts.credits.saturating_add(call.credits);
    }
}

impl Histogram {
    fn add(&mut self, time: Duration) {
        self.counts[BUCKETS.partition_point(|bound| *bound < time.as_secs_f64())] += 1;
        self.sum = self.sum.saturating_add(time);
    }

    /// An empty one is left out, as most tools of a large catalog are idle.
    fn write(&self, out: &mut impl Write, name: &str, labels: &str) -> fmt::Result {
        let count: u64 = self.counts.iter().sum();
        if count == 0 {
            return Ok(());
        }
        let mut so_far = 0;
        for (bound, calls) in BUCKETS.iter().zip(self.counts) {
            so_far += calls;
            writeln!(out, r#"{name}_bucket{{{labels},le="{bound}"}} {so_far}"#)?;
        }
        writeln!(out, r#"{name}_bucket{{{labels},le="+Inf"}} {count}"#)?;
        writeln!(out, "{name}_sum{{{labels}}} {}", self.sum.as_secs_f64())?;
        writeln!(out, "{name}_count{{{labels}}} {count}")
    }
}

type WriteSamples = fn(&mut fmt::Formatter<'_>, &str, &str, &Counts) -> fmt::Result;

/// The name, the type, the help and the samples of each metric.
const FAMILIES: [(&str, &str, &str, WriteSamples); 5] = [
    ("toolcat_calls_total", "counter", "Calls that have ended.", |f, name, labels, counts| {
        // A counter that starts at zero lets a rate see its first call.
        let none_yet = (!counts.outcomes.contains_key("ok")).then_some(("ok", 0));
        let outcomes = counts.outcomes.iter().map(|(outcome, calls)| (outcome.as_str(), *calls));
        (outcomes.chain(none_yet))
            .try_for_each(|(outcome, calls)| writeln!(f, r#"{name}{{{labels},outcome="{outcome}"}} {calls}"#))
    }),
    ("toolcat_calls_running", "gauge", "Calls that run or wait.", |f, name, labels, counts| {
        writeln!(f, "{name}{{{labels}}} {}", counts.running)
    }),
    (
        "toolcat_call_duration_seconds",
        "histogram",
        "From a call's arrival to its end.",
        |f, name, labels, counts| counts.duration.write(f, name, labels),
    ),
    (
        "toolcat_call_wait_seconds",
        "histogram",
        "Time spent waiting for a slot and for the store to admit a call.",
        |f, name, labels, counts| counts.wait.write(f, name, labels),
    ),
    ("toolcat_credits_total", "counter", "Credits that calls have cost.", |f, name, labels, counts| {
        writeln!(f, "{name}{{{labels}}} {}", counts.credits)
    }),
];

impl fmt::Display for Metrics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Copies, so that no call waits while the text is written.
        let tools = Vec::from_iter(
            lock(&self.0).iter().map(|(labels, tool)| (labels.clone(), lock(&tool.0).clone())),
        );
        for (name, kind, help, write_samples) in FAMILIES {
            writeln!(f, "# HELP {name} {help}\n# TYPE {name} {kind}")?;
            tools.iter().try_for_each(|(labels, counts)| write_samples(f, name, labels, counts))?;
        }
        Ok(())
    }
}

impl fmt::Debug for Metrics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Metrics").finish_non_exhaustive()
    }
}
