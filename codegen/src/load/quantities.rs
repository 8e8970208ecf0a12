//! Durations, sizes and rates, as people spell them.

use std::time::Duration;

use toolcat_spec::{ErrorId, RateLimit, Scope};

use super::reader::{Reader, one_or_many, whole_number};
use crate::source::Span;
use crate::yaml::Node;

const DAY_MILLIS: f64 = 86_400_000.0;
const MAX_MILLIS: f64 = 3_660.0 * DAY_MILLIS;
const LONGEST_KEEP: Duration = Duration::from_secs(30 * 24 * 3600);
const MAX_BYTES: u64 = 1 << 30;

const UNGROUPED: &str = "write a whole number with no separator, or with `_`: `1000/day` or `1_000/day`";

impl Reader {
    pub fn duration(&mut self, node: &Node) -> Option<Duration> {
        let text = node.text().unwrap_or_default();
        parse_duration(text).or_else(|| {
            let help = match text.trim().parse::<f64>() {
                Ok(number) if number > 0.0 => format!("add its unit: `{number}s` or `{number}ms`"),
                _ => "write whole milliseconds up to ten years, such as `300ms`, `90s` or `1m30s`".to_owned(),
            };
            self.expected(node, "a duration", help)
        })
    }

    /// How long the store keeps a result.
    pub fn keep(&mut self, node: &Node) -> Option<Duration> {
        match self.duration(node)? {
            keep if !keep.is_zero() && keep <= LONGEST_KEEP => Some(keep),
            _ => self.expected(node, "a duration above 0, of at most 30 days", "write one such as `24h`"),
        }
    }

    /// A number of bytes.
    pub fn size(&mut self, node: &Node) -> Option<u64> {
        let text = node.text().unwrap_or_default().trim().to_ascii_lowercase();
        let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
        let unit = match unit {
            "" | "b" => Some(1),
            "kb" => Some(1_000),
            "mb" => Some(1_000_000),
            "gb" => Some(1_000_000_000),
            "kib" => Some(1 << 10),
            "mib" => Some(1 << 20),
            "gib" => Some(1 << 30),
            _ => None,
        };
        let bytes = whole_number(number.trim()).zip(unit).and_then(|(number, unit)| number.checked_mul(unit));
        bytes.filter(|bytes| (1..=MAX_BYTES).contains(bytes)).or_else(|| {
            self.expected(
                node,
                "a size",
                "write a whole number and its unit, such as `500KB` or `8MiB`, up to `1GiB`",
            )
        })
    }

    /// One rate, a list of them, or `unlimited`.
    pub fn rates(&mut self, node: Option<&Node>, per: Scope, error: ErrorId) -> Vec<RateLimit> {
        let help = "write one such as `5/second`, `30/min` or `50/15m`; a limit per month is a quota";
        let items = one_or_many(node.filter(|node| !super::reader::is_word(node, "unlimited")));
        // In a list, YAML reads `1,000/day` as two items.
        let is_split = |pair: &&[Node]| {
            pair[0].text().and_then(whole_number).is_some() && pair[1].span.start == pair[0].span.end + 1
        };
        if let Some([first, rest]) = items.windows(2).find(is_split) {
            let span = Span { end: rest.span.end, ..first.span };
            self.error("invalid-value", span, "this comma ends the value").help(UNGROUPED);
            return Vec::new();
        }
        items
            .iter()
            .filter_map(|item| {
                let text = item.text().unwrap_or_default();
                let is_grouped =
                    || parse_rate(&text.replace([',', '.', '\'', ' ', '\u{a0}', '\u{202f}'], "")).is_some();
                parse_rate(text)
                    .or_else(|| self.expected(item, "a rate", if is_grouped() { UNGROUPED } else { help }))
            })
            .map(|(calls, window)| RateLimit { calls, window, per, error })
            .collect()
    }
}

fn unit_millis(unit: &str) -> Option<f64> {
    Some(match unit {
        "ms" | "msec" | "millisecond" | "milliseconds" => 1.0,
        "s" | "sec" | "secs" | "second" | "seconds" => 1_000.0,
        "m" | "min" | "mins" | "minute" | "minutes" => 60_000.0,
        "h" | "hr" | "hrs" | "hour" | "hours" => 3_600_000.0,
        "d" | "day" | "days" => DAY_MILLIS,
        "w" | "week" | "weeks" => 7.0 * DAY_MILLIS,
        _ => return None,
    })
}

fn parse_duration(text: &str) -> Option<Duration> {
    let text = text.trim().to_ascii_lowercase();
    if text == "0" {
        return Some(Duration::ZERO);
    }
    let mut rest = text.as_str();
    let mut millis = 0.0;
    loop {
        let (number, after) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit() && c != '.')?);
        let after = after.trim_start();
        let (unit, after) =
            after.split_at(after.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(after.len()));
        millis += number.parse::<f64>().ok()? * unit_millis(unit)?;
        rest = after.trim_start();
        if rest.is_empty() {
            let whole = millis.round();
            return ((millis - whole).abs() < 1e-3 && whole <= MAX_MILLIS)
                .then(|| Duration::from_millis(whole as u64));
        }
    }
}

/// The calls and the window of a rate such as `30/minute`.
pub fn parse_rate(text: &str) -> Option<(u32, Duration)> {
    let text = text.replace(char::is_whitespace, " ").to_ascii_lowercase();
    let (calls, window) =
        ["/", " per ", " an ", " a ", " every "].iter().find_map(|word| text.split_once(word))?;
    let calls = calls.trim();
    let nouns = ["calls", "call", "requests", "request", "req"];
    let calls = nouns.iter().find_map(|noun| calls.strip_suffix(noun)).unwrap_or(calls);
    let calls = u32::try_from(whole_number(calls.trim())?).ok()?;
    let window = parse_duration(window).or_else(|| parse_duration(&format!("1{}", window.trim())))?;
    (calls > 0 && !window.is_zero()).then_some((calls, window))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ordinary_spellings_of_a_duration_agree() {
        for text in ["90s", "90 s", "1m30s", "1 min 30 sec", "1.5m", "90 Seconds", "90000ms", "90\u{a0}s"] {
            assert_eq!(parse_duration(text), Some(Duration::from_secs(90)), "{text}");
        }
        for text in
            ["90", "", "s", "1m30", "-5s", "1,5s", "0.1ms", "1 month", "99999999999999999999d", "1..5s"]
        {
            assert_eq!(parse_duration(text), None, "{text}");
        }
    }

    #[test]
    fn ordinary_spellings_of_a_rate_agree() {
        for text in ["30/minute", "30/min", "30 / m", "30 per minute", "30 calls/60s", "30 a Minute", "30/1m"]
        {
            assert_eq!(parse_rate(text), Some((30, Duration::from_secs(60))), "{text}");
        }
        for text in ["30", "0/s", "30/0s", "30/month", "1,000/day", "1.000/day", "/s", "5000000000/s"] {
            assert_eq!(parse_rate(text), None, "{text}");
        }
    }
}
