//! What is particular to PostgreSQL: its tables, its start, its outages and TLS.

use std::process::Command;

use serde_json::json;
use toolcat::Store;
use toolcat::store::EntryKind::{Charge, Refund, TopUp};
use toolcat_test_support::PostgresServer;

use super::fleet::{Fleet, server, sign_up, with_replicas};
use super::proxy::{Proxy, Weather};
use crate::harness::*;

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn replicas_that_race_make_the_tables_once_and_plain_sql_reads_them() {
    let database = PostgresServer::start("-c synchronous_commit=off");
    let url = database.url("timeout=60s");
    assert!(
        Store::open_existing(&url)
            .unwrap_err()
            .to_string()
            .starts_with("there is no store at postgres://127.0.0.1:")
    );
    let servers = std::thread::scope(|scope| {
        [(); 8].map(|()| scope.spawn(|| server(&url))).map(|it| it.join().unwrap())
    });
    let (caller, _) = sign_up(servers[0].limiter().store().unwrap(), "ada'; --", "rationed", 20).await;
    succeed(&servers[7].client().with_caller(caller), "five", 1).await;

    assert_eq!(database.sql("SELECT name, plan, balance FROM toolcat.accounts"), "ada'; --|rationed|15");
    assert_eq!(database.sql("SELECT quota, used FROM toolcat.quotas"), "runs|1");
    assert_eq!(
        database.sql("SELECT id, kind, amount FROM toolcat.ledger ORDER BY id"),
        "1|top_up|20\n2|charge|-5"
    );
    assert!(database.try_sql("DELETE FROM toolcat.ledger").unwrap_err().contains("append-only"));

    // A name that no column can hold fails its own call, and no other.
    let strange = servers[1].client().with_caller(toolcat::Caller::new("a\0b", "key"));
    assert_eq!(try_call(&strange, "five").await, "UNAVAILABLE");
    database.sql("UPDATE toolcat.service SET format = 99");
    assert!(Store::open(&url).unwrap_err().to_string().contains("has format 99"));
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn calls_are_refused_as_retryable_while_it_is_down_and_resume_by_themselves() {
    let mut database = PostgresServer::start("");
    let server = server(&database.url("timeout=60s"));
    let (caller, _) = sign_up(server.limiter().store().unwrap(), "ada", "open", 100).await;
    let ada = server.client().with_caller(caller);
    database.kill();
    let refused = call(&ada, "five", json!({})).await;
    assert_eq!((code(&refused), &refused.structured["retryable"]), ("UNAVAILABLE", &json!(true)));
    database.restart();
    eventually("service resumed", async || try_call(&ada, "five").await == "ok").await;
    database.restart();
    eventually("service resumed", async || try_call(&ada, "five").await == "ok").await;
    assert_eq!(database.sql("SELECT balance, reserved FROM toolcat.accounts"), "90|0");
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_commit_whose_answer_is_lost_counts_once_and_one_that_is_confirmed_too_late_is_refunded() {
    let database = PostgresServer::start("");
    let proxy = Proxy::before(database.port);
    let server = server(&proxy.postgres_url("timeout=2s"));
    let store = server.limiter().store().unwrap();
    let (caller, _) = sign_up(store, "ada", "open", 100).await;
    let ada = server.client().with_caller(caller);
    proxy.set(Weather::CutEvery(1));
    assert_eq!((call(&ada, "five", json!({})).await.balance, proxy.cuts()), (Some(95), 1));

    proxy.set(Weather::CutThenSilent);
    assert_eq!(try_call(&ada, "five").await, "UNAVAILABLE");
    proxy.set(Weather::Fair);
    eventually("the charge came back", async || store.account("ada").await.is_ok_and(|it| it.balance == 95))
        .await;
    let ledger = store.ledger("ada", 9).await.unwrap();
    assert_eq!(Vec::from_iter(ledger.iter().map(|entry| entry.kind)), [Refund, Charge, Charge, TopUp]);
    assert_eq!(store.usage("ada").await.unwrap()["quotas"][0]["used"], 1);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_dead_replicas_slot_and_credits_pass_on_and_a_living_ones_do_not() {
    with_replicas(async {
        let database = PostgresServer::start("");
        let mut fleet = Fleet::start(&database.url("timeout=60s&lease=2s"));
        let (caller, user) = sign_up(&fleet.store, "ada", "open", 18).await;
        let (mut wire, holder) = (fleet.wire(0).await, user.clone());
        tokio::spawn(async move { wire.call(&holder, 0, "line", json!({"ms": 500_000})).await });
        eventually("the call ran", async || fleet.calls_of(&caller).await == Some(1)).await;
        let next = fleet.scatter(&user, [1], "line", json!({"ms": 3000, "work": 4})).await;
        eventually("the next waited", async || fleet.calls_of(&caller).await == Some(2)).await;
        fleet.replicas.remove(0);
        assert_eq!(next.join_all().await, ["ok"]);
        let ledger = database.sql("SELECT kind, balance FROM toolcat.ledger ORDER BY id");
        assert_eq!(ledger, "top_up|18\nunknown|18\ncharge|14");
    });
}

#[tokio::test(start_paused = true)]
#[ignore = "needs PostgreSQL"]
async fn a_window_that_outgrows_its_row_counts_as_one_in_memory_does() {
    let database = PostgresServer::start("-c fsync=off");
    let catalog = "{format: 1, name: busy, account_tool: report, plans: {basic: {rate: 70/hour}}}";
    let clock = toolcat::Clock::tokio(time(NOON));
    let clients = [Store::memory(), Store::open(database.url("timeout=60s")).unwrap()].map(|store| {
        let bundle = bundle(catalog, &["{name: ping, description: Pings., effect: read}"]);
        builder(bundle).store(store).clock(clock.clone()).build().unwrap().client()
    });
    let (mut random, mut refusals) = (fastrand::Rng::with_seed(3), 0);
    for step in 0..1500 {
        clock.advance(seconds(if random.u8(..200) == 0 { random.u64(..4000) } else { random.u64(..60) }));
        let tool = if random.u8(..9) == 0 { "report" } else { "ping" };
        let expected = call(&clients[0], tool, json!({})).await;
        assert_eq!(call(&clients[1], tool, json!({})).await, expected, "step {step}");
        refusals += u32::from(expected.is_error);
    }
    assert!(refusals > 100);
}

#[test]
#[ignore = "needs PostgreSQL and openssl"]
fn tls_checks_the_servers_certificate_and_no_error_shows_the_password() {
    let folder = tempfile::tempdir().unwrap();
    let authority = folder.path().join("ca.crt");
    let database = PostgresServer::start_with("-c ssl=on", |data| {
        let key = "-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes";
        let script = format!(
            "openssl req -x509 {key} -subj /CN=ca -keyout ca.key -out ca.crt && cp ca.crt '{}' &&
             openssl req -x509 {key} -subj /CN=db -CA ca.crt -CAkey ca.key -keyout server.key -out server.crt \
                -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:false && chmod 600 server.key &&
             printf 'hostssl all app all scram-sha-256\nhostssl all postgres all trust\n' > pg_hba.conf",
            authority.display()
        );
        assert!(
            Command::new("sh").args(["-c", &script]).current_dir(data).output().unwrap().status.success()
        );
    });
    database.sql("CREATE ROLE app LOGIN PASSWORD 'p@ss word'; CREATE SCHEMA shop AUTHORIZATION app");
    let open = |host: &str, password: &str, options: &str| {
        let url =
            format!("postgresql://app:{password}@{host}:{}/postgres?schema=shop&{options}", database.port);
        Store::open(url).map(drop).map_err(|error| error.to_string())
    };
    let trusting = format!("sslrootcert={}", authority.display());
    assert_eq!(open("127.0.0.1", "p%40ss%20word", &trusting), Ok(()));
    for (host, password, options, expected) in [
        ("127.0.0.1", "p%40ss%20word", "sslmode=require", "sslrootcert"),
        ("localhost", "p%40ss%20word", &*trusting, "not valid for name"),
        ("127.0.0.1", "hunter2", &trusting, "password authentication failed"),
        ("127.0.0.1", "hunter2", "prefix=shop", "unknown option `prefix`"),
    ] {
        let error = open(host, password, options).unwrap_err();
        assert!(error.contains(expected) && !error.contains(password), "{error}");
    }
}
