//! Writes a PO file. A text is broken only at its own line breaks, so diffs stay small.

use std::fmt::{self, Display, Formatter, Write};

use super::{Entry, PoFile};

/// Each character that is escaped, and the letter that follows its backslash.
pub(super) const ESCAPES: [(char, char); 9] = [
    ('"', '"'),
    ('\\', '\\'),
    ('\n', 'n'),
    ('\t', 't'),
    ('\r', 'r'),
    ('\x07', 'a'),
    ('\x08', 'b'),
    ('\x0b', 'v'),
    ('\x0c', 'f'),
];

impl Display for PoFile {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (at, entry) in self.entries.iter().enumerate() {
            write!(f, "{}{entry}", if at == 0 { "" } else { "\n" })?;
        }
        Ok(())
    }
}

impl Display for Entry {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (mark, lines) in [("#", &self.comments), ("#. ", &self.notes), ("#: ", &self.references)] {
            for line in lines {
                writeln!(f, "{mark}{}", line.replace(['\n', '\r'], " "))?;
            }
        }
        if !self.flags.is_empty() {
            writeln!(f, "#, {}", self.flags.join(", "))?;
        }
        let (prefix, previous_prefix) = if self.obsolete { ("#~ ", "#~| ") } else { ("", "#| ") };
        let fields = [
            (previous_prefix, "msgid", self.previous.as_ref()),
            (prefix, "msgctxt", self.key.as_ref()),
            (prefix, "msgid", Some(&self.source)),
            (prefix, "msgid_plural", self.plural.as_ref()),
        ];
        for (prefix, keyword, text) in fields {
            text.map_or(Ok(()), |text| field(f, prefix, keyword, text))?;
        }
        for (form, text) in self.translations.iter().enumerate() {
            let keyword = if self.plural.is_some() { format!("msgstr[{form}]") } else { "msgstr".to_owned() };
            field(f, prefix, &keyword, text)?;
        }
        Ok(())
    }
}

fn field(f: &mut Formatter<'_>, prefix: &str, keyword: &str, text: &str) -> fmt::Result {
    write!(f, "{prefix}{keyword} ")?;
    if !text.contains('\n') {
        return quoted(f, text);
    }
    quoted(f, "")?;
    text.split_inclusive('\n').try_for_each(|line| f.write_str(prefix).and_then(|()| quoted(f, line)))
}

fn quoted(f: &mut Formatter<'_>, text: &str) -> fmt::Result {
    f.write_char('"')?;
    for char in text.chars() {
        match ESCAPES.iter().find(|(escaped, _)| *escaped == char) {
            Some((_, letter)) => write!(f, "\\{letter}")?,
            None => f.write_char(char)?,
        }
    }
    f.write_str("\"\n")
}
