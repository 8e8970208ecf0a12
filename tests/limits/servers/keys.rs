//! Billed writes with keys, which clients repeat while connections are cut, replicas die and the store restarts.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, Mutex};

use axum::extract::State;
use axum::{Json, Router, routing::post};
use serde_json::{Value, json};
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};
use toolcat::store::EntryKind;
use toolcat::{Backend, Server, ServerBuilder, Store};
use toolcat_test_support::{DURABLE, PostgresServer, RedisServer};

use super::client::{User, Wire};
use super::fleet::sign_up;
use super::proxy::{Proxy, Weather};
use crate::harness::{bundle, eventually, ms};
use crate::server_process::{ServerProcess, serve_this_if_asked};

/// How many writes to make, in place of the usual number.
const WRITES: &str = "TOOLCAT_KEYED_WRITES";

const SETTINGS: &str = "TOOLCAT_TEST_SHOP";
const OPTIONS: &str = "timeout=4s&lease=3s";
const CREDITS: u64 = 1 << 50;

/// Each order costs its number, so that the ledger names it.
fn shop(store: &str, backend: &str) -> Server {
    let catalog = "{format: 1, name: shop, unpaid_rate: unlimited, limits: [{per: token, concurrent: 500}], plans: {open: {rate: 100000/second}}}";
    let tool = "{name: order, description: Orders., effect: write, idempotency: true, http: POST /orders,
        credits: {each: 1, per: unit, max: 100000000}, input: {properties: {number: {type: integer}}},
        output: {properties: {receipt: {type: integer}}}}";
    let builder = ServerBuilder::new(bundle(catalog, &[tool]), (), &[]).store(Store::open(store).unwrap());
    builder.backend(Backend::new(backend)).build().unwrap()
}

#[derive(Default)]
struct Orders {
    replicas: Mutex<Vec<SocketAddr>>,
    last: AtomicU64,
    /// The number and the key of each request that the back end has had.
    received: Mutex<Vec<(u64, String)>>,
    /// The receipt of each order, unless its outcome is unknown.
    answered: Mutex<BTreeMap<u64, Option<usize>>>,
    replays: AtomicU64,
}

impl Orders {
    async fn back_end(self: Arc<Self>) -> String {
        let order = async |State(orders): State<Arc<Self>>,
                           headers: axum::http::HeaderMap,
                           Json(body): Json<Value>| {
            let (number, key) =
                (body["number"].as_u64().unwrap(), headers["idempotency-key"].to_str().unwrap());
            assert_eq!(body, json!({"number": number}));
            let receipt = {
                let mut received = orders.received.lock().unwrap();
                received.push((number, key.to_owned()));
                received.len() - 1
            };
            sleep(ms(number % 8)).await;
            ([("toolcat-work", number.to_string())], Json(json!({"receipt": receipt})))
        };
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        tokio::spawn(
            axum::serve(listener, Router::new().route("/orders", post(order)).with_state(self)).into_future(),
        );
        url
    }

    /// Places orders, and repeats each until it has an answer. It cuts some of its own connections.
    async fn work(self: Arc<Self>, user: User, most: u64, seed: u64) {
        let mut random = fastrand::Rng::with_seed(seed);
        while let number = self.last.fetch_add(1, SeqCst) + 1
            && number <= most
        {
            let receipt = loop {
                let address = self.replicas.lock().unwrap()[random.usize(..3)];
                let arguments = json!({"number": number, "idempotency_key": number.to_string()});
                let call = async { Wire::open(address).await?.call(&user, 1, "order", arguments).await };
                let patience = if random.u8(..10) == 0 { random.u64(..60) } else { 8000 };
                let Ok(Ok(answer)) = timeout(ms(patience), call).await else { continue };
                self.replays
                    .fetch_add((answer.body["result"]["_meta"]["toolcat/replayed"] == true).into(), SeqCst);
                match &*answer.code() {
                    "ok" => {
                        break Some(
                            answer.body["result"]["structuredContent"]["receipt"].as_u64().unwrap() as usize
                        );
                    }
                    "WRITE_OUTCOME_UNKNOWN" => break None,
                    "UNAVAILABLE" | "503" => sleep(ms(50)).await,
                    code => panic!("the order {number} got {code}"),
                }
            };
            self.answered.lock().unwrap().insert(number, receipt);
        }
    }

