//! The SQLite file: restarts, sharing, faults, and files that are not a store.

use rusqlite::Connection;
use serde_json::json;
use tokio::time::sleep;
use toolcat::store::EntryKind::{Charge, Starting, Unknown};
use toolcat::{AuthError, Authenticator, Caller, Clock, Store};

use crate::harness::*;

fn sql(site: &Site, statements: &str) {
    Connection::open(site.path()).unwrap().execute_batch(statements).unwrap();
}

#[tokio::test(start_paused = true)]
async fn a_restart_resets_no_balance_quota_or_window() {
    let site = Site::new();
    succeed(&site.ada("amateur"), "expose", 1).await;
    succeed(&site.ada("amateur"), "weather", 2).await;
    let site = site.restart(observatory()).await;
    assert_eq!(
        site.spent("amateur").await,
        Spent { balance: 2, exposures: 1, calls_this_hour: 3, ..Spent::default() }
    );
    assert_eq!(try_call(&site.ada("amateur"), "weather").await, "SLOW_DOWN");
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn servers_that_share_a_file_admit_what_one_would() {
    let (folder, clock) = (tempfile::tempdir().unwrap(), Clock::manual(time(NOON)));
    let (path, catalog) = (folder.path().join("new/store.db"), observatory());
    let serve =
        || builder(catalog.clone()).store(Store::open(&path).unwrap()).clock(clock.clone()).build().unwrap();
    let servers =
        std::thread::scope(|scope| [(); 3].map(|()| scope.spawn(serve)).map(|server| server.join().unwrap()));
    for (plan, tool, admitted) in
        [("amateur", "weather", 3), ("club", "expose", 6), ("institute", "expose", 60)]
    {
        let mut calls = tokio::task::JoinSet::new();
        for (token, server) in servers.iter().cycle().take(90).enumerate() {
            let client = server.client().with_caller(Caller::new(plan, token.to_string()).with_plan(plan));
            calls.spawn(async move { try_call(&client, tool).await });
        }
        assert_eq!(calls.join_all().await.iter().filter(|code| *code == "ok").count(), admitted, "{plan}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_living_servers_reservations_are_left_alone() {
    let site = Site::new();
    let running = start(&site.ada("amateur"), "expose", json!({"ms": 1000})).await;
    site.clock.advance(seconds(86_400 * 3));
    assert_eq!(site.other_store().account("ada").await.unwrap().reserved, 5);
    assert_eq!(running.await.unwrap().balance, Some(2));
}

#[tokio::test(start_paused = true)]
async fn a_failing_store_serves_nothing_free_and_recovers_by_itself() {
    let site = Site::new();
    let ada = site.ada("amateur");
    let running = start(&ada, "expose", json!({"ms": 1000})).await;
    sql(&site, "ALTER TABLE journal RENAME TO away");
    for result in
        [call(&site.client("bo", "bo-1", "club"), "expose", json!({})).await, running.await.unwrap()]
    {
        assert_eq!((refusal(&result), &details(&result)["retryable"]), (("UNAVAILABLE", 2000), &json!(true)));
        assert!(!result.text().contains("journal") && !result.text().contains("done"), "{result:?}");
    }
    sql(&site, "ALTER TABLE away RENAME TO journal");
    succeed(&ada, "expose", 1).await;
    assert_eq!(site.ledger().await, [(Starting, 7), (Unknown, 0), (Charge, -5)]);
    assert_eq!(
        site.spent("amateur").await,
        Spent { balance: 2, exposures: 1, calls_this_hour: 2, ..Spent::default() }
    );
    sql(&site, "ALTER TABLE tokens RENAME TO away");
    assert_eq!(site.store.authenticate("tc_0").await, Err(AuthError::Unavailable));
}

#[tokio::test(start_paused = true)]
async fn expired_rows_are_dropped_and_live_ones_kept() {
    let site = Site::new();
    let rows = async |table: &str| -> i64 {
        // A store that is opened anew does its upkeep at once.
        site.other_store().accounts().await.unwrap();
        let count = format!("SELECT count(*) FROM {table}");
        Connection::open(site.path()).unwrap().query_row(&count, [], |row| row.get(0)).unwrap()
    };
    for visitor in 0..20 {
        assert_eq!(
            code(
                &call(
                    &site.client(&visitor.to_string(), "key", "amateur"),
                    "expose",
                    json!({"spectrum": true})
                )
                .await
            ),
            "ok"
        );
    }
    assert_eq!((rows("calls").await, rows("quotas").await), (60, 40));
    sleep(seconds(3599)).await;
    assert_eq!((rows("calls").await, rows("quotas").await), (20, 40));
    sleep(seconds(2 * 86_400)).await;
    assert_eq!((rows("calls").await, rows("quotas").await), (0, 20));
}

#[tokio::test(start_paused = true)]
async fn the_ledger_cannot_be_rewritten() {
    let site = Site::new();
    site.store.create_account("ada", None).await.unwrap();
    for statement in ["UPDATE ledger SET amount = 9", "DELETE FROM ledger"] {
        let refused = Connection::open(site.path()).unwrap().execute(statement, []).unwrap_err();
        assert_eq!(refused.to_string(), "the ledger is append-only");
    }
}

#[test]
fn a_file_that_is_not_this_kind_of_store_is_named_and_left_as_it_is() {
    let folder = tempfile::tempdir().unwrap();
    let [newer, foreign, text] = ["newer.db", "foreign.db", "notes.txt"].map(|name| folder.path().join(name));
    drop(Store::open(&newer).unwrap());
    Connection::open(&newer).unwrap().pragma_update(None, "user_version", 7).unwrap();
    Connection::open(&foreign).unwrap().execute_batch("CREATE TABLE accounts (id)").unwrap();
    std::fs::write(&text, "These are notes, and no database at all.\n").unwrap();
    for (path, cause) in
        [(newer, "it has format 7"), (foreign, "another program's database"), (text, "not a database")]
    {
        let before = std::fs::read(&path).unwrap();
        let message = Store::open(&path).unwrap_err().to_string();
        assert!(message.contains(cause) && message.contains(path.to_str().unwrap()), "{message}");
        assert_eq!(std::fs::read(&path).unwrap(), before);
    }
}

#[test]
fn an_address_is_a_path_or_a_sqlite_url() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a b?.db");
    assert!(Store::open_existing(&path).unwrap_err().to_string().starts_with("there is no store at"));
    Store::open(format!("sqlite://{}", path.display())).unwrap();
    Store::open_existing(format!("sqlite:{}", path.display())).unwrap();
    for address in ["", ":memory:", "sqlite::memory:", "mysql://user:hunter2@localhost/db"] {
        let message = Store::open(address).unwrap_err().to_string();
        assert!(
            message.contains("give the path of a SQLite file") && !message.contains("hunter2"),
            "{message}"
        );
    }
}

#[tokio::test(start_paused = true)]
async fn a_write_whose_charge_fails_is_never_called_retryable() {
    let site = Site::new();
    let running = start(&site.ada("club"), "slew", json!({"ms": 1000})).await;
    let route = site.server.limiter().route("export", 2, &[]).unwrap();
    let permit = route.admit(&Caller::new("bo", "bo-1"), &Default::default()).await.unwrap();
    sql(&site, "ALTER TABLE journal RENAME TO away");
    let refusal = permit.settle(toolcat::limits::Outcome::Success { work: 0 }).await.unwrap_err();
    for error in [running.await.unwrap().structured, refusal.to_object(route.contract(), 0).into()] {
        assert_eq!(error["code"], "WRITE_OUTCOME_UNKNOWN");
        assert_eq!((&error["retryable"], &error["details"]["retry_safe"]), (&json!(false), &json!(false)));
        assert!(error["hint"].as_str().unwrap().starts_with("Do not repeat"), "{error}");
    }
}
