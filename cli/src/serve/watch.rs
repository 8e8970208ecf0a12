//! Notices edits to a catalog. It polls, which also works on shared folders and across renames.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};
use std::{fs, thread};

use tokio::sync::mpsc;
use toolcat::program::CatalogVersion;
use toolcat_codegen::internal::load;

use crate::console;
use crate::failure::{Failure, Outcome};

const INTERVAL: Duration = Duration::from_millis(200);

/// The path of each file, with its length and the time of its last change.
type Snapshot = BTreeMap<String, Option<(u64, SystemTime)>>;

pub struct Watcher {
    folder: PathBuf,
    /// The files that manifests name. They may lie anywhere in the folder.
    named: Vec<String>,
    seen: Snapshot,
}

impl Watcher {
    pub fn new(folder: PathBuf) -> Self {
        let mut watcher = Self { folder, named: Vec::new(), seen: Snapshot::new() };
        watcher.has_changed();
        watcher
    }

    /// Reads the catalog again after each edit, and sends it on if it is good.
    pub fn follow(
        mut self,
        named: Vec<String>,
        read: impl Fn() -> Outcome<(CatalogVersion, Vec<String>)> + Send + 'static,
    ) -> mpsc::Receiver<CatalogVersion> {
        let (sender, versions) = mpsc::channel(1);
        self.named = named;
        thread::spawn(move || {
            loop {
                // A save or a checkout takes several steps, so the files must first come to rest.
                self.wait_while(false);
                self.wait_while(true);
                match read().map(|(version, named)| sender.blocking_send(version).is_ok().then_some(named)) {
                    Ok(Some(named)) => {
                        self.named = named;
                        continue;
                    }
                    Ok(None) => return,
                    Err(Failure::Error(reason) | Failure::Usage(reason)) => console::error(reason),
                    Err(Failure::Reported) => {}
                }
                console::warning("still serving the last good catalog");
            }
        });
        versions
    }

    fn wait_while(&mut self, changing: bool) {
        thread::sleep(INTERVAL);
        while self.has_changed() == changing {
            thread::sleep(INTERVAL);
        }
    }

    fn has_changed(&mut self) -> bool {
        let stamp = |path: String| {
            let metadata = fs::metadata(self.folder.join(&path)).ok();
            (path, metadata.and_then(|metadata| Some((metadata.len(), metadata.modified().ok()?))))
        };
        let now = load::source_paths(&self.folder).into_iter().chain(self.named.clone()).map(stamp).collect();
        std::mem::replace(&mut self.seen, now) != self.seen
    }
}
