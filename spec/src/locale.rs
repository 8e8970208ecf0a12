//! Fills message templates with numbers, plurals and durations as a language writes them.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// How many numbers [`Locale::plural_forms`] covers. Past them, only the last two digits matter.
pub const PLURAL_TABLE_LEN: u64 = 200;

/// One language's grammar and toolcat's own phrases in it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Locale {
    /// Its BCP 47 tag.
    pub code: String,
    /// The plural form that each number below [`PLURAL_TABLE_LEN`] takes, as one digit each.
    pub plural_forms: String,
    /// Templates by id. `unit.<name>` and `unit.<name>.<case>` list plural forms between `|`.
    pub phrases: BTreeMap<String, String>,
}

/// The value of a placeholder.
#[derive(Clone, Copy, Debug)]
pub enum Arg<'a> {
    /// Written as it is.
    Text(&'a str),
    /// Written with the language's digit grouping.
    Number(u64),
    /// A number and the right form of a unit, such as `call` or `credit`.
    Count(u64, &'a str),
    /// A number and the right form of the largest unit of time that fits.
    Duration(Duration),
    /// A string as it is, and anything else as JSON, so that an id keeps its digits together.
    Json(&'a Value),
}

/// A part of a template.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Piece<'a> {
    /// Plain text. `{{` and `}}` stand for one brace.
    Text(&'a str),
    /// `{name}`, or `{name:case}` for a grammatical case such as `acc`.
    Placeholder {
        /// The value's name.
        name: &'a str,
        /// The case that the sentence needs.
        case: Option<&'a str>,
    },
    /// `{tool:name}`: a tool of the catalog.
    Tool(&'a str),
}

impl<'a> Piece<'a> {
    /// The name of the value, if it is a placeholder.
    pub fn placeholder(self) -> Option<&'a str> {
        if let Self::Placeholder { name, .. } = self { Some(name) } else { None }
    }

    /// The name of the tool, if it names one.
    pub fn tool(self) -> Option<&'a str> {
        if let Self::Tool(name) = self { Some(name) } else { None }
    }
}

/// Splits a template. A brace that opens no placeholder is plain text.
pub fn pieces(template: &str) -> impl Iterator<Item = Piece<'_>> {
    let mut rest = template;
    std::iter::from_fn(move || {
        let (piece, len) = next_piece(rest)?;
        rest = &rest[len..];
        Some(piece)
    })
}

fn next_piece(text: &str) -> Option<(Piece<'_>, usize)> {
    let bytes = text.as_bytes();
    match bytes {
        [] => return None,
        [b'{', b'{', ..] | [b'}', b'}', ..] => return Some((Piece::Text(&text[..1]), 2)),
        [b'{', ..] => {
            let after = &text[1..];
            let in_name = |c: char| c.is_alphanumeric() || matches!(c, '_' | '.' | '-' | ':');
            let (inside, rest) = after.split_at(after.find(|c| !in_name(c)).unwrap_or(after.len()));
            if !inside.is_empty() && rest.starts_with('}') {
                let piece = match inside.split_once(':') {
                    Some(("tool", tool)) => Piece::Tool(tool),
                    Some((name, case)) => Piece::Placeholder { name, case: Some(case) },
                    None => Piece::Placeholder { name: inside, case: None },
                };
                return Some((piece, inside.len() + 2));
            }
        }
        _ => {}
    }
    let len = 1 + bytes[1..].iter().take_while(|byte| !matches!(byte, b'{' | b'}')).count();
    Some((Piece::Text(&text[..len]), len))
}

impl Locale {
    /// The template with this id, or the id itself if there is none.
    pub fn phrase<'a>(&'a self, id: &'a str) -> &'a str {
        self.phrases.get(id).map_or(id, String::as_str)
    }

    /// The phrase with this id, filled in.
    pub fn say(&self, id: &str, args: &[(&str, Arg<'_>)]) -> String {
        self.fill(self.phrase(id), args)
    }

    /// Fills a template. A placeholder without a value stays as it is written.
    pub fn fill(&self, template: &str, args: &[(&str, Arg<'_>)]) -> String {
        let mut text = String::with_capacity(template.len());
        for piece in pieces(template) {
            match piece {
                Piece::Text(part) | Piece::Tool(part) => text.push_str(part),
                Piece::Placeholder { name, case } => match args.iter().find(|arg| arg.0 == name) {
                    Some((_, arg)) => text.push_str(&self.format(*arg, case)),
                    None => text.extend(["{", name, "}"]),
                },
            }
        }
        text
    }

    /// Writes one value, in a grammatical case if the language has a form for it.
    pub fn format(&self, arg: Arg<'_>, case: Option<&str>) -> String {
        match arg {
            Arg::Text(text) => text.to_owned(),
            Arg::Json(Value::String(text)) => text.clone(),
            Arg::Json(value) => value.to_string(),
            Arg::Number(number) => self.number(number),
            Arg::Count(number, unit) => self.count(number, unit, case),
            Arg::Duration(duration) => self.duration(duration, case),
        }
    }

    fn number(&self, number: u64) -> String {
        let digits = number.to_string();
        if digits.len() < self.phrase("number.grouped_from").len() {
            return digits;
        }
        let mut grouped = String::new();
        for (at, digit) in digits.chars().enumerate() {
            if at > 0 && (digits.len() - at).is_multiple_of(3) {
                grouped.push_str(self.phrase("number.group"));
            }
            grouped.push(digit);
        }
        grouped
    }

    fn count(&self, number: u64, unit: &str, case: Option<&str>) -> String {
        let in_case = case.and_then(|case| self.phrases.get(&format!("unit.{unit}.{case}")));
        let plain = || self.phrases.get(&format!("unit.{unit}"));
        let forms = in_case.or_else(plain).map_or(unit, String::as_str);
        let row = if number < PLURAL_TABLE_LEN { number } else { 100 + number % 100 };
        let form = self.plural_forms.as_bytes().get(row as usize).map_or(0, |digit| digit & 0xf);
        let word = forms.split('|').take(usize::from(form) + 1).last().unwrap_or(unit);
        format!("{} {word}", self.number(number))
    }

    fn duration(&self, duration: Duration, case: Option<&str>) -> String {
        const UNITS: [(u64, &str); 4] =
            [(86_400_000, "day"), (3_600_000, "hour"), (60_000, "minute"), (1_000, "second")];
        let millis = u64::try_from(duration.as_millis()).unwrap_or(u64::MAX);
        if millis == 0 {
            return self.count(0, "second", case);
        }
        if let Some((size, unit)) = UNITS.iter().find(|(size, _)| millis.is_multiple_of(*size)) {
            return self.count(millis / size, unit, case);
        }
        if millis < 1_000 {
            return self.count(millis, "millisecond", case);
        }
        let fraction = format!("{:03}", millis % 1_000);
        format!(
            "{}{}{} {}",
            self.number(millis / 1_000),
            self.phrase("number.decimal"),
            fraction.trim_end_matches('0'),
            self.phrase("unit.second.fraction"),
        )
    }
}
