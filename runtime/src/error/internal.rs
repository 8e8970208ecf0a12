//! The errors that a tool does not declare, as `?` hands them over.

use std::any::Any;
use std::error::Error;
use std::fmt::{self, Debug, Display};
use std::panic::Location;
use std::sync::Arc;

use super::{Failure, IntoFailure, search};

/// Anything that `?` turns into an [`InternalError`]: any error, boxed or `anyhow`'s too, and text.
///
/// The bound is not `Into<Box<dyn Error>>`, as no one such bound takes both kinds of box.
pub trait Unexpected: Display + Debug + 'static {}

impl<E: Display + Debug + 'static> Unexpected for E {}

/// An `Error` of a tool or a guard that has a variant for `E`.
pub trait Variant<E> {
    /// That variant.
    fn of(error: E) -> Self;
}

/// The bound on what `?` converts into the error `T`: the declared errors that it has a variant for, and
/// anything unexpected. A `From` for each would overlap where the declared errors are another crate's.
///
/// Its name and its label are all of ours that rustc prints when a `?` fails. It is on a reference and has
/// a lifetime, as rustc would otherwise advise the user to implement it, or `Into`.
#[diagnostic::on_unimplemented(
    message = "this tool cannot return that error",
    label = "add this error's code to `errors` in the manifest; an error of your own needs `Display` and `Debug`"
)]
pub trait ListedUnderErrors<'a, T> {
    /// The type behind the reference.
    type Error;

    /// Puts the error in its variant.
    fn convert(error: Self::Error) -> T;
}

#[diagnostic::do_not_recommend]
impl<'a, E: Unexpected, T: Variant<InternalError>> ListedUnderErrors<'a, T> for &'a E {
    type Error = E;

    #[track_caller]
    fn convert(error: E) -> T {
        T::of(InternalError::new(error))
    }
}

/// An error that is not among a tool's declared ones. The client gets `INTERNAL_ERROR`, and the log gets
/// the cause and the place of the `?`.
///
/// If the cause holds a [`Failure`] or anything that converts into one, the client gets that instead.
#[derive(Clone)]
pub struct InternalError(Arc<Detail>);

struct Detail {
    cause: String,
    place: &'static Location<'static>,
    /// What the cause holds for the client.
    failure: Option<Failure>,
}

impl InternalError {
    /// An internal error with this cause.
    #[track_caller]
    pub fn new(cause: impl Unexpected) -> Self {
        Self::of(&cause, &cause, &cause)
    }

    #[cold]
    #[track_caller]
    fn of(any: &dyn Any, display: &dyn Display, debug: &dyn Debug) -> Self {
        if let Some(error) = any.downcast_ref::<Self>() {
            return error.clone();
        }
        let failure = search::find(debug);
        Self(Arc::new(Detail { cause: describe(display, debug), place: Location::caller(), failure }))
    }
}

impl From<InternalError> for Failure {
    fn from(error: InternalError) -> Self {
        error.0.failure.as_ref().and_then(Self::try_clone).unwrap_or_else(|| Self::Internal(error.into()))
    }
}

/// The message, with the debug form where that says more: it is what shows an error's sources.
fn describe(display: &dyn Display, debug: &dyn Debug) -> String {
    let (message, detail) = (format!("{display:#}"), format!("{debug:?}"));
    if detail == message || detail == format!("{message:?}") {
        message
    } else {
        format!("{message} ({detail})")
    }
}

impl Display for InternalError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &*self.0 {
            Detail { failure: Some(failure), .. } => Display::fmt(failure, f),
            Detail { cause, place, .. } => write!(f, "{cause}, at {place}"),
        }
    }
}

impl Debug for InternalError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0.failure {
            Some(failure) => Debug::fmt(failure, f),
            None => Display::fmt(self, f),
        }
    }
}

impl PartialEq for InternalError {
    fn eq(&self, other: &Self) -> bool {
        self.to_string() == other.to_string()
    }
}

impl Error for InternalError {}

/// The `Error` of each tool that declares none. One type for them all is much quicker to compile.
#[derive(Clone, Debug, PartialEq)]
pub enum NoDeclaredErrors {
    /// Any error, as `?` gives it. Its cause goes to the log, not to the client.
    Internal(InternalError),
}

impl Variant<InternalError> for NoDeclaredErrors {
    fn of(error: InternalError) -> Self {
        Self::Internal(error)
    }
}

impl<E: 'static> From<E> for NoDeclaredErrors
where
    &'static E: ListedUnderErrors<'static, Self, Error = E>,
{
    #[track_caller]
    fn from(error: E) -> Self {
        <&E>::convert(error)
    }
}

impl IntoFailure for NoDeclaredErrors {
    fn into_failure(self) -> Failure {
        let Self::Internal(error) = self;
        error.into()
    }
}
