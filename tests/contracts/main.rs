//! The contracts of the two example services, as their clients meet them on the wire.

mod back_end;
mod client;
mod concurrency;
mod credits;
mod endings;
mod errors;
mod manifest_examples;
mod official_clients;
mod program;
mod rates;
mod search;
mod site;
mod sizes;
mod time_limits;
mod tokens;
