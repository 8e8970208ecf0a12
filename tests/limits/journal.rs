//! Servers that share a file while its journal is folded into its tables.

use fastrand::Rng;
use rusqlite::Connection;
use serde_json::Map;
use tokio::task::JoinSet;
use toolcat::limits::{Outcome, Permit};
use toolcat::store::TokenOptions;
use toolcat::{AuthError, Authenticator, Caller, Clock, Refusal, Server, Store};

use crate::harness::*;

const CATALOG: &str = "
format: 1
name: mill
quotas: {loads: {resets: hourly}}
plans:
  open: {rate: [2/second, 5/minute], quotas: {loads: 12}, credits: {starting: 40}}
  bulk: {rate: [130/second, 1000/minute], quotas: {loads: unlimited}, credits: {starting: 1000000}}
";
const TOOL: &str = "{name: grind, description: Grinds., credits: 3, spends: [loads]}";

/// Enough that a fold takes several transactions, and another server can come between them.
const ACCOUNTS: usize = 400;

/// Admits these callers at once, and gives the answers in their order.
async fn admit(server: &Server, callers: &[Caller]) -> Vec<Result<Permit, Refusal>> {
    let mut calls = JoinSet::new();
    for (at, caller) in callers.iter().cloned().enumerate() {
        let route = server.limiter().tool_route("grind").unwrap();
        calls.spawn(async move { (at, route.admit(&caller, &Map::new()).await) });
    }
    let mut answers = calls.join_all().await;
    answers.sort_by_key(|(at, _)| *at);
    answers.into_iter().map(|(_, answer)| answer).collect()
}

#[tokio::test]
async fn servers_that_fold_each_others_changes_answer_as_one_in_memory_does() {
    let (folder, clock) = (tempfile::tempdir().unwrap(), Clock::manual(time(NOON)));
    let (path, catalog) = (folder.path().join("store.db"), bundle(CATALOG, &[TOOL]));
    let serve = |store| builder(catalog.clone()).store(store).clock(clock.clone()).build().unwrap();
    let (model, servers) = (serve(Store::memory()), [(); 3].map(|()| serve(Store::open(&path).unwrap())));
    let mut small = Vec::from_iter((0..ACCOUNTS).map(|name| Caller::new(name.to_string(), "key")));
    let bulk = Caller::new("\"bulk\"\n", "key").with_plan("bulk");
    let (mut random, mut running, mut refused) = (Rng::with_seed(3), [(); 3].map(|()| Vec::new()), 0);
    // Accounts that open in one round get their ids in any order, and this one's are compared.
    for server in [&model, &servers[0]] {
        admit(server, std::slice::from_ref(&bulk))
            .await
            .remove(0)
            .unwrap()
            .settle(Outcome::Failed)
            .await
            .unwrap();
    }
    for round in 0..1200 {
        random.shuffle(&mut small);
        let mut callers = small[..random.usize(..30)].to_vec();
        callers.extend(vec![bulk.clone(); if round % 15 == 0 { 120 } else { 2 }]);
        let at = random.usize(..servers.len());
        let (server, running) = (&servers[at], &mut running[at]);
        for (expected, answer) in admit(&model, &callers).await.into_iter().zip(admit(server, &callers).await)
        {
            assert_eq!(answer.as_ref().err(), expected.as_ref().err(), "round {round}");
            refused += usize::from(answer.is_err());
            running.extend(expected.ok().zip(answer.ok()));
        }
        // Some calls run on, through any number of folds.
        random.shuffle(running);
        let outcomes = [Outcome::Success { work: 0 }, Outcome::Success { work: 0 }, Outcome::Failed];
        let ending = running.split_off(running.len().min(10)).into_iter().map(|(expected, permit)| {
            let outcome = random.choice(outcomes).unwrap();
            (expected.settle(outcome), permit.settle(outcome))
        });
        for (expected, receipt) in Vec::from_iter(ending) {
            assert_eq!(receipt.await, expected.await, "round {round}");
        }
        clock.advance(ms(if round % 300 == 299 { 1_000_000 } else { random.u64(..150) }));
        let observer = servers[random.usize(..servers.len())].limiter();
        for caller in [&bulk, &small[0]] {
            let expected = model.limiter().account_report(caller).await;
            assert_eq!(observer.account_report(caller).await, expected, "round {round}");
        }
    }
    assert!(refused > 1000, "the limits were hardly reached: {refused}");
    let (expected, fresh) = (model.limiter().store().unwrap(), Store::open(&path).unwrap());
    fresh.set_clock(clock.clone());
    assert_eq!(fresh.accounts().await, expected.accounts().await);
    assert_eq!(
        fresh.ledger(&bulk.account, usize::MAX).await,
        expected.ledger(&bulk.account, usize::MAX).await
    );
}

#[tokio::test(start_paused = true)]
async fn a_running_server_moves_its_journal_to_the_tables() {
    let site = Site::new();
    succeed(&site.ada("amateur"), "expose", 1).await;
    site.clock.advance(seconds(2));
    site.store.create_account("bo", None).await.unwrap();
    let sql = "SELECT monthly + lasting, (SELECT count(*) FROM journal) FROM accounts WHERE name = 'ada'";
    let found = Connection::open(site.path()).unwrap().query_row(sql, [], |row| row.try_into());
    assert_eq!(found, Ok((2, 1)));
}

#[tokio::test(start_paused = true)]
async fn a_known_token_stops_working_when_its_row_is_removed() {
    let site = Site::new();
    site.store.create_account("ada", None).await.unwrap();
    let token = site.store.create_token("ada", TokenOptions::default()).await.unwrap().secret;
    assert_eq!(&*site.store.authenticate(&token).await.unwrap().account, "ada");
    Connection::open(site.path()).unwrap().execute("DELETE FROM tokens", []).unwrap();
    site.clock.advance(ms(500));
    assert_eq!(site.store.authenticate(&token).await, Err(AuthError::Invalid));
}
