//! Moves between stores.

use toolcat::store::{OwnLimits, StoreError, TokenOptions};
use toolcat::{AuthError, Authenticator, Store};
use toolcat_test_support::{DURABLE, PostgresServer, RedisServer};

use super::replicas::PATIENT;
use crate::harness::*;

#[tokio::test(start_paused = true)]
#[ignore = "needs Redis"]
async fn a_move_keeps_accounts_tokens_quotas_and_the_ledger() {
    let (site, node) = (Site::new(), RedisServer::start(DURABLE));
    let (old, url) = (&site.store, node.url(PATIENT));
    // Names that could be mistaken for parts of a key.
    let names = ["ada", "}", "%7D", "Олена \"{x}:ledger\""];
    for name in names {
        old.create_account(name, Some("club")).await.unwrap();
        old.add_credits(name, (1 << 52) + 1, name).await.unwrap();
    }
    let working = old.create_token("ada", TokenOptions::default()).await.unwrap().secret;
    let revoked = old.create_token("}", TokenOptions::default()).await.unwrap().secret;
    old.revoke_token(&revoked).await.unwrap();
    succeed(&site.ada("club"), "expose", 5).await;

    let running = start(&site.ada("club"), "expose", serde_json::json!({"ms": 1000, "end": "error"})).await;
    assert!(old.move_to(&url).await.unwrap_err().to_string().contains("stop the servers first"));
    running.await.unwrap();
    // As a move that was cut short leaves it.
    node.command("MSET toolcat:format filling");
    node.command("RPUSH toolcat:{a:ada}:ledger half");
    let unfinished = builder(observatory()).store(Store::open(&url).unwrap()).build().unwrap_err();
    assert!(unfinished.to_string().contains("has not finished"), "{unfinished}");

    let totals = old.move_to(&url).await.unwrap();
    let credits = 4 * ((1 << 52) + 111) - 25;
    assert_eq!((totals.accounts, totals.tokens, totals.entries, totals.credits), (4, 2, 17, credits));
    assert!(old.move_to(&url).await.unwrap_err().to_string().contains("has accounts already"));

    let new = Store::open(&url).unwrap();
    let server = builder(observatory()).store(new.clone()).clock(site.clock.clone()).build().unwrap();
    assert_eq!(new.accounts().await, old.accounts().await);
    for name in names {
        assert_eq!(new.ledger(name, 99).await, old.ledger(name, 99).await);
    }
    assert_eq!(new.authenticate(&revoked).await, Err(AuthError::Invalid));
    let ada = server.client().with_caller(new.authenticate(&working).await.unwrap());
    assert_eq!(call(&ada, "expose", serde_json::json!({})).await.balance, Some((1 << 52) + 81));
    assert_eq!(try_call(&ada, "expose").await, "NIGHT_OVER");
    assert!(!new.add_credits("ada", (1 << 52) + 1, "ada").await.unwrap().added);
    assert_eq!(new.add_credits("}", 1, "ada").await, Err(StoreError::ReferenceUsed("ada".into())));
}

#[tokio::test(start_paused = true)]
#[ignore = "needs Redis and PostgreSQL"]
async fn a_store_is_the_same_after_a_move_between_each_two_kinds() {
    let (site, nodes, postgres) = (Site::new(), RedisServer::cluster(), PostgresServer::start(""));
    let (first, grace) = (&site.store, site.client("Grace", "g", "institute"));
    first.create_account("ada", Some("institute")).await.unwrap();
    first
        .create_token("ada", TokenOptions { scopes: Some(vec!["atlas".into()]), ..Default::default() })
        .await
        .unwrap();
    for round in 0..1100 {
        first
            .adjust("ada", if round % 2 == 0 { 12 } else { -1 }, &round.to_string(), Some("test"))
            .await
            .unwrap();
        call(&site.ada("institute"), "survey", serde_json::json!({"work": 2})).await;
        call(&grace, if round < 40 { "expose" } else { "weather" }, serde_json::json!({})).await;
    }
    let charge = first.ledger("ada", 1).await.unwrap().remove(0);
    first.refund(charge.id, Some("late")).await.unwrap();
    let limits = OwnLimits { quotas: [("spectra".into(), Some(1))].into(), ..OwnLimits::default() };
    first.set_limits("ada", limits, Some("trial")).await.unwrap();

    let contents = async |store: &Store| {
        store.set_clock(site.clock.clone());
        let (mut export, mut entries) = (store.export(None, 0), Vec::new());
        while let page @ [_, ..] = &*export.next_page().await.unwrap() {
            entries.extend_from_slice(page);
        }
        let usage = (store.monthly_usage(None).await, store.usage("ada").await.unwrap()["quotas"].clone());
        (
            entries,
            usage,
            store.accounts().await,
            store.tokens(None).await,
            store.history().await,
            store.ledger("Grace", 9).await,
        )
    };
    let (expected, file) =
        (contents(first).await, |name| site.folder.path().join(name).display().to_string());
    assert!(expected.0.len() > 2000);
    let [redis, schema] = [nodes[0].url(PATIENT) + "&prefix=", postgres.url(PATIENT) + "&schema="];
    let route = [redis.clone() + "a", schema.clone() + "a", file("a"), schema + "b", redis + "b", file("b")];
    let mut store = first.clone();
    for location in route {
        assert_eq!(store.move_to(&location).await.unwrap().entries, expected.0.len());
        store = Store::open_existing(&location).unwrap();
        assert!(contents(&store).await == expected, "{store:?}");
        assert!(
            !store.refund(charge.id, None).await.unwrap().added
                && !store.adjust("ada", -1, "1", None).await.unwrap().added
        );
    }
}
