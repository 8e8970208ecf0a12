//! Real APIs, imported from their own documents and called with the official TypeScript clients.

use std::net::TcpStream;
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use toolcat_spec::Binding;
use toolcat_spec::http::PathPiece;
use toolcat_test_support::{free_port, node, repo_root};

use crate::harness::{Desk, Ended, toolcat};
use crate::serving::{Serving, serve};

/// Starts an API, and waits until it listens.
fn start(command: &mut Command, port: u16) -> Serving {
    let (mut api, began) = (Serving::start(command), Instant::now());
    while TcpStream::connect(("127.0.0.1", port)).is_err() {
        if api.child.try_wait().unwrap().is_some() {
            panic!("the API ended with {:?}:\n{}", api.end(), api.log);
        }
        assert!(began.elapsed() < Duration::from_secs(120), "the API never listened");
        std::thread::sleep(Duration::from_millis(20));
    }
    api
}

/// Imports into `shop` the document that an API serves.
fn import(desk: &Desk, port: u16, path: &str) {
    let url = format!("http://127.0.0.1:{port}{path}");
    let fetch = ["--silent", "--show-error", "--fail", "--noproxy", "*", &url, "--output"];
    Ended::of(Command::new("curl").args(fetch).arg(desk.path("api.json"))).exits(0);
    desk.run("import api.json --out shop").exits(0);
}

/// `toolcat serve` for `shop`, with its back end at this port and path.
fn forward(desk: &Desk, port: u16, path: &str) -> Command {
    let mut command = serve(desk, "shop --http 0");
    command.env("SHOP_BACKEND_URL", format!("http://127.0.0.1:{port}{path}"));
    command
}

/// Runs a script of `tests/node` with a server's URL and these arguments, and gives what it prints.
fn run(script: &str, server: &mut Command, arguments: &[&str]) -> Value {
    let mut server = Serving::start(server);
    let address = server.http("MCP").address;
    let ended = Ended::of(node().arg(script).arg(format!("http://{address}/mcp")).args(arguments));
    server.child.kill().unwrap();
    server.end();
    assert_eq!(ended.status, Some(0), "\n{}\nThe server's log:\n{}", ended.stderr, server.log);
    serde_json::from_str(&ended.stdout).unwrap()
}

fn gitea(desk: &Desk, arguments: &str) -> Command {
    let mut command = Command::new("gitea");
    command.arg("--work-path").arg(desk.path("gitea")).arg("--config").arg(desk.path("gitea/app.ini"));
    command.args(arguments.split_whitespace());
    command
}

/// Makes a user of Gitea, and gives a token of theirs.
fn gitea_user(desk: &Desk, name: &str) -> String {
    let admin =
        |what: &str| Ended::of(&mut gitea(desk, &format!("admin user {what} --username {name}"))).exits(0);
    admin(&format!("create --email {name}@example.com --random-password --must-change-password=false"));
    admin("generate-access-token --scopes all --raw").stdout.lines().last().unwrap().to_owned()
}

#[test]
#[ignore = "needs Gitea, curl and Node"]
fn two_callers_do_a_job_in_gitea_as_two_of_its_users() {
    let (desk, port) = (Desk::new(), free_port());
    // CI may run as root. Nothing here reaches beyond loopback, or writes outside the desk.
    let settings = format!(
        "I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true\n\
         [server]\nHTTP_ADDR = 127.0.0.1\nHTTP_PORT = {port}\nROOT_URL = http://127.0.0.1:{port}/\n\
         OFFLINE_MODE = true\nDISABLE_SSH = true\nSSH_ROOT_PATH = {}\n\
         [database]\nDB_TYPE = sqlite3\nSQLITE_JOURNAL_MODE = WAL\nSQLITE_TIMEOUT = 30000\n\
         [security]\nINSTALL_LOCK = true\n\
         [cron.update_checker]\nENABLED = false\n",
        desk.path("gitea/ssh").display()
    );
    desk.write("gitea/app.ini", settings);
    Ended::of(&mut gitea(&desk, "migrate")).exits(0);
    let [ada, bob] = ["ada", "bob"].map(|name| gitea_user(&desk, name));
    let _gitea = start(&mut gitea(&desk, "web"), port);

    import(&desk, port, "/swagger.v1.json");
    let mut catalog = desk.yaml("shop/catalog.yaml");
    assert_eq!(catalog["backend"]["auth"], json!({"header": "Authorization", "prefix": "token"}));
    catalog["backend"]["auth"]["from_header"] = "X-Gitea-Token".into();
    desk.write("shop/catalog.yaml", format!("{catalog:#}"));

    let job = run("job-gitea.ts", &mut forward(&desk, port, "/api/v1"), &[&ada, &bob]);
    println!("{job}");
    assert!(job["calls"].as_u64().unwrap() >= 20);
}

#[test]
#[ignore = "needs Python with FastAPI, curl and Node"]
fn a_job_in_an_ordinary_fastapi_app_works_at_the_first_try() {
    let (desk, port) = (Desk::new(), free_port());
    let mut uvicorn = Command::new("python3");
    uvicorn.args(["-m", "uvicorn", "helpdesk:app", "--host", "127.0.0.1", "--port", &port.to_string()]);
    let _app = start(uvicorn.current_dir(repo_root().join("tests/python")), port);
    import(&desk, port, "/openapi.json");

    let job =
        run("job-helpdesk.ts", forward(&desk, port, "").env("SHOP_BACKEND_TOKEN", "helpdesk-token"), &[]);
    println!("{job}");
    assert!(job["calls"].as_u64().unwrap() >= 20);
}

#[test]
#[ignore = "needs Node"]
fn every_example_response_of_github_replays_as_a_success() {
    let desk = Desk::new();
    let document = repo_root().join("tests/node/node_modules/@octokit/openapi/generated/api.github.com.json");
    Ended::of(toolcat(&desk.path("")).arg("import").arg(&document).args(["--out", "shop"])).exits(0);

    let catalog = toolcat_codegen::internal::load(desk.path("shop")).unwrap().catalog;
    let tools = catalog.tools.iter().map(|tool| {
        let Binding::Http(http) = &tool.binding else { panic!("{} is not bound", tool.name) };
        let path = String::from_iter(http.path.iter().map(|piece| match piece {
            PathPiece::Text(text) => text.clone(),
            PathPiece::Placeholder(parameter) => format!("{{{}}}", parameter.name),
        }));
        let request = format!("{} {path}", http.method);
        let arguments =
            toolcat_codegen::internal::sample::input(&catalog, tool).map(|input| input.to_value());
        json!({"name": tool.name, "request": request, "arguments": arguments, "result": http.result})
    });
    desk.write("tools.json", Value::from_iter(tools).to_string());

    let (tools, port) = (desk.path("tools.json"), free_port());
    let arguments = [document.to_str().unwrap(), tools.to_str().unwrap(), &port.to_string()];
    let replay = run("replay.ts", &mut forward(&desk, port, ""), &arguments);
    println!("{} examples", replay["examples"]);
    assert!(replay["faults"] == json!([]), "of {} examples: {:#}", replay["examples"], replay["faults"]);
    assert!(replay["examples"].as_u64().unwrap() > 800);
    // It goes to another host, so the import leaves it out and says so.
    assert_eq!(replay["unbound"], json!(["POST /repos/{owner}/{repo}/releases/{release_id}/assets"]));
}
