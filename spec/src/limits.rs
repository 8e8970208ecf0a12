use std::borrow::Cow;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{ErrorId, NoticeId};

/// Whose calls a limit counts together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scope {
    /// One MCP session. Where there is none, a tool's limit counts per token, and a catalog-wide
    /// limit does not apply.
    Session,
    /// One access token.
    Token,
    /// All the tokens of an account.
    Account,
    /// Everybody.
    Server,
}

/// The limits that span tools.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Policy {
    /// Caps on calls at once, over all tools. Waiting calls count, and a call past a cap is refused
    /// at once.
    pub concurrency: Vec<ConcurrencyCap>,
    /// Rates over all tools, on every plan.
    pub rates: Vec<RateLimit>,
    /// Limits over some groups or tags, which their tools name in [`ToolLimits::shared`].
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub shared: Vec<SharedLimit>,
    /// The counts of calls at once that tools name in [`Concurrency::lane`].
    pub lanes: Vec<Lane>,
    /// The allowances that tools spend.
    pub quotas: Vec<Quota>,
    /// The first is the default plan. With none, nobody is billed.
    pub plans: Vec<Plan>,
    /// How often an account may run a priced call that ends unpaid.
    pub unpaid: Vec<RateLimit>,
}

/// Limits that count the calls of some groups or tags together.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SharedLimit {
    /// The name of its counts in a store. It stays the same while the limit selects the same groups and tags.
    pub name: String,
    /// The groups that docs name: not those that have only internal tools.
    pub groups: Vec<String>,
    /// The tags that docs name.
    pub tags: Vec<String>,
    /// The most calls at once. Waiting calls count, and a further call is refused at once.
    pub concurrency: Vec<ConcurrencyCap>,
    /// Its rates.
    pub rates: Vec<RateLimit>,
}

/// A cap on calls at once, over several tools.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ConcurrencyCap {
    /// The most calls at once.
    pub max: u32,
    /// Whose calls count together.
    pub per: Scope,
    /// The wait that a refusal suggests.
    #[serde(with = "millis")]
    pub backoff: Duration,
    /// The refusal.
    pub error: ErrorId,
}

/// No span of `window` holds more than `calls` admitted calls.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RateLimit {
    /// The most calls in a window.
    pub calls: u32,
    /// The window's length.
    #[serde(with = "millis")]
    pub window: Duration,
    /// Whose calls count together.
    pub per: Scope,
    /// The refusal.
    pub error: ErrorId,
}

impl RateLimit {
    /// The most calls that it admits in any span of this length.
    pub fn most_calls_in(&self, span: Duration) -> u128 {
        u128::from(self.calls) * span.as_millis().div_ceil(self.window.as_millis().max(1))
    }
}

/// A count of running calls, for one tool or for several that name it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lane {
    /// Its name if tools share it by name, else that of its one tool.
    pub name: String,
    /// Whether manifests name it.
    pub shared: bool,
    /// The most calls that run at once.
    pub max: u32,
    /// Whose calls count together.
    pub per: Scope,
}

/// An allowance of calls per account that starts again at fixed times.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Quota {
    /// Its name in `catalog.yaml`, and in the store.
    pub name: String,
    /// When it starts again.
    pub resets: Period,
    /// The refusal.
    pub error: ErrorId,
}

/// A calendar period, in UTC.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Period {
    /// From each full hour.
    Hourly,
    /// From each midnight.
    Daily,
    /// From midnight on the first of each month.
    Monthly,
}

/// What an account is entitled to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    /// Its name in `catalog.yaml`, and in the store.
    pub name: String,
    /// Other names that accounts and tokens may have for it, such as the one before a rename.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub aliases: Vec<String>,
    /// Its rates over all tools.
    pub rates: Vec<RateLimit>,
    /// The rates that apply instead while the balance is zero.
    pub rates_without_credits: Option<Vec<RateLimit>>,
    /// Its allowance of each of [`Policy::quotas`]. `None` is unlimited.
    pub quotas: Vec<Option<u64>>,
    /// Credits granted once, which do not lapse.
    pub starting_credits: u64,
    /// Credits granted each calendar month (UTC), which lapse at its end.
    pub monthly_credits: u64,
}

impl Plan {
    /// Whether it grants credits, or its rates depend on them.
    pub fn has_credits(&self) -> bool {
        self.starting_credits > 0 || self.monthly_credits > 0 || self.rates_without_credits.is_some()
    }

    /// Whether this is its name, or one of its aliases.
    pub fn is_called(&self, name: &str) -> bool {
        self.name == name || self.aliases.iter().any(|alias| alias == name)
    }
}

