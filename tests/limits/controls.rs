//! What an operator changes with no deploy, and the reports of what was used.

use std::time::Duration;

use serde_json::json;
use tokio::time::sleep;
use toolcat::Store;
use toolcat::store::EntryKind::{Adjustment, Charge, Refund};
use toolcat::store::{Action, LedgerEntry, OwnLimits, Rate, StoreError};

use crate::harness::*;

/// What another process does is seen after this long.
const DELAY: Duration = Duration::from_millis(950);

async fn exported(store: &Store, account: Option<&str>, after: u64) -> Vec<LedgerEntry> {
    let (mut export, mut entries) = (store.export(account, after), Vec::new());
    while let page @ [_, ..] = &*export.next_page().await.unwrap() {
        entries.extend_from_slice(page);
    }
    entries
}

/// An app spawns these on a runtime of many threads.
const _: fn(&'static Store) = |store| {
    drop(tokio::spawn(async {
        (store.move_to("").await, store.monthly_usage(None).await, store.suspend("", None).await)
    }));
};

#[tokio::test(start_paused = true)]
async fn a_suspended_account_is_shut_out_until_it_is_resumed() {
    let site = Site::new();
    let (ada, other) = (site.ada("institute"), site.other_store());
    succeed(&ada, "weather", 1).await;
    other.suspend("ada", Some("unpaid invoice")).await.unwrap();
    sleep(DELAY).await;
    let refused = call(&ada, "weather", json!({})).await;
    assert!(code(&refused) == "ACCOUNT_SUSPENDED" && !refused.text().contains("invoice"));
    let (route, caller) =
        (site.server.limiter().route("rest", 0, &[]).unwrap(), toolcat::Caller::new("ada", "k"));
    assert_eq!(route.admit(&caller, &Default::default()).await.unwrap_err().cause, toolcat::Cause::Suspended);
    succeed(&site.client("grace", "g", "club"), "weather", 1).await;

    let site = site.restart(observatory()).await;
    assert_eq!(try_call(&site.ada("institute"), "weather").await, "ACCOUNT_SUSPENDED");
    site.store.resume("ada", None).await.unwrap();
    succeed(&site.ada("institute"), "weather", 1).await;
    let history = Vec::from_iter(other.history().await.unwrap().into_iter().map(|it| (it.action, it.reason)));
    assert_eq!(history, [(Action::Suspend, Some("unpaid invoice".into())), (Action::Resume, None)]);
    assert_eq!(other.suspend("nobody", None).await, Err(StoreError::NoSuchAccount("nobody".into())));
}

