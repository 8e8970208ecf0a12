//! The time that limits count by.

use std::sync::Arc;
use std::sync::atomic::AtomicI64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

/// Microseconds: since 1970 for a point in time, else a length.
pub(crate) type Micros = i64;

/// The time that rates, quotas, grants and token expiry count by. Clones show the same time.
///
/// Queue waits and time limits are tokio timers, which `tokio::time::pause` controls.
///
/// ```
/// use std::time::{Duration, UNIX_EPOCH};
///
/// let clock = toolcat::Clock::manual(UNIX_EPOCH);
/// clock.advance(Duration::from_secs(60));
/// assert_eq!(clock.now(), UNIX_EPOCH + Duration::from_secs(60));
/// ```
#[derive(Clone, Debug)]
pub struct Clock(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    source: Source,
    made: Instant,
    /// Time that a test has let pass.
    advanced: AtomicI64,
    /// What tests have added to the date, beyond the time that has passed.
    shifted: AtomicI64,
    /// Steady time less elapsed time. It only grows.
    steady_offset: AtomicI64,
}

#[derive(Debug)]
enum Source {
    System,
    Tokio(tokio::time::Instant),
    Manual,
}

/// One reading of a [`Clock`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Moment {
    /// The date and time, for what follows the calendar.
    pub wall: Micros,
    /// The same, but it runs on when the date steps back. Rate windows count by it, so such a step
    /// neither opens nor jams them.
    pub steady: Micros,
}

impl Clock {
    /// The system's clock.
    pub fn system() -> Self {
        Self::new(Source::System, 0)
    }

    /// A clock for tests that stands still at `start` until it is moved.
    pub fn manual(start: SystemTime) -> Self {
        Self::new(Source::Manual, to_micros(start))
    }

    /// A clock for tests that runs from `start` with tokio's time, so that in a paused runtime a
    /// `sleep` moves timers and limits together.
    pub fn tokio(start: SystemTime) -> Self {
        Self::new(Source::Tokio(tokio::time::Instant::now()), to_micros(start))
    }

    fn new(source: Source, shifted: Micros) -> Self {
        let (advanced, steady_offset) = (AtomicI64::new(0), AtomicI64::new(0));
        Self(Arc::new(Shared {
            source,
            made: Instant::now(),
            advanced,
            shifted: shifted.into(),
            steady_offset,
        }))
    }

    /// The date and time.
    pub fn now(&self) -> SystemTime {
        to_time(self.read().0)
    }

    /// Whether it shows the system's time, which no test has moved.
    #[allow(dead_code, reason = "only some kinds of store ask")]
    pub(crate) fn is_system(&self) -> bool {
        let Shared { source, advanced, shifted, .. } = &*self.0;
        matches!(source, Source::System) && advanced.load(Relaxed) == 0 && shifted.load(Relaxed) == 0
    }

    /// Lets time pass. No tokio timer notices.
    pub fn advance(&self, by: Duration) {
        self.0.advanced.fetch_add(length(by), Relaxed);
    }

    /// Sets the date and time, forwards or back.
    pub fn set(&self, to: SystemTime) {
        self.0.shifted.fetch_add(to_micros(to) - self.read().0, Relaxed);
    }

    /// Sets the date and time back, as a time service may.
    pub fn step_back(&self, by: Duration) {
        self.0.shifted.fetch_sub(length(by), Relaxed);
    }

    /// Reads the clock. Steady time is never before `floor`, the latest that a store has seen.
    pub(crate) fn moment(&self, floor: Micros) -> Moment {
        let (wall, elapsed) = self.read();
        let least = wall.max(floor) - elapsed;
        let offset = self.0.steady_offset.load(Relaxed);
        if least > offset {
            self.0.steady_offset.fetch_max(least, Relaxed);
        }
        Moment { wall, steady: elapsed + least.max(offset) }
    }

    /// The real time since this clock was made, plus what a test has let pass. A cache ages by it, so
    /// that either kind of waiting empties it.
    pub(crate) fn age(&self) -> Duration {
        let passed = match self.0.source {
            Source::System => self.0.advanced.load(Relaxed),
            _ => self.read().1,
        };
        self.0.made.elapsed() + to_duration(passed)
    }

    /// The date, and the time that has passed since this clock was made.
    fn read(&self) -> (Micros, Micros) {
        let (wall, elapsed) = match &self.0.source {
            Source::System => (to_micros(SystemTime::now()), length(self.0.made.elapsed())),
            Source::Tokio(start) => {
                let elapsed = length(start.elapsed());
                (elapsed, elapsed)
            }
            Source::Manual => (0, 0),
        };
        let advanced = self.0.advanced.load(Relaxed);
        (wall + advanced + self.0.shifted.load(Relaxed), elapsed + advanced)
    }
}

impl Default for Clock {
    fn default() -> Self {
        Self::system()
    }
}

/// The start of the year 9000. Times and lengths stop there, so their sums cannot overflow.
pub(crate) const LATEST: Micros = 221_845_392_000_000_000;

pub(crate) fn length(duration: Duration) -> Micros {
    duration.as_micros().min(LATEST as u128) as Micros
}

pub(crate) fn to_duration(length: Micros) -> Duration {
    Duration::from_micros(length.max(0).unsigned_abs())
}

pub(crate) fn to_micros(time: SystemTime) -> Micros {
    length(time.duration_since(UNIX_EPOCH).unwrap_or_default())
}

pub(crate) fn to_time(micros: Micros) -> SystemTime {
    UNIX_EPOCH + to_duration(micros)
}

/// A length of time as an operator types it, such as `500ms` or `2m`.
#[cfg(any(feature = "postgres", feature = "program", feature = "redis"))]
pub(crate) fn parse_duration(text: &str) -> Option<Duration> {
    // In lower case, `2M` is minutes and not months.
    humantime::parse_duration(&text.trim().to_ascii_lowercase()).ok()
}

/// A time as RFC 3339 text in UTC, with a fraction only if it has one. It is kept within the years 1970 to 9999.
pub(crate) fn rfc3339(time: Micros) -> humantime::Rfc3339Timestamp {
    const LAST_SECOND: Micros = 253_402_300_799_000_000;
    match time.clamp(0, LAST_SECOND) {
        time if time % 1_000_000 == 0 => humantime::format_rfc3339_seconds(to_time(time)),
        time => humantime::format_rfc3339_micros(to_time(time)),
    }
}
