//! Standard output and standard error. `println!` panics on a closed pipe; these do not.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};

use clap::builder::styling::AnsiColor;

use crate::failure::{Failure, Outcome};

/// Prints a command's result on standard output, with a line break after it.
pub fn print(text: impl Display) -> Outcome {
    match writeln!(io::stdout().lock(), "{text}") {
        // A reader such as `head` has seen all that it wants.
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::Error(format!("cannot write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}

/// Prints on standard error, with a line break after it. Colours reach only a terminal that wants them.
pub fn remark(text: impl Display) {
    // There is nowhere left to report a failure.
    let _ = writeln!(anstream::stderr().lock(), "{text}");
}

/// Prints why a command failed.
pub fn error(reason: impl Display) {
    let style = AnsiColor::BrightRed.on_default().bold();
    remark(format_args!("{style}error{style:#}: {reason}"));
}
