//! A server whose handlers do what their arguments say, on a clock that runs with tokio's.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::task::JoinHandle;
use tokio::time::sleep;
use toolcat::Bundle;
use toolcat::store::EntryKind;
use toolcat::{Call, Caller, Client, Clock, Failure, Reply, Server, ServerBuilder, Store, ToolResult};

pub const NOON: &str = "2031-03-14T12:00:00Z";

pub fn time(text: &str) -> SystemTime {
    text.parse::<jiff::Timestamp>().unwrap().try_into().unwrap()
}

pub fn ms(milliseconds: u64) -> Duration {
    Duration::from_millis(milliseconds)
}

pub fn seconds(seconds: u64) -> Duration {
    Duration::from_secs(seconds)
}

/// Waits for what other threads or processes bring about. The limit only keeps a failure from hanging.
pub async fn eventually(what: &str, mut holds: impl AsyncFnMut() -> bool) {
    let began = Instant::now();
    while !holds().await {
        assert!(began.elapsed() < seconds(90), "it never happened that {what}");
        sleep(ms(20)).await;
    }
}

/// The bundle of a catalog with these `catalog.yaml` and manifests.
pub fn bundle(catalog: &str, tools: &[&str]) -> Bundle {
    let paths: Vec<_> = (0..tools.len()).map(|tool| format!("tools/{tool}.yaml")).collect();
    let mut files = vec![("catalog.yaml", catalog)];
    files.extend(paths.iter().map(String::as_str).zip(tools.iter().copied()));
    toolcat_codegen::internal::emit::bundle(&toolcat_codegen::internal::load_texts(&files).unwrap().catalog)
}

pub fn observatory() -> Bundle {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/limits/observatory");
    toolcat_codegen::internal::emit::bundle(&toolcat_codegen::internal::load(folder).unwrap().catalog)
}

/// Reports `work`, takes `ms` milliseconds, and then ends as `end` says.
async fn obey(call: Call, arguments: Value) -> Result<Reply, Failure> {
    if let Some(units) = arguments["reserve"].as_u64() {
        call.reserve_work(units).await?;
    }
    if arguments["waive"] == true {
        call.waive_charge();
    }
    call.report_work(arguments["work"].as_u64().unwrap_or(0));
    if let Some(length) = arguments["ms"].as_u64() {
        sleep(ms(length)).await;
    }
    match arguments["end"].as_str() {
        Some("error") => Err(Failure::Declared { code: "CLOUDY", details: Default::default() }),
        Some("fault") => Err(Failure::Internal("the motor stalled".into())),
        Some("panic") => panic!("the mirror cracked"),
        _ if call.tool() == "stars" => Ok(Reply::Structured(json!({"has_more": false}))),
        _ => Ok(Reply::Content("done".repeat(arguments["size"].as_u64().unwrap_or(1) as usize).into())),
    }
}

pub fn builder(bundle: Bundle) -> ServerBuilder {
    ServerBuilder::from_fn(bundle, obey)
}

/// A URL with options, to run the tests on in the place of SQLite.
pub const OTHER_STORE: &str = "TOOLCAT_TEST_STORE";

/// The SQLite file at this path, or the part of the other store that stands for it.
pub fn open_store(path: &Path) -> Store {
    let Ok(url) = std::env::var(OTHER_STORE) else { return Store::open(path).unwrap() };
    let name = BuildHasherDefault::<DefaultHasher>::default().hash_one(path);
    Store::open(format!("{url}&{}=t{name:x}", if url.starts_with("redis") { "prefix" } else { "schema" }))
        .unwrap()
}

/// The observatory, served from a store.
pub struct Site {
    pub server: Server,
    pub store: Store,
    pub clock: Clock,
    pub folder: TempDir,
}

impl Site {
    pub fn new() -> Self {
        Self::at(NOON)
    }

    pub fn at(start: &str) -> Self {
        Self::serve(observatory(), tempfile::tempdir().unwrap(), Clock::tokio(time(start)))
    }