    async fn audit(&self, store: &Store, accounts: &[&str], most: u64) {
        let mut charges = BTreeMap::<u64, i32>::new();
        for name in accounts {
            eventually("no credit stayed reserved", async || {
                store.account(name).await.is_ok_and(|it| it.reserved == 0)
            })
            .await;
            let mut sum = 0;
            for entry in store.ledger(name, usize::MAX).await.unwrap().iter().rev() {
                sum += entry.amount;
                assert_eq!(u64::try_from(sum), Ok(entry.balance));
                if matches!(entry.kind, EntryKind::Charge | EntryKind::Refund) {
                    *charges.entry(entry.amount.unsigned_abs()).or_default() -= entry.amount.signum() as i32;
                }
            }
            assert_eq!(store.account(name).await.unwrap().balance, sum as u64);
        }
        let (received, answered) = (self.received.lock().unwrap(), self.answered.lock().unwrap());
        let keys = BTreeMap::from_iter(received.iter().map(|(number, key)| (key, number)));
        let numbers = BTreeMap::from_iter(received.iter().map(|(number, key)| (number, key)));
        assert_eq!([keys.len(), numbers.len()], [received.len(); 2], "the back end saw a write twice");
        assert!(charges.values().all(|times| (0..=1).contains(times)), "a call was charged twice");
        for (number, receipt) in answered.iter().filter_map(|(number, receipt)| Some((number, (*receipt)?))) {
            assert_eq!((received[receipt].0, charges.get(number)), (*number, Some(&1)));
        }
        let unknown = answered.values().filter(|receipt| receipt.is_none()).count() as u64;
        let replays = self.replays.load(SeqCst);
        println!("{most} writes, {} received, {replays} replays, {unknown} unknown", received.len());
        assert!(answered.len() as u64 == most && replays > 0 && unknown < most / 10);
    }
}

fn orders_through_faults(start: impl FnOnce() -> (String, Proxy, Box<dyn FnMut() + Send>)) {
    serve_this_if_asked(|| {
        let settings = std::env::var(SETTINGS).unwrap();
        let (store, backend) = settings.split_once(' ').unwrap();
        shop(store, backend)
    });
    let (most, folder) =
        (std::env::var(WRITES).map_or(10_000, |it| it.parse().unwrap()), tempfile::tempdir().unwrap());
    let (url, proxy, mut restart) = start();
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
    runtime.block_on(async {
        let orders = Arc::new(Orders::default());
        let setup = format!("export {SETTINGS}='{url} {}'", orders.clone().back_end().await);
        let mut replicas = [(); 3].map(|()| ServerProcess::start(folder.path(), &setup));
        *orders.replicas.lock().unwrap() = replicas.iter().map(|replica| replica.address).collect();
        let (store, accounts, mut workers) =
            (Store::open(&url).unwrap(), ["ada", "grace", "hedy", "mary"], JoinSet::new());
        for (seed, name) in (0..).step_by(100).zip(accounts) {
            let (_, user) = sign_up(&store, name, "open", CREDITS).await;
            workers.extend((0..24).map(|worker| orders.clone().work(user.clone(), most, seed + worker)));
        }
        let reach = async |tenths: u64| {
            eventually("orders went on", async || orders.last.load(SeqCst) >= most * tenths / 10).await;
        };
        for round in 0..3 {
            reach(round * 3 + 1).await;
            replicas[round as usize] = ServerProcess::start(folder.path(), &setup);
            orders.replicas.lock().unwrap()[round as usize] = replicas[round as usize].address;
            proxy.set(Weather::CutEvery(13));
            reach(round * 3 + 2).await;
            proxy.set(Weather::Fair);
            restart();
            reach(round * 3 + 3).await;
        }
        workers.join_all().await;
        assert!(proxy.cuts() >= 3);
        orders.audit(&store, &accounts, most).await;
    });
}

#[test]
#[ignore = "needs Redis"]
fn no_write_is_applied_or_charged_twice_through_faults_on_redis() {
    orders_through_faults(|| {
        let mut node = RedisServer::start(DURABLE);
        let proxy = Proxy::before(node.port);
        (proxy.url(OPTIONS), proxy, Box::new(move || node.restart()))
    });
}

#[test]
#[ignore = "needs PostgreSQL"]
fn no_write_is_applied_or_charged_twice_through_faults_on_postgres() {
    orders_through_faults(|| {
        let mut server = PostgresServer::start("");
        let proxy = Proxy::before(server.port);
        (proxy.postgres_url(OPTIONS), proxy, Box::new(move || server.restart()))
    });
}
