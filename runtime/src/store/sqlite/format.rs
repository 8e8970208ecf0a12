//! Opening the file, and bringing it to the current format.

use std::path::Path;
use std::thread::sleep;
use std::time::Duration;

use rusqlite::{Connection, OpenFlags, TransactionBehavior};

use crate::store::StoreError;
use crate::store::error::Result;

/// What each format adds to the one before it.
const MIGRATIONS: [&str; 2] = [include_str!("formats/1.sql"), include_str!("formats/2.sql")];

/// The current format, kept as SQLite's `user_version`.
const FORMAT: i32 = MIGRATIONS.len() as i32;

/// "TCAT", which tells a store from another program's database.
const APPLICATION_ID: i32 = 0x5443_4154;

pub(super) fn connect(path: &Path) -> Result<Connection> {
    let flags =
        OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let mut connection = Connection::open_with_flags(path, flags)?;
    connection.busy_handler(Some(wait_for_other_writer))?;
    connection.set_prepared_statement_cache_capacity(64);
    Ok(connection)
}

/// Waits about five seconds in all. SQLite's own handler soon sleeps far longer than a commit takes.
fn wait_for_other_writer(attempt: i32) -> bool {
    sleep(Duration::from_micros(if attempt < 100 { 100 } else { 5_000 }));
    attempt < 1_100
}

/// The file's format, which is 0 while it is empty. A newer one, or another program's file, is an error.
pub(super) fn read(connection: &Connection) -> Result<i32> {
    let (application, format, tables): (i32, i32, i64) = connection.query_row(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
         FROM pragma_application_id, pragma_user_version",
        [],
        |row| row.try_into(),
    )?;
    match (application, format, tables) {
        (0, 0, 0) | (APPLICATION_ID, 1..=FORMAT, _) => Ok(format),
        (APPLICATION_ID, ..) => Err(StoreError::unavailable(format!(
            "it has format {format}, and toolcat {} reads format {FORMAT}; use the newer toolcat that wrote it",
            env!("CARGO_PKG_VERSION")
        ))),
        _ => Err(StoreError::unavailable("it is another program's database; name a file of its own".into())),
    }
}

/// Makes the tables of a new store, or upgrades those of an older one.
pub(super) fn prepare(connection: &mut Connection) -> Result<()> {
    // On macOS a plain fsync stops at the drive's cache.
    connection
        .execute_batch("PRAGMA journal_mode = WAL; PRAGMA fullfsync = ON; PRAGMA cache_size = -16384;")?;
    if read(connection)? < FORMAT {
        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        upgrade(&transaction)?;
        transaction.commit()?;
    }
    Ok(())
}

/// Runs the migrations that the file lacks, in an open write transaction. Another process may have run
/// them while this one waited for the lock.
pub(super) fn upgrade(transaction: &Connection) -> Result<()> {
    let format = read(transaction)?;
    if format < FORMAT {
        MIGRATIONS[format as usize..].iter().try_for_each(|sql| transaction.execute_batch(sql))?;
        transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
        transaction.pragma_update(None, "user_version", FORMAT)?;
    }
    Ok(())
}
