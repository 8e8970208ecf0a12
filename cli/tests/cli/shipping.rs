//! The Dockerfile and the workflow that `init` writes. Their commands run here, without Docker or GitHub.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use serde_json::{Value, json};
use toolcat_test_support::{cargo, repo_root};

use crate::harness::{Desk, Ended, toolcat};
use crate::serving::{Serving, initialize, request, tool_names};
use crate::teams::office;

const WORKFLOW: &str = ".github/workflows/catalog.yml";
const ODD_FOLDER: &str = "catalog/it's \"$HOME\" #1: `x`";

fn project_in(folder: &str) -> Desk {
    let desk = Desk::new();
    desk.write(&format!("{folder}/catalog.yaml"), "format: 1\nname: shop\n");
    desk.write(&format!("{folder}/tools/find.yaml"), "name: find\ndescription: Finds.\neffect: read\n");
    desk.run("init . --name shop").exits(0);
    desk
}

fn commit(folder: &Path) -> String {
    let script = "git init -q && git add -A && git -c user.name=a -c user.email=a@example.com commit -qm a";
    Ended::of(Command::new("sh").args(["-c", script]).current_dir(folder)).exits(0);
    let head = Ended::of(Command::new("git").args(["rev-parse", "HEAD"]).current_dir(folder));
    head.exits(0).stdout.trim().to_owned()
}

/// Runs the workflow's step whose name starts so, as GitHub would. Its outputs go to `temp/output`.
fn step(desk: &Desk, name: &str, variables: &[(&str, &str)]) -> Ended {
    let workflow = desk.yaml(WORKFLOW);
    let is_named = |step: &&Value| step["name"].as_str().is_some_and(|own| own.starts_with(name));
    let step = workflow["jobs"]["check"]["steps"].as_array().unwrap().iter().find(is_named).unwrap();
    let declared = step["env"].as_object().into_iter().flat_map(|env| env.keys());
    assert!(declared.eq(variables.iter().map(|it| it.0)), "{step}");

    let programs = Path::new(env!("CARGO_BIN_EXE_toolcat")).parent().unwrap();
    desk.write("temp/output", "");
    let mut bash = Command::new("bash");
    bash.args(["-ec", step["run"].as_str().unwrap()]).current_dir(desk.path(""));
    bash.env("PATH", format!("{}:{}", programs.display(), env::var("PATH").unwrap()));
    bash.env("RUNNER_TEMP", desk.path("temp")).env("GITHUB_OUTPUT", desk.path("temp/output"));
    bash.env("CARGO_HOME", desk.path("temp/cargo")).env("CARGO_TARGET_DIR", desk.path("temp/target"));
    Ended::of(
        bash.env("CATALOG", workflow["env"]["CATALOG"].as_str().unwrap()).envs(variables.iter().copied()),
    )
}

#[test]
fn the_workflow_checks_compares_and_writes_the_site() {
    let desk = project_in(ODD_FOLDER);
    let compare = |allow| step(&desk, "Compare", &[("ALLOW_BREAKING", allow)]);
    fs::rename(desk.path("catalog"), desk.path("draft")).unwrap();
    commit(&desk.path(""));
    fs::rename(desk.path("draft"), desk.path("catalog")).unwrap();
    commit(&desk.path(""));
    compare("false").exits(0).says("no catalog to compare with");
    step(&desk, "Check", &[]).exits(0);
    step(&desk, "Write", &[]).exits(0);
    let steps = desk.yaml(WORKFLOW)["jobs"]["check"]["steps"].take();
    let site = steps.as_array().unwrap().last().unwrap()["with"]["path"].as_str().unwrap();
    assert!(
        desk.read(&(site.replace("${{ runner.temp }}", "temp") + "/en/tools/find.html")).contains("Finds.")
    );

    let manifest = format!("{ODD_FOLDER}/tools/find.yaml");
    commit(&desk.write(&manifest, "name: find\ndescription: Seeks.\neffect: read\n").path(""));
    compare("false").exits(0);
    commit(&desk.write(&manifest, "name: seek\ndescription: Seeks.\neffect: read\n").path(""));
    compare("false").exits(1).says("find");
    compare("true").exits(0).says("find");
    step(desk.write(&manifest, "name: seek\neffect: reed\n"), "Check", &[]).exits(1).says("::error file=");
}

