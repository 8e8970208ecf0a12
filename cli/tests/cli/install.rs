//! Installs the command outside the checkout, and builds, runs and packages the projects that it starts.
//!
//! It installs from the crates that `cargo package` builds, or with `TOOLCAT_INSTALL_FROM=git` from a
//! clone of the last commit.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use serde_json::json;
use toolcat_test_support::{Run, cargo, repo_root, target_dir};

use crate::harness::{Desk, tool};
use crate::serving::{Serving, call};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const CRATES: [&str; 6] =
    ["toolcat-types", "toolcat-spec", "toolcat-macros", "toolcat-codegen", "toolcat", "toolcat-cli"];

/// Cargo with the workspace's debug profile, which a package lacks, so that dependencies compile once.
fn cargo_in(folder: &Path, arguments: &str) -> Command {
    let mut command = cargo(folder);
    let debug = std::env::var("CARGO_PROFILE_DEV_DEBUG").unwrap_or("line-tables-only".into());
    command.env("CARGO_PROFILE_DEV_DEBUG", debug).args(arguments.split_whitespace());
    command
}

/// `cargo install` into the desk. It shares the workspace's compiled dependencies, but must not put its program
/// in place of the one that other tests are running.
fn install(desk: &Desk, arguments: &str) -> Command {
    let mut command = cargo_in(&desk.path(""), &format!("install --debug --root . {arguments}"));
    command.env("CARGO_BUILD_BUILD_DIR", target_dir()).env("CARGO_TARGET_DIR", desk.path("target"));
    command
}

#[track_caller]
fn succeeds(command: &mut Command) -> String {
    let run = Run::of(command);
    run.assert_success();
    run.stderr
}

fn install_from_packages(desk: &Desk) {
    let packages = CRATES.iter().flat_map(|name| ["--package", name]);
    succeeds(cargo_in(&repo_root(), "package --no-verify --allow-dirty --exclude-lockfile").args(packages));
    let mut install = install(desk, &format!("--path toolcat-cli-{VERSION}"));
    for name in CRATES {
        let (archive, folder) = (
            target_dir().join(format!("package/{name}-{VERSION}.crate")),
            desk.path(&format!("{name}-{VERSION}")),
        );
        succeeds(Command::new("tar").arg("-xzf").arg(archive).current_dir(desk.path("")));
        for file in ["README.md", "LICENSE-MIT", "LICENSE-APACHE"] {
            assert!(
                fs::metadata(folder.join(file)).is_ok_and(|file| file.len() > 100),
                "{name} lacks {file}"
            );
        }
        if name != "toolcat-cli" {
            install.arg(format!("--config=patch.crates-io.{name}.path={folder:?}"));
        }
    }
    succeeds(&mut install);
}

fn install_from_git(desk: &Desk) {
    succeeds(Command::new("git").args(["clone", "--quiet"]).arg(repo_root()).arg(desk.path("clone")));
    let url = format!("file://{}", desk.path("clone").display());
    succeeds(install(desk, "--locked toolcat-cli --git").arg(url));
}

#[test]
#[ignore = "needs the registry, and builds for minutes"]
fn an_installed_command_starts_projects_that_run_and_package() {
    let desk = Desk::new();
    let from_git = env::var("TOOLCAT_INSTALL_FROM").is_ok_and(|way| way == "git");
    if from_git {
        install_from_git(&desk)
    } else {
        install_from_packages(&desk)
    }
    let toolcat = |folder: &str, arguments: &str| {
        let program = desk.path(&format!("bin/toolcat{}", env::consts::EXE_SUFFIX));
        succeeds(Command::new(program).current_dir(desk.path(folder)).args(arguments.split_whitespace()))
    };

    toolcat("", "init library --languages en,bg,es,uk");
    toolcat("library", "add books-find --effect read");
    let manifest = desk.read("library/Cargo.toml");
    assert!(manifest.contains(if from_git { "git = \"file://" } else { "[patch.crates-io]" }), "{manifest}");
    assert!(!manifest.contains(repo_root().to_str().unwrap()), "{manifest}");
    let project = desk.path("library");
    let built = succeeds(&mut cargo_in(&project, "build"));
    assert!(!built.contains("warning"), "{built}");
    succeeds(&mut cargo_in(&project, "fmt --check"));
    succeeds(&mut cargo_in(&project, "test"));

    let mut server = Serving::start(&mut cargo_in(&project, "run -- --http 0"));
    let session = server.http("MCP").session();
    assert_eq!(
        session.ask(&call("greet", json!({"name": "Bo"})))["structuredContent"]["greeting"],
        "Hello, Bo!"
    );
    assert_eq!(session.ask(&call("books-find", json!({"text": "Bo"})))["structuredContent"]["text"], "Bo");
    assert!(session.get("/docs/uk/tools/greet.html").body.contains("Вітає людину"));
    drop(server);
    succeeds(&mut cargo_in(&project, "package"));

    // Imported tools get handlers, and so does one that is added to a crate of another shape.
    desk.write(
        "tools.json",
        json!([tool("type", json!({"properties": {"id": {"type": "string"}}}))]).to_string(),
    );
    toolcat("", "init imported --from tools.json");
    desk.write("imported/catalog/second/catalog.yaml", "format: 1\nname: second\n");
    desk.write("imported/src/other.rs", "toolcat::include_catalog!(\"second\");\n#[test]\nfn builds() { second::server(7).build().unwrap(); }\n");
    desk.write("imported/src/main.rs", desk.read("imported/src/main.rs") + "mod other;\n");
    let second = "fn main() {\n    toolcat_codegen::Build::new(\"catalog/second\").run();";
    desk.write("imported/build.rs", desk.read("imported/build.rs").replace("fn main() {", second));
    toolcat("imported", "add echo --catalog catalog/second");
    succeeds(&mut cargo_in(&desk.path("imported"), "test"));
}
