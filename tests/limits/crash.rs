//! Real processes that are killed, or run out of disk, while they bill.

#![cfg(unix)]

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc;

use serde_json::json;
use toolcat::store::{EntryKind, TokenOptions};

use crate::harness::ms;
use crate::server_process::{Connection, MOST, ServerProcess, serve_if_asked, store_in};

/// How often to kill the server, in place of the usual number.
const ROUNDS: &str = "TOOLCAT_KILL_ROUNDS";

/// What the client of a call heard.
#[derive(Clone, Debug, PartialEq)]
enum Heard {
    Success,
    Error(String),
    Nothing,
}

/// An account, and its calls by their price, which no two share.
struct Customer {
    name: &'static str,
    token: String,
    calls: BTreeMap<u64, Heard>,
}

impl Customer {
    async fn new(folder: &Path, name: &'static str, credits: u64) -> Self {
        let store = store_in(folder);
        store.create_account(name, None).await.unwrap();
        store.add_credits(name, credits, name).await.unwrap();
        let token = store.create_token(name, TokenOptions::default()).await.unwrap().secret;
        Self { name, token, calls: BTreeMap::new() }
    }

    /// Checks the ledger against what was heard. It returns how many calls were charged unheard, and
    /// how many reservations came back.
    async fn audit(&self, folder: &Path) -> (usize, usize) {
        let store = store_in(folder);
        let (account, ledger) =
            (store.account(self.name).await.unwrap(), store.ledger(self.name, usize::MAX).await.unwrap());
        let (mut sum, mut charges) = (0, BTreeMap::new());
        for entry in ledger.iter().rev() {
            sum += entry.amount;
            assert_eq!(u64::try_from(sum), Ok(entry.balance));
            if entry.kind == EntryKind::Charge {
                let price = entry.amount.unsigned_abs();
                assert!(
                    matches!(self.calls[&price], Heard::Success | Heard::Nothing),
                    "{entry:?} is for an error"
                );
                assert!(charges.insert(price, &self.calls[&price]).is_none(), "{entry:?} is there twice");
            }
        }
        for (price, heard) in &self.calls {
            assert!(*heard != Heard::Success || charges.contains_key(price), "the call for {price} was free");
        }
        assert_eq!((account.balance, account.reserved), (sum as u64, 0));
        assert_eq!(store.usage(self.name).await.unwrap()["quotas"][0]["used"], charges.len());
        let unheard = charges.values().filter(|heard| ***heard == Heard::Nothing).count();
        (unheard, ledger.iter().filter(|entry| entry.kind == EntryKind::Unknown).count())
    }
}

fn call(connection: &mut Connection, token: &str, price: u64) -> Heard {
    let end = if price.is_multiple_of(5) { "fault" } else { "success" };
    match connection.call(token, json!({"work": price, "ms": price % 3, "end": end})) {
        Ok(result) => result["structuredContent"]["code"]
            .as_str()
            .map_or(Heard::Success, |code| Heard::Error(code.into())),
        Err(_) => Heard::Nothing,
    }
}

/// Calls until the server is gone.
fn load(address: SocketAddr, token: &str, prices: &AtomicU64, report: impl Fn(u64, Heard)) {
    let Ok(mut connection) = Connection::open(address) else { return };
    loop {
        let price = prices.fetch_add(1, Ordering::Relaxed);
        let heard = call(&mut connection, token, price);
        report(price, heard.clone());
        if heard == Heard::Nothing {
            return;
        }
    }
}

#[test]
fn a_server_that_is_killed_under_billed_load_loses_nothing() {
    serve_if_asked();
    let rounds = std::env::var(ROUNDS).map_or(10, |rounds| rounds.parse().unwrap());
    let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    // The poor account can afford one call at a time, and none if a reservation stays behind.
    let credits = [("rich", 1 << 50), ("poor", 2 * MOST - 1)];
    let mut customers = credits.map(|(name, credits)| runtime.block_on(Customer::new(folder, name, credits)));
    let tokens = customers.each_ref().map(|customer| customer.token.clone());
    let (prices, mut random) = (AtomicU64::new(1), fastrand::Rng::with_seed(9));
    for round in 1..=rounds {
        let server = ServerProcess::start(folder, "");
        let (address, (sender, answers)) = (server.address, mpsc::channel());
        let mut record =
            |(customer, price, heard): (usize, u64, Heard)| customers[customer].calls.insert(price, heard);
        std::thread::scope(|scope| {
            for customer in [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1] {
                let (sender, token, prices) = (sender.clone(), &tokens[customer], &prices);
                scope.spawn(move || {
                    load(address, token, prices, |price, heard| {
                        sender.send((customer, price, heard)).unwrap()
                    })
                });
            }
            drop(sender);
            answers.iter().take(random.usize(1..200)).for_each(|answer| drop(record(answer)));
            std::thread::sleep(ms(1).mul_f64(random.f64() * 3.0));
            drop(server);
        });
        answers.iter().for_each(|answer| drop(record(answer)));
        // In the other rounds, the next server is the first to open the file.
        if round % 5 == 0 {
            runtime.block_on(customers[1].audit(folder));
        }
    }
    let audits = customers.each_ref().map(|customer| runtime.block_on(customer.audit(folder)));
    let count = |wanted: &Heard| {
        customers.iter().flat_map(|customer| customer.calls.values()).filter(|heard| *heard == wanted).count()
    };
    let [refused, failed] =
        ["INSUFFICIENT_CREDITS", "INTERNAL_ERROR"].map(|code| count(&Heard::Error(code.into())));
    let (successes, unheard, returned) =
        (count(&Heard::Success), audits[0].0 + audits[1].0, audits[0].1 + audits[1].1);
    println!(
        "{rounds} kills: {successes} successes, {refused} refused, {failed} failed, \
         {unheard} charged with no answer, {returned} reservations returned"
    );
    assert!([successes, refused, failed, returned].iter().all(|count| *count > 0));
    let lock_files = folder.join("meter.db-locks").read_dir().unwrap().count();
    assert_eq!(lock_files, 1, "only the file for taking turns stays");
}

#[test]
fn a_full_disk_refuses_calls_and_serves_none_free() {
    serve_if_asked();
    let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
    let folder = tempfile::tempdir().unwrap();
    let mut customer = runtime.block_on(Customer::new(folder.path(), "rich", 1 << 50));
    // Writes past this size fail, as they do on a disk with no room.
    let server = ServerProcess::start(folder.path(), "trap '' XFSZ; ulimit -f 1000");
    let mut connection = Connection::open(server.address).unwrap();
    customer.calls = (1..=100).map(|price| (price, call(&mut connection, &customer.token, price))).collect();
    assert_eq!(customer.calls[&1], Heard::Success);
    assert_eq!(customer.calls[&99], Heard::Error("UNAVAILABLE".into()));
    drop(server);
    assert_eq!(runtime.block_on(customer.audit(folder.path())).0, 0);
}