/// A number that may differ by plan.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum PerPlan {
    /// The same on every plan.
    Same(u64),
    /// One for each of [`Policy::plans`].
    Each(Vec<u64>),
}

impl PerPlan {
    /// The number on the plan at this position.
    pub fn on(&self, plan: usize) -> u64 {
        match self {
            Self::Same(value) => *value,
            Self::Each(values) => values[plan],
        }
    }

    /// The number on each plan, or the one that they share.
    pub fn values(&self) -> &[u64] {
        match self {
            Self::Same(value) => std::slice::from_ref(value),
            Self::Each(values) => values,
        }
    }

    /// The highest number on any plan.
    pub fn highest(&self) -> u64 {
        self.values().iter().copied().max().unwrap_or(0)
    }
}

/// The limits and the price of one tool.
///
/// Where they differ by plan, read them through [`Self::on`]. The fields here then have the highest price, and
/// the concurrency and the rates of the first plan that has any.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToolLimits {
    /// How many of its calls run at once. `None` is unlimited.
    pub concurrency: Option<Concurrency>,
    /// When its handler is stopped. Time spent waiting for a slot does not count.
    #[serde(with = "millis")]
    pub timeout: Duration,
    /// The error of a call that is stopped.
    pub timeout_error: ErrorId,
    /// What a call costs.
    #[serde(default, skip_serializing_if = "Cost::is_free")]
    pub cost: Cost,
    /// Rates that count this tool alone.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rates: Vec<RateLimit>,
    /// The positions in [`Policy::shared`] of the limits that count it together with other tools.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub shared: Vec<usize>,
    /// The quotas that a call spends.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub spends: Vec<Spend>,
    /// How its results are paged.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub paging: Option<Paging>,
    /// The most bytes of a result. A larger one is cut.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_result: Option<u64>,
    /// Arguments whose absence has an answer of its own. They are tested before the schema.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub requires: Vec<Requirement>,
    /// The positions in [`Policy::plans`] of the plans that may call it. With none, all may.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub plans: Vec<usize>,
    /// The terms of each of [`Policy::plans`], if they differ. A plan that may not call it has `None`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub by_plan: Vec<Option<Terms>>,
    /// The argument that makes a call safe to repeat.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub idempotency: Option<Idempotency>,
    /// Whether a call may outlast its request.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub job: Option<Job>,
}

/// The terms of a tool whose calls may become jobs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Job {
    /// How long a call runs before its caller gets a handle in place of the result.
    #[serde(with = "millis")]
    pub wait: Duration,
    /// How long its result is kept after it has ended.
    #[serde(with = "millis")]
    pub keep: Duration,
    /// The most that an account runs at once, of all tools.
    pub most_running: u32,
    /// The most that an account has in the store, of all tools.
    pub most_kept: u32,
}

/// The limits of a tool that can differ by plan.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Terms {
    /// How many of its calls run at once.
    pub concurrency: Option<Concurrency>,
    /// What a call costs.
    pub cost: Cost,
    /// Rates that count this tool alone.
    pub rates: Vec<RateLimit>,
}

/// A tool's argument for an idempotency key.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Idempotency {
    /// Its name.
    pub argument: String,
    /// Whether toolcat has added it to the tool's input.
    pub is_added: bool,
    /// How long a result is kept.
    #[serde(with = "millis")]
    pub keep: Duration,
}

impl Idempotency {
    /// How long a result is kept unless a manifest says otherwise.
    pub const DEFAULT_KEEP: Duration = Duration::from_secs(24 * 3600);

    /// The most characters of a key.
    pub const MAX_KEY_CHARS: usize = 255;
}

impl ToolLimits {
    /// Whether the plan at this position may call the tool.
    pub fn allows(&self, plan: usize) -> bool {
        self.plans.is_empty() || self.plans.contains(&plan)
    }

    /// The limits on the plan at this position.
    pub fn on(&self, plan: usize) -> Cow<'_, Self> {
        match self.by_plan.get(plan).cloned().flatten() {
            Some(Terms { concurrency, cost, rates }) => {
                Cow::Owned(Self { concurrency, cost, rates, by_plan: Vec::new(), ..self.clone() })
            }
            None => Cow::Borrowed(self),
        }
    }

    /// The limits on each plan that may call the tool, or once if they do not differ.
    pub fn variants(&self) -> impl Iterator<Item = Cow<'_, Self>> {
        let differs = |plan: &usize| self.by_plan.get(*plan).is_none_or(Option::is_some);
        (0..self.by_plan.len().max(1)).filter(differs).map(|plan| self.on(plan))
    }

    /// The limits that count the tool together with some others.
    pub fn shared_in<'p>(&self, policy: &'p Policy) -> impl Iterator<Item = &'p SharedLimit> {
        self.shared.iter().map(|at| &policy.shared[*at])
    }
}

