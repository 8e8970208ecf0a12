//! HTTP-bound tools, against back ends on loopback.

mod billing;
mod failures;
mod mock;
mod requests;
mod results;
