//! Accounts and tokens, in each kind of store.

use tokio::time::sleep;
use toolcat::store::{StoreError, TokenOptions};
use toolcat::{AuthError, Authenticator, Store};

use crate::harness::*;

fn stores(site: &Site) -> [Store; 2] {
    let memory = Store::memory();
    memory.set_clock(site.clock.clone());
    memory.remember(site.server.contract()).unwrap();
    [memory, site.store.clone()]
}

#[tokio::test(start_paused = true)]
async fn a_token_names_its_account_until_it_expires_or_is_revoked() {
    let site = Site::new();
    for store in stores(&site) {
        store.create_account("ada", Some("club")).await.unwrap();
        let expires_at = Some(site.clock.now() + seconds(60));
        let options = TokenOptions { scopes: Some(vec!["atlas".into()]), expires_at, label: None };
        let brief = store.create_token("ada", options).await.unwrap();
        let lasting = store.create_token("ada", TokenOptions::default()).await.unwrap();
        let caller =
            toolcat::Caller::new("ada", brief.info.id.clone()).with_plan("club").with_scopes(["atlas"]);
        sleep(ms(59_999)).await;
        assert_eq!(store.authenticate(&brief.secret).await, Ok(caller));
        sleep(ms(1)).await;
        for wrong in [&brief.secret, &*lasting.info.id, &lasting.secret.to_uppercase(), ""] {
            assert_eq!(store.authenticate(wrong).await, Err(AuthError::Invalid));
        }
        assert_eq!(store.authenticate(&lasting.secret).await.unwrap().scopes, None);
        let revoked = store.revoke_token(&lasting.info.id).await.unwrap();
        assert_eq!(store.authenticate(&lasting.secret).await, Err(AuthError::Invalid));
        sleep(seconds(1)).await;
        assert_eq!(store.revoke_token(&lasting.secret).await.unwrap(), revoked);
        assert_eq!(store.revoke_token("tok_0").await, Err(StoreError::NoSuchToken));
        assert_eq!(store.tokens(Some("ada")).await.unwrap().len(), 2);
    }
}

#[tokio::test(start_paused = true)]
async fn a_secret_is_in_no_file_and_no_debug_output() {
    let site = Site::new();
    site.store.create_account("ada", None).await.unwrap();
    let token = site.store.create_token("ada", TokenOptions::default()).await.unwrap();
    let files =
        ["store.db", "store.db-wal"].map(|file| std::fs::read(site.folder.path().join(file)).unwrap());
    for text in [String::from_utf8_lossy(&files.concat()).into_owned(), format!("{token:?}")] {
        assert!(text.contains(&*token.info.id) && !text.contains(&token.secret[3..]));
    }
}

#[tokio::test(start_paused = true)]
async fn another_process_changes_a_running_server_within_a_second() {
    let site = Site::new();
    let other = site.other_store();
    other.create_account("ada", None).await.unwrap();
    let secret = other.create_token("ada", TokenOptions::default()).await.unwrap().secret;
    let ada = site.server.client().with_caller(site.store.authenticate(&secret).await.unwrap());
    assert_eq!(try_call(&ada, "survey").await, "NO_FUNDS");
    other.add_credits("ada", 4, "payment").await.unwrap();
    succeed(&ada, "survey", 1).await;
    other.set_plan("ada", "club").await.unwrap();
    sleep(ms(999)).await;
    assert_eq!(site.store.authenticate(&secret).await.unwrap().plan.as_deref(), Some("club"));
    other.revoke_token(&secret).await.unwrap();
    sleep(ms(999)).await;
    assert_eq!(site.store.authenticate(&secret).await, Err(AuthError::Invalid));
}

#[tokio::test(start_paused = true)]
async fn wrong_names_are_refused_and_change_nothing() {
    let site = Site::new();
    for store in stores(&site) {
        store.create_account("ada", None).await.unwrap();
        assert_eq!(
            store.create_account("ada", Some("club")).await,
            Err(StoreError::AccountExists("ada".into()))
        );
        for name in ["", " ada", "a\nb", &"a".repeat(257)] {
            assert!(matches!(store.create_account(name, None).await, Err(StoreError::Invalid(_))));
        }
        let wrong_plan = "there is no plan \"Club\": the catalog has amateur, club, institute, campus";
        assert_eq!(store.create_account("bo", Some("Club")).await.unwrap_err().to_string(), wrong_plan);
        assert_eq!(store.set_plan("ada", "Club").await.unwrap_err().to_string(), wrong_plan);
        let unknown = store.create_token("bo", TokenOptions::default()).await;
        assert_eq!(unknown.unwrap_err(), StoreError::NoSuchAccount("bo".into()));
        let accounts = store.accounts().await.unwrap();
        let accounts: Vec<_> =
            accounts.iter().map(|account| (&*account.name, account.plan.as_deref())).collect();
        assert_eq!(accounts, [("ada", Some("amateur"))]);
    }
}

#[tokio::test(start_paused = true)]
async fn the_ledger_knows_a_services_own_account_from_its_first_call() {
    let site = Site::new();
    succeed(&site.ada("club"), "expose", 1).await;
    let usage = site.other_store().usage("ada").await.unwrap();
    assert_eq!(
        (&usage["plan"], &usage["balance"], &usage["quotas"][0]["used"]),
        (&"club".into(), &105.into(), &1.into())
    );
}

#[tokio::test(start_paused = true)]
async fn an_account_on_a_removed_plan_has_the_default_plan_and_keeps_its_credits() {
    let site = Site::new();
    site.store.create_account("ada", Some("club")).await.unwrap();
    let catalog = "{format: 1, name: observatory, plans: {basic: {rate: 1/minute}}}";
    let site = site.restart(bundle(catalog, &["{name: ping, description: Answers., credits: 1}"])).await;
    assert_eq!(call(&site.ada("club"), "ping", serde_json::json!({})).await.balance, Some(109));
    assert_eq!(try_call(&site.ada("club"), "ping").await, "RATE_LIMITED");
    let account = site.store.account("ada").await.unwrap();
    assert_eq!((account.plan.as_deref(), account.missing_plan.as_deref()), (Some("basic"), Some("club")));
}
