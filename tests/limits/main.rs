//! Limits, credits and the store, on catalogs that share no name, code or number with the examples.

mod accounts;
mod concurrency;
mod controls;
mod crash;
mod credits;
mod edits;
mod endings;
mod file;
mod harness;
mod journal;
mod model;
mod paging;
mod prices;
mod quotas;
mod rates;
mod repeats;
mod restore;
mod routes;
mod server_process;
mod servers;
mod shared;
