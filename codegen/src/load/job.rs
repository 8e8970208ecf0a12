//! `job` in a manifest, and `jobs` in `catalog.yaml`.

use std::time::Duration;

use toolcat_spec::{Job, ToolLimits};

use super::loader::Loader;
use super::reader::{Fields, Reader};
use crate::keys;
use crate::yaml::Node;

/// Most hosts give up on a call after about a minute.
const WAIT: Duration = Duration::from_secs(20);
const KEEP: Duration = Duration::from_secs(24 * 3600);
const TIMEOUT: Duration = Duration::from_secs(3600);

impl Reader {
    /// The terms of `job: true`.
    pub(super) fn usual_job(&mut self, jobs: Option<&Node>) -> Job {
        let fields = jobs.and_then(|node| self.fields(node, "`jobs`", keys::JOBS)).unwrap_or_default();
        Job {
            wait: WAIT,
            keep: KEEP,
            most_running: self.optional(&fields, "running", Self::positive).unwrap_or(16),
            most_kept: self.optional(&fields, "kept", Self::positive).unwrap_or(1000),
        }
    }
}

impl Loader {
    /// Gives the limits of a manifest its `job`.
    pub(super) fn job(&mut self, manifest: &Fields<'_>, limits: &mut ToolLimits) -> Option<()> {
        let (reader, node) = (&mut self.reader, manifest.get("job")?);
        let fields = match node.entries() {
            Some(_) => reader.fields(node, "`job`", keys::JOB)?,
            None => reader.boolean(node)?.then(Fields::default)?,
        };
        let wait = reader.optional(&fields, "wait", Reader::duration).unwrap_or(WAIT);
        let keep = reader.optional(&fields, "keep", Reader::keep).unwrap_or(KEEP);
        limits.job = Some(Job { wait, keep, ..self.usual_job });
        limits.timeout = manifest.get("timeout").map_or(TIMEOUT, |_| limits.timeout);
        Some(())
    }
}
