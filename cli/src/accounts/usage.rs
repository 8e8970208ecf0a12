//! `toolcat usage`.

use std::collections::BTreeMap;

use clap::{Args, ValueEnum};
use serde_json::{Value, json};
use toolcat::store::UsageRow;

use super::Location;
use super::table::table;
use crate::console;
use crate::failure::Outcome;

/// Sums calls, units of work and credits by month, account and tool
#[derive(Args)]
#[command(after_help = "\
Examples:
  toolcat usage --store library.db
  toolcat usage --store library.db --month 2031-03 --by account --format csv > march.csv

Calls are those that succeeded or were charged. Credits are the month's charges, less its refunds.")]
pub struct Usage {
    /// Only this month, in UTC [default: every month]
    #[arg(long, value_name = "YYYY-MM")]
    month: Option<String>,
    /// What each month is split by
    #[arg(long, value_enum, value_delimiter = ',', default_value = "account,tool", ignore_case = true)]
    by: Vec<By>,
    /// How to print the result
    #[arg(long, value_enum, default_value_t = Format::Table)]
    format: Format,
    #[command(flatten)]
    location: Location,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum By {
    /// No further than by month
    Month,
    Account,
    Tool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Table,
    Json,
    Csv,
}

impl Usage {
    pub fn run(self) -> Outcome {
        let rows =
            self.location.run(false, async |store| Ok(store.monthly_usage(self.month.as_deref()).await?))?;
        let [by_account, by_tool] = [By::Account, By::Tool].map(|by| self.by.contains(&by));
        let mut sums = BTreeMap::<_, (u64, u64, i64)>::new();
        for UsageRow { month, account, tool, calls, units, credits, .. } in &rows {
            let sum = sums
                .entry((month, by_account.then_some(&**account), by_tool.then_some(&**tool)))
                .or_default();
            *sum = (sum.0 + calls, sum.1.saturating_add(*units), sum.2.saturating_add(*credits));
        }
        let columns = [
            ("MONTH", "month"),
            ("ACCOUNT", "account"),
            ("TOOL", "tool"),
            ("CALLS", "calls"),
            ("UNITS", "units"),
            ("CREDITS", "credits"),
        ];
        let is_shown =
            |(_, key): &(&str, &str)| (by_account || *key != "account") && (by_tool || *key != "tool");
        let columns = Vec::from_iter(columns.into_iter().filter(is_shown));
        let rows = sums.into_iter().map(|((month, account, tool), (calls, units, credits))| {
            let mut row = json!({"month": month, "account": account, "tool": tool, "calls": calls, "units": units, "credits": credits});
            Value::from_iter(columns.iter().map(|(_, key)| (*key, row[*key].take())))
        });
        match self.format {
            Format::Table => console::print(table(&rows.collect(), &columns, "There are no calls.")),
            Format::Json => console::print(format_args!("{:#}", Value::from_iter(rows))),
            Format::Csv => {
                let line = |row: Value| {
                    Vec::from_iter(columns.iter().map(|(_, key)| csv_cell(key, &row[*key]))).join(",")
                };
                console::print_lines(
                    [Vec::from_iter(columns.iter().map(|(_, key)| *key)).join(",")]
                        .into_iter()
                        .chain(rows.map(line)),
                )
            }
        }
    }
}

/// A name that a spreadsheet would take for a formula or a number gets an apostrophe, and so stays text.
fn csv_cell(column: &str, value: &Value) -> String {
    let Some(text) = value.as_str() else { return value.to_string() };
    let text = console::harmless(text);
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    let is_number =
        column != "month" && text.chars().all(|c| !c.is_alphabetic() || c.eq_ignore_ascii_case(&'e'));
    let text = if is_formula || is_number && text.contains(|c: char| c.is_ascii_digit()) {
        format!("'{text}")
    } else {
        text
    };
    // Some spreadsheets split at semicolons and tabs.
    if text.contains([',', ';', '\t', '"', '\n']) {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        text
    }
}
