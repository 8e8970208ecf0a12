//! `toolcat store`.

use clap::{Args, Subcommand};
use toolcat::Store;
use toolcat::store::Totals;

use super::Location;
use super::account::describe_entry;
use crate::console::{self, counted};
use crate::failure::Outcome;

const LINES_PER_WRITE: usize = 1000;

/// Moves a store to Redis, or exports its ledger
#[derive(Args)]
#[command(after_help = "\
Examples:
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
}

impl StoreCommand {
    pub fn run(self) -> Outcome {
        self.location.run(false, async |store| match self.action {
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