/// A tool's limit on calls at once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Concurrency {
    /// A position in [`Policy::lanes`].
    pub lane: usize,
    /// How long a call waits for a slot, first come, first served.
    #[serde(with = "millis")]
    pub queue: Duration,
    /// The wait that a refusal suggests.
    #[serde(with = "millis")]
    pub backoff: Duration,
    /// The refusal.
    pub error: ErrorId,
}

/// The price of a call, in credits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cost {
    /// Charged for any call that succeeds.
    pub base: u64,
    /// Charged for each unit of work that the handler reports.
    pub each: u64,
    /// The most that a call costs. Equal to `base` if `each` is zero.
    pub max: u64,
    /// The units of work that admission reserves credits for. `None` reserves `max`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reserve: Option<u64>,
}

impl Cost {
    /// A price that does not depend on the work.
    pub fn fixed(credits: u64) -> Self {
        Self { base: credits, each: 0, max: credits, reserve: None }
    }

    /// The credits that a call needs to be admitted.
    pub fn reserved(self) -> u64 {
        self.reserve.map_or(self.max, |units| self.for_work(units))
    }

    fn is_free(&self) -> bool {
        *self == Self::default()
    }

    /// The price of a call that did this many units of work.
    pub fn for_work(self, units: u64) -> u64 {
        self.base.saturating_add(self.each.saturating_mul(units)).min(self.max)
    }
}

/// One unit of a quota, spent by the calls that match.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spend {
    /// A position in [`Policy::quotas`].
    pub quota: usize,
    /// Which calls spend it.
    pub when: Condition,
}

/// Matches a call whose arguments pass every test. With no tests, it matches any call.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Condition(pub Vec<ArgumentIs>);

/// A test that a top-level argument has a value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ArgumentIs {
    /// The argument's name.
    pub argument: String,
    /// A string, number or boolean.
    pub value: Value,
    /// Whether the value is the argument's default, so that leaving it out matches too.
    pub is_default: bool,
}

impl Condition {
    /// Whether these arguments match.
    pub fn matches(&self, arguments: &Map<String, Value>) -> bool {
        self.0.iter().all(|test| match (arguments.get(&test.argument), &test.value) {
            (None, _) => test.is_default,
            // JSON Schema takes 1 and 1.0 for one number, so neither may slip past a limit.
            (Some(Value::Number(sent)), Value::Number(value)) => sent.as_f64() == value.as_f64(),
            (Some(sent), value) => sent == value,
        })
    }
}

/// How a tool's results are paged. Its input schema holds the bounds of the most generous plan.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Paging {
    /// How a caller says which page it wants.
    pub by: PagingBy,
    /// The argument that says so: a page number from 1, or a cursor.
    pub position_argument: String,
    /// The argument that holds the page size.
    pub size_argument: String,
    /// The output's field that says whether more follows: a boolean, or the next cursor.
    pub more_field: String,
    /// The smallest page size.
    pub min: u64,
    /// The largest page size.
    pub max: PerPlan,
    /// The page size of a call that names none.
    pub default: u64,
    /// Caps on page number × page size. The first that matches a call applies.
    pub depth: Vec<Depth>,
}

/// How a caller says which page it wants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PagingBy {
    /// By number.
    Page,
    /// By the cursor that the last page returned.
    Cursor,
}

/// The most rows that a query can reach by paging.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Depth {
    /// Which calls it applies to.
    pub when: Condition,
    /// The most rows.
    pub max: PerPlan,
}

/// A call must give one of these arguments a value: not null, not blank text, not an empty list.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Requirement {
    /// The arguments.
    pub any_of: Vec<String>,
    /// The answer to a call that gives none.
    pub otherwise: Unmet,
}

/// The answer to a call that misses a [`Requirement`]. It spends nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Unmet {
    /// An error. Its texts may use `{inputs}`, the names of the arguments.
    Error(ErrorId),
    /// A normal result.
    Notice(NoticeId),
}

/// A duration as whole milliseconds, which is all that a manifest can state. A server reads several for
/// each tool as it starts.
#[doc(hidden)]
pub mod millis {
    use std::time::Duration;

    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(duration: &Duration, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u64(duration.as_millis().try_into().unwrap_or(u64::MAX))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Duration, D::Error> {
        u64::deserialize(deserializer).map(Duration::from_millis)
    }
}