    pub fn serve(bundle: Bundle, folder: TempDir, clock: Clock) -> Self {
        let store = open_store(&folder.path().join("store.db"));
        let server = builder(bundle).store(store.clone()).clock(clock.clone()).build().unwrap();
        Self { server, store, clock, folder }
    }

    pub fn path(&self) -> PathBuf {
        self.folder.path().join("store.db")
    }

    /// The same file, opened anew as another process would.
    pub fn other_store(&self) -> Store {
        let store = open_store(&self.path());
        store.set_clock(self.clock.clone());
        store
    }

    /// Shuts the server down, and serves this catalog from its file.
    pub async fn restart(self, bundle: Bundle) -> Self {
        self.server.shutdown().await;
        drop((self.server, self.store));
        Self::serve(bundle, self.folder, self.clock)
    }

    /// A new MCP session of the account `ada`.
    pub fn ada(&self, plan: &str) -> Client {
        self.client("ada", "ada-1", plan)
    }

    pub fn client(&self, account: &str, token: &str, plan: &str) -> Client {
        self.server.client().with_caller(Caller::new(account, token).with_plan(plan))
    }

    /// The kind and amount of each of `ada`'s ledger entries, oldest first. It checks that each
    /// entry's balance is the sum so far.
    pub async fn ledger(&self) -> Vec<(EntryKind, i64)> {
        let mut sum = 0;
        let entries = self.store.ledger("ada", usize::MAX).await.unwrap();
        let entries = entries.iter().rev().inspect(|entry| {
            sum += entry.amount;
            assert_eq!(sum, entry.balance as i64, "{entry:?}");
        });
        entries.map(|entry| (entry.kind, entry.amount)).collect()
    }

    /// What `ada` has spent and holds.
    pub async fn spent(&self, plan: &str) -> Spent {
        let report =
            self.server.limiter().account_report(&Caller::new("ada", "ada-1").with_plan(plan)).await.unwrap();
        let number = |pointer| report.pointer(pointer).map_or(0, |value| value.as_u64().unwrap());
        Spent {
            balance: number("/balance"),
            reserved: self.store.account("ada").await.map_or(0, |account| account.reserved),
            exposures: number("/quotas/0/used"),
            calls_this_hour: number("/rates/2/used"),
            slots: number("/concurrency/0/used"),
        }
    }
}

#[derive(Debug, Default, PartialEq)]
pub struct Spent {
    pub balance: u64,
    pub reserved: u64,
    pub exposures: u64,
    pub calls_this_hour: u64,
    pub slots: u64,
}

pub async fn call(client: &Client, tool: &str, arguments: Value) -> ToolResult {
    client.call(tool, arguments).await.unwrap()
}

/// The error code of a call with no arguments, or `ok`.
pub async fn try_call(client: &Client, tool: &str) -> String {
    code(&call(client, tool, json!({})).await).to_owned()
}

/// Makes calls that must all succeed.
pub async fn succeed(client: &Client, tool: &str, times: usize) {
    for done in 0..times {
        assert_eq!(try_call(client, tool).await, "ok", "after {done} calls");
    }
}

/// Starts a call, and lets a millisecond pass so that it gets as far as it can.
pub async fn start(client: &Client, tool: &'static str, arguments: Value) -> JoinHandle<ToolResult> {
    let client = client.clone();
    let running = tokio::spawn(async move { call(&client, tool, arguments).await });
    sleep(ms(1)).await;
    running
}

pub async fn cancel(running: JoinHandle<ToolResult>) {
    running.abort();
    sleep(ms(1)).await;
}

pub fn code(result: &ToolResult) -> &str {
    result.error_code().unwrap_or("ok")
}

pub fn details(result: &ToolResult) -> &Value {
    &result.structured["details"]
}

/// The code of a refusal, and its wait in milliseconds.
pub fn refusal(result: &ToolResult) -> (&str, u64) {
    (code(result), details(result)["suggested_backoff_ms"].as_u64().unwrap())
}
