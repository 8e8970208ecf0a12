//! `toolcat account` and `toolcat token`: the accounts in a store.

mod account;
mod table;
mod token;

use std::path::PathBuf;
use std::time::SystemTime;

use clap::{Args, ValueEnum};
use jiff::Timestamp;
use serde_json::Value;
use toolcat::Store;

pub use self::account::Account;
pub use self::token::Token;
use crate::console;
use crate::failure::{Failure, Outcome};

/// The options of every command on a store.
#[derive(Args)]
struct Common {
    /// The store: the path of its SQLite file, or sqlite:PATH
    #[arg(long, value_name = "URL", env = "TOOLCAT_STORE", hide_env_values = true, global = true)]
    store: Option<PathBuf>,
    /// How to print the result
    #[arg(long, value_enum, default_value_t = Format::Table, global = true)]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Table,
    Json,
}

/// A command's result, for people and for programs.
struct Report {
    text: String,
    json: Value,
}

impl Common {
    /// Runs a command on the store, which only a command that `creates` may make.
    fn run(self, creates: bool, command: impl AsyncFnOnce(Store) -> Outcome<Report>) -> Outcome {
        let Some(location) = self.store else {
            return Err(Failure::Usage(
                "name the store with --store or TOOLCAT_STORE; a server that is given none uses <catalog name>.db".into(),
            ));
        };
        let store = if creates { Store::open(location) } else { Store::open_existing(location) }?;
        let report = tokio::runtime::Builder::new_current_thread().build()?.block_on(command(store))?;
        match self.format {
            Format::Table => console::print(report.text),
            Format::Json => console::print(format_args!("{:#}", report.json)),
        }
    }
}

/// RFC 3339, to the second.
fn date_time(time: SystemTime) -> String {
    format!("{:.0}", Timestamp::try_from(time).unwrap_or(Timestamp::MAX))
}
