//! Copies the store to a new file while servers use it.

use std::any::Any;
use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::sync::Arc;

use super::{Sqlite, format};
use crate::store::error::Result;
use crate::store::tokens::random_hex;
use crate::store::{Local, Store, StoreError};

impl Store {
    /// Writes a copy of this SQLite store, as it is at one moment, to a new file. Servers go on meanwhile.
    /// It blocks until the copy is on the disk.
    ///
    /// # Errors
    ///
    /// [`StoreError::Invalid`] if the file exists, or this is another kind of store. After any error there
    /// is no new file.
    pub fn back_up(&self, to: impl AsRef<Path>) -> Result<()> {
        let Some(Local { database: sqlite, .. }) =
            (self.backend() as &dyn Any).downcast_ref::<Local<Arc<Sqlite>>>()
        else {
            return Err(StoreError::Invalid(
                "only a SQLite store can be backed up this way; Redis has its snapshots, and PostgreSQL has pg_dump".into(),
            ));
        };
        let to = std::path::absolute(to)?;
        if to.symlink_metadata().is_ok() {
            return Err(StoreError::Invalid(format!("{} exists already; name a new file", to.display())));
        }
        let partial = to.with_file_name(format!(".toolcat-{}.partial", random_hex::<4>()?));
        copy(&sqlite.path, &partial).and_then(|()| Ok(fs::rename(&partial, &to)?)).map_err(|cause| {
            let _ = fs::remove_file(&partial);
            cause.context(format_args!("cannot write the backup {}", to.display()))
        })
    }
}

/// One statement reads one snapshot. SQLite's `.backup` starts again whenever another process commits.
fn copy(store: &Path, to: &Path) -> Result<()> {
    let name = to.to_str().ok_or_else(|| StoreError::Invalid("its path is not UTF-8".into()))?;
    let file = File::create_new(to)?;
    file.set_permissions(fs::metadata(store)?.permissions())?;
    format::connect(store)?.execute("VACUUM INTO ?", [name])?;
    // By a schema version of its own, a running server can tell that this file was copied over its store.
    let version = RandomState::new().hash_one(name) % (1 << 30) + (1 << 20);
    rusqlite::Connection::open(to)?.pragma_update(None, "schema_version", version)?;
    Ok(file.sync_all()?)
}
