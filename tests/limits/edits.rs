//! A catalog that is edited or renamed while its store lives on, and one that is another's.

use serde_json::json;
use tokio::time::sleep;
use toolcat::Bundle;
use toolcat::store::EntryKind::{Charge, Monthly, Starting};
use toolcat::store::{StoreError, TokenOptions};
use toolcat::{Authenticator, Clock, Server};

use crate::harness::*;

/// A catalog with these keys, and a tool `run` with those.
fn kiln(catalog: &str, tool: &str) -> Bundle {
    let tool = format!("{{name: run, description: Runs., input: {{additionalProperties: true}}, {tool}}}");
    bundle(&format!("{{format: 1, name: kiln, {catalog}}}"), &[&tool])
}

fn serve(bundle: Bundle) -> Site {
    Site::serve(bundle, tempfile::tempdir().unwrap(), Clock::tokio(time(NOON)))
}

/// A further server on the site's store, as in a rolling deploy.
fn replica(site: &Site, bundle: Bundle) -> Result<Server, toolcat::BuildError> {
    builder(bundle).store(site.other_store()).clock(site.clock.clone()).build()
}

fn rationed(name: &str, period: &str, size: u64) -> Bundle {
    let catalog =
        format!("quotas: {{{name}: {{resets: {period}}}}}, plans: {{free: {{quotas: {{{name}: {size}}}}}}}");
    kiln(&catalog, &format!("spends: [{name}]"))
}

/// How many more calls are admitted, and the wait in hours of the first that is not.
async fn room(site: &Site) -> (usize, u64) {
    for admitted in 0..20 {
        let result = call(&site.ada("free"), "run", json!({})).await;
        if result.is_error {
            return (admitted, refusal(&result).1.div_ceil(3_600_000));
        }
    }
    panic!("nothing is refused");
}

#[tokio::test(start_paused = true)]
async fn no_edit_of_a_quota_locks_an_account_out_past_the_new_period() {
    const REST_OF_MARCH: u64 = 17 * 24 + 12;
    for (before, after, expected) in [
        (("runs", "monthly", 3), ("runs", "daily", 2), (2, 12)),
        (("runs", "monthly", 3), ("runs", "hourly", 2), (2, 1)),
        (("runs", "daily", 3), ("runs", "hourly", 2), (2, 1)),
        // The short period runs to its end.
        (("runs", "daily", 3), ("runs", "monthly", 4), (1, 12)),
        (("runs", "monthly", 3), ("runs", "monthly", 5), (2, REST_OF_MARCH)),
        (("runs", "monthly", 3), ("runs", "monthly", 1), (0, REST_OF_MARCH)),
        (("runs", "monthly", 3), ("firings", "monthly", 2), (2, REST_OF_MARCH)),
    ] {
        let site = serve(rationed(before.0, before.1, before.2));
        assert_eq!(room(&site).await.0, 3);
        let site = site.restart(rationed(after.0, after.1, after.2)).await;
        assert_eq!(room(&site).await, expected, "{before:?} to {after:?}");
    }
}

#[tokio::test(start_paused = true)]
async fn replicas_that_disagree_on_a_period_do_not_reset_each_others_count() {
    let site = serve(rationed("runs", "monthly", 3));
    let daily = replica(&site, rationed("runs", "daily", 3)).unwrap();
    let clients = [site.ada("free"), daily.client().with_caller(toolcat::Caller::new("ada", "ada-1"))];
    let mut admitted = 0;
    for client in clients.iter().cycle().take(20) {
        admitted += usize::from(try_call(client, "run").await == "ok");
    }
    assert_eq!(admitted, 1 + 3);
}

#[tokio::test(start_paused = true)]
async fn no_edit_of_a_rate_outlasts_the_new_window() {
    let rated = |rate: &str| kiln(&format!("plans: {{free: {{rate: {rate}}}}}"), "effect: read");
    for (after, expected) in [("2/hour", (2, 1)), ("5/day", (2, 24)), ("1/day", (0, 24)), ("2/48h", (2, 48))]
    {
        let site = serve(rated("3/day"));
        assert_eq!(room(&site).await, (3, 24));
        assert_eq!(room(&site.restart(rated(after)).await).await, expected, "{after}");
    }
}

