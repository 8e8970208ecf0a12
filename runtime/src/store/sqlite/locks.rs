//! File locks beside the store, by which processes take turns and see each other die.
//!
//! The system frees a lock the moment its process ends, however it ends, so no clock is involved.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::sleep;
use std::time::{Duration, Instant};

const WRITER_QUEUE: &str = "turn";
const VERSION_PREFIX: &str = "catalog-";
const LONGEST_WAIT_IN_QUEUE: Duration = Duration::from_secs(1);

pub(super) struct Locks {
    pub folder: PathBuf,
    writer_queue: File,
    /// This process's name among the holders.
    pub holder: Arc<str>,
    alive: Option<File>,
    /// Locked for as long as this process serves that version of the catalog.
    version: Option<File>,
}

impl Locks {
    pub fn open(store: &Path, holder: Arc<str>) -> io::Result<Self> {
        let mut folder = store.canonicalize()?.into_os_string();
        folder.push("-locks");
        let folder = PathBuf::from(folder);
        fs::create_dir_all(&folder)?;
        let writer_queue = open_to_lock(&folder.join(WRITER_QUEUE))?;
        Ok(Self { folder, writer_queue, holder, alive: None, version: None })
    }

    /// Runs `begin` as the next in line to write. SQLite has no queue, so without this a busy
    /// server would keep the file from other processes for as long as it is busy.
    pub fn in_turn<T>(&self, begin: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        while matches!(self.writer_queue.try_lock(), Err(TryLockError::WouldBlock))
            && start.elapsed() < LONGEST_WAIT_IN_QUEUE
        {
            sleep(Duration::from_micros(100));
        }
        let begun = begin();
        // This lock is only for fairness: SQLite's own lock keeps the data right without it.
        let _ = self.writer_queue.unlock();
        begun
    }

    /// Shows other processes that this one is alive. The caller must be the one writer, so that
    /// nobody finds the file between its making and its locking.
    pub fn show_alive(&mut self) -> io::Result<()> {
        if self.alive.is_none() {
            let file = File::create(self.folder.join(&*self.holder))?;
            file.lock()?;
            self.alive = Some(file);
        }
        Ok(())
    }

    /// Shows which version of the catalog this process serves. The caller must be the one writer.
    pub fn show_version(&mut self, id: &str) -> io::Result<()> {
        let file = open_to_lock(&self.folder.join([VERSION_PREFIX, id].concat()))?;
        file.lock_shared()?;
        self.version = Some(file);
        Ok(())
    }

    /// The holders that are alive. It removes the files that nobody has locked. The caller must be the
    /// one writer.
    pub fn living_holders(&self) -> io::Result<Vec<String>> {
        let mut living = vec![self.holder.to_string()];
        for entry in fs::read_dir(&self.folder)? {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().into_owned();
            if name == WRITER_QUEUE || *name == *self.holder {
                continue;
            }
            match File::open(entry.path()).map(|file| file.try_lock()) {
                Ok(Ok(())) => drop(fs::remove_file(entry.path())),
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                _ => living.push(name),
            }
        }
        Ok(living)
    }
}

/// The versions of the catalog that living processes serve.
pub(super) fn served_versions(folder: &Path) -> io::Result<Vec<String>> {
    let mut served = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if let Some(id) = entry.file_name().to_string_lossy().strip_prefix(VERSION_PREFIX)
            && let Ok(Err(TryLockError::WouldBlock)) = File::open(entry.path()).map(|file| file.try_lock())
        {
            served.push(id.to_owned());
        }
    }
    Ok(served)
}

/// Reading is enough to lock a file, and works when another user made it.
fn open_to_lock(path: &Path) -> io::Result<File> {
    File::open(path).or_else(|_| File::create(path))
}

impl Drop for Locks {
    fn drop(&mut self) {
        if self.alive.is_some() {
            // If this fails, the next writer finds the file unlocked and removes it.
            let _ = fs::remove_file(self.folder.join(&*self.holder));
        }
    }
}
