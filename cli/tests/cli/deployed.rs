//! `toolcat serve` among what operators put around it: proxies, limits on files, and variables.

use std::io::Write;
use std::net::{TcpListener, TcpStream};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::json;
use toolcat_test_support::free_port;

use crate::harness::{Desk, Ended};
use crate::serving::{Http, Serving, call, initialize, read_request, respond, serve};

fn shop() -> Desk {
    let desk = Desk::new();
    desk.write(
        "shop/catalog.yaml",
        "format: 1\nname: shop\naccount_tool: me\nplans: {free: {credits: {starting: 100}}}\n",
    );
    desk.write(
        "shop/tools/order.yaml",
        "name: order\ndescription: Orders.\neffect: write\ncredits: 1\nhttp: POST /orders\n",
    );
    desk
}

fn until(what: &str, mut holds: impl FnMut() -> bool) {
    let began = Instant::now();
    while !holds() {
        assert!(began.elapsed() < Duration::from_secs(60), "it never happened that {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// An nginx whose workers run as `nobody`. It ends when its input does.
struct Nginx(Child, #[expect(dead_code)] Desk);

impl Nginx {
    /// Also gives a client of it.
    fn before(server: &Http, directives: &str) -> (Self, Http) {
        let (desk, port) = (Desk::new(), free_port());
        std::fs::set_permissions(desk.path(""), PermissionsExt::from_mode(0o755)).unwrap();
        let folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
            .map(|kind| format!("{kind}_temp_path {};", desk.path("").display()));
        let configuration = format!(
            "daemon off; user nobody nogroup; pid {}; events {{}} http {{ access_log off; {}
             server {{ listen 127.0.0.1:{port}; location / {{ proxy_pass http://{}; {directives} }} }} }}",
            desk.path("pid").display(),
            folders.concat().replace(";", "/temp;"),
            server.address
        );
        desk.write("nginx.conf", configuration);
        let is_root = desk.path("").metadata().unwrap().uid() == 0;
        let mut command = Command::new("env");
        command.args((!is_root).then_some(["sudo", "-n", "env"]).into_iter().flatten());
        command.arg(format!("PATH={}", std::env::var("PATH").unwrap()));
        command
            .args(["sh", "-c", r#"nginx -e stderr -c "$0" & read -r _; kill $!; wait"#])
            .arg(desk.path("nginx.conf"));
        let nginx = Self(command.stdin(Stdio::piped()).spawn().unwrap(), desk);
        until("nginx listened", || TcpStream::connect(("127.0.0.1", port)).is_ok());
        (nginx, Http::at(format!("127.0.0.1:{port}")))
    }
}

impl Drop for Nginx {
    fn drop(&mut self) {
        self.0.wait().unwrap();
    }
}

#[test]
#[ignore = "needs nginx, and root or sudo"]
fn local_access_refuses_a_bare_proxy_of_another_user() {
    let desk = shop();
    let mut server = Serving::start(&mut serve(&desk, "shop --mock --http 0"));
    let direct = server.http("MCP");
    let (_nginx, proxied) = Nginx::before(&direct, "");
    for refused in [proxied.post(&initialize()), proxied.get("/docs/")] {
        assert!(refused.status == 403 && refused.body.contains("another user"), "{refused:?}");
    }
    assert_eq!(direct.post(&initialize()).status, 200);
}

#[test]
#[ignore = "needs nginx, and root or sudo"]
fn anonymous_callers_behind_nginx_need_a_trusted_proxy() {
    let desk = shop();
    let directives = "proxy_bind 127.0.0.9; proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;";
    let mut unaware = Serving::start(&mut serve(&desk, "shop --mock --http 0 --access anonymous"));
    let (_nginx, proxied) = Nginx::before(&unaware.http("MCP"), directives);
    assert_eq!(proxied.post(&initialize()).status, 403);
    assert!(unaware.logs("--trusted-proxy").contains("127.0.0.9"));

    let mut server = Serving::start(&mut serve(
        &desk,
        "shop --mock --http 0 --access anonymous --trusted-proxy 127.0.0.9",
    ));
    let (_nginx, proxied) = Nginx::before(&server.http("MCP"), directives);
    let report = proxied.header("x-forwarded-for", "192.0.2.7").session().ask(&call("me", json!({})));
    assert_eq!(report["structuredContent"]["account"], "anonymous:127.0.0.1");
}

/// A back end that answers every request with `{}`.
fn back_end() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for stream in listener.incoming().map(Result::unwrap) {
            read_request(&stream);
            respond(stream, "{}");
        }
    });
    url
}

fn under_ulimit(desk: &Desk, limit: &str) -> Serving {
    let mut command = Command::new("sh");
    command.args([
        "-c",
        &format!(r#"ulimit {limit} && exec "$0" serve shop --http 0 --store shop.db"#),
        env!("CARGO_BIN_EXE_toolcat"),
    ]);
    Serving::start(command.current_dir(desk.path("")).env("SHOP_BACKEND_URL", back_end()))
}

#[test]
fn idle_connections_leave_files_for_the_store_the_back_end_and_other_callers() {
    let desk = shop();
    let mut server = under_ulimit(&desk, "-n 256");
    let http = server.http("MCP");
    assert!(server.logs("limit on open files").contains("connections=48"));
    let session = http.session();
    let mut idle = Vec::from_iter((0..270).map(|_| TcpStream::connect(&http.address).unwrap()));
    idle.iter_mut().step_by(2).for_each(|stream| _ = stream.write_all(b"POST /mcp HT"));
    until("idle connections made room", || http.try_get("/healthz").is_some_and(|probe| probe.status == 200));
    for balance in (80..100).rev() {
        assert_eq!(session.ask(&call("order", json!({})))["_meta"]["toolcat/balance"], balance);
    }
}

#[test]
fn the_soft_limit_on_open_files_is_raised() {
    let desk = shop();
    let mut server = under_ulimit(&desk, "-S -n 256");
    assert_eq!(server.http("MCP").get("/healthz").status, 200);
    let limits = std::fs::read_to_string(format!("/proc/{}/limits", server.child.id())).unwrap();
    let line = limits.lines().find_map(|line| line.strip_prefix("Max open files")).unwrap();
    let [soft, hard] = [0, 1].map(|at| line.split_whitespace().nth(at).unwrap().parse().unwrap_or(u64::MAX));
    assert_eq!(soft, hard.min(20_160));
}

#[test]
fn a_proxy_from_the_environment_never_sees_a_plain_request() {
    let (desk, proxy) = (shop(), TcpListener::bind("127.0.0.1:0").unwrap());
    let mut command = serve(&desk, "shop --stdio --store shop.db");
    command.env("SHOP_BACKEND_URL", back_end()).env_remove("NO_PROXY").env_remove("no_proxy");
    for name in ["HTTP_PROXY", "http_proxy", "ALL_PROXY"] {
        command.env(name, format!("http://{}", proxy.local_addr().unwrap()));
    }
    assert_eq!(Serving::start(&mut command).ask(&call("order", json!({})))["_meta"]["toolcat/cost"], 1);
    proxy.set_nonblocking(true).unwrap();
    assert!(proxy.accept().is_err());
}

#[test]
fn a_site_that_is_named_and_missing_stops_the_start() {
    Ended::of(&mut serve(&shop(), "shop --mock --http 0 --docs gone"))
        .exits(1)
        .says("there is no folder gone");
}
