//! The types that generated ones are made of, beside those of the standard library.

mod internal_error;
mod maybe;
mod number;

pub use internal_error::{InternalError, NoDeclaredErrors, Unexpected};
pub use maybe::Maybe;
pub use number::Number;
