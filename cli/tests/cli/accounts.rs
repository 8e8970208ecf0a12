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
    assert_eq!(lines, json!([["zed", "starting", 20], ["acme", "starting", 20], ["acme", "top_up", 120]]));
    assert_eq!(run(&desk, "store export zed").exits(0).stdout.lines().count(), 1);
    assert!(export.ends_with(&run(&desk, "store export --after 1").exits(0).stdout));
    assert_eq!(run(&desk, "store export --after 3").exits(0).stdout, "");
    run(&desk, "store export --after 4").exits(1).says("the ledger has no entry 4");
    run(&desk, "store move --to library.db").exits(1).says("has accounts already");
    run(&desk, "store move --to other.db").exits(0);
    assert_eq!(desk.run("store export --store other.db").exits(0).stdout, export);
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

#[tokio::test]
async fn the_controls_reach_a_server_and_leave_a_record() {
    let desk = Desk::new();
    serve(&desk);
    let try_call = async || {
        let route = serve(&desk).tool_route("search").unwrap();
        let permit = route
            .admit(&toolcat::Caller::new("acme", "key"), &Default::default())
            .await
            .map_err(|it| it.to_string())?;
        Ok::<_, String>(permit.settle(Outcome::Success { work: 0 }).await.unwrap().balance.unwrap())
    };
    run(&desk, "account create acme").exits(0);
    for (command, expected) in [
        ("account set-limit acme --rate 1/hour --rate 9/day --until 30d --reason trial", Ok(18)),
        ("account refund 2 --reason wrong", Err("the limit of 1 calls in 3600s is reached")),
        (
            "account set-limit acme --rate unlimited --quota searches=1",
            Err("the quota `searches` is used up"),
        ),
        ("account set-limit acme --clear", Ok(18)),
        ("account suspend acme", Err("the account is suspended")),
        ("account resume acme", Ok(16)),
        ("tool disable search --reason Repairs.", Err("the tool is disabled: Repairs.")),
        ("tool enable search", Ok(14)),
        ("account adjust acme -13 --reference fix", Err("the call needs 2 credits, and 1 are free")),
    ] {
        run(&desk, command).exits(0);
        assert_eq!(try_call().await, expected.map_err(String::from), "{command}");
    }
    run(&desk, "account refund 2").exits(0).says("was refunded before");
    run(&desk, "store history acme").exits(0).says("1 calls per 1h, 9 calls per 24h, until 20").says("trial");
    assert_eq!(json_of(&desk, "store history search")[0]["reason"], "Repairs.");
    run(&desk, "tool list").exits(0).says("No tool is disabled.");
    run(&desk, "account set-limit acme").exits(2);
    run(&desk, "account set-limit acme --rate fast").exits(2).says("such as 5/second");
    run(&desk, "account set-limit acme --rate 1/s --until 2001-01-01").exits(1).says("in the future");
    run(&desk, "usage --month March").exits(1).says("such as 2031-03");
}

#[tokio::test]
async fn usage_is_a_table_json_or_csv_in_which_names_stay_text() {
    let desk = Desk::new();
    let limiter = serve(&desk);
    let routes = [limiter.tool_route("search").unwrap(), limiter.route("ping", 0, &[]).unwrap()];
    for (account, route) in
        [("=1+cmd|' /C calc'!A0", 0), ("007", 1), ("a,\"b\"", 0), ("a,\"b\"", 0), ("a,\"b\"", 1)]
    {
        let permit =
            routes[route].admit(&toolcat::Caller::new(account, "key"), &Default::default()).await.unwrap();
        permit.settle(Outcome::Success { work: 3 }).await.unwrap();
    }
    limiter.shutdown().await;
    let rows = json_of(&desk, "usage --by tool");
    let month = rows[0]["month"].as_str().unwrap();
    assert_eq!(rows[1], json!({"month": month, "tool": "search", "calls": 3, "units": 9, "credits": 6}));
    let csv = run(&desk, &format!("usage --month {month} --by account --format csv"))
        .exits(0)
        .stdout
        .replace(month, "M");
    assert_eq!(
        csv,
        "month,account,calls,units,credits\nM,'007,1,3,0\nM,'=1+cmd|' /C calc'!A0,1,3,2\nM,\"a,\"\"b\"\"\",3,9,4\n"
    );
    run(&desk, "usage").exits(0).says("MONTH    ACCOUNT");
}
