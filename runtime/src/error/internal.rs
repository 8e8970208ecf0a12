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

/// The bound on what `?` converts, besides a tool's declared errors. It exists for its name and its label,
/// which are all of ours that rustc prints when a `?` fails. It is on a reference, as rustc would otherwise
/// advise the user to implement it.
#[diagnostic::on_unimplemented(
    message = "this tool cannot return that error",
    label = "add this error's code to `errors` in the manifest; an error of your own needs `Display` and `Debug`"
)]
pub trait ListedUnderErrors {
    /// The type behind the reference.
    type Error;

    /// [`InternalError::new`].
    fn internal(error: Self::Error) -> InternalError;
}

#[diagnostic::do_not_recommend]
impl<E: Unexpected> ListedUnderErrors for &E {
    type Error = E;

    #[track_caller]
    fn internal(error: E) -> InternalError {
        InternalError::new(error)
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

impl<E: 'static> From<E> for NoDeclaredErrors
where
    &'static E: ListedUnderErrors<Error = E>,
{
    #[track_caller]
    fn from(error: E) -> Self {
        Self::Internal(<&E>::internal(error))
    }
}

impl IntoFailure for NoDeclaredErrors {
    fn into_failure(self) -> Failure {
        let Self::Internal(error) = self;
        error.into()
    }
}
