//! HTTP-bound tools, against back ends on loopback.

mod billing;
mod bounds;
mod failures;
mod mock;
mod requests;
mod results;
