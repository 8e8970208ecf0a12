//! `toolcat account` and `toolcat token`.

use serde_json::{Value, json};
use toolcat::limits::{Limiter, Outcome};
use toolcat::{AuthError, Authenticator, Clock, Store};
use toolcat_test_support::{DURABLE, RedisServer};

use crate::harness::{Desk, Ended, toolcat};

const CATALOG: &str = "
format: 1
name: library
quotas: {searches: {resets: daily}}
plans:
  free: {rate: 30/hour, quotas: {searches: 100}, credits: {starting: 20}}
  pro: {quotas: {searches: unlimited}}";

const TOOL: &str = "{name: search, description: Finds., credits: 2, spends: [searches]}";

/// The limiter of a server that runs on the desk's store.
fn serve(desk: &Desk) -> Limiter {
    let loaded =
        toolcat_codegen::internal::load_texts(&[("catalog.yaml", CATALOG), ("tools/search.yaml", TOOL)])
            .unwrap();
    let contract = toolcat_codegen::internal::emit::contract(&loaded.catalog);
    Limiter::new(contract.into(), Some(Store::open(desk.path("library.db")).unwrap()), Clock::system())
        .unwrap()
}

fn run(desk: &Desk, arguments: &str) -> Ended {
    desk.run(&format!("{arguments} --store library.db"))
}

fn json_of(desk: &Desk, arguments: &str) -> Value {
    serde_json::from_str(&run(desk, &format!("{arguments} --format json")).exits(0).stdout).unwrap()
}

#[test]
fn the_manuals_first_commands_work_on_no_store() {
    let desk = Desk::new();
    let manual = include_str!("../../../docs/accounts.md");
    let commands: Vec<_> = manual.lines().filter_map(|line| line.strip_prefix("toolcat ")).collect();
    assert_eq!(commands.len(), 4);
    let run = |line: &&str| {
        Ended::of(toolcat(&desk.path("")).env("TOOLCAT_STORE", "library.db").args(line.split(' '))).exits(0)
    };
    let ended: Vec<_> = commands.iter().map(run).collect();
    assert!(ended[0].stderr.contains("the plan's name cannot be checked"));
    assert_eq!(ended[3].stdout, "Account  acme\nBalance  5000\n");
}

#[test]
fn an_account_is_made_billed_and_shown() {
    let desk = Desk::new();
    let limiter = serve(&desk);
    run(&desk, "account create acme").exits(0).says("Created acme on the plan free. Its balance is 20.");
    for added in [true, false] {
        let top_up = json_of(&desk, "account add-credits acme 100 --reference i-1");
        assert_eq!(top_up, json!({"account": "acme", "added": added, "balance": 120}));
    }
    let secret = run(&desk, "token create acme").exits(0).stdout;
    tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(async {
        let caller = limiter.store().unwrap().authenticate(secret.trim_end()).await.unwrap();
        let permit = limiter.tool_route("search").unwrap().admit(&caller, &Default::default()).await.unwrap();
        permit.settle(Outcome::Success { work: 0 }).await.unwrap();
    });
    assert_eq!(
        run(&desk, "account list").stdout,
        "ACCOUNT  PLAN  BALANCE  RESERVED\nacme     free      118         0\n"
    );
    run(&desk, "account usage acme").exits(0).says("RATE PER  USED  LIMIT  RESETS\n1h           1     30  2");
    let ledger = json_of(&desk, "account ledger acme --last 2");
    let entries: Vec<_> =
        ledger.as_array().unwrap().iter().map(|entry| json!([entry["subject"], entry["amount"]])).collect();
    assert_eq!(entries, [json!(["search", -2]), json!(["i-1", 100])]);
    run(&desk, "account set-plan acme pro").exits(0);
    run(&desk, "account usage acme").exits(0).says("Plan     pro").says("unlimited");
}