#[tokio::test(start_paused = true)]
async fn a_disabled_tool_leaves_the_list_and_its_callers_get_the_reason() {
    let site = Site::new();
    let (ada, other) = (site.ada("club"), site.other_store());
    let is_listed = async || ada.list_tools().await.unwrap().iter().any(|tool| tool["name"] == "expose");
    assert!(is_listed().await);
    other.disable_tool("expose", Some("The shutter is stuck {wait}.")).await.unwrap();
    sleep(DELAY).await;
    assert!(!is_listed().await);
    let refused = call(&ada, "expose", json!({"spectrum": "not valid"})).await;
    assert_eq!(
        (code(&refused), &details(&refused)["reason"]),
        ("TOOL_DISABLED", &json!("The shutter is stuck {wait}."))
    );
    assert!(refused.structured["message"].as_str().unwrap().ends_with(" The shutter is stuck {wait}."));

    other.enable_tool("expose", None).await.unwrap();
    sleep(DELAY).await;
    assert!(is_listed().await && try_call(&ada, "expose").await == "ok");
    let error = other.disable_tool("exposee", None).await.unwrap_err().to_string();
    assert_eq!(error, r#"the catalog has no tool "exposee"; did you mean "expose"?"#);
}

#[tokio::test(start_paused = true)]
async fn an_accounts_own_limits_replace_its_plans_until_they_end() {
    let site = Site::new();
    let ada = site.ada("campus");
    succeed(&ada, "weather", 2).await;
    site.store.add_credits("ada", 100, "payment").await.unwrap();
    let rates = Some(vec![Rate { calls: 5, window: seconds(60) }]);
    let until = Some(site.clock.now() + seconds(30));
    site.store.set_limits("ada", OwnLimits { rates, until, ..OwnLimits::default() }, None).await.unwrap();
    let quotas = [("exposures".to_owned(), Some(2))].into();
    site.store.set_limits("ada", OwnLimits { quotas, ..OwnLimits::default() }, None).await.unwrap();

    succeed(&ada, "expose", 2).await;
    assert_eq!(try_call(&ada, "expose").await, "NIGHT_OVER");
    succeed(&ada, "weather", 1).await;
    assert_eq!(details(&call(&ada, "weather", json!({})).await)["limit"], 5);
    sleep(seconds(30)).await;
    assert_eq!(details(&call(&ada, "weather", json!({})).await)["limit"], 2);
    assert_eq!(site.store.usage("ada").await.unwrap()["quotas"][0]["limit"], 2);
    site.store.clear_limits("ada", None).await.unwrap();
    assert_eq!(site.store.usage("ada").await.unwrap()["quotas"][0]["limit"], 0);

    let quotas = [("exposure".to_owned(), None)].into();
    let error =
        site.store.set_limits("ada", OwnLimits { quotas, ..OwnLimits::default() }, None).await.unwrap_err();
    assert_eq!(error.to_string(), r#"there is no quota "exposure": the catalog has exposures, spectra"#);
}

#[tokio::test(start_paused = true)]
async fn a_charge_is_refunded_once_and_an_adjustment_takes_only_what_is_free() {
    let site = Site::new();
    let (ada, store, other) = (site.ada("club"), &site.store, site.other_store());
    succeed(&ada, "expose", 1).await;
    let charge = store.ledger("ada", 1).await.unwrap().remove(0);
    let refunds =
        tokio::join!(store.refund(charge.id, Some("blurred")), other.refund(charge.id, Some("blurred")));
    assert_ne!(refunds.0.unwrap().added, refunds.1.unwrap().added);
    let refund = store.ledger("ada", 1).await.unwrap().remove(0);
    assert_eq!(
        (refund.kind, refund.balance, refund.refunds, refund.reason.as_deref()),
        (Refund, 110, Some(charge.id), Some("blurred"))
    );
    assert!(store.refund(refund.id, None).await.unwrap_err().to_string().contains("only a charge"));
    assert!(store.refund(u64::MAX, None).await.unwrap_err().to_string().contains("has no entry"));

    let running = start(&ada, "expose", json!({"ms": 100})).await;
    assert!(
        store.adjust("ada", -106, "fraud", None).await.unwrap_err().to_string().contains("only 105 credits")
    );
    assert!(store.adjust("ada", -105, "fraud", None).await.unwrap().added);
    assert!(!store.adjust("ada", -105, "fraud", None).await.unwrap().added);
    assert_eq!(store.add_credits("ada", 105, "fraud").await, Err(StoreError::ReferenceUsed("fraud".into())));
    assert!(
        store.adjust("ada", i64::MIN, "all", None).await.is_err()
            && store.adjust("ada", 0, "none", None).await.is_err()
    );
    assert_eq!(running.await.unwrap().balance, Some(0));
    assert_eq!(site.ledger().await[2..], [(Charge, -5), (Refund, 5), (Adjustment, -105), (Charge, -5)]);
}

#[tokio::test(start_paused = true)]
async fn usage_has_free_calls_too_and_agrees_with_the_ledger() {
    let site = Site::at("2031-03-31T23:59:00Z");
    let (ada, grace) = (site.ada("institute"), site.client("grace", "g", "institute"));
    call(&ada, "survey", json!({"work": 2})).await;
    call(&ada, "survey", json!({"work": 3})).await;
    call(&ada, "survey", json!({"work": 3, "end": "fault"})).await;
    succeed(&grace, "weather", 3).await;
    sleep(seconds(60)).await;
    succeed(&grace, "weather", 1).await;
    site.store.refund(site.store.ledger("ada", 1).await.unwrap()[0].id, None).await.unwrap();
    sleep(DELAY).await;

    let other = site.other_store();
    let rows = async |month| {
        let rows = other.monthly_usage(month).await.unwrap().into_iter();
        Vec::from_iter(rows.map(|it| {
            format!("{} {} {} {} {} {}", it.month, it.account, it.tool, it.calls, it.units, it.credits)
        }))
    };
    let all = [
        "2031-03 ada survey 2 5 12",
        "2031-03 grace weather 3 0 0",
        "2031-04 ada survey 0 0 -7",
        "2031-04 grace weather 1 0 0",
    ];
    assert_eq!(rows(None).await, all);
    assert_eq!(rows(Some("2031-03")).await, all[..2]);
    assert!(rows(Some("2031-05")).await.is_empty() && other.monthly_usage(Some("2031-13")).await.is_err());
}

#[tokio::test(start_paused = true)]
async fn an_export_that_goes_on_after_its_last_entry_misses_and_repeats_nothing() {
    let site = Site::new();
    let (mut followed, mut random) = (Vec::<LedgerEntry>::new(), fastrand::Rng::with_seed(7));
    for _ in 0..30 {
        for _ in 0..random.usize(..4) {
            let name = ["ada", "grace", "zoe"][random.usize(..3)];
            call(&site.client(name, name, "institute"), "slew", json!({})).await;
        }
        // Reading a ledger may give its entries their ids.
        let _ = site.store.ledger("grace", random.usize(..3)).await;
        followed.extend(exported(&site.store, None, followed.last().map_or(0, |last| last.id)).await);
    }
    assert_eq!(followed, exported(&site.store, None, 0).await);
    assert!(followed.iter().map(|entry| entry.id).eq(1..=followed.len() as u64));
    let mut own = site.store.ledger("ada", usize::MAX).await.unwrap();
    own.reverse();
    assert_eq!(exported(&site.store, Some("ada"), own[2].id).await, own[3..]);
}
