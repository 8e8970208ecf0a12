//! URLs, TLS, and the settings that billing needs.

use std::process::Command;

use toolcat::Store;
use toolcat_test_support::{DURABLE, RedisServer, free_port};

use super::fleet::{server, sign_up};
use super::replicas::PATIENT;
use crate::harness::{builder, eventually, observatory, try_call};

/// Why a catalog that bills cannot be served from this store.
fn objection(url: &str) -> Option<String> {
    builder(observatory()).store(Store::open(url).unwrap()).build().err().map(|error| error.to_string())
}

#[test]
fn a_faulty_url_is_refused_without_its_password() {
    let port = free_port();
    for (rest, problem) in [
        ("?leese=5s", "no option `leese`"),
        ("?lease=5", "`lease` must be from 100ms to 1h"),
        ("?prefix={a}", "`prefix` takes"),
        ("?durability=yes", "can only be `vouched`"),
        ("?ca=ca.pem", "`ca` needs rediss://"),
        ("/first", "must look like redis://"),
        ("", "cannot open the store redis://127.0.0.1:"),
    ] {
        let error =
            Store::open(format!("redis://ada:hunter2@127.0.0.1:{port}{rest}")).unwrap_err().to_string();
        assert!(error.contains(problem) && !error.contains("hunter2"), "{error}");
    }
}

#[test]
#[ignore = "needs Redis"]
fn nothing_is_billed_on_a_redis_that_may_lose_the_ledger_whoever_vouches() {
    for (settings, advice) in [
        ("--maxmemory-policy allkeys-lru".into(), "`maxmemory-policy noeviction`"),
        ("--appendonly yes".into(), "`appendfsync always`"),
        (format!("{DURABLE} --no-appendfsync-on-rewrite yes"), "`no-appendfsync-on-rewrite no`"),
        (format!("{DURABLE} --maxmemory-policy allkeys-lru"), "`maxmemory-policy noeviction`"),
    ] {
        let objection =
            objection(&RedisServer::start(&settings).url("timeout=60s&durability=vouched")).unwrap();
        assert!(objection.contains(advice) && objection.matches("set `").count() == 1, "{objection}");
    }
}

#[test]
#[ignore = "needs Redis"]
fn the_operator_vouches_for_settings_that_cannot_be_read() {
    let node = RedisServer::start(DURABLE);
    node.command("ACL SETUSER default -config");
    let objection_to = |options| objection(&node.url(options));
    assert!(objection_to(PATIENT).unwrap().contains("add `durability=vouched`"));
    assert_eq!(objection_to("timeout=60s&durability=vouched"), None);
}

#[test]
#[ignore = "needs Redis"]
fn the_operator_vouches_for_a_service_that_is_durable_with_no_append_only_file() {
    let node = RedisServer::start("");
    let objection_to = |options| objection(&node.url(options));
    assert!(objection_to(PATIENT).unwrap().contains("`appendonly yes`"));
    assert_eq!(objection_to("timeout=60s&durability=vouched"), None);
}

#[tokio::test]
#[ignore = "needs Redis"]
async fn billing_stops_when_any_node_of_a_cluster_turns_unsafe() {
    let nodes = RedisServer::cluster();
    let server = server(&nodes[0].url(PATIENT));
    let store = server.limiter().store().unwrap();
    let client = server.client().with_caller(sign_up(store, "ada", "open", 1 << 40).await.0);
    nodes[2].command("CONFIG SET appendfsync everysec");
    assert!(objection(&nodes[0].url(PATIENT)).unwrap().contains("`appendfsync always`"));
    eventually("billing stopped", async || try_call(&client, "five").await == "UNAVAILABLE").await;
    assert_eq!(try_call(&client, "idle").await, "ok");
    assert!(
        store.add_credits("ada", 1, "late").await.unwrap_err().to_string().contains("`appendfsync always`")
    );
}

#[test]
#[ignore = "needs Redis"]
fn a_store_that_is_absent_or_newer_is_refused() {
    let node = RedisServer::start("");
    assert!(
        Store::open_existing(node.url(PATIENT)).unwrap_err().to_string().contains("there is no store at")
    );
    node.command("SET toolcat:format 7");
    assert!(Store::open(node.url(PATIENT)).unwrap_err().to_string().contains("has format 7"));
}

#[tokio::test]
#[ignore = "needs Redis and openssl"]
async fn tls_checks_the_server_and_shows_a_client_certificate() {
    let folder = tempfile::tempdir().unwrap();
    let leaf =
        "-CA ca.pem -CAkey ca.key -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
    for (name, more) in [("ca", ""), ("leaf", leaf)] {
        let key = format!("-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout {name}.key");
        let arguments = format!("req -x509 {key} -out {name}.pem -subj /CN={name} {more}");
        let output = Command::new("openssl").args(arguments.split_whitespace()).current_dir(&folder).output();
        assert!(output.unwrap().status.success());
    }
    let [ca, cert, key] =
        ["ca.pem", "leaf.pem", "leaf.key"].map(|file| folder.path().join(file).display().to_string());
    let port = free_port();
    let _node = RedisServer::start(&format!(
        "{DURABLE} --tls-port {port} --tls-ca-cert-file {ca} --tls-cert-file {cert} --tls-key-file {key}"
    ));
    let open = |options: &str| Store::open(format!("rediss://127.0.0.1:{port}?timeout=60s{options}"));
    assert!(open(&format!("&cert={cert}&key={key}")).is_err(), "an unknown authority is trusted");
    assert!(open(&format!("&ca={ca}")).is_err(), "the server wants a certificate");
    let store = open(&format!("&ca={ca}&cert={cert}&key={key}")).unwrap();
    store.create_account("ada", None).await.unwrap();
    assert_eq!(store.add_credits("ada", 5, "payment").await.unwrap().balance, 5);
}
