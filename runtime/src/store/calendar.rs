//! Calendar periods, in UTC.

use std::io::Write;

use toolcat_spec::Period;

use crate::clock::{Micros, Moment, rfc3339};

const HOUR: Micros = 3_600_000_000;
pub(super) const DAY: Micros = 24 * HOUR;

/// When the period that holds `time` ends.
pub(super) fn end_of(period: Period, time: Micros) -> Micros {
    let next = |length: Micros| (time.div_euclid(length) + 1) * length;
    match period {
        Period::Hourly => next(HOUR),
        Period::Daily => next(DAY),
        Period::Monthly => start_of_month(start_of_month(time) + 31 * DAY),
    }
}

pub(super) fn start_of_month(time: Micros) -> Micros {
    // The text of a date is humantime's only calendar. A library with a whole one adds seconds to each cold build.
    let mut date = *b"2031-03-01";
    let _is_cut_short = write!(&mut date[..], "{}", rfc3339(time));
    let day = Micros::from((date[8] - b'0') * 10 + (date[9] - b'0'));
    (time.div_euclid(DAY) - (day - 1)) * DAY
}

/// Such as `2031-03`.
pub(super) fn month_name(time: Micros) -> String {
    rfc3339(time).to_string()[.."2031-03".len()].to_owned()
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
    use jiff::Timestamp;

    use super::*;

    #[test]
    fn months_are_those_of_another_calendar() {
        for time in (0..200 * 366).map(|day| day * DAY + day % 24 * HOUR + day % 2) {
            let date = jiff::tz::Offset::UTC.to_datetime(Timestamp::from_microsecond(time).unwrap()).date();
            let start = (time / DAY + 1 - Micros::from(date.day())) * DAY;
            assert_eq!((start_of_month(time), month_name(time)), (start, date.strftime("%Y-%m").to_string()));
            assert_eq!(end_of(Period::Monthly, time), start + Micros::from(date.days_in_month()) * DAY);
        }
    }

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
