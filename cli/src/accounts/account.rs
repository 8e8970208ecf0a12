//! `toolcat account`.

use clap::{Args, Subcommand};
use serde_json::{Value, json};
use toolcat::Store;
use toolcat::store::{AccountInfo, LedgerEntry, TopUp};

use super::controls::{self, SetLimit, Why};
use super::table::{cell, or_word, table};
use super::{Common, Report, date_time};
use crate::console;
use crate::failure::Outcome;

/// Manages accounts: their plans, credits, limits and usage
#[derive(Args)]
#[command(after_help = "\
Examples:
  export TOOLCAT_STORE=library.db
  toolcat account create acme --plan pro
  toolcat account add-credits acme 5000 --reference invoice-1042
  toolcat account set-plan acme free
  toolcat account set-limit acme --rate 600/minute --until 30d --reason launch
  toolcat account refund 1207 --reason 'ticket 88'
  toolcat account usage acme --format json

A running server sees each change within a second.")]
pub struct Account {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    common: Common,
}

#[derive(Subcommand)]
enum Action {
    /// Makes an account, and the store if there is none
    Create {
        /// The account's name
        account: String,
        /// Its plan [default: the catalog's first]
        #[arg(long)]
        plan: Option<String>,
    },
    /// Lists the accounts, with their plans and balances
    List,
    /// Moves an account to another plan
    SetPlan {
        /// The account's name
        account: String,
        /// A plan of the catalog
        plan: String,
    },
    /// Adds credits that do not lapse
    AddCredits {
        /// The account's name
        account: String,
        /// How many
        #[arg(value_parser = clap::value_parser!(u64).range(1..))]
        credits: u64,
        /// The payment's id; one that is reported twice counts once
        #[arg(long)]
        reference: String,
    },
    /// Corrects a balance in either direction
    Adjust {
        /// The account's name
        account: String,
        /// The credits to add or, with a minus, to take away
        #[arg(allow_negative_numbers = true)]
        credits: i64,
        /// The correction's id; one that is given twice counts once
        #[arg(long)]
        reference: String,
        #[command(flatten)]
        why: Why,
    },
    /// Gives one charge back, once
    Refund {
        /// The id of the charge, as `account ledger` shows it
        entry: u64,
        #[command(flatten)]
        why: Why,
    },
    /// Gives an account rates or quotas of its own, in place of its plan's
    SetLimit(SetLimit),
    /// Refuses all calls of an account
    Suspend {
        /// The account's name
        account: String,
        #[command(flatten)]
        why: Why,
    },
    /// Ends a suspension
    Resume {
        /// The account's name
        account: String,
        #[command(flatten)]
        why: Why,
    },
    /// Shows an account's balance, and its use of rates and quotas
    Usage {
        /// The account's name
        account: String,
    },
    /// Shows an account's grants, top-ups and charges, newest first
    Ledger {
        /// The account's name
        account: String,
        /// How many entries
        #[arg(long, value_name = "N", default_value_t = 50)]
        last: usize,
    },
}

impl Account {
    pub fn run(self) -> Outcome {
        let creates = matches!(self.action, Action::Create { .. });
        self.common.run(creates, async |store| self.action.run(&store).await)
    }
}

