//! The `toolcat` command.

mod accounts;
mod console;
mod failure;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::failure::Outcome;

/// Turns YAML manifests of MCP tools into typed Rust, schemas and docs.
#[derive(Parser)]
#[command(name = "toolcat", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Account(accounts::Account),
    Token(accounts::Token),
}

impl Command {
    fn run(self) -> Outcome {
        match self {
            Self::Account(command) => command.run(),
            Self::Token(command) => command.run(),
        }
    }
}

fn main() -> ExitCode {
    match Cli::parse().command.run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => failure.exit(),
    }
}
