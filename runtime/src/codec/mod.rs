//! What generated code calls. It is no stable interface: it moves with the generator.
//!
//! Reading and writing types is the work of `toolcat-types`. This module adds what needs a server.

mod adapter;
mod declared;
mod typed_call;

pub use toolcat_types::codec::*;

pub use self::adapter::{Adapter, Start, ask, guard, guard_value, input};
pub use self::declared::{Declared, debug_error, declared};
pub use self::typed_call::{CallError, TypedCall, call, error};
pub use crate::error::{ListedUnderErrors, SharedError, Variant};
pub use crate::executors::handler::Started;
pub use crate::invoke::guards::{GuardFn, GuardStarted};
pub use crate::server::Part;
pub use crate::{__impl_debug as impl_debug, __impl_error as impl_error};
