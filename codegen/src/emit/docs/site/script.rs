//! Data for the site's scripts. It is written as scripts and not as JSON, because a page that is opened from
//! a file can load only those.

use crate::emit::docs::inline::{byte_set, scan};

pub fn push_row(script: &mut String, strings: &[&str]) {
    script.push('[');
    for (at, string) in strings.iter().enumerate() {
        script.push_str(if at == 0 { "" } else { "," });
        push_string(script, string);
    }
    script.push_str("],\n");
}

/// A string literal, which is safe even where a tool puts the script inside a page.
pub fn push_string(script: &mut String, text: &str) {
    const ESCAPED: [bool; 256] = byte_set(b"\"\\<");
    script.push('"');
    let mut rest = text;
    loop {
        let (plain, special) = rest.split_at(scan(rest.as_bytes(), 0, &ESCAPED));
        script.push_str(plain);
        script.push_str(match special.as_bytes() {
            [] => return script.push('"'),
            [b'"', ..] => "\\\"",
            [b'\\', ..] => "\\\\",
            [b'<', ..] => "\\u003c",
            [b'\n', ..] => "\\n",
            _ => " ",
        });
        rest = &special[1..];
    }
}
