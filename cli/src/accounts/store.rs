//! `toolcat store`.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use toolcat::Store;
use toolcat::store::Totals;

use super::account::describe_entry;
use super::{Format, Location, controls};
use crate::console::{self, counted};
use crate::failure::Outcome;

/// Backs up, moves, exports or renames a store, and shows its history
#[derive(Args)]
#[command(after_help = "\
Examples:
  toolcat store backup --store library.db library-monday.db
  toolcat store move --store library.db --to postgres://toolcat@127.0.0.1/library
  toolcat store export --store library.db --after 1207 >> ledger.jsonl")]
pub struct StoreCommand {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    location: Location,
}

#[derive(Subcommand)]
enum Action {
    /// Writes a whole copy of a SQLite store, while servers run
    ///
    /// To restore it, stop the servers, delete the store's -wal and -shm files, and put the copy in its place.
    Backup {
        /// A file that does not exist yet
        file: PathBuf,
    },
    /// Copies accounts, tokens, quotas, controls and the ledger to another store of any kind, and checks the totals
    ///
    /// Stop the servers first. This store is left as it is.
    Move {
        /// A store that has no accounts yet
        #[arg(long, value_name = "URL", env = "TOOLCAT_MOVE_TO", hide_env_values = true)]
        to: String,
    },
    /// Prints the ledger as JSON Lines, in the order of its ids
    Export {
        /// Only this account's entries
        account: Option<String>,
        /// Only the entries after the one with this id, to go on from an earlier export
        #[arg(long, value_name = "ENTRY", default_value_t = 0)]
        after: u64,
    },
    /// Shows when and why accounts were limited or suspended, and tools disabled
    History {
        /// Only this account or tool
        name: Option<String>,
        /// How to print the result
        #[arg(long, value_enum, default_value_t = Format::Table)]
        format: Format,
    },
    /// Lets a catalog that was renamed keep its store
    ///
    /// Running servers go on, but from now on only a catalog of the new name can start.
    Rename {
        /// The catalog's name until now
        old: String,
        /// Its new name
        new: String,
    },
}

impl StoreCommand {
    pub fn run(self) -> Outcome {
        self.location.run(false, async |store| match self.action {
            Action::Backup { file } => {
                store.back_up(&file)?;
                console::print(format_args!("Wrote the backup {}.", file.display()))
            }
            Action::Rename { old, new } => {
                store.rename_catalog(&old, &new).await?;
                console::print(format_args!("The store now belongs to the catalog {new}."))
            }
            Action::Move { to } => {
                let Totals { accounts, tokens, entries, credits, .. } = store.move_to(&to).await?;
                let (accounts, tokens) = (counted(accounts, "account"), counted(tokens, "token"));
                let lines = counted(entries, "ledger line");
                console::print(format_args!(
                    "Moved {accounts}, {tokens} and {lines}. In both stores, the balances add up to {credits}."
                ))
            }
            Action::Export { account, after } => export(&store, account.as_deref(), after).await,
            Action::History { name, format } => {
                let mut history = store.history().await?;
                history.retain(|control| name.as_ref().is_none_or(|name| control.name == *name));
                controls::list(&history, "No control has been used.").print(format)
            }
        })
    }
}

async fn export(store: &Store, account: Option<&str>, after: u64) -> Outcome {
    // A mistyped name or id would look like a ledger with nothing new.
    if let Some(account) = account {
        store.account(account).await?;
    }
    if after > 0 {
        store.entry(after).await?;
    }
    let mut export = store.export(account, after);
    loop {
        match &*export.next_page().await? {
            [] => return Ok(()),
            entries => console::print_lines(entries.iter().map(describe_entry))?,
        }
    }
}
