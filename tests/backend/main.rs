//! HTTP-bound tools, against back ends on loopback.

mod billing;
mod bounds;
mod credentials;
mod digits;
mod failures;
mod mock;
mod reasons;
mod requests;
mod results;
mod tolerance;
