//! Billed calls from many clients, and a check of the ledger against what they heard.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, Mutex};

use serde_json::json;
use tokio::time::sleep;
use toolcat::Caller;
use toolcat::store::EntryKind;

use super::client::{User, Wire};
use super::fleet::Fleet;
use crate::harness::{eventually, ms};

/// What a client notes of a call that got no answer.
pub const NOTHING: &str = "nothing";

/// Calls whose prices are all different, so that the ledger names each.
#[derive(Default)]
pub struct Load {
    addresses: Mutex<Vec<SocketAddr>>,
    last_price: AtomicU64,
    successes: AtomicU64,
    pub stopped: AtomicBool,
    heard: Mutex<BTreeMap<u64, (Arc<str>, String)>>,
}

impl Load {
    pub async fn work(self: Arc<Self>, account: Arc<str>, user: User) {
        while !self.stopped.load(SeqCst) {
            let price = self.last_price.fetch_add(1, SeqCst) + 1;
            let address = self.addresses.lock().unwrap()[price as usize % 3];
            let end = if price.is_multiple_of(5) { "fault" } else { "success" };
            let arguments = json!({"work": price, "ms": price % 20, "end": end});
            let call = async { Wire::open(address).await?.call(&user, 1, "run", arguments).await };
            let code = call.await.map_or(NOTHING.into(), |answer| answer.code());
            if code == "ok" {
                self.successes.fetch_add(1, SeqCst);
            } else {
                sleep(ms(20)).await;
            }
            self.heard.lock().unwrap().insert(price, (account.clone(), code));
        }
    }

    pub fn aim_at(&self, fleet: &Fleet) {
        *self.addresses.lock().unwrap() = fleet.replicas.iter().map(|replica| replica.address).collect();
    }

    pub async fn goes_on(&self) {
        let before = self.successes.load(SeqCst);
        eventually("calls succeeded again", async || self.successes.load(SeqCst) >= before + 40).await;
    }

    /// How often each code was heard.
    pub fn codes(&self) -> BTreeMap<String, usize> {
        let mut codes = BTreeMap::new();
        self.heard
            .lock()
            .unwrap()
            .values()
            .for_each(|(_, code)| *codes.entry(code.clone()).or_default() += 1);
        codes
    }

    /// Checks an account's ledger against what was heard. It gives how many reservations came back.
    pub async fn audit(&self, fleet: &Fleet, caller: &Caller) -> usize {
        let (store, name) = (&fleet.store, &caller.account);
        eventually("no slot or credit stayed lost", async || {
            fleet.calls_of(caller).await == Some(0)
                && store.account(name).await.is_ok_and(|info| info.reserved == 0)
        })
        .await;
        let (ledger, runs) = (store.ledger(name, usize::MAX).await.unwrap(), fleet.runs_of(name).await);
        let balance = store.account(name).await.unwrap().balance;
        let (heard, mut sum, mut charges) = (self.heard.lock().unwrap(), 0, BTreeMap::new());
        for entry in ledger.iter().rev() {
            sum += entry.amount;
            assert_eq!(u64::try_from(sum), Ok(entry.balance));
            if entry.kind == EntryKind::Charge {
                *charges.entry(entry.amount.unsigned_abs()).or_insert(0) += 1;
            } else if entry.kind == EntryKind::Refund {
                assert_eq!(charges.remove(&entry.amount.unsigned_abs()), Some(1));
            }
        }
        for (price, (_, code)) in heard.iter().filter(|(_, (account, _))| account == name) {
            let allowed = match code.as_str() {
                "ok" => 1..=1,
                NOTHING => 0..=1,
                _ => 0..=0,
            };
            assert!(allowed.contains(charges.get(price).unwrap_or(&0)), "the call for {price} heard {code}");
        }
        assert_eq!((balance, runs), (sum as u64, charges.len() as u64));
        ledger.iter().filter(|entry| entry.kind == EntryKind::Unknown).count()
    }
}
