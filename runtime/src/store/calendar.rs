//! Calendar periods, in UTC.

use jiff::Timestamp;
use jiff::tz::Offset;
use toolcat_spec::Period;

use crate::clock::Micros;

const HOUR: Micros = 3_600_000_000;
pub(super) const DAY: Micros = 24 * HOUR;

/// When the period that holds `time` ends.
pub(super) fn end_of(period: Period, time: Micros) -> Micros {
    let next = |length: Micros| (time.div_euclid(length) + 1) * length;
    match period {
        Period::Hourly => next(HOUR),
        Period::Daily => next(DAY),
        Period::Monthly => {
            let date = Offset::UTC.to_datetime(Timestamp::from_microsecond(time).unwrap_or(Timestamp::MAX));
            next(DAY) + Micros::from(date.days_in_month() - date.day()) * DAY
        }
    }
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
