//! Cargo projects that a test writes and builds, as a user would.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::{repo_root, target_dir};

/// A Cargo project under `target/scratch/`, which is left there to be looked at.
///
/// It builds with the workspace's lock file, profile and target folder, so dependencies compile once.
///
/// ```no_run
/// # use toolcat_test_support::Scratch;
/// let project = Scratch::new("hello");
/// project.build_script(&["library"]);
/// project.write("catalog/library/catalog.yaml", "format: 1\nname: library\n");
/// project.write("src/main.rs", r#"toolcat::include_catalog!("library"); fn main() {}"#);
/// project.cargo(&["build"]).assert_success();
/// ```
#[derive(Debug)]
pub struct Scratch {
    package: String,
    dir: PathBuf,
}

impl Scratch {
    /// An empty project that depends on `toolcat` and `tokio`, and builds with `toolcat-codegen`.
    ///
    /// No other test may use the name. The package is `scratch-<name>`.
    pub fn new(name: &str) -> Self {
        let dir = target_dir().join("scratch").join(name);
        if dir.exists() {
            fs::remove_dir_all(&dir).expect("the last run's project can be removed");
        }
        let project = Self { package: format!("scratch-{name}"), dir };
        project.dependencies("");
        project.write("Cargo.lock", fs::read(repo_root().join("Cargo.lock")).expect("a lock file"));
        project
    }

    /// Writes `Cargo.toml` again, with these further lines under `[dependencies]`.
    pub fn dependencies(&self, lines: &str) -> &Self {
        let tokio = r#"tokio = { version = "1", features = ["macros", "rt-multi-thread"] }"#;
        let manifest = Self::manifest(&self.package, &format!("{tokio}\n{lines}"));
        self.write("Cargo.toml", manifest + "\n[workspace]\n\n[profile.dev]\ndebug = \"line-tables-only\"\n")
    }

    /// The `Cargo.toml` of a package that depends on `toolcat` and these lines, and builds with
    /// `toolcat-codegen`. Use it for a second package inside a project.
    pub fn manifest(package: &str, dependencies: &str) -> String {
        let (runtime, codegen) = (repo_root().join("runtime"), repo_root().join("codegen"));
        format!(
            "[package]\nname = {package:?}\nedition = \"2024\"\n\n\
             [build-dependencies]\ntoolcat-codegen = {{ path = {codegen:?} }}\n\n\
             [dependencies]\ntoolcat = {{ path = {runtime:?} }}\n{dependencies}\n"
        )
    }

    /// Writes a `build.rs` that builds `catalog/<name>` and exports it to `generated/<name>`, for
    /// each name.
    pub fn build_script(&self, catalogs: &[&str]) -> &Self {
        let build = |name| {
            format!(
                "    toolcat_codegen::Build::new(\"catalog/{name}\").export(\"generated/{name}\").run();\n"
            )
        };
        self.write(
            "build.rs",
            format!("fn main() {{\n{}}}\n", catalogs.iter().map(build).collect::<String>()),
        )
    }

    /// The project's folder.
    pub fn dir(&self) -> &Path {
        &self.dir
    }

    /// A path in the project.
    pub fn path(&self, path: &str) -> PathBuf {
        self.dir.join(path)
    }

    /// Writes a file, and the folders above it.
    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) -> &Self {
        let path = self.path(path);
        fs::create_dir_all(path.parent().expect("a file has a folder")).expect("the folder can be made");
        fs::write(&path, contents).expect("the file can be written");
        self
    }

    /// The text of a file.
    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_else(|error| panic!("cannot read {path}: {error}"))
    }

    /// Removes a file.
    pub fn remove(&self, path: &str) -> &Self {
        fs::remove_file(self.path(path)).expect("the file can be removed");
        self
    }

    /// Where `cargo build` puts the program of `src/main.rs`.
    pub fn binary(&self) -> PathBuf {
        target_dir().join("debug").join(format!("{}{}", self.package, env::consts::EXE_SUFFIX))
    }

    /// Cargo, set up for this project, to be given arguments or variables.
    pub fn command(&self) -> Command {
        cargo(&self.dir)
    }

    /// Runs Cargo in the project, to its end.
    pub fn cargo(&self, arguments: &[&str]) -> Run {
        Run::of(self.command().args(arguments))
    }

    /// Asserts that neither clippy nor rustdoc has a warning.
    #[track_caller]
    pub fn assert_no_warnings(&self) {
        self.cargo(&["clippy", "--no-deps", "--", "-D", "warnings"]).assert_success();
        let doc = ["doc", "--no-deps", "--document-private-items"];
        Run::of(self.command().args(doc).env("RUSTDOCFLAGS", "-D warnings")).assert_success();
    }
}

/// Cargo in a folder, with the workspace's target folder.
pub fn cargo(folder: &Path) -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    cargo.current_dir(folder).env("CARGO_TARGET_DIR", target_dir()).env("CARGO_TERM_COLOR", "never");
    // These describe the package under test, and a build script that watches one would rerun.
    for (name, _) in env::vars_os() {
        let text = name.to_string_lossy();
        if ["CARGO_PKG_", "CARGO_MANIFEST_", "OUT_DIR"].iter().any(|prefix| text.starts_with(prefix)) {
            cargo.env_remove(&name);
        }
    }
    cargo
}

/// What a program that has ended did.
#[derive(Debug)]
#[must_use = "assert that it succeeded or failed"]
pub struct Run {
    /// Whether it exited with 0.
    pub success: bool,
    /// What it wrote to stdout.
    pub stdout: String,
    /// What it wrote to stderr.
    pub stderr: String,
}

impl Run {
    /// Runs a command to its end.
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self { success: output.status.success(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }

    /// Panics with the output, unless it succeeded.
    #[track_caller]
    pub fn assert_success(&self) -> &Self {
        assert!(self.success, "it failed:\n{}\n{}", self.stdout, self.stderr);
        self
    }

    /// Panics with the output, unless it failed.
    #[track_caller]
    pub fn assert_failure(&self) -> &Self {
        assert!(!self.success, "it succeeded:\n{}\n{}", self.stdout, self.stderr);
        self
    }
}
