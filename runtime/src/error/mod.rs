//! The ways that a call can fail, and the error object that the client gets for each.

mod builder;
mod failure;
mod internal;
mod refusal;
mod search;

pub(crate) use self::builder::{ErrorBuilder, page_size_fault};
pub use self::failure::{Failure, IntoFailure, InvalidArgument, MissingCapability, SharedError};
pub use self::internal::{InternalError, ListedUnderErrors, NoDeclaredErrors, Unexpected, Variant};
pub use self::refusal::{Cause, Refusal};
pub(crate) use self::search::find as find_failure;
