//! The commands that work on a store: `account`, `token`, `tool`, `usage` and `store`.

mod account;
mod controls;
mod store;
mod table;
mod token;
mod tool;
mod usage;

use std::path::PathBuf;
use std::time::SystemTime;

use clap::{Args, ValueEnum};
use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp};
use serde_json::Value;
use toolcat::Store;

pub use self::account::Account;
pub use self::store::StoreCommand;
pub use self::token::Token;
pub use self::tool::Tool;
pub use self::usage::Usage;
use crate::console;
use crate::failure::{Failure, Outcome};

#[derive(Args)]
struct Location {
    /// The store: the path of its SQLite file, sqlite:PATH, redis://HOST or postgres://HOST/DATABASE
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
        self.location.run(creates, command)?.print(self.format)
    }
}

impl Report {
    fn print(self, format: Format) -> Outcome {
        match format {
            Format::Table => console::print(self.text),
            Format::Json => console::print(format_args!("{:#}", self.json)),
        }
    }
}

/// RFC 3339, to the second.
fn date_time(time: SystemTime) -> String {
    format!("{:.0}", Timestamp::try_from(time).unwrap_or(Timestamp::MAX))
}

fn expiry(text: &str) -> Result<SystemTime, &'static str> {
    let after = |span: Span| Timestamp::now().to_zoned_datetime(TimeZone::UTC).checked_add(span);
    let start_of = |date: Date| date.to_zoned_datetime(TimeZone::UTC);
    // A date's parser would also take a time with no offset, and drop it.
    let zoned = if text.contains(':') {
        None
    } else {
        text.parse().and_then(after).or_else(|_| text.parse().and_then(start_of)).ok()
    };
    let time = zoned.map(|zoned| zoned.timestamp()).or_else(|| text.parse().ok());
    time.and_then(|time| SystemTime::try_from(time).ok())
        .ok_or("write a length (90d), a date (2031-01-31) or a time with its offset (2031-01-31T12:00:00Z)")
}
