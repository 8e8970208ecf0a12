//! Three replicas of one service, each a process, and the catalog that they serve.

use serde_json::Value;
use tempfile::TempDir;
use tokio::task::JoinSet;
use toolcat::store::TokenOptions;
use toolcat::{Caller, Server, Store};

use super::client::{User, Wire};
use crate::harness::{builder, bundle};
use crate::server_process::{MOST, ServerProcess, serve_this_if_asked};

const STORE: &str = "TOOLCAT_TEST_FLEET";

/// The `metered` plan's calls a second.
pub const METERED_RATE: u64 = 50;

/// A server of the fleet's catalog, in this process.
pub fn server(url: &str) -> Server {
    let catalog = format!(
        "format: 1
name: fleet
defaults: {{timeout: 10m}}
unpaid_rate: 1000000/second
limits:
  - {{per: session, concurrent: 8, error: SESSION_BUSY}}
  - {{per: token, concurrent: 24, error: ACCOUNT_BUSY}}
quotas: {{runs: {{resets: monthly}}}}
plans:
  open: {{quotas: {{runs: unlimited}}}}
  slow: {{rate: 10/hour, quotas: {{runs: unlimited}}}}
  rationed: {{quotas: {{runs: 12}}}}
  metered: {{rate: {METERED_RATE}/second, quotas: {{runs: unlimited}}, credits: {{monthly: 1000000000}}}}"
    );
    let tools = [
        ("run", format!("effect: write, spends: [runs], credits: {{each: 1, per: unit, max: {MOST}}}")),
        ("five", "effect: read, spends: [runs], credits: 5".into()),
        ("idle", "effect: read".into()),
        ("solo", "effect: read, concurrency: 1, queue: 0s".into()),
        ("line", "effect: read, concurrency: {max: 1, per: account}, queue: 5m, credits: {each: 1, per: unit, max: 9}".into()),
        ("gate", "effect: read, concurrency: {max: 1, per: server}, queue: 5m, spends: [runs]".into()),
        ("siren", "effect: read, rate: 6/hour, rate_per: server, spends: [runs]".into()),
    ];
    let tools = tools.map(|(name, limits)| {
        format!("{{name: {name}, description: Obeys., input: {{type: object, additionalProperties: true}}, {limits}}}")
    });
    builder(bundle(&catalog, &tools.each_ref().map(String::as_str)))
        .store(Store::open(url).unwrap())
        .build()
        .unwrap()
}

/// Runs a test that starts a [`Fleet`], or serves if this process is one of its replicas.
pub fn with_replicas(test: impl Future<Output = ()>) {
    serve_this_if_asked(|| server(&std::env::var(STORE).unwrap()));
    tokio::runtime::Builder::new_multi_thread()
        .worker_threads(1)
        .enable_all()
        .build()
        .unwrap()
        .block_on(test);
}

/// Makes an account with these credits, and a token for it.
pub async fn sign_up(store: &Store, name: &str, plan: &str, credits: u64) -> (Caller, User) {
    store.create_account(name, Some(plan)).await.unwrap();
    if credits > 0 {
        store.add_credits(name, credits, name).await.unwrap();
    }
    let token = store.create_token(name, TokenOptions::default()).await.unwrap();
    (Caller::new(name, token.info.id).with_plan(plan), User { token: token.secret, session: None })
}

pub struct Fleet {
    pub replicas: Vec<ServerProcess>,
    /// A further replica, which only looks on.
    pub observer: Server,
    pub store: Store,
    url: String,
    folder: TempDir,
}

impl Fleet {
    pub fn start(url: &str) -> Self {
        let observer = server(url);
        let (store, folder) = (observer.limiter().store().unwrap().clone(), tempfile::tempdir().unwrap());
        let mut fleet = Self { replicas: Vec::new(), observer, store, url: url.into(), folder };
        fleet.replicas = (0..3).map(|_| fleet.new_replica()).collect();
        fleet
    }

    pub fn new_replica(&self) -> ServerProcess {
        ServerProcess::start(self.folder.path(), &format!("export {STORE}='{}'", self.url))
    }

    /// A connection to each replica in turn.
    pub async fn wire(&self, turn: usize) -> Wire {
        Wire::open(self.replicas[turn % self.replicas.len()].address).await.unwrap()
    }

    /// Starts a call with each of these ids, which also picks its replica. Each gives its code.
    pub async fn scatter(
        &self,
        user: &User,
        ids: impl IntoIterator<Item = usize>,
        tool: &'static str,
        arguments: Value,
    ) -> JoinSet<String> {
        let mut calls = JoinSet::new();
        for id in ids {
            let (mut wire, user, arguments) = (self.wire(id).await, user.clone(), arguments.clone());
            calls.spawn(async move { wire.call(&user, id as u64, tool, arguments).await.unwrap().code() });
        }
        calls
    }

    /// The calls that a token has running or waiting, on all replicas.
    pub async fn calls_of(&self, caller: &Caller) -> Option<u64> {
        let report = self.observer.limiter().account_report(caller).await.ok()?;
        report["concurrency"][0]["used"].as_u64()
    }

    pub async fn runs_of(&self, account: &str) -> u64 {
        self.store.usage(account).await.unwrap()["quotas"][0]["used"].as_u64().unwrap()
    }
}