#[tokio::test(start_paused = true)]
async fn credits_that_an_edit_adds_to_a_plan_reach_its_accounts_once() {
    let granting = |credits: &str| kiln(&format!("plans: {{free: {{credits: {credits}}}}}"), "credits: 0");
    let mut site = serve(granting("{monthly: 5}"));
    for credits in
        ["{monthly: 5, starting: 10}", "{monthly: 8, starting: 4}", "{starting: 12}", "{monthly: 8}"]
    {
        succeed(&site.ada("free"), "run", 2).await;
        site = site.restart(granting(credits)).await;
    }
    succeed(&site.ada("free"), "run", 1).await;
    assert_eq!(site.ledger().await, [(Monthly, 5), (Starting, 10), (Monthly, 3), (Starting, 2)]);
}

#[tokio::test(start_paused = true)]
async fn a_running_call_pays_the_price_that_it_was_admitted_at() {
    let priced = |price: u64| kiln("plans: {free: {credits: {starting: 20}}}", &format!("credits: {price}"));
    let site = serve(priced(3));
    let running = start(&site.ada("free"), "run", json!({"ms": 1000})).await;
    let dearer = replica(&site, priced(9)).unwrap();
    succeed(&dearer.client().with_caller(toolcat::Caller::new("ada", "ada-1")), "run", 1).await;
    assert_eq!(running.await.unwrap().cost, Some(3));
    assert_eq!(site.ledger().await, [(Starting, 20), (Charge, -9), (Charge, -3)]);
}

const PAID: &str = "plans: {free: {rate: 1/day}, paid: {credits: {starting: 10, monthly: 50}}}";
const PRO: &str =
    "plans: {free: {rate: 1/day}, pro: {aliases: [paid], credits: {starting: 10, monthly: 50}}}";

#[tokio::test(start_paused = true)]
async fn a_renamed_plan_keeps_its_accounts_on_old_and_new_replicas() {
    let site = serve(kiln(PAID, "credits: 1"));
    site.store.create_account("ada", Some("paid")).await.unwrap();
    let token = site.store.create_token("ada", TokenOptions::default()).await.unwrap();
    let renamed = replica(&site, kiln(PRO, "credits: 1")).unwrap();
    let ada = site.store.authenticate(&token.secret).await.unwrap();
    for server in [&renamed, &site.server, &renamed, &site.server] {
        succeed(&server.client().with_caller(ada.clone()), "run", 1).await;
    }
    let account = site.store.account("ada").await.unwrap();
    assert_eq!((account.plan.as_deref(), account.missing_plan, account.balance), (Some("pro"), None, 56));
}

#[tokio::test]
async fn commands_go_by_the_newest_catalog_that_is_being_served() {
    let site = serve(kiln(PAID, "credits: 1"));
    let command = site.other_store();
    let newer = replica(&site, kiln(PRO, "credits: 1")).unwrap();
    let _restarted = replica(&site, kiln(PAID, "credits: 1")).unwrap();
    assert_eq!(command.plans().await.unwrap().unwrap(), ["free", "pro"]);
    command.create_account("ada", Some("pro")).await.unwrap();
    drop(newer);
    eventually("the deploy was rolled back", async || {
        command.plans().await.unwrap().unwrap() == ["free", "paid"]
    })
    .await;
}

#[tokio::test(start_paused = true)]
async fn a_store_refuses_another_catalog_until_it_is_renamed() {
    let site = serve(kiln("plans: {free: {credits: {starting: 5}}}", "credits: 1"));
    succeed(&site.ada("free"), "run", 1).await;
    let forge = || {
        let catalog = "{format: 1, name: forge, plans: {free: {credits: {starting: 1000000}}}}";
        replica(&site, bundle(catalog, &["{name: run, description: Runs.}"]))
    };
    let refusal = forge().unwrap_err().to_string();
    assert!(refusal.contains("belongs to the catalog `kiln`") && refusal.contains("store rename kiln forge"));
    sleep(seconds(1)).await;
    assert_eq!(site.store.account("ada").await.unwrap().balance, 4);

    assert!(matches!(site.store.rename_catalog("oven", "forge").await, Err(StoreError::Invalid(_))));
    for _ in 0..2 {
        site.store.rename_catalog("kiln", "forge").await.unwrap();
    }
    forge().unwrap();
    assert!(replica(&site, kiln("", "")).is_err());
}

#[test]
fn of_two_catalogs_that_start_at_once_one_gets_the_store() {
    let folder = tempfile::tempdir().unwrap();
    let start = |name: &str| {
        let catalog = bundle(&format!("{{format: 1, name: {name}}}"), &["{name: run, description: Runs.}"]);
        builder(catalog).store(open_store(&folder.path().join("store.db"))).build().is_ok()
    };
    let started = std::thread::scope(|scope| {
        ["kiln", "forge", "oven"].map(|name| scope.spawn(move || start(name))).map(|it| it.join().unwrap())
    });
    assert_eq!(started.iter().filter(|started| **started).count(), 1);
}
