//! The one error type of the service's code.

use toolcat::{Failure, IntoFailure, InvalidArgument};

use super::catalog::errors::{
    ArticleNotFound, DocumentNotFound, FileUnreadable, NotAPdf, StorageFull, TaskLocked, TaskNotFound,
    WorkspaceAccessDenied,
};
use super::catalog::types::{DocumentId, TaskId, WorkspaceId};
use crate::BoxError;

pub type Result<T> = std::result::Result<T, ServiceError>;

#[derive(Debug)]
pub enum ServiceError {
    ForeignWorkspace(WorkspaceId),
    NoDocument(DocumentId),
    NotAPdf(DocumentId),
    Unreadable {
        name: String,
    },
    StorageFull,
    NoTask(TaskId),
    TaskLocked {
        task_id: TaskId,
        until: jiff::Timestamp,
    },
    NoArticle(String),
    BadCursor,
    /// A fault of the service itself.
    Internal(BoxError),
}

/// So that `?` takes the errors of libraries.
impl<E: Into<BoxError>> From<E> for ServiceError {
    fn from(error: E) -> Self {
        Self::Internal(error.into())
    }
}

/// What the client is told. It is written once, for all tools.
impl IntoFailure for ServiceError {
    fn into_failure(self) -> Failure {
        match self {
            Self::ForeignWorkspace(workspace_id) => WorkspaceAccessDenied { workspace_id }.into(),
            Self::NoDocument(document_id) => DocumentNotFound { document_id }.into(),
            Self::NotAPdf(document_id) => NotAPdf { document_id }.into(),
            Self::Unreadable { name } => FileUnreadable { name }.into(),
            Self::StorageFull => StorageFull.into(),
            Self::NoTask(task_id) => TaskNotFound { task_id }.into(),
            Self::TaskLocked { task_id, until } => {
                TaskLocked { task_id, locked_until: until.to_string() }.into()
            }
            Self::NoArticle(slug) => ArticleNotFound { slug }.into(),
            Self::BadCursor => {
                InvalidArgument::new("/cursor", "Expected the `next_cursor` of an earlier page.").into()
            }
            Self::Internal(cause) => Failure::Internal(cause),
        }
    }
}
