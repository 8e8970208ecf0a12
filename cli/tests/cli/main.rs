//! The `toolcat` binary, run as a user runs it.

mod commands;
mod compiled;
mod harness;
mod import_files;
mod import_meaning;
mod import_yaml;
mod manual;
mod translations;
