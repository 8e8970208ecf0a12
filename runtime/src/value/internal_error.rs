use std::any::Any;
use std::error::Error;
use std::fmt::{self, Debug, Display};
use std::panic::Location;

use crate::{Failure, InvalidArgument, MissingCapability};

/// Anything that `?` turns into an [`InternalError`]: any error, boxed or `anyhow`'s too, and text.
///
/// The bound is not `Into<Box<dyn Error>>`, as no one such bound takes both kinds of box.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an error that this tool can return",
    label = "not among the tool's declared errors",
    note = "a handler can return the errors under `errors` in its tool's manifest; add the code there",
    note = "any other type must implement `Display` and `Debug`, and becomes an internal error"
)]
pub trait Unexpected: Display + Debug + 'static {}

#[diagnostic::do_not_recommend]
impl<E: Display + Debug + 'static> Unexpected for E {}

/// An error that a tool does not declare. The client gets `INTERNAL_ERROR`, and the log gets the
/// cause and the place of the `?`.
///
/// An [`InvalidArgument`] or a [`MissingCapability`] is the exception: the client is told of it.
#[derive(Clone, Debug, PartialEq)]
pub struct InternalError(Box<Kind>);

#[derive(Clone, Debug, PartialEq)]
enum Kind {
    Fault { cause: String, place: &'static Location<'static> },
    Argument(InvalidArgument),
    Capability(MissingCapability),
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
        if let Some(error) = downcast::<Self>(any) {
            return error;
        }
        let told = downcast(any).map(Kind::Argument).or_else(|| downcast(any).map(Kind::Capability));
        let place = Location::caller();
        Self(Box::new(told.unwrap_or_else(|| Kind::Fault { cause: describe(display, debug), place })))
    }
}

impl From<InternalError> for Failure {
    fn from(error: InternalError) -> Self {
        match *error.0 {
            Kind::Argument(argument) => Self::InvalidArgument(argument),
            Kind::Capability(capability) => Self::Internal(capability.into()),
            Kind::Fault { .. } => Self::Internal(error.into()),
        }
    }
}

/// The error as a `T`, if it is one or is a box of one.
fn downcast<T: Error + Clone + 'static>(error: &dyn Any) -> Option<T> {
    let local = || error.downcast_ref::<Box<dyn Error>>()?.downcast_ref();
    let sendable = || error.downcast_ref::<Box<dyn Error + Send + Sync>>()?.downcast_ref();
    error.downcast_ref().or_else(local).or_else(sendable).cloned()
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
            Kind::Fault { cause, place } => write!(f, "{cause}, at {place}"),
            Kind::Argument(argument) => Display::fmt(argument, f),
            Kind::Capability(capability) => Display::fmt(capability, f),
        }
    }
}

impl Error for InternalError {}

/// The `Error` of each tool that declares none. One type for them all is much quicker to compile.
#[derive(Clone, Debug, PartialEq)]
pub enum NoDeclaredErrors {
    /// Any error, as `?` gives it. Its cause goes to the log, not to the client.
    Internal(InternalError),
}

impl<E: Unexpected> From<E> for NoDeclaredErrors {
    #[track_caller]
    fn from(error: E) -> Self {
        Self::Internal(InternalError::new(error))
    }
}

impl From<NoDeclaredErrors> for Failure {
    fn from(NoDeclaredErrors::Internal(error): NoDeclaredErrors) -> Self {
        error.into()
    }
}
