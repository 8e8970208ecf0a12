//! A service for many tenants: guards, an error type of its own, typed calls and packaging.

mod errors;
mod guards;
mod packaging;
mod results;
mod service;
mod sharing;

toolcat::include_catalog!("notes");
