//! An account's own limits as they are typed, and the controls as they are shown.

use std::time::SystemTime;

use clap::{ArgGroup, Args};
use serde_json::{Value, json};
use toolcat::Store;
use toolcat::store::{Control, OwnLimits, Rate};
use toolcat_codegen::internal::load::parse_rate;

use super::table::table;
use super::{Report, date_time, expiry};
use crate::failure::{Failure, Outcome};

const UNLIMITED: &str = "unlimited";

#[derive(Args)]
pub struct Why {
    /// Why, for the record
    #[arg(long, value_name = "TEXT")]
    pub reason: Option<String>,
}

#[derive(Args)]
#[command(group(ArgGroup::new("limit").required(true).multiple(true)))]
pub struct SetLimit {
    /// The account's name
    account: String,
    /// A rate such as 100/minute, or `unlimited`, in place of all the plan's; repeat it for several
    #[arg(long, group = "limit", value_parser = rate)]
    rate: Vec<Option<Rate>>,
    /// An allowance such as searches=5000, or searches=unlimited; repeat it for several
    #[arg(long, value_name = "NAME=N", group = "limit", value_parser = quota)]
    quota: Vec<(String, Option<u64>)>,
    /// Puts the account back on its plan's limits
    #[arg(long, group = "limit", conflicts_with_all = ["rate", "quota", "until"])]
    clear: bool,
    /// When these limits end: a length (30d), a date (2031-01-31) or a time with its offset
    #[arg(long, value_name = "WHEN", value_parser = expiry)]
    until: Option<SystemTime>,
    #[command(flatten)]
    why: Why,
}

impl SetLimit {
    pub(super) async fn run(self, store: &Store) -> Outcome<Report> {
        let Self { account, rate, quota, clear, until, why: Why { reason } } = self;
        if clear {
            let control = store.clear_limits(&account, reason.as_deref()).await?;
            return Ok(report(&control, format!("{account} has its plan's limits again.")));
        }
        if rate.len() > 1 && rate.contains(&None) {
            return Err(Failure::Usage("give either `--rate unlimited` or rates".into()));
        }
        let rates = (!rate.is_empty()).then(|| rate.into_iter().flatten().collect());
        let limits = OwnLimits { rates, quotas: quota.into_iter().collect(), until };
        let text = format!("{account} now has {}.", describe(&limits));
        Ok(report(&store.set_limits(&account, limits, reason.as_deref()).await?, text))
    }
}

pub(super) fn report(control: &Control, text: String) -> Report {
    Report { text, json: json!(control) }
}

/// The controls, with `empty` if there are none.
pub(super) fn list(controls: &[Control], empty: &str) -> Report {
    let row = |control: &Control| {
        let mut row = json!(control);
        row["at"] = date_time(control.at).into();
        row["limits"] = control.limits.as_ref().map(describe).into();
        row
    };
    let columns =
        [("TIME", "at"), ("ACTION", "action"), ("NAME", "name"), ("LIMITS", "limits"), ("REASON", "reason")];
    let has_limits = controls.iter().any(|control| control.limits.is_some());
    let columns = Vec::from_iter(columns.into_iter().filter(|(_, key)| has_limits || *key != "limits"));
    Report {
        text: table(&Value::from_iter(controls.iter().map(row)), &columns, empty),
        json: json!(controls),
    }
}

/// "100 calls per 1m, searches=5000, until 2031-01-31T00:00:00Z".
fn describe(OwnLimits { rates, quotas, until }: &OwnLimits) -> String {
    let rate = |Rate { calls, window }: &Rate| {
        format!("{calls} calls per {:#}", jiff::SignedDuration::from_millis(window.as_millis() as i64))
    };
    let mut parts = Vec::from_iter(rates.iter().flatten().map(rate));
    parts.extend(rates.as_ref().is_some_and(Vec::is_empty).then(|| "no rate limit".into()));
    let quota = |(name, limit): (&String, &Option<u64>)| {
        format!("{name}={}", limit.map_or(UNLIMITED.into(), |it| it.to_string()))
    };
    parts.extend(quotas.iter().map(quota));
    parts.extend(until.map(|until| format!("until {}", date_time(until))));
    parts.join(", ")
}

fn rate(text: &str) -> Result<Option<Rate>, &'static str> {
    if text.trim().eq_ignore_ascii_case(UNLIMITED) {
        return Ok(None);
    }
    let (calls, window) =
        parse_rate(text).ok_or("write a rate such as 5/second, 30/min or 50/15m, or `unlimited`")?;
    Ok(Some(Rate { calls, window }))
}

fn quota(text: &str) -> Result<(String, Option<u64>), &'static str> {
    let help = "write a quota's name and a number, as in searches=5000, or searches=unlimited";
    let (name, limit) = text.split_once('=').map(|(name, limit)| (name.trim(), limit.trim())).ok_or(help)?;
    let limit =
        if limit.eq_ignore_ascii_case(UNLIMITED) { None } else { Some(limit.parse().map_err(|_| help)?) };
    Ok((name.to_owned(), limit))
}