impl Action {
    async fn run(self, store: &Store) -> Outcome<Report> {
        match self {
            Self::Create { account, plan } => {
                report_plan(store, "Created", store.create_account(&account, plan.as_deref()).await?).await
            }
            Self::SetPlan { account, plan } => {
                report_plan(store, "Put", store.set_plan(&account, &plan).await?).await
            }
            Self::List => {
                let json = store.accounts().await?.iter().map(describe).collect();
                let columns = [
                    ("ACCOUNT", "account"),
                    ("PLAN", "plan"),
                    ("BALANCE", "balance"),
                    ("RESERVED", "reserved"),
                ];
                Ok(Report { text: table(&json, &columns, "There are no accounts."), json })
            }
            Self::AddCredits { account, credits, reference } => {
                let top_up = store.add_credits(&account, credits, &reference).await?;
                let (added, balance) = (top_up.added, top_up.balance);
                let text = match added {
                    true => format!("Added {credits} to the credits of {account}. Its balance is {balance}."),
                    false => format!(
                        "{reference} was counted before, so nothing was added. The balance is {balance}."
                    ),
                };
                Ok(Report { text, json: json!({"account": account, "added": added, "balance": balance}) })
            }
            Self::Adjust { account, credits, reference, why } => {
                let TopUp { added, balance, .. } =
                    store.adjust(&account, credits, &reference, why.reason.as_deref()).await?;
                let text = match added {
                    true => {
                        format!("Changed the credits of {account} by {credits:+}. Its balance is {balance}.")
                    }
                    false => format!(
                        "{reference} was counted before, so nothing has changed. The balance is {balance}."
                    ),
                };
                Ok(Report { text, json: json!({"account": account, "added": added, "balance": balance}) })
            }
            Self::Refund { entry, why } => {
                let TopUp { added, balance, .. } = store.refund(entry, why.reason.as_deref()).await?;
                let LedgerEntry { account, amount, .. } = store.entry(entry).await?;
                let name = console::harmless(&account);
                let text = match added {
                    true => format!("Gave {} back to {name}. Its balance is {balance}.", -amount),
                    false => format!(
                        "The charge {entry} was refunded before, so nothing was added. The balance is {balance}."
                    ),
                };
                Ok(Report { text, json: json!({"account": &*account, "added": added, "balance": balance}) })
            }
            Self::SetLimit(limit) => limit.run(store).await,
            Self::Suspend { account, why } => Ok(controls::report(
                &store.suspend(&account, why.reason.as_deref()).await?,
                format!("Suspended {account}."),
            )),
            Self::Resume { account, why } => Ok(controls::report(
                &store.resume(&account, why.reason.as_deref()).await?,
                format!("Resumed {account}."),
            )),
            Self::Usage { account } => {
                warn_of_missing_plan(&store.account(&account).await?);
                let json = store.usage(&account).await?;
                Ok(Report { text: usage_text(&json), json })
            }
            Self::Ledger { account, last } => {
                let entries = Vec::from_iter(store.ledger(&account, last).await?.iter().map(describe_entry));
                let columns = [
                    ("ID", "id"),
                    ("TIME", "at"),
                    ("KIND", "kind"),
                    ("AMOUNT", "amount"),
                    ("BALANCE", "balance"),
                    ("FOR", "subject"),
                    ("TOKEN", "token_id"),
                    ("UNITS", "units"),
                    ("REFUNDS", "refunds"),
                    ("REASON", "reason"),
                ];
                let is_used = |key| entries.iter().any(|entry| !entry[key].is_null() && entry[key] != 0);
                let columns = Vec::from_iter(
                    columns
                        .into_iter()
                        .enumerate()
                        .filter(|(at, it)| *at < 7 || is_used(it.1))
                        .map(|it| it.1),
                );
                let json = entries.into();
                Ok(Report { text: table(&json, &columns, "There are no entries."), json })
            }
        }
    }
}

async fn report_plan(store: &Store, verb: &str, account: AccountInfo) -> Outcome<Report> {
    if account.plan.is_some() && store.plans().await?.is_none() {
        console::warning("no server has used this store yet, so the plan's name cannot be checked");
    }
    let plan = account.plan.as_ref().map_or("the default plan".to_owned(), |plan| format!("the plan {plan}"));
    let text = format!("{verb} {} on {plan}. Its balance is {}.", account.name, account.balance);
    Ok(Report { text, json: describe(&account) })
}

fn describe(account: &AccountInfo) -> Value {
    warn_of_missing_plan(account);
    json!({
        "account": &*account.name,
        "plan": account.plan.as_deref(),
        "balance": account.balance,
        "reserved": account.reserved,
    })
}

fn warn_of_missing_plan(AccountInfo { name, missing_plan, .. }: &AccountInfo) {
    if let Some(plan) = missing_plan {
        console::warning(format_args!(
            "the catalog has no plan {plan:?}, so {name:?} is on the default plan"
        ));
    }
}

pub(super) fn describe_entry(entry: &LedgerEntry) -> Value {
    json!({
        "id": entry.id,
        "account": &*entry.account,
        "at": date_time(entry.at),
        "kind": entry.kind.name(),
        "amount": entry.amount,
        "balance": entry.balance,
        "subject": entry.subject.as_deref(),
        "token_id": entry.token_id.as_deref(),
        "units": entry.units,
        "refunds": entry.refunds,
        "reason": entry.reason.as_deref(),
    })
}

fn usage_text(usage: &Value) -> String {
    let facts =
        [("Account", "account"), ("Plan", "plan"), ("Balance", "balance"), ("Suspended", "suspended")];
    let facts = facts.iter().filter_map(|(label, key)| Some(format!("{label:<8} {}", cell(usage.get(key)?))));
    let tally = [("USED", "used"), ("LIMIT", "limit"), ("RESETS", "resets_at")];
    let mut rates = usage["rates"].clone();
    for rate in rates.as_array_mut().into_iter().flatten() {
        let window = jiff::SignedDuration::from_secs(rate["window_seconds"].as_i64().unwrap_or_default());
        rate["window"] = format!("{window:#}").into();
    }
    let parts = [
        facts.collect::<Vec<_>>().join("\n"),
        table(&rates, &[&[("RATE PER", "window")], &tally[..]].concat(), ""),
        table(
            &or_word(&usage["quotas"], "limit", "unlimited"),
            &[&[("QUOTA", "name")], &tally[..]].concat(),
            "",
        ),
    ];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
}
