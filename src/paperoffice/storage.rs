//! Keeps each account's data apart. A real service has a database here.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use tokio::sync::{Mutex, OwnedMutexGuard};

use super::catalog::types::{DocumentId, WorkspaceId};
use super::error::Result;
use super::office::Office;
use crate::Latency;

pub struct Storage {
    /// Only the operator makes accounts, so clients cannot make this grow.
    offices: Mutex<HashMap<String, Arc<Mutex<Office>>>>,
    sample: Office,
    latency: Latency,
}

impl Storage {
    /// Every account starts with a copy of `sample`.
    pub fn new(sample: Office, latency: Latency) -> Self {
        Self { offices: Mutex::default(), sample, latency }
    }

    /// An account's data, for one transaction.
    pub async fn open(&self, account: &str) -> OwnedMutexGuard<Office> {
        self.latency.round_trip().await;
        self.lock(account).await
    }

    /// The ids of an account's workspaces. They take no round trip, as a real service would cache them.
    pub async fn workspaces(&self, account: &str) -> BTreeSet<WorkspaceId> {
        self.lock(account).await.workspaces.keys().copied().collect()
    }

    async fn lock(&self, account: &str) -> OwnedMutexGuard<Office> {
        let start = || Arc::new(Mutex::new(self.sample.clone()));
        let office = self.offices.lock().await.entry(account.to_owned()).or_insert_with(start).clone();
        office.lock_owned().await
    }

    /// Fetches a document's text a page at a time, and tells `on_page` how many it has, of how many.
    pub async fn text(
        &self,
        account: &str,
        id: DocumentId,
        on_page: impl Fn(usize, usize),
    ) -> Result<Vec<String>> {
        let mut pages = Vec::new();
        loop {
            let file = self.open(account).await.document(id)?.file.clone();
            pages.extend(file.pages.get(pages.len()).cloned());
            on_page(pages.len(), file.pages.len());
            if pages.len() == file.pages.len() {
                return Ok(pages);
            }
        }
    }
}
