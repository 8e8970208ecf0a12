//! `toolcat store`.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use toolcat::Store;
use toolcat::store::Totals;

use super::Location;
use super::account::describe_entry;
use crate::console::{self, counted};
use crate::failure::Outcome;

const LINES_PER_WRITE: usize = 1000;

/// Backs up, moves, exports or renames a store
#[derive(Args)]
#[command(after_help = "\
Examples:
  toolcat store backup --store library.db library-monday.db
  toolcat store move --store library.db --to redis://127.0.0.1:6379
  toolcat store export --store redis://127.0.0.1:6379 > ledger.jsonl")]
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
    /// Copies accounts, tokens, quotas and the ledger from SQLite to Redis, and checks the totals
    ///
    /// Stop the servers first. The SQLite file is left as it is.
    Move {
        /// A Redis that has no accounts yet
        #[arg(long, value_name = "URL", env = "TOOLCAT_MOVE_TO", hide_env_values = true)]
        to: String,
    },
    /// Prints the ledger as JSON Lines, account by account, oldest entry first
    Export {
        /// Only this account's entries
        account: Option<String>,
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
            Action::Export { account: Some(account) } => export(&store, &account).await,
            Action::Export { account: None } => {
                for account in store.accounts().await? {
                    export(&store, &account.name).await?;
                }
                Ok(())
            }
        })
    }
}

async fn export(store: &Store, account: &str) -> Outcome {
    for entries in store.ledger(account, usize::MAX).await?.rchunks(LINES_PER_WRITE) {
        let lines = entries.iter().rev().map(describe_entry).map(|mut line| {
            line["account"] = account.into();
            line.to_string()
        });
        console::print_lines(lines)?;
    }
    Ok(())
}
