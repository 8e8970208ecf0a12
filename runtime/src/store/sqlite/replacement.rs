//! Notices that a backup has been put in the store's place while this process has it open.
//!
//! A restore through SQLite leaves a sound database, so a process only has to drop what it has cached.
//! A file that is moved or copied there does not match the write-ahead log beside it, so the process stops
//! using the store, and must not write that log into it.

use std::fs::{self, Metadata};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::SystemTime;

use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags};

use super::sql::Sql;
use crate::store::StoreError;
use crate::store::error::Result;

/// The store's path, and the file that was there when it was opened.
pub(super) struct Location {
    path: PathBuf,
    file: FileId,
    log: Option<FileId>,
    /// Why the store can no longer be used.
    replaced: OnceLock<StoreError>,
}

type FileId = (u64, u64);

/// The writer's view of the file from one transaction to the next.
pub(super) struct Monitor {
    location: Arc<Location>,
    /// The schema's version, and SQLite's count of other connections' commits.
    versions: Option<(i64, i64)>,
    modified: Option<SystemTime>,
    /// What the main file can hold without its log. It only ever catches up with the log.
    schemas: RangeInclusive<i64>,
    least_folded: i64,
}

impl Location {
    pub fn of(path: &Path) -> Result<Arc<Self>> {
        let (file, log) = (file_id(&fs::metadata(path)?), id_at(&beside(path, "-wal")));
        Ok(Arc::new(Self { path: path.to_owned(), file, log, replaced: OnceLock::new() }))
    }

    /// Fails for good once another file, or none, is at the path. `connection` must be in no transaction.
    pub fn check(&self, connection: &Connection) -> Result<()> {
        let is_gone = || match fs::metadata(&self.path) {
            Ok(found) => file_id(&found) != self.file,
            Err(error) => error.kind() == std::io::ErrorKind::NotFound,
        };
        if self.replaced.get().is_none() && is_gone() {
            // The log goes into the file that it belongs to. The next process would apply it to the new one.
            let emptied = connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0));
            if emptied == Ok(0) && self.log.is_some() && id_at(&beside(&self.path, "-wal")) == self.log {
                let _ = ["-wal", "-shm"].map(|suffix| fs::remove_file(beside(&self.path, suffix)));
            }
            return Err(self.give_up("was moved, replaced or deleted while in use; restart the server"));
        }
        if self.log.is_some() && id_at(&beside(&self.path, "-wal")) != self.log {
            return Err(self.give_up("lost its -wal file while in use; restart the server"));
        }
        self.replaced.get().cloned().map_or(Ok(()), Err)
    }

    fn give_up(&self, what: &str) -> StoreError {
        let error = || StoreError::unavailable(format!("the file {} {what}", self.path.display()));
        self.replaced.get_or_init(error).clone()
    }
}

impl Monitor {
    pub fn new(location: Arc<Location>) -> Self {
        Self { location, versions: None, modified: None, schemas: 0..=i64::MAX, least_folded: 0 }
    }

    /// [`Location::check`]. After a failure, closing the connection leaves the file as it is.
    pub fn check_location(&self, connection: &Connection) -> Result<()> {
        self.location.check(connection).inspect_err(|_| {
            let _ = connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true);
        })
    }

    /// Whether another program has changed the schema since the last transaction, as a restore does.
    pub fn was_restored(&mut self, transaction: &Connection) -> Result<bool> {
        let commits = transaction.one("PRAGMA data_version", [], |row| row.get(0))?.unwrap_or_default();
        let schema = schema_version(transaction)?;
        let before = self.versions.replace((schema, commits));
        let is_restored = before.is_some_and(|before| before.0 != schema && before.1 != commits);
        if is_restored || before.is_none() {
            // The older state may be anywhere in the log yet.
            (self.schemas, self.least_folded) = (0..=schema, 0);
        }
        Ok(is_restored)
    }

    /// Fails for good if the main file holds what no checkpoint could have put there.
    pub fn check_contents(&mut self, transaction: &Connection) -> Result<()> {
        let modified = fs::metadata(&self.location.path).and_then(|file| file.modified()).ok();
        if modified == self.modified {
            return Ok(());
        }
        // It may be unreadable in the middle of a checkpoint.
        let Ok((schema, folded)) = read_without_log(&self.location.path) else { return Ok(()) };
        if !self.schemas.contains(&schema) || folded < self.least_folded {
            let _ = transaction.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true);
            return Err(self.location.give_up(
                "was overwritten while in use; stop the servers, delete its -wal and -shm files, and copy it again",
            ));
        }
        self.modified = modified;
        if schema == *self.schemas.end() {
            (self.schemas, self.least_folded) = (schema..=schema, folded.min(read_folded(transaction)?));
        }
        Ok(())
    }
}

/// SQLite's count of changes to the schema. A restore raises it too.
pub(super) fn schema_version(connection: &Connection) -> Result<i64> {
    Ok(connection.one("PRAGMA schema_version", [], |row| row.get(0))?.unwrap_or_default())
}

fn read_folded(connection: &Connection) -> Result<i64> {
    Ok(connection.one("SELECT folded FROM service", [], |row| row.get(0))?.unwrap_or_default())
}

/// The schema's version and the last folded row, as the main file has them. It is read through SQLite,
/// as closing any other handle of it would drop this process's locks.
fn read_without_log(path: &Path) -> Result<(i64, i64)> {
    let escaped = path.to_string_lossy().replace('%', "%25").replace('?', "%3F").replace('#', "%23");
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    let connection = Connection::open_with_flags(format!("file:{escaped}?immutable=1"), flags)?;
    let schema = schema_version(&connection)?;
    Ok((schema, if schema == 0 { 0 } else { read_folded(&connection)? }))
}

fn beside(path: &Path, suffix: &str) -> PathBuf {
    let mut path = path.as_os_str().to_owned();
    path.push(suffix);
    path.into()
}

fn id_at(path: &Path) -> Option<FileId> {
    fs::metadata(path).ok().as_ref().map(file_id)
}

#[cfg(unix)]
fn file_id(file: &Metadata) -> FileId {
    use std::os::unix::fs::MetadataExt;
    (file.dev(), file.ino())
}

/// Other systems do not let a file be replaced while it is open.
#[cfg(not(unix))]
fn file_id(_: &Metadata) -> FileId {
    (0, 0)
}