#[test]
fn a_token_is_shown_once_and_can_be_revoked() {
    let desk = Desk::new();
    run(&desk, "account create acme").exits(0);
    let token = json_of(&desk, "token create acme --scope a,b --scope c --expires 2999-01-31");
    assert_eq!(
        (&token["scopes"], &token["expires_at"]),
        (&json!(["a", "b", "c"]), &json!("2999-01-31T00:00:00Z"))
    );
    let [id, secret] = ["id", "secret"].map(|key| token[key].as_str().unwrap());
    assert!(!run(&desk, "token list acme").exits(0).says(id).says("active").stdout.contains(secret));
    run(&desk, &format!("token revoke {id}")).exits(0);
    assert_eq!(json_of(&desk, "token list")[0]["status"], "revoked");
    let store = Store::open(desk.path("library.db")).unwrap();
    let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
    assert_eq!(runtime.block_on(store.authenticate(secret)), Err(AuthError::Invalid));
    let timed = json_of(&desk, "token create acme --expires 2999-01-31T12:00:00+02:00");
    assert_eq!(timed["expires_at"], "2999-01-31T10:00:00Z");
}

#[test]
fn a_mistake_is_named() {
    let desk = Desk::new();
    run(&desk, "account list").exits(1).says("there is no store at library.db");
    assert!(!desk.path("library.db").exists());
    Ended::of(toolcat(&desk.path("")).env_remove("TOOLCAT_STORE").args(["token", "list"]))
        .exits(2)
        .says("--store");
    serve(&desk);
    run(&desk, "account create acme").exits(0);
    for (arguments, status, text) in [
        ("account create acme", 1, "there already is an account \"acme\""),
        ("account set-plan acme gold", 1, "the catalog has free, pro"),
        ("account usage acne", 1, "there is no account \"acne\""),
        ("account add-credits acme 5", 2, "--reference"),
        ("token create acme --expires 2001-01-01", 1, "must be in the future"),
        ("token create acme --expires 2999-01-31T12:00", 2, "a time with its offset"),
        ("token create acme --expires 90", 2, "a length (90d)"),
        ("token revoke tok_0", 1, "there is no such token"),
    ] {
        run(&desk, arguments).exits(status).says(text);
    }
    for address in ["127.0.0.1:6379", "redis:/:secret@host"] {
        desk.run(&format!("account create acme --store {address}"))
            .exits(1)
            .says("looks like a server's address");
    }
}

/// A desk whose store has three ledger entries in two accounts, and its export.
fn exported_desk() -> (Desk, String) {
    let desk = Desk::new();
    serve(&desk);
    for arguments in ["create zed", "create acme", "add-credits acme 100 --reference i-1"] {
        run(&desk, &format!("account {arguments}")).exits(0);
    }
    let export = run(&desk, "store export").exits(0).stdout.clone();
    (desk, export)
}

#[test]
fn the_ledger_is_exported_as_json_lines() {
    let (desk, export) = exported_desk();
    let lines = export.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let lines: Value = lines.map(|line| json!([line["account"], line["kind"], line["balance"]])).collect();
    assert_eq!(lines, json!([["acme", "starting", 20], ["acme", "top_up", 120], ["zed", "starting", 20]]));
    assert_eq!(run(&desk, "store export zed").exits(0).stdout.lines().count(), 1);
    run(&desk, "store move --to other.db").exits(1).says("from a SQLite file to a redis:// URL");
}

#[test]
#[ignore = "needs Redis"]
fn a_store_that_is_moved_to_redis_has_the_same_ledger() {
    let (desk, export) = exported_desk();
    let redis = RedisServer::start(DURABLE);
    let url = redis.url("timeout=60s");
    let totals = "Moved 2 accounts, 0 tokens and 3 ledger lines. In both stores, the balances add up to 140.";
    run(&desk, &format!("store move --to {url}")).exits(0).says(totals);
    assert_eq!(desk.run(&format!("store export --store {url}")).exits(0).stdout, export);
}

#[test]
fn a_backup_is_a_whole_store_and_overwrites_nothing() {
    let (desk, export) = exported_desk();
    run(&desk, "store backup copy.db").exits(0);
    assert_eq!(desk.run("store export --store copy.db").exits(0).stdout, export);
    run(&desk, "store backup copy.db").exits(1).says("copy.db");
}

#[test]
fn a_renamed_catalog_is_told_how_to_keep_its_store() {
    let (desk, export) = exported_desk();
    desk.write("books/catalog.yaml", CATALOG.replace("library", "books"))
        .write("books/tools/search.yaml", TOOL);
    run(&desk, "serve books --mock --stdio").exits(1).says("toolcat store rename library books");
    run(&desk, "store rename shop books").exits(1).says("belongs to the catalog `library`");
    run(&desk, "store rename library books").exits(0);
    run(&desk, "serve books --mock --stdio").exits(0);
    assert_eq!(run(&desk, "store export").exits(0).stdout, export);
}
