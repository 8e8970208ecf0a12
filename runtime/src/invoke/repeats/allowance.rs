//! How much each account may make this process keep in a day.

use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use foldhash::HashMap;
use toolcat_spec::Builtin;

use crate::{Cause, Refusal, lock};

const PERIOD: Duration = Duration::from_secs(24 * 3600);
const MOST_RECORDS: u32 = 1_000_000;
const MOST_BYTES: usize = 256 << 20;

#[derive(Default)]
pub(in crate::invoke) struct Allowances(Mutex<Option<Period>>);

struct Period {
    ends_at: SystemTime,
    /// The records and the bytes of each account.
    used: HashMap<Arc<str>, (u32, usize)>,
}

impl Allowances {
    /// Refuses a new key if the account has had its records. Dropping older ones would let their calls run twice.
    pub fn require_room(&self, account: &Arc<str>, now: SystemTime) -> Result<(), Refusal> {
        self.with(account, now, |(records, _), wait| {
            let cause = Cause::Rate { limit: MOST_RECORDS, window: PERIOD, wait };
            if *records < MOST_RECORDS {
                Ok(())
            } else {
                Err(Refusal { error: Builtin::RateLimited.id(), cause })
            }
        })
    }

    /// Counts a record, and says whether its result has room.
    pub fn spend(&self, account: &Arc<str>, now: SystemTime, size: usize) -> bool {
        self.with(account, now, |(records, bytes), _| {
            let fits = *bytes + size <= MOST_BYTES;
            (*records, *bytes) = (records.saturating_add(1), *bytes + if fits { size } else { 0 });
            fits
        })
    }

    fn with<T>(
        &self,
        account: &Arc<str>,
        now: SystemTime,
        act: impl FnOnce(&mut (u32, usize), Duration) -> T,
    ) -> T {
        let mut period = lock(&self.0);
        period.take_if(|period| period.ends_at <= now);
        let period = period.get_or_insert_with(|| Period { ends_at: now + PERIOD, used: HashMap::default() });
        act(
            period.used.entry(account.clone()).or_default(),
            period.ends_at.duration_since(now).unwrap_or_default(),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_account_has_its_own_room_for_a_day() {
        let (allowances, now) = (Allowances::default(), SystemTime::UNIX_EPOCH);
        let [ada, grace] = ["ada", "grace"].map(Arc::from);
        assert!(allowances.spend(&ada, now, MOST_BYTES - 1) && !allowances.spend(&ada, now, 2));
        (3..MOST_RECORDS).for_each(|_| assert!(allowances.spend(&ada, now, 0)));
        assert!(allowances.require_room(&ada, now).is_ok() && allowances.spend(&ada, now, 1));
        let refusal = allowances.require_room(&ada, now + PERIOD / 4).unwrap_err();
        assert!(matches!(refusal.cause, Cause::Rate { wait, .. } if wait == PERIOD / 4 * 3));
        assert!(
            allowances.require_room(&grace, now).is_ok()
                && allowances.require_room(&ada, now + PERIOD).is_ok()
        );
    }
}
