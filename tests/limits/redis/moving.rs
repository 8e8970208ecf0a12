//! The move from SQLite to Redis.

use toolcat::store::{StoreError, TokenOptions};
use toolcat::{AuthError, Authenticator, Store};
use toolcat_test_support::{DURABLE, RedisServer};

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
    assert!(Store::open(&url).unwrap_err().to_string().contains("has not finished"));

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