#[test]
fn the_workflow_installs_the_toolcat_of_the_lock_file() {
    let desk = project_in("catalog");
    // These stand in for toolcat's repository and a registry, as the real command takes minutes to build.
    let package = "[package]\nname = \"toolcat-cli\"\nversion = \"0.3.0\"\nedition = \"2024\"\n[workspace]\n";
    desk.write("vendor/cli/Cargo.toml", package).write("vendor/cli/src/main.rs", "fn main() {}");
    desk.write("vendor/cli/.cargo-checksum.json", r#"{"files": {}}"#);
    let registry =
        format!("[source]\ncrates-io.replace-with = \"here\"\nhere.directory = {:?}\n", desk.path("vendor"));
    desk.write("temp/cargo/config.toml", registry);
    let (url, rev) =
        (format!("file://{}", desk.path("vendor/cli").display()), commit(&desk.path("vendor/cli")));

    let find = |fallback| step(&desk, "Find", &[("FALLBACK", fallback)]);
    let lock = |source: &str| {
        desk.write("Cargo.lock", format!("[[package]]\nname = \"toolcat\"\nversion = \"0.3.0\"\n{source}\n"));
    };
    find("").exits(1).says("commit Cargo.lock");
    lock("dependencies = [");
    find("").exits(1).says("TOOLCAT_SOURCE");

    let fallback = format!("{url}#{rev}");
    for (source, from) in [
        ("dependencies = [".to_owned(), format!("v0.3.0 ({url}?rev={rev}")),
        (format!("source = \"git+{url}?branch=next#{rev}\""), format!("v0.3.0 ({url}?rev={rev}")),
        ("source = \"registry+https://example.com/index\"".to_owned(), "v0.3.0`".to_owned()),
    ] {
        lock(&source);
        find(&fallback).exits(0);
        let output = desk.read("temp/output");
        let output = HashMap::<_, _>::from_iter(output.lines().filter_map(|line| line.split_once('=')));
        let variables = [("SOURCE", output["source"]), ("VERSION", output["version"])];
        step(&desk, "Install", &variables).exits(0).says(&from);
        fs::remove_file(desk.path("temp/cargo/bin/toolcat-cli")).unwrap();
    }
}

#[test]
#[ignore = "needs actionlint"]
fn actionlint_accepts_the_workflow() {
    for folder in ["catalog/shop", ODD_FOLDER, "catalog/${{ secrets"] {
        Ended::of(Command::new("actionlint").arg(WORKFLOW).current_dir(project_in(folder).path(""))).exits(0);
    }
}

/// Follows a Dockerfile, with a folder for each stage in place of its file system.
struct Image {
    stages: Desk,
    variables: HashMap<String, String>,
    user: String,
    program: PathBuf,
}

impl Image {
    fn build(project: &Desk) -> Self {
        let (variables, user, program) = Default::default();
        let mut image = Self { stages: Desk::new(), variables, user, program };
        let (mut root, mut workdir) = (PathBuf::new(), PathBuf::new());
        let text = project.read("Dockerfile").replace("\\\n", "");
        for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
            let inside = |path: &str| PathBuf::from(format!("{}{path}", root.display()));
            match line.split_whitespace().collect::<Vec<_>>()[..] {
                ["FROM", _, ref name @ ..] => {
                    root = image.stages.path(name.last().unwrap_or(&"last"));
                    fs::create_dir_all(root.join("usr/local/bin")).unwrap();
                }
                ["WORKDIR", path] => workdir = inside(path),
                ["COPY", ".", "."] => copy(&project.path(""), &workdir),
                ["COPY", "--from=toolcat", ..] => {
                    let [from, to]: [String; 2] =
                        serde_json::from_str(&line[line.find('[').unwrap()..]).unwrap();
                    copy(&repo_root().join(from), &inside(&to));
                }
                // This one is the base image's own.
                ["COPY", "--from=build", "/etc/ssl/certs/ca-certificates.crt", _] => {}
                ["COPY", "--from=build", from, to] => {
                    copy(&image.stages.path(&format!("build{from}")), &inside(to))
                }
                // Only root can give a folder away.
                ["RUN", "install", "-d", .., path] => fs::create_dir(inside(path)).unwrap(),
                ["RUN", ref words @ ..] => {
                    assert_the_copied_toolcat_resolves(&root, &workdir);
                    compile(&root, &workdir, words);
                }
                ["ENV", ref pairs @ ..] => {
                    for (name, value) in pairs.iter().map(|pair| pair.split_once('=').unwrap()) {
                        let value = if value.starts_with('/') { inside(value) } else { value.into() };
                        image.variables.insert(name.into(), value.display().to_string());
                    }
                }
                ["USER", user] => image.user = user.into(),
                ["ENTRYPOINT", list] => {
                    image.program = inside(serde_json::from_str::<[&str; 1]>(list).unwrap()[0])
                }
                ["VOLUME" | "EXPOSE", _] => {}
                _ => panic!("this test cannot follow: {line}"),
            }
        }
        fs::remove_dir_all(image.stages.path("build")).unwrap();
        image
    }
}

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to.parent().unwrap()).unwrap();
    Ended::of(Command::new("cp").arg("-R").args([from, to])).exits(0);
}

