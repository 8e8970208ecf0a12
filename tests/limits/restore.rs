//! Backups of the SQLite file, and each way of putting one back under a running server.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::json;
use tokio::time::sleep;
use toolcat::store::EntryKind::{Charge, Monthly, Unknown};
use toolcat::store::TokenOptions;
use toolcat::{AuthError, Authenticator, Store};

use crate::harness::*;

/// A site whose backup has one charge, and which has made many more since.
async fn backed_up() -> (Site, PathBuf) {
    let site = Site::new();
    let backup = site.folder.path().join("backup.db");
    succeed(&site.ada("institute"), "expose", 1).await;
    site.store.back_up(&backup).unwrap();
    for _ in 0..3 {
        sleep(seconds(3)).await;
        succeed(&site.ada("institute"), "expose", 2).await;
    }
    (site, backup)
}

fn sqlite3(store: &Path, command: &str) {
    assert!(Command::new("sqlite3").arg(store).arg(command).status().unwrap().success());
}

#[test]
fn a_backup_of_a_busy_store_is_whole_and_replaces_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let (path, backup) = (folder.path().join("store.db"), folder.path().join("backup.db"));
    let store = Store::open(&path).unwrap();
    let runtime = tokio::runtime::Runtime::new().unwrap();
    runtime.block_on(store.create_account("ada", None)).unwrap();
    let writing = runtime.spawn(async move {
        for payment in 0.. {
            store.add_credits("ada", 1, &payment.to_string()).await.unwrap();
        }
    });
    let command = Store::open(&path).unwrap();
    runtime.block_on(eventually("it was busy", async || command.account("ada").await.unwrap().balance > 20));
    command.back_up(&backup).unwrap();
    writing.abort();
    let copy = Store::open_existing(&backup).unwrap();
    let (ada, ledger) =
        runtime.block_on(async { tokio::join!(copy.account("ada"), copy.ledger("ada", usize::MAX)) });
    let entries = ledger.unwrap().len() as u64;
    assert!(entries > 20 && ada.unwrap().balance == entries);
    assert!(command.back_up(&path).unwrap_err().to_string().contains("exists already"));
}

#[tokio::test(start_paused = true)]
#[ignore = "needs sqlite3"]
async fn after_a_restore_through_sqlite_the_server_goes_on_from_the_backup() {
    let site = Site::new();
    let (ada, backup) = (site.ada("institute"), site.folder.path().join("backup.db"));
    let running = start(&ada, "expose", json!({"ms": 10})).await;
    site.store.back_up(&backup).unwrap();
    running.await.unwrap();
    succeed(&ada, "expose", 5).await;
    let token = site.store.create_token("ada", TokenOptions::default()).await.unwrap().secret;
    site.store.authenticate(&token).await.unwrap();
    assert_eq!(site.store.accounts().await.unwrap()[0].balance, 270);

    sqlite3(&site.path(), &format!(".restore {}", backup.display()));
    succeed(&ada, "expose", 1).await;
    sqlite3(&site.path(), "PRAGMA wal_checkpoint(TRUNCATE)");
    succeed(&ada, "expose", 1).await;
    assert_eq!(site.ledger().await, [(Monthly, 300), (Unknown, 0), (Charge, -5), (Charge, -5)]);
    let account = &site.store.accounts().await.unwrap()[0];
    assert_eq!((account.balance, account.reserved), (290, 0));
    sleep(seconds(1)).await;
    assert_eq!(site.store.authenticate(&token).await, Err(AuthError::Invalid));
}

#[tokio::test(start_paused = true)]
#[ignore = "needs sqlite3"]
async fn a_backup_in_format_1_is_migrated_when_it_is_restored() {
    let (site, backup) = backed_up().await;
    sqlite3(
        &backup,
        "DROP TABLE records; DROP TABLE free_calls; DROP TABLE controls;
         DROP INDEX adjustment_references; DROP INDEX refunded_charges;
         ALTER TABLE ledger DROP units; ALTER TABLE ledger DROP refunds; ALTER TABLE ledger DROP reason;
         PRAGMA user_version = 1",
    );
    sqlite3(&site.path(), &format!(".restore {}", backup.display()));
    succeed(&site.ada("institute"), "expose", 1).await;
    assert_eq!(site.ledger().await, [(Monthly, 300), (Charge, -5), (Charge, -5)]);
    sqlite3(&site.path(), "SELECT count(*) FROM records");
}

#[tokio::test(start_paused = true)]
#[ignore = "needs sqlite3"]
async fn an_index_a_vacuum_or_a_checkpoint_disturbs_no_call() {
    let site = Site::new();
    let ada = site.ada("institute");
    for statement in
        ["CREATE INDEX mine ON ledger (at)", "PRAGMA wal_checkpoint", "VACUUM", "PRAGMA wal_checkpoint"]
    {
        let running = start(&ada, "expose", json!({"ms": 3000})).await;
        sqlite3(&site.path(), statement);
        assert_eq!(code(&running.await.unwrap()), "ok", "{statement}");
    }
    assert_eq!(site.spent("institute").await.balance, 280);
}

#[cfg(unix)]
#[tokio::test(start_paused = true)]
async fn a_backup_that_is_moved_into_place_stops_the_server_and_is_whole_at_its_restart() {
    for is_idle in [false, true] {
        let (site, backup) = backed_up().await;
        fs::rename(backup, site.path()).unwrap();
        if !is_idle {
            assert_eq!(try_call(&site.ada("institute"), "expose").await, "UNAVAILABLE");
            assert_eq!(site.store.authenticate("tc_0").await, Err(AuthError::Unavailable));
        }
        let site = site.restart(observatory()).await;
        assert_eq!(site.ledger().await, [(Monthly, 300), (Charge, -5)]);
    }
}

#[cfg(unix)]
#[tokio::test(start_paused = true)]
async fn a_backup_that_is_copied_over_the_file_stops_the_server_and_is_left_as_it_is() {
    let (site, backup) = backed_up().await;
    // By another process, as closing the file would drop this one's locks.
    assert!(Command::new("cp").arg(&backup).arg(site.path()).status().unwrap().success());
    assert_eq!(try_call(&site.ada("institute"), "expose").await, "UNAVAILABLE");
    let refusal = site.store.add_credits("ada", 1, "late").await.unwrap_err().to_string();
    assert!(refusal.contains("was overwritten while in use"), "{refusal}");
    let Site { server, store, folder, .. } = site;
    server.shutdown().await;
    drop((server, store));
    assert!(fs::read(folder.path().join("store.db")).unwrap() == fs::read(backup).unwrap());
}

#[cfg(unix)]
#[tokio::test(start_paused = true)]
async fn a_later_backup_that_is_copied_over_a_restored_one_stops_the_server() {
    let (site, earlier) = backed_up().await;
    let later = site.folder.path().join("later.db");
    site.store.back_up(&later).unwrap();
    fs::rename(earlier, site.path()).unwrap();
    let site = site.restart(observatory()).await;
    succeed(&site.ada("institute"), "expose", 1).await;
    assert!(Command::new("cp").arg(&later).arg(site.path()).status().unwrap().success());
    assert_eq!(try_call(&site.ada("institute"), "expose").await, "UNAVAILABLE");
}

#[cfg(unix)]
#[tokio::test(start_paused = true)]
async fn nothing_is_confirmed_into_a_log_that_has_been_deleted() {
    let (site, _) = backed_up().await;
    fs::remove_file(site.folder.path().join("store.db-wal")).unwrap();
    assert_eq!(try_call(&site.ada("institute"), "expose").await, "UNAVAILABLE");
}
