//! All that one account keeps.

use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::Timestamp;

use super::catalog::types::{self, DocumentId, TaskId, Translation, WorkspaceId};
use super::error::{Result, ServiceError};
use super::file::File;

/// The most that an account keeps, in bytes.
const CAPACITY: usize = 16 << 20;

/// What each document or article counts beside its content, so that empty ones fill the storage too.
const OVERHEAD: usize = 4 << 10;

#[derive(Clone, Default)]
pub struct Office {
    pub workspaces: BTreeMap<WorkspaceId, String>,
    pub documents: BTreeMap<DocumentId, Document>,
    pub tasks: BTreeMap<TaskId, Task>,
    pub articles: BTreeMap<String, Article>,
    last_document_id: DocumentId,
}

#[derive(Clone)]
pub struct Document {
    pub id: DocumentId,
    pub workspace_id: WorkspaceId,
    pub file: Arc<File>,
    pub in_trash: bool,
}

#[derive(Clone)]
pub struct Task {
    pub title: String,
    pub document_id: DocumentId,
    /// The latest claim, which may have lapsed.
    pub claim: Option<Claim>,
}

#[derive(Clone)]
pub struct Claim {
    pub assignee: String,
    pub until: Timestamp,
}

#[derive(Clone)]
pub struct Article {
    pub text: String,
    pub revision: u64,
    pub translations: Vec<Translation>,
}

impl Office {
    /// Fails unless there is room for more items of these sizes.
    pub fn check_room(&self, sizes: impl IntoIterator<Item = usize>) -> Result<()> {
        let documents = self.documents.values().map(|document| document.file.size());
        let all = documents.chain(self.articles.values().map(Article::size)).chain(sizes);
        if all.map(|size| size + OVERHEAD).sum::<usize>() <= CAPACITY {
            Ok(())
        } else {
            Err(ServiceError::StorageFull)
        }
    }

    /// The documents outside the trash.
    pub fn live_documents(&self) -> impl Iterator<Item = &Document> {
        self.documents.values().filter(|document| !document.in_trash)
    }

    /// A document outside the trash.
    pub fn document(&self, document_id: DocumentId) -> Result<&Document> {
        self.documents
            .get(&document_id)
            .filter(|document| !document.in_trash)
            .ok_or(ServiceError::NoDocument(document_id))
    }

    /// Stores a file that there is room for.
    pub fn add_document(&mut self, workspace_id: WorkspaceId, file: File) -> &mut Document {
        self.last_document_id += 1;
        let id = self.last_document_id;
        self.documents.entry(id).or_insert(Document {
            id,
            workspace_id,
            file: Arc::new(file),
            in_trash: false,
        })
    }

    /// Moves a document into the trash or out of it.
    pub fn set_in_trash(&mut self, document_id: DocumentId, in_trash: bool) -> Result<&Document> {
        let document = self.documents.get_mut(&document_id).ok_or(ServiceError::NoDocument(document_id))?;
        document.in_trash = in_trash;
        Ok(document)
    }

    pub fn article(&mut self, slug: &str) -> Result<&mut Article> {
        self.articles.get_mut(slug).ok_or_else(|| ServiceError::NoArticle(slug.to_owned()))
    }
}

impl Document {
    /// What clients see of it.
    pub fn summary(&self) -> types::Document {
        let (name, pages) = (self.file.name.clone(), self.file.pages.len() as u64);
        types::Document { id: self.id, workspace_id: self.workspace_id, name, pages }
    }
}

impl Task {
    /// The claim that holds at this time.
    pub fn claim_at(&self, now: Timestamp) -> Option<&Claim> {
        self.claim.as_ref().filter(|claim| now < claim.until)
    }
}

impl Article {
    pub fn new(text: String, revision: u64) -> Self {
        Self { text, revision, translations: Vec::new() }
    }

    fn size(&self) -> usize {
        self.text.len() + self.translations.iter().map(|translation| translation.text.len()).sum::<usize>()
    }
}
