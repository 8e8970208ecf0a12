//! Follows the recipe for a container behind a proxy. There is no Docker engine, so the project's program
//! stands in for its image, with the settings that the `Dockerfile` gives it.

use std::fs;
use std::net::TcpStream;
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::json;
use toolcat_test_support::free_port;

use crate::harness::{Desk, Ended};
use crate::reader::{Block, Reader, blocks, shell};
use crate::serving::{Serving, call};

const HOST: &str = "mcp.example.com";

/// The reader must be in the tutorial's project.
pub fn follow_the_recipe(reader: &mut Reader) {
    let [_picture, token, _docker, configuration, checks] = &blocks("recipes/container.md")[..] else {
        panic!("the page has other blocks than this test follows");
    };
    assert!(reader.step(token));
    let mut server = start_as_the_image_does(reader);
    let (desk, port) = (Desk::new(), free_port());
    let _nginx = start_nginx(&desk, &configuration.text, port, &server.http("MCP").address);

    // Every request goes to this nginx, whatever its URL names.
    let certificate = desk.path("cert.pem");
    let curl = format!("curl --noproxy '*' --connect-to ::127.0.0.1:{port} --cacert {certificate:?} ");
    assert!(reader.step(&Block { kind: checks.kind.clone(), text: checks.text.replace("curl ", &curl) }));
    let line = server.logs("books_reserve");
    assert!(line.contains(r#""account":"acme""#), "{line}");

    // A body that nginx would refuse by default reaches the handler.
    desk.write("large.json", call("books_reserve", json!({"title": "a".repeat(2 << 20)})).to_string());
    let large = format!(
        "{curl} -s https://{HOST}/mcp -H 'Content-Type: application/json' \
         -H \"Authorization: Bearer $(cat data/acme.token)\" -d @{:?}",
        desk.path("large.json")
    );
    Ended::of(&mut shell(&reader.folder, &large)).exits(0).says("no book of this title");

    server.terminate();
    assert_eq!(server.end(), Some(0));
}

fn start_as_the_image_does(reader: &Reader) -> Serving {
    let dockerfile = fs::read_to_string(reader.folder.join("Dockerfile")).unwrap().replace("\\\n", "");
    let settings = dockerfile.lines().find_map(|line| line.strip_prefix("ENV ")).unwrap();
    let settings = settings.replace("/data/", "data/").replace("/srv/docs", "generated/bookshop/site");
    let settings = settings.split_whitespace().map(|setting| setting.split_once('=').unwrap());
    Serving::start(reader.program().envs(settings).env("TOOLCAT_HTTP", "127.0.0.1:0"))
}

/// It runs as one process, so that it ends when it is dropped.
fn start_nginx(desk: &Desk, configuration: &str, port: u16, upstream: &str) -> Serving {
    let certify = format!(
        "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN={HOST} \
         -addext subjectAltName=DNS:{HOST}"
    );
    Ended::of(&mut shell(&desk.path(""), &certify)).exits(0);

    assert!(configuration.contains("listen 443 ") && configuration.contains("server 127.0.0.1:3000;"));
    let configuration = configuration
        .replace("127.0.0.1:3000", upstream)
        .replace("listen 443", &format!("listen 127.0.0.1:{port}"))
        .replace("/etc/nginx/tls/", "");
    let folders =
        ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(|kind| format!("{kind}_temp_path {kind};"));
    let main = "daemon off; master_process off; user nobody nogroup; pid pid; events {}";
    desk.write(
        "nginx.conf",
        format!("{main} http {{ access_log off; {} {configuration} }}", folders.concat()),
    );
    let mut command = Command::new("nginx");
    command.args(["-e", "stderr", "-p"]).arg(desk.path("")).arg("-c").arg(desk.path("nginx.conf"));
    let mut nginx = Serving::start(&mut command);

    // nginx writes this file once it holds the port.
    let started = Instant::now();
    while !desk.path("pid").exists() || TcpStream::connect(("127.0.0.1", port)).is_err() {
        if nginx.child.try_wait().unwrap().is_some() {
            nginx.end();
            panic!("nginx has ended:\n{}", nginx.log);
        }
        assert!(started.elapsed() < Duration::from_secs(60), "nginx does not start");
        std::thread::sleep(Duration::from_millis(20));
    }
    nginx
}
