//! `toolcat tool`.

use std::collections::BTreeMap;

use clap::{Args, Subcommand};
use toolcat::store;

use super::Common;
use super::controls::{self, Why};
use crate::failure::Outcome;

/// Takes tools out of service, and puts them back
#[derive(Args)]
#[command(after_help = "\
Examples:
  export TOOLCAT_STORE=library.db
  toolcat tool disable books_scan --reason 'The scanner is being repaired until 14:00 UTC.'
  toolcat tool enable books_scan

A running server sees each change within a second.")]
pub struct Tool {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    common: Common,
}

#[derive(Subcommand)]
enum Action {
    /// Takes a tool off the list, and refuses its calls
    Disable {
        /// The tool's name
        tool: String,
        /// Why; its callers are told this
        #[arg(long, value_name = "TEXT")]
        reason: Option<String>,
    },
    /// Puts a tool back in service
    Enable {
        /// The tool's name
        tool: String,
        #[command(flatten)]
        why: Why,
    },
    /// Lists the tools that are disabled
    List,
}

impl Tool {
    pub fn run(self) -> Outcome {
        self.common.run(false, async |store| {
            Ok(match self.action {
                Action::Disable { tool, reason } => controls::report(
                    &store.disable_tool(&tool, reason.as_deref()).await?,
                    format!("Disabled {tool}."),
                ),
                Action::Enable { tool, why } => controls::report(
                    &store.enable_tool(&tool, why.reason.as_deref()).await?,
                    format!("Enabled {tool}."),
                ),
                Action::List => {
                    let mut history = store.history().await?;
                    history.retain(|it| {
                        matches!(it.action, store::Action::DisableTool | store::Action::EnableTool)
                    });
                    let latest = BTreeMap::from_iter(history.into_iter().map(|it| (it.name.clone(), it)))
                        .into_values();
                    let disabled = latest.filter(|control| control.action == store::Action::DisableTool);
                    controls::list(&Vec::from_iter(disabled), "No tool is disabled.")
                }
            })
        })
    }
}
