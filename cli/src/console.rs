//! Standard output and standard error. `println!` panics on a closed pipe; these do not.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};

use clap::builder::styling::AnsiColor;

use toolcat_spec::Kind;

use crate::failure::{Failure, Outcome};
use crate::progress;

/// Prints a command's result on standard output, with a line break after it.
pub fn print(text: impl Display) -> Outcome {
    match progress::aside(|| writeln!(io::stdout().lock(), "{text}")) {
        // A reader such as `head` has seen all that it wants.
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::Error(format!("cannot write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}

/// Prints lines on standard output. One write serves them all, as there may be very many.
pub fn print_lines(lines: impl IntoIterator<Item = impl Display>) -> Outcome {
    let text: String = lines.into_iter().map(|line| format!("{line}\n")).collect();
    text.strip_suffix('\n').map_or(Ok(()), print)
}

/// Prints on standard error, with a line break after it. Colours reach only a terminal that wants them.
pub fn remark(text: impl Display) {
    // There is nowhere left to report a failure.
    let _ = progress::aside(|| writeln!(anstream::stderr().lock(), "{text}"));
}

/// Prints what deserves a look, but does not stop the command.
pub fn warning(message: impl Display) {
    let style = AnsiColor::Yellow.on_default().bold();
    remark(format_args!("{style}warning{style:#}: {message}"));
}

/// Prints why a command failed.
pub fn error(reason: impl Display) {
    let style = AnsiColor::BrightRed.on_default().bold();
    remark(format_args!("{style}error{style:#}: {reason}"));
}

/// Text from elsewhere, without the characters that a terminal would take for commands.
pub fn harmless(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}

/// A count with its noun: `1 tool`, `2 tools`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Such as `3 tools` or `3 tools, 1 prompt`.
pub fn by_kind(kinds: impl Iterator<Item = Kind> + Clone) -> String {
    let counts = Kind::DECLARED.map(|kind| (kinds.clone().filter(|it| *it == kind).count(), kind.noun()));
    let parts =
        Vec::from_iter(counts.iter().filter(|it| it.0 > 0).map(|(count, noun)| counted(*count, noun)));
    if parts.is_empty() { counted(0, "tool") } else { parts.join(", ") }
}
