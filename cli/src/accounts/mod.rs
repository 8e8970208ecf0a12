//! `toolcat account`, `toolcat token` and `toolcat store`: the accounts in a store.

mod account;
mod store;
mod table;
mod token;

use std::path::PathBuf;
use std::time::SystemTime;

use clap::{Args, ValueEnum};
use jiff::Timestamp;
use serde_json::Value;
use toolcat::Store;

pub use self::account::Account;
pub use self::store::StoreCommand;
pub use self::token::Token;
use crate::console;
use crate::failure::{Failure, Outcome};

#[derive(Args)]
struct Location {
    /// The store: the path of its SQLite file, sqlite:PATH or redis://HOST
    #[arg(long, value_name = "URL", env = "TOOLCAT_STORE", hide_env_values = true, global = true)]
    store: Option<PathBuf>,
}

/// The options of a command that reports on a store.
#[derive(Args)]
struct Common {
    #[command(flatten)]
    location: Location,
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

impl Location {
    /// Runs a command on the store, which only a command that `creates` may make.
    fn run<T>(self, creates: bool, command: impl AsyncFnOnce(Store) -> Outcome<T>) -> Outcome<T> {
        let Some(location) = self.store else {
            return Err(Failure::Usage(
                "name the store with --store or TOOLCAT_STORE; a server that is given none uses <catalog name>.db".into(),
            ));
        };
        let store = if creates { Store::open(location) } else { Store::open_existing(location) }?;
        tokio::runtime::Builder::new_current_thread().build()?.block_on(command(store))
    }
}

impl Common {
    fn run(self, creates: bool, command: impl AsyncFnOnce(Store) -> Outcome<Report>) -> Outcome {
        let report = self.location.run(creates, command)?;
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