/// The build itself uses the checkout, whose crates are compiled already.
fn assert_the_copied_toolcat_resolves(root: &Path, workdir: &Path) {
    let (twin, checkout) = (root.join("twin"), repo_root().display().to_string());
    copy(workdir, &twin);
    for path in ["Cargo.toml", ".cargo/config.toml"].map(|file| twin.join(file)) {
        let text = fs::read_to_string(&path).unwrap();
        fs::write(path, text.replace(&checkout, &format!("{}{checkout}", root.display()))).unwrap();
    }
    let tree = Ended::of(cargo(&twin).args(["tree", "--offline"])).exits(0).stdout;
    assert!(tree.contains("toolcat-spec") && !tree.contains(&format!("({checkout}")), "{tree}");
}

/// Runs the command in the debug profile and the workspace's target folder, which saves minutes.
fn compile(root: &Path, workdir: &Path, words: &[&str]) {
    let kept = words.iter().filter(|word| !word.starts_with("--mount") && **word != "--release");
    let script = Vec::from_iter(kept.copied()).join(" ");
    let script = script.replace(" /", " \"$ROOT\"/").replace("target/release", "\"$CARGO_TARGET_DIR\"/debug");
    let mut shell = Command::new("sh");
    for (name, value) in cargo(workdir).get_envs() {
        match value {
            Some(value) => shell.env(name, value),
            None => shell.env_remove(name),
        };
    }
    Ended::of(shell.args(["-c", &script]).env("ROOT", root).current_dir(workdir)).exits(0);
}

#[test]
#[ignore = "builds for a minute"]
fn the_image_of_either_layout_serves_its_tools_and_docs_to_holders_of_a_token() {
    for (project, name, tool) in [(Desk::new(), "shipped", "greet"), (office(), "shipped-office", "status")] {
        let init = ["init", ".", "--name", name, "--toolcat"];
        Ended::of(toolcat(&project.path("")).args(init).arg(repo_root())).exits(0);
        project.write("Cargo.lock", fs::read(repo_root().join("Cargo.lock")).unwrap());
        let image = Image::build(&project);
        assert_eq!((&*image.user, &*image.variables["TOOLCAT_HTTP"]), ("10001:10001", "0.0.0.0:3000"));

        let mut start = Command::new(&image.program);
        let mut server = Serving::start(start.env_clear().envs(&image.variables).env("TOOLCAT_HTTP", "0"));
        let http = server.http("MCP");
        assert_eq!((http.get("/readyz").status, http.post(&initialize()).status), (200, 401));
        assert_eq!(http.get(&format!("/docs/en/tools/{tool}.html")).status, 200);

        // The file's first lines make a token in `data`, the folder that they mount at `/data`.
        let dockerfile = project.read("Dockerfile");
        let commands = dockerfile.lines().filter_map(|line| line.strip_prefix("#   toolcat "));
        let run = |line: &str| Ended::of(toolcat(&image.stages.path("last")).args(line.split(' '))).exits(0);
        let token = Vec::from_iter(commands.map(run)).pop().unwrap().stdout;
        let session = http.header("authorization", &format!("Bearer {}", token.trim())).session();
        assert!(tool_names(&session.ask(&request("tools/list", json!({})))).contains(&tool));
        server.terminate();
        assert_eq!(server.end(), Some(0));
    }
}
