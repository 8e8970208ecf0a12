//! The `toolcat` command.

mod accounts;
mod add;
mod check;
mod completions;
mod console;
mod diagnostics;
mod diff;
mod editor_schema;
mod failure;
mod generate;
mod import;
mod init;
mod lint;
mod locate;
mod progress;
mod serve;
mod show;
mod subschemas;
mod template;
mod translations;
mod yaml_text;

use std::process::ExitCode;

use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::failure::{Failure, Outcome};

/// A quarter of a command's time goes to the system's allocator otherwise.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const EXAMPLES: &str = "\
Examples:
  toolcat init library
  toolcat import tools.json --out catalog/library
  toolcat serve catalog/library --mock --watch --http 3000
  toolcat check catalog/library
  toolcat generate catalog/library --out generated/library

The exit status is 0 for success, 1 for findings and 2 for wrong usage.";

/// Turns YAML manifests of MCP tools into typed Rust, schemas and docs.
#[derive(Parser)]
#[command(name = "toolcat", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Init(init::Args),
    Add(add::Args),
    Serve(Box<serve::Args>),
    Check(check::Args),
    Show(show::Args),
    Lint(lint::Args),
    Diff(diff::Args),
    EditorSchema(editor_schema::Args),
    Generate(generate::Args),
    Import(import::Args),
    Account(accounts::Account),
    Token(accounts::Token),
    Tool(accounts::Tool),
    Usage(accounts::Usage),
    Store(accounts::StoreCommand),
    Translations(translations::Translations),
    Completions(completions::Args),
}

impl Command {
    /// `matches` are the command's own, which tell where each value came from.
    fn run(self, matches: &ArgMatches) -> Outcome {
        match self {
            Self::Init(args) => args.run(),
            Self::Add(args) => args.run(),
            Self::Serve(args) => args.run(matches),
            Self::Check(args) => args.run(),
            Self::Show(args) => args.run(),
            Self::Lint(args) => args.run(),
            Self::Diff(args) => args.run(),
            Self::EditorSchema(args) => args.run(),
            Self::Generate(args) => args.run(),
            Self::Import(args) => args.run(),
            Self::Account(command) => command.run(),
            Self::Token(command) => command.run(),
            Self::Tool(command) => command.run(),
            Self::Usage(command) => command.run(),
            Self::Store(command) => command.run(),
            Self::Translations(command) => command.run(),
            Self::Completions(args) => args.run(Cli::command()),
        }
    }
}

fn main() -> ExitCode {
    let matches = Cli::command().get_matches();
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let (_, own_matches) = matches.subcommand().expect("clap requires a command");
    let Err(failure) = cli.command.run(own_matches) else { return ExitCode::SUCCESS };
    if let Failure::Error(reason) | Failure::Usage(reason) = &failure {
        console::error(reason);
    }
    ExitCode::from(if matches!(failure, Failure::Usage(_)) { 2 } else { 1 })
}
