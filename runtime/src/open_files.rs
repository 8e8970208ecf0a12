//! Shares out the files that the process may have open, so that no kind of connection can take them all.

/// Kept for the store, the log, name lookups, the metrics port and connections that are turned away.
const RESERVE: u64 = 160;

/// How many of the `wanted` connections may be open at once. Clients get half of the files beyond the
/// reserve, and back ends and handlers the other half. It raises the soft limit as far as that needs.
pub(crate) fn allowance(wanted: usize) -> usize {
    let needed = (wanted as u64).saturating_mul(2).saturating_add(RESERVE);
    let limit = rlimit::increase_nofile_limit(needed).unwrap_or(needed);
    let half = (limit.saturating_sub(RESERVE) / 2).max(limit / 16).max(1);
    half.min(wanted as u64) as usize
}
