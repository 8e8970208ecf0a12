//! A primary, and how many of its replicas must have a write before it counts.
//!
//! Any replica may be promoted, so all of them must. From the primary, a replica that was just promoted
//! looks the same as one that has died: it is gone. So one that goes is still required for a [while](GRACE),
//! by when an old primary has been told to step down.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use redis::cluster_routing::Slot;

use super::address::Address;
use super::durability::Settings;
use crate::store::error::Result;

/// A Sentinel turns an old primary into a replica within about 20 s. A cluster stops it within 15 s.
pub(super) const GRACE: Duration = Duration::from_secs(30);

/// A replica reports each second. After this many without a report, it counts as gone.
const SILENT_SECONDS: u64 = 3;

#[derive(Clone)]
pub(super) struct Primary {
    /// It names the process, so it changes with a restart and a failover.
    pub run_id: String,
    /// The replicas that keep up with it now.
    pub online: usize,
    /// Those, and the ones that have gone lately.
    pub expected: usize,
    short_since: Option<Instant>,
    seen_at: Instant,
    /// `None` outside a cluster.
    slots: Option<(String, Arc<HashSet<Slot>>)>,
    /// A key that lies on it.
    pub probe_key: String,
    pub confirmation: Arc<tokio::sync::Mutex<Option<Confirmation>>>,
}

/// When the latest `WAIT` began, and how it ended.
type Confirmation = (Instant, Result<()>);

impl Primary {
    /// The node as its settings show it now. `before` is the one that was at its address last time.
    pub fn observe(address: &Address, settings: &Settings, before: Option<&Self>, now: Instant) -> Self {
        let run_id = settings.get("run_id").cloned().unwrap_or_default();
        let same = before.filter(|before| before.run_id == run_id);
        // Another process that was running already is a promoted replica. One that has started since is the
        // old primary after a restart, which may have been replaced meanwhile.
        let uptime = settings.get("uptime_in_seconds").and_then(|text| text.parse().ok()).unwrap_or(0);
        let restarted = before.filter(|before| uptime <= (now - before.seen_at).as_secs() + 1);
        let (slots, probe_key) = match (settings.get("slots"), same) {
            (text, Some(same)) if text == same.slots.as_ref().map(|(text, _)| text) => {
                (same.slots.clone(), same.probe_key.clone())
            }
            (Some(text), _) => {
                let slots = Arc::new(parse_slots(text));
                let mut keys = (0..1 << 20).map(|number| address.key(format_args!("probe:{number}")));
                let key = keys.find(|key| slots.is_empty() || slots.contains(&Slot::for_key(key)));
                (Some((text.clone(), slots)), key.unwrap_or_default())
            }
            (None, _) => (None, address.key("probe")),
        };
        let online = online_replicas(settings);
        let expected = same.or(restarted).map_or(0, |before| before.expected).max(online);
        Self {
            short_since: (online < expected).then(|| same.and_then(|same| same.short_since).unwrap_or(now)),
            confirmation: same.map(|same| same.confirmation.clone()).unwrap_or_default(),
            seen_at: now,
            run_id,
            online,
            expected,
            slots,
            probe_key,
        }
    }

    /// Stops expecting the replicas that have been gone for long enough.
    pub fn forget_lost_replicas(&mut self) {
        if self.short_since.take_if(|since| self.seen_at - *since >= GRACE).is_some() {
            tracing::warn!(
                replicas = self.online,
                "a replica of Redis stays away, so billing goes on without it"
            );
            self.expected = self.online;
        }
    }

    /// How many replicas must confirm a write.
    pub fn required(&self, address: &Address) -> usize {
        address.replicas.unwrap_or(self.expected)
    }

    /// Whether this key lies on it. With no key, whether any does.
    pub fn holds(&self, key: Option<&str>) -> bool {
        self.slots.as_ref().is_none_or(|(_, slots)| match key {
            Some(key) => slots.contains(&Slot::for_key(key)),
            None => !slots.is_empty(),
        })
    }
}

/// `INFO` has a line such as `slave0:ip=10.0.0.2,port=6379,state=online,offset=42,lag=0` for each.
fn online_replicas(settings: &Settings) -> usize {
    let keeps_up = |line: &&String| {
        let field = |name: &str| line.split(',').find_map(|field| field.strip_prefix(name));
        let lag = field("lag=").and_then(|seconds| seconds.parse().ok()).unwrap_or(0);
        field("state=") == Some("online") && SILENT_SECONDS > lag
    };
    (0..).map_while(|number| settings.get(&format!("slave{number}"))).filter(keeps_up).count()
}

/// Reads ranges such as `0-5460 6000`. A slot that is being moved is in brackets, and is passed over.
fn parse_slots(text: &str) -> HashSet<Slot> {
    let range = |range: &str| {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        Some(first.parse().ok()?..=last.parse().ok()?)
    };
    text.split_whitespace().filter_map(range).flatten().filter_map(Slot::new).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The replicas that are required after each look: its second, the run id, the uptime and their states.
    fn required(looks: &[(u64, &str, u64, &[&str])]) -> Vec<usize> {
        let (address, start) = (Address::parse("redis://localhost").unwrap(), Instant::now());
        let mut primary = None;
        let look = |&(second, run_id, uptime, replicas): &(u64, &str, u64, &[&str])| {
            let mut settings = Settings::from([
                ("run_id".into(), run_id.into()),
                ("uptime_in_seconds".into(), uptime.to_string()),
            ]);
            settings.extend(
                replicas.iter().enumerate().map(|(at, line)| (format!("slave{at}"), line.to_string())),
            );
            let now = start + Duration::from_secs(second);
            let primary = primary.insert(Primary::observe(&address, &settings, primary.as_ref(), now));
            primary.forget_lost_replicas();
            primary.required(&address)
        };
        looks.iter().map(look).collect()
    }

    const ONLINE: &str = "state=online,lag=1";

    #[test]
    fn a_replica_that_goes_or_falls_silent_is_required_for_a_while() {
        for gone in [&[ONLINE][..], &[ONLINE, "state=online,lag=3"], &[ONLINE, "state=wait_bgsave,lag=0"]] {
            let looks = [
                (0, "a", 99, &[ONLINE; 2][..]),
                (1, "a", 99, gone),
                (30, "a", 99, gone),
                (31, "a", 99, gone),
            ];
            assert_eq!(required(&looks), [2, 2, 2, 1]);
        }
    }

    #[test]
    fn a_promoted_replica_starts_afresh_and_a_restarted_primary_does_not() {
        assert_eq!(required(&[(0, "a", 99, &[ONLINE]), (5, "b", 99, &[])]), [1, 0]);
        assert_eq!(required(&[(0, "a", 99, &[ONLINE]), (60, "b", 2, &[]), (90, "b", 32, &[])]), [1, 1, 0]);
    }
}
