//! Calendar periods, in UTC.

use jiff::Timestamp;
use jiff::tz::Offset;
use toolcat_spec::Period;

use crate::clock::{Micros, Moment};

const HOUR: Micros = 3_600_000_000;
pub(super) const DAY: Micros = 24 * HOUR;

/// When the period that holds `time` ends.
pub(super) fn end_of(period: Period, time: Micros) -> Micros {
    let next = |length: Micros| (time.div_euclid(length) + 1) * length;
    match period {
        Period::Hourly => next(HOUR),
        Period::Daily => next(DAY),
        Period::Monthly => start_of_month(time) + Micros::from(date(time).days_in_month()) * DAY,
    }
}

pub(super) fn start_of_month(time: Micros) -> Micros {
    (time.div_euclid(DAY) - Micros::from(date(time).day() - 1)) * DAY
}

/// Such as `2031-03`.
pub(super) fn month_name(time: Micros) -> String {
    date(time).strftime("%Y-%m").to_string()
}

fn date(time: Micros) -> jiff::civil::Date {
    Offset::UTC.to_datetime(Timestamp::from_microsecond(time).unwrap_or(Timestamp::MAX)).date()
}

/// How far a clock may step back unnoticed, and still not open a quota again.
const CLOCK_STEP: Micros = 300_000_000;

/// The latest end that a running count of this period can have. It lies past the end of the current
/// period if the clock has stepped back. A count that ends later still is of a longer period, which
/// the catalog had before an edit.
pub(super) fn latest_end(period: Period, now: Moment) -> Micros {
    end_of(period, now.steady.clamp(now.wall + CLOCK_STEP, now.wall + DAY))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_period_holds_its_start_and_not_its_end() {
        let micros = |text: &str| text.parse::<Timestamp>().unwrap().as_microsecond();
        for (period, time, end) in [
            (Period::Hourly, "2031-05-06T07:59:59.999999Z", "2031-05-06T08:00:00Z"),
            (Period::Daily, "2031-05-06T00:00:00Z", "2031-05-07T00:00:00Z"),
            (Period::Monthly, "2032-02-01T00:00:00Z", "2032-03-01T00:00:00Z"),
            (Period::Monthly, "2032-02-29T23:59:59Z", "2032-03-01T00:00:00Z"),
            (Period::Monthly, "2031-12-31T12:00:00Z", "2032-01-01T00:00:00Z"),
        ] {
            assert_eq!(end_of(period, micros(time)), micros(end), "{time}");
        }
    }
}
