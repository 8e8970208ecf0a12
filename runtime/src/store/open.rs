//! Opens the store that a path or a URL names.

use std::path::Path;

use super::error::Result;
use super::{Store, StoreError};

/// What `--help` says of `--store`.
#[cfg(feature = "program")]
pub(crate) const LOCATION_HELP: &str =
    "Where accounts and counts are kept: the path of a SQLite file, or a store's URL";

impl Store {
    /// Opens the SQLite file at a path or a `sqlite:` URL, and makes it if there is none. Several
    /// processes on one machine can share it. It needs the `sqlite` feature.
    ///
    /// A `redis://` or `rediss://` URL opens a Redis or Valkey node or cluster, which replicas on any
    /// machine can share, and a `redis+sentinel://` URL the primary that Sentinels name. That needs the `redis` feature.
    ///
    /// A `postgres://` URL opens a PostgreSQL database, which replicas can share too, and makes its tables if
    /// there are none. That needs the `postgres` feature.
    pub fn open(location: impl AsRef<Path>) -> Result<Self> {
        Self::open_any(location.as_ref(), false)
    }

    /// Like [`Self::open`], but a store that is not there is an error.
    pub fn open_existing(location: impl AsRef<Path>) -> Result<Self> {
        Self::open_any(location.as_ref(), true)
    }

    fn open_any(location: &Path, must_exist: bool) -> Result<Self> {
        match location.to_str() {
            Some(url) if is_redis(url) => return Self::open_redis(url, must_exist),
            Some(url) if is_postgres(url) => return Self::open_postgres(url, must_exist),
            _ => {}
        }
        let path = file_of(location)?;
        if must_exist && matches!(path.try_exists(), Ok(false)) {
            return Err(StoreError::unavailable(format!("there is no store at {}", path.display())));
        }
        Self::open_file(path)
    }

    #[cfg(feature = "postgres")]
    fn open_postgres(url: &str, must_exist: bool) -> Result<Self> {
        Ok(Self::new(std::sync::Arc::new(super::postgres::Postgres::open(url, must_exist)?)))
    }

    #[cfg(not(feature = "postgres"))]
    fn open_postgres(_: &str, _: bool) -> Result<Self> {
        let advice = "add `features = [\"postgres\"]` to the toolcat dependency in Cargo.toml";
        Err(StoreError::unavailable(format!("a store in PostgreSQL needs its client: {advice}")))
    }

    #[cfg(feature = "sqlite")]
    fn open_file(path: &Path) -> Result<Self> {
        Ok(Self::new(std::sync::Arc::new(super::Local::new(super::sqlite::Sqlite::open(path)?))))
    }

    #[cfg(not(feature = "sqlite"))]
    fn open_file(path: &Path) -> Result<Self> {
        Err(StoreError::unavailable(format!(
            "the store {} needs SQLite: add `features = [\"sqlite\"]` to the toolcat dependency in Cargo.toml",
            path.display()
        )))
    }

    #[cfg(feature = "redis")]
    fn open_redis(url: &str, must_exist: bool) -> Result<Self> {
        Ok(Self::new(std::sync::Arc::new(super::redis::Redis::open(url, must_exist)?)))
    }

    #[cfg(not(feature = "redis"))]
    fn open_redis(_: &str, _: bool) -> Result<Self> {
        let advice = "add `features = [\"redis\"]` to the toolcat dependency in Cargo.toml";
        Err(StoreError::unavailable(format!("a store in Redis needs its client: {advice}")))
    }
}

fn is_postgres(location: &str) -> bool {
    let scheme = location.split_once("://").map(|(scheme, _)| scheme.to_ascii_lowercase());
    matches!(scheme.as_deref(), Some("postgres" | "postgresql"))
}

fn is_redis(location: &str) -> bool {
    let scheme = location.split_once("://").map(|(scheme, _)| scheme.to_ascii_lowercase());
    let scheme = scheme.as_deref().map(|scheme| scheme.strip_suffix("+sentinel").unwrap_or(scheme));
    matches!(scheme, Some("redis" | "rediss" | "valkey" | "valkeys"))
}

/// Whether a text is `host:port`, or a server's URL with a slip. As a file, it would be a store that no
/// other replica shares.
fn is_address(text: &str) -> bool {
    let has_scheme = text
        .split_once(':')
        .map(|(scheme, _)| format!("{scheme}://"))
        .is_some_and(|url| is_redis(&url) || is_postgres(&url));
    has_scheme || text.rsplit_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_ok())
}

/// The file that a path or a URL names.
fn file_of(location: &Path) -> Result<&Path> {
    let Some(text) = location.to_str() else { return Ok(location) };
    let path = text.strip_prefix("sqlite://").or_else(|| text.strip_prefix("sqlite:")).unwrap_or(text);
    // Only the scheme is repeated: the rest of a URL may hold a password.
    let problem = match path.split_once("://") {
        Some((scheme, _)) => format!("`{scheme}://` is not a kind of store"),
        None if path.is_empty() || path == ":memory:" => "the store's address names no file".to_owned(),
        None if path == text && is_address(text) => "this looks like a server's address".to_owned(),
        None => return Ok(Path::new(path)),
    };
    Err(StoreError::Invalid(format!(
        "{problem}; give the path of a SQLite file, sqlite:PATH, redis://HOST or postgres://HOST/DATABASE"
    )))
}
