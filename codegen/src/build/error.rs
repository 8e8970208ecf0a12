//! Why a build script could not generate its catalog.

use std::{fmt, io};

/// The error of [`Build::try_run`](super::Build::try_run). It displays as `toolcat check` would print it.
#[non_exhaustive]
pub enum BuildError {
    /// The catalog has errors. The text shows each with its file, line and cause.
    Catalog(String),
    /// A generated file cannot be written.
    #[non_exhaustive]
    Write {
        /// Which file, and why.
        message: String,
        /// The system's error.
        source: io::Error,
    },
    /// Cargo has not set `OUT_DIR`, so this is not a build script.
    NoOutDir,
}

impl fmt::Display for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Catalog(report) => f.write_str(report.trim_end()),
            Self::Write { message, .. } => write!(f, "error: {message}"),
            Self::NoOutDir => f.write_str(
                "error: OUT_DIR is not set: `Build` is for build.rs; elsewhere use `toolcat generate`",
            ),
        }
    }
}

/// The same as `Display`, since this is what `main` prints of an error that it returns.
impl fmt::Debug for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for BuildError {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        if let Self::Write { source, .. } = self { Some(source) } else { None }
    }
}
