//! A manifest's text as doc comments. It stays text: rustdoc runs none of it, and takes none of it
//! for a link or for HTML.

use proc_macro2::TokenStream;
use quote::quote;

/// A doc comment of toolcat's own Markdown.
pub(super) fn own(markdown: &str) -> TokenStream {
    let lines = comment_lines(markdown);
    quote!(#(#[doc = #lines])*)
}

/// The doc comment at the head of a module's file.
pub(super) fn of_module(markdown: &str) -> TokenStream {
    let lines = comment_lines(markdown);
    quote!(#(#![doc = #lines])*)
}

fn comment_lines(markdown: &str) -> impl Iterator<Item = String> {
    markdown.lines().map(|line| if line.is_empty() { String::new() } else { format!(" {line}") })
}

/// A doc comment of a manifest's text, or of `fallback` if there is none.
pub(super) fn text_or(text: Option<&str>, fallback: impl FnOnce() -> String) -> TokenStream {
    own(&text.map(markdown).filter(|markdown| !markdown.is_empty()).unwrap_or_else(fallback))
}

/// Any text as inline code.
pub(super) fn code(text: &str) -> String {
    let text: String = text.chars().map(|c| if is_unsafe(c) { ' ' } else { c }).collect();
    let ticks = "`".repeat(longest_ticks(&text) + 1);
    match text.trim() {
        "" => format!("`\"{text}\"`"),
        _ if ticks.len() > 1 => format!("{ticks} {text} {ticks}"),
        _ => format!("`{text}`"),
    }
}

/// Characters that end a line, or that rustc refuses in a comment as they reorder what is shown.
fn is_unsafe(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn longest_ticks(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

/// A manifest's text as harmless Markdown. It keeps paragraphs, lists, code and web addresses.
pub(super) fn markdown(text: &str) -> String {
    let text = text.replace("\r\n", "\n").replace('\r', "\n").replace('\t', "    ");
    let text = text.replace(|c| c != '\n' && is_unsafe(c), " ");
    let mut lines = text.lines();
    let mut blocks: Vec<String> = Vec::new();
    let (mut in_list, mut continues) = (false, false);
    while let Some(line) = lines.next() {
        let line = line.trim();
        if let Some(fence) = ["```", "~~~"].into_iter().find(|fence| opens_block(line, fence)) {
            let body: Vec<&str> = lines.by_ref().take_while(|line| !line.trim().starts_with(fence)).collect();
            let body = body.join("\n");
            let fence = "`".repeat(longest_ticks(&body).max(2) + 1);
            blocks.push(format!("{fence}text\n{body}\n{fence}"));
            continues = false;
        } else if line.is_empty() {
            continues = false;
        } else {
            let (marker, rest) = list_marker(line);
            let line = format!("{marker}{}", inline(rest));
            match blocks.last_mut() {
                Some(block) if continues && in_list != marker.is_empty() => block.extend(["\n", &line]),
                _ => blocks.push(line),
            }
            (in_list, continues) = (!marker.is_empty(), true);
        }
    }
    blocks.join("\n\n")
}

fn opens_block(line: &str, fence: &str) -> bool {
    line.starts_with(fence) && !line.trim_start_matches(['`', '~']).contains('`')
}

/// Splits `- ` or `1. ` off the start of a line.
fn list_marker(line: &str) -> (&str, &str) {
    let rest = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let signs: &[char] = if rest.len() == line.len() { &['-', '*', '+'] } else { &['.', ')'] };
    match rest.strip_prefix(signs).and_then(|rest| rest.strip_prefix(' ')) {
        Some(rest) => (&line[..line.len() - rest.len()], rest.trim_start()),
        None => ("", line),
    }
}

/// One line, with all but code and web addresses escaped.
fn inline(line: &str) -> String {
    let mut out = String::with_capacity(line.len() + 8);
    let mut rest = line;
    // These start a block only at the start of a line.
    let sign = rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(0);
    let signs: &[char] = if sign == 0 { &['#', '-', '+', '=', ':'] } else { &['.', ')'] };
    if rest[sign..].starts_with(signs) {
        out.extend([&rest[..sign], "\\"]);
        rest = &rest[sign..];
    }
    while let Some(c) = rest.chars().next() {
        let taken = if let Some(span) = code_span(rest).filter(|_| !out.ends_with('`')) {
            out.push_str(span);
            span.len()
        } else if let Some(address) = web_address(rest) {
            out.extend(["<", address, ">"]);
            address.len()
        } else {
            let is_inside_word = c == '_' && out.ends_with(char::is_alphanumeric);
            if matches!(c, '\\' | '`' | '[' | ']' | '<' | '>' | '|' | '~' | '*' | '_' | '&')
                && !is_inside_word
            {
                out.push('\\');
            }
            out.push(c);
            c.len_utf8()
        };
        rest = &rest[taken..];
    }
    out
}

/// The code between single backticks that a text starts with.
fn code_span(text: &str) -> Option<&str> {
    let end = text.strip_prefix('`')?.find('`')? + 2;
    (end > 2 && !text[end..].starts_with('`')).then(|| &text[..end])
}

/// The web address that a text starts with, without the punctuation after it.
fn web_address(text: &str) -> Option<&str> {
    text.starts_with('h').then_some(())?;
    text.strip_prefix("https://").or_else(|| text.strip_prefix("http://"))?;
    let end = text.find(|c: char| c.is_whitespace() || "<>`\"\\|".contains(c)).unwrap_or(text.len());
    Some(text[..end].trim_end_matches(['.', ',', ';', ':', ')', ']', '\'', '!', '?']))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_is_shown_and_never_run() {
        assert_eq!(
            markdown("Try:\n```rust\npanic!()\n```\nDone."),
            "Try:\n\n```text\npanic!()\n```\n\nDone."
        );
        assert_eq!(markdown("Try:\n\n    panic!()"), "Try:\n\npanic!()");
        assert_eq!(markdown("- ```\n-      x\n- 1. y"), "- \\`\\`\\`\n- x\n- 1\\. y");
    }

    #[test]
    fn links_and_html_are_text() {
        let text = "See [x] or <b>, `a[0]` and https://example.com/a_b.";
        assert_eq!(markdown(text), "See \\[x\\] or \\<b\\>, `a[0]` and <https://example.com/a_b>.");
    }
}
