//! Imported catalogs, compiled and called. `--nocapture` shows the counts.

mod corpus;
mod project;
mod schema_suite;
mod services;
