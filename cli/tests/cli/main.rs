//! The `toolcat` binary, run as a user runs it.

mod accounts;
mod commands;
mod compiled;
mod contents;
#[cfg(target_os = "linux")]
mod deployed;
mod diff;
mod diff_git;
mod diff_notes;
mod diff_property;
mod editor_schema;
mod generate_again;
mod getting_started;
mod harness;
mod import_again;
mod import_files;
mod import_habits;
mod import_live;
mod import_meaning;
mod import_openapi;
mod import_openapi_corpus;
mod import_sources;
mod import_yaml;
mod install;
mod lint;
mod manual;
mod projects;
#[cfg(unix)]
mod proxied;
mod reader;
mod real_apis;
mod released;
mod search;
mod serve;
mod serving;
#[cfg(unix)]
mod shipping;
mod teams;
#[cfg(feature = "opentelemetry")]
mod telemetry;
mod translations;
#[cfg(unix)]
mod tutorial;
mod workspaces;
