//! The calls of rate windows. The latest are in their owner's row, and earlier ones in the table `calls`.

use std::sync::Arc;

use sha2::{Digest, Sha256};

use super::activity::Calls;
use super::batch::Batch;
use super::connection::statement;
use crate::clock::Micros;
use crate::store::claim::CounterKey;
use crate::store::error::Result;

/// With more calls than this, a window's move to the table. A row of over 2 KB would be compressed.
const RECENT_CALLS: usize = 24;

/// The row that has a window or a count of slots, and its name there.
pub(super) fn place(key: &CounterKey) -> (Arc<str>, String) {
    let (scope, account, member) = key.owner.parts();
    let owner = if account.is_some() { key.owner.origin.account.clone() } else { Arc::default() };
    (owner, format!("{}|{}|{}", key.counter, scope as u8, member.unwrap_or_default()))
}

impl Batch<'_> {
    /// The first call from this number on that is still in the window, and when it leaves.
    fn first_live(&mut self, window: &CounterKey, from: i64) -> Result<Option<(i64, Micros)>> {
        let ((owner, name), now) = (place(window), self.now.steady);
        let Some(calls) = self.owner(&owner)?.activity.windows.get(&name) else { return Ok(None) };
        let first_of = |first: i64, times: &[Micros]| {
            (first..).zip(times.iter().copied()).find(|it| it.0 >= from && it.1 > now)
        };
        let recent = first_of(calls.first_recent(), &calls.recent);
        if from >= calls.first_recent() || calls.earlier.is_none_or(|leaves_at| leaves_at <= now) {
            return Ok(recent);
        }
        let rows = self.query(statement!(
            "SELECT last, times FROM toolcat.calls WHERE rate_window = $1 AND last >= $2 AND leaves_at > $3 ORDER BY last LIMIT 1",
            table_key(window),
            from,
            now,
        ))?;
        let Some(row) = rows.first() else { return Ok(recent) };
        let times = Vec::from_iter(
            row.try_get::<_, &[u8]>(1)?.as_chunks().0.iter().copied().map(Micros::from_le_bytes),
        );
        Ok(first_of(row.try_get::<_, i64>(0)? + 1 - times.len() as i64, &times))
    }

    pub(super) fn nth_latest(&mut self, window: &CounterKey, n: u64) -> Result<Option<Micros>> {
        let (owner, name) = place(window);
        let Some(calls) = self.owner(&owner)?.activity.windows.get(&name) else { return Ok(None) };
        let number = calls.last + 1 - n.cast_signed();
        let is_earlier = number < calls.first_recent();
        let found = match calls.found {
            _ if number < 1 || is_earlier && calls.earlier.is_none() => None,
            Some((from, first, leaves_at)) if (from..=first).contains(&number) => Some((first, leaves_at)),
            _ => {
                let found = self.first_live(window, number)?;
                // The next calls are likely to get the same answer, and then need not ask the table.
                if is_earlier && let Some(calls) = self.change(&owner)?.activity.windows.get_mut(&name) {
                    calls.found = found.map(|(first, leaves_at)| (number, first, leaves_at));
                }
                found
            }
        };
        Ok(found.filter(|(first, _)| *first == number).map(|(_, leaves_at)| leaves_at))
    }

    pub(super) fn count_calls(&mut self, window: &CounterKey) -> Result<u64> {
        let Some((first, _)) = self.first_live(window, 1)? else { return Ok(0) };
        let (owner, name) = place(window);
        Ok(self
            .owner(&owner)?
            .activity
            .windows
            .get(&name)
            .map_or(0, |calls| calls.last + 1 - first)
            .unsigned_abs())
    }

    pub(super) fn add_call(&mut self, window: &CounterKey, leaves_at: Micros) -> Result<()> {
        let (owner, name) = place(window);
        let calls: &mut Calls = self.change(&owner)?.activity.windows.entry(name).or_default();
        calls.last += 1;
        calls.recent.push(leaves_at);
        if calls.recent.len() > RECENT_CALLS {
            let times = Vec::from_iter(calls.recent.drain(..).flat_map(Micros::to_le_bytes));
            let last = calls.last;
            calls.earlier = Some(leaves_at);
            self.runs.push((table_key(window), last, leaves_at, times));
        }
        Ok(())
    }
}

fn table_key(window: &CounterKey) -> Vec<u8> {
    Sha256::digest(window.name()).to_vec()
}
