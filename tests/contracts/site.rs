//! One example service, on a SQLite store and on tokio's paused time.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use tempfile::TempDir;
use toolcat::http::Access;
use toolcat::store::{EntryKind, TokenOptions};
use toolcat::{AuthError, Authenticator, BoxFuture, Caller, Clock, Store};
use toolcat_examples::{BoxError, Latency, Service, Setup, paperoffice, publicwww};

use crate::client::Client;

/// The account that tests use unless they need a second.
pub const ACCOUNT: &str = "acme";

/// The address that the service is told it has. Nothing connects to it.
pub const URL: &str = "http://127.0.0.1:8700/paperoffice";

pub const MILLISECOND: Duration = Duration::from_millis(1);

pub fn seconds(count: u64) -> Duration {
    Duration::from_secs(count)
}

pub fn time(rfc3339: &str) -> SystemTime {
    rfc3339.parse::<jiff::Timestamp>().unwrap().try_into().unwrap()
}

pub struct Site {
    pub service: Service,
    pub store: Store,
    pub clock: Clock,
    back_end: Arc<Mutex<BackEnd>>,
    login_down: Arc<AtomicBool>,
    _folder: TempDir,
}

#[derive(Clone, Copy, Default)]
struct BackEnd {
    latency: Duration,
    panics: bool,
    round_trips: usize,
}

/// The store's tokens, behind a login service that can be down.
struct Login {
    store: Store,
    down: Arc<AtomicBool>,
}

impl Authenticator for Login {
    fn authenticate<'a>(&'a self, token: &'a str) -> BoxFuture<'a, Result<Caller, AuthError>> {
        if self.down.load(Ordering::Relaxed) {
            return Box::pin(async { Err(AuthError::Unavailable) });
        }
        self.store.authenticate(token)
    }
}

impl Site {
    /// PaperOffice, and a client of an account on this plan.
    pub async fn paperoffice(plan: &str) -> (Self, Client) {
        Self::open(paperoffice::service, plan).await
    }

    /// PaperOffice, and a client that no rate limits, as it has paid for 1,000 credits.
    pub async fn paperoffice_with_credits() -> (Self, Client) {
        let (site, client) = Self::paperoffice("paid").await;
        site.top_up(1000).await;
        (site, client)
    }

    /// PublicWWW, and a client of an account on this plan.
    pub async fn publicwww(plan: &str) -> (Self, Client) {
        Self::open(publicwww::service, plan).await
    }

    async fn open(build: fn(Setup) -> Result<Service, BoxError>, plan: &str) -> (Self, Client) {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(folder.path().join("store.db")).unwrap();
        let clock = Clock::tokio(time("2027-03-01T12:00:00Z"));
        let (back_end, login_down) = (Arc::<Mutex<BackEnd>>::default(), Arc::<AtomicBool>::default());
        let shared = back_end.clone();
        let latency = Latency::new(move || {
            shared.lock().unwrap().round_trips += 1;
            let BackEnd { latency, panics, .. } = *shared.lock().unwrap();
            assert!(!panics, "the back end is broken");
            latency
        });
        let access = Access::authenticator(Login { store: store.clone(), down: login_down.clone() });
        let setup = Setup { store: store.clone(), access, clock: clock.clone(), latency, url: URL.into() };
        let site =
            Self { service: build(setup).unwrap(), store, clock, back_end, login_down, _folder: folder };
        let client = site.new_account(ACCOUNT, plan).await;
        (site, client)
    }

    pub async fn new_account(&self, name: &str, plan: &str) -> Client {
        self.store.create_account(name, Some(plan)).await.unwrap();
        self.client(Some(&self.store.create_token(name, TokenOptions::default()).await.unwrap().secret))
    }

    /// A client with one more token of the usual account.
    pub async fn new_token(&self, options: TokenOptions) -> Client {
        self.client(Some(&self.store.create_token(ACCOUNT, options).await.unwrap().secret))
    }

    pub fn client(&self, token: Option<&str>) -> Client {
        Client::new(self.service.routes.clone(), token)
    }

    pub async fn top_up(&self, credits: u64) {
        self.store.add_credits(ACCOUNT, credits, &format!("payment of {credits}")).await.unwrap();
    }

    /// The credits of the usual account, and how many of them running calls hold.
    pub async fn credits(&self) -> (u64, u64) {
        let account = self.store.account(ACCOUNT).await.unwrap();
        (account.balance, account.reserved)
    }

    /// The calls in the usual account's ledger, oldest first.
    pub async fn billed_calls(&self) -> Vec<(EntryKind, i64)> {
        let ledger = self.store.ledger(ACCOUNT, usize::MAX).await.unwrap();
        let entries = ledger.iter().rev().map(|entry| (entry.kind, entry.amount));
        entries.filter(|(kind, _)| matches!(kind, EntryKind::Charge | EntryKind::Unknown)).collect()
    }

    /// How many calls the usual account's longest rate window holds.
    pub async fn rate_used(&self) -> u64 {
        let usage = self.store.usage(ACCOUNT).await.unwrap();
        usage["rates"].as_array().unwrap().iter().map(|rate| rate["used"].as_u64().unwrap()).max().unwrap()
    }

    /// How much the usual account has used of each quota, in the catalog's order.
    pub async fn quotas_used(&self) -> Vec<u64> {
        let usage = self.store.usage(ACCOUNT).await.unwrap();
        usage["quotas"].as_array().unwrap().iter().map(|quota| quota["used"].as_u64().unwrap()).collect()
    }

    /// Makes each round trip to the back end that starts from now on take this long.
    pub fn set_latency(&self, latency: Duration) {
        self.back_end.lock().unwrap().latency = latency;
    }

    pub fn set_back_end_panics(&self, panics: bool) {
        self.back_end.lock().unwrap().panics = panics;
    }

    /// How often a handler has gone to the back end.
    pub fn round_trips(&self) -> usize {
        self.back_end.lock().unwrap().round_trips
    }

    pub fn set_login_down(&self, down: bool) {
        self.login_down.store(down, Ordering::Relaxed);
    }
}
