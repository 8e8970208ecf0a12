//! Records and notifications, which no public method reaches directly, on every kind of store.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use super::claim::{Claim, Grants, KeptRecord, Origin, Settlement};
use super::records::{RecordKey, RecordUpdate};
use super::{EntryKind, Store};
use crate::Clock;

const MINUTE: Duration = Duration::from_secs(60);

fn key(account: &str) -> RecordKey {
    RecordKey { account: account.into(), name: "job 7".into() }
}

fn update(value: Option<&str>) -> RecordUpdate {
    RecordUpdate { key: key("ada"), value: value.map(Into::into), lifetime: MINUTE, is_durable: true }
}

async fn check_records(store: &Store) {
    let clock = Clock::manual(SystemTime::now());
    store.set_clock(clock.clone());
    let swap = async |from: Option<&str>, to| {
        store.compare_and_set(from.map(Into::into), update(to)).wait().await.unwrap()
    };
    let value = async || store.record(key("ada")).await.unwrap();

    assert!(swap(None, Some("")).await && !swap(None, Some("late")).await);
    assert!(!swap(Some("other"), Some("wrong")).await && swap(Some(""), Some("друга")).await);
    assert_eq!((value().await.as_deref(), store.record(key("grace")).await), (Some("друга"), Ok(None)));
    clock.advance(MINUTE - Duration::from_micros(1));
    assert!(value().await.is_some());
    clock.advance(Duration::from_micros(1));
    assert!(value().await.is_none() && !swap(Some("друга"), Some("wrong")).await);
    assert!(swap(None, Some("again")).await && swap(Some("again"), None).await);
    assert_eq!(value().await, None);
}

async fn check_settlement_with_record(store: &Store) {
    let claim = Arc::new(Claim {
        origin: Arc::new(Origin { account: "ada".into(), token: "key".into(), session: None }),
        subject: "scan".into(),
        grants: Some(Grants { plan: None, starting: 10, monthly: 0 }),
        slots: Vec::new(),
        windows: Vec::new(),
        quotas: Vec::new(),
        credits: 4,
        lease: Some(store.new_lease()),
        repeats: None,
    });
    let settle = |value| {
        let (claim, windows, record) = (
            claim.clone(),
            Vec::new(),
            Some(KeptRecord { update: update(Some(value)), expected: None, on_failure: None }),
        );
        store
            .settle(Settlement {
                claim,
                charge: 3,
                units: 0,
                spends_quotas: true,
                unknown: false,
                windows,
                record,
            })
            .wait()
    };
    assert_eq!(store.admit(claim.clone()).wait().await.unwrap().refusals, []);
    assert_eq!(settle("paid").await, Ok(Some(7)));
    // The hold is gone, so neither the charge nor the record is written again.
    assert_eq!(settle("unpaid").await, Ok(None));
    assert_eq!(store.record(key("ada")).await.unwrap().as_deref(), Some("paid"));
    let ledger = store.ledger("ada", 9).await.unwrap();
    assert_eq!(
        Vec::from_iter(ledger.iter().map(|entry| entry.kind)),
        [EntryKind::Charge, EntryKind::Starting]
    );
}

async fn check(store: Store, other_replica: Option<Store>) {
    check_records(&store).await;
    check_settlement_with_record(&store).await;

    let (sender, mut messages) = tokio::sync::mpsc::unbounded_channel();
    let listener = other_replica.unwrap_or_else(|| store.clone());
    listener.backend().subscribe(Box::new(move |message| sender.send(message.to_owned()).is_ok()));
    for message in ["changed".to_owned(), "довге ".repeat(9000)] {
        store.backend().notify(message.clone());
        assert_eq!(messages.recv().await, Some(message));
    }
}

#[tokio::test]
async fn memory_keeps_records() {
    check(Store::memory(), None).await;
}

#[cfg(feature = "sqlite")]
#[tokio::test]
async fn sqlite_keeps_records() {
    let folder = tempfile::tempdir().unwrap();
    check(Store::open(folder.path().join("store.db")).unwrap(), None).await;
}

#[cfg(feature = "redis")]
#[tokio::test]
#[ignore = "needs Redis"]
async fn redis_keeps_records() {
    let node = toolcat_test_support::RedisServer::start("");
    let open = || Store::open(node.url("timeout=60s&durability=vouched")).unwrap();
    check(open(), Some(open())).await;
}

#[cfg(feature = "postgres")]
#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn postgres_keeps_records() {
    let server = toolcat_test_support::PostgresServer::start("");
    let open = || Store::open(server.url("timeout=60s")).unwrap();
    check(open(), Some(open())).await;
}
