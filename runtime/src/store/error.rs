//! What can go wrong with a store.

use std::error::Error;
use std::fmt;
use std::sync::Arc;

/// Why a store did not do what it was asked. Nothing has changed, with one exception: after
/// [`Unavailable`](Self::Unavailable) from a server, a change may have been applied and only its answer lost.
///
/// The text is for the operator: it may name files and accounts, so keep it from clients.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StoreError {
    /// The store cannot be opened, read or written.
    Unavailable(Reason),
    /// A name, an amount or an address is not acceptable. The text says why.
    Invalid(String),
    /// There is no account of this name.
    NoSuchAccount(String),
    /// There already is an account of this name.
    AccountExists(String),
    /// There is no such token.
    NoSuchToken,
    /// The catalog has no such plan.
    NoSuchPlan {
        /// The name that was given.
        plan: String,
        /// The catalog's plans.
        known: Vec<String>,
    },
    /// This reference belongs to a top-up or an adjustment of another account or amount.
    ReferenceUsed(String),
    /// The store belongs to another catalog. Two would share their tokens, credits and counts.
    OtherCatalog {
        /// The catalog that it belongs to.
        owner: String,
        /// The catalog that was to use it.
        catalog: String,
    },
}

/// Why a store is unavailable. The database's or the system's own error is the [`StoreError`]'s source.
#[derive(Clone, Debug)]
pub struct Reason {
    text: String,
    source: Option<Arc<dyn Error + Send + Sync>>,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl PartialEq for Reason {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Eq for Reason {}

impl StoreError {
    pub(crate) fn unavailable(text: String) -> Self {
        Self::Unavailable(Reason { text, source: None })
    }

    /// `text` should include what the source says.
    #[cfg(any(feature = "postgres", feature = "redis", feature = "sqlite"))]
    pub(super) fn caused_by(text: String, source: impl Error + Send + Sync + 'static) -> Self {
        Self::Unavailable(Reason { text, source: Some(Arc::new(source)) })
    }

    /// The same error, after a phrase that says what was being done.
    pub(crate) fn context(self, doing: impl fmt::Display) -> Self {
        let text = format!("{doing}: {self}");
        Self::Unavailable(Reason {
            text,
            source: if let Self::Unavailable(reason) = self { reason.source } else { None },
        })
    }
}

pub(crate) type Result<T> = std::result::Result<T, StoreError>;

impl fmt::Display for StoreError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unavailable(reason) => reason.fmt(f),
            Self::Invalid(cause) => f.write_str(cause),
            Self::NoSuchAccount(name) => write!(f, "there is no account {name:?}"),
            Self::AccountExists(name) => write!(f, "there already is an account {name:?}"),
            Self::NoSuchToken => f.write_str("there is no such token"),
            Self::NoSuchPlan { plan, known } if known.is_empty() => {
                write!(f, "there is no plan {plan:?}: the catalog has no plans")
            }
            Self::NoSuchPlan { plan, known } => {
                write!(f, "there is no plan {plan:?}: the catalog has {}", known.join(", "))
            }
            Self::ReferenceUsed(reference) => {
                write!(f, "the reference {reference:?} belongs to an entry of another account or amount")
            }
            Self::OtherCatalog { owner, catalog } => write!(
                f,
                "the store belongs to the catalog `{owner}`. Give `{catalog}` its own file, its own `prefix` \
                 in Redis, or its own `schema` in PostgreSQL. If the catalog was renamed, run `toolcat store rename {owner} {catalog}`"
            ),
        }
    }
}

impl Error for StoreError {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        if let Self::Unavailable(reason) = self { Some(&**reason.source.as_ref()?) } else { None }
    }
}
