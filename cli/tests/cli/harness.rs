//! Runs the `toolcat` binary in a folder of its own.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::thread::JoinHandle;

use serde_json::{Value, json};
use tempfile::TempDir;
use toolcat_codegen::internal::report::Diagnostics;
use toolcat_codegen::internal::source::FileId;
use toolcat_codegen::internal::yaml;

/// The `toolcat` command, to be run in `folder`.
pub fn toolcat(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_toolcat"));
    command.current_dir(folder).env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
    command
}

/// How a command ended.
#[derive(Debug)]
pub struct Ended {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ended {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        let all = format!("{}\n{}", self.stdout, self.stderr);
        assert!(all.contains(text), "{text:?} is not in:\n{all}");
        self
    }
}

/// A temporary folder to work in. Imports go to the catalog `shop`.
pub struct Desk(TempDir);

impl Desk {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), contents).unwrap();
        self
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    /// A YAML file, as toolcat reads it.
    #[track_caller]
    pub fn yaml(&self, path: &str) -> Value {
        let text = self.read(path);
        let node =
            yaml::parse(FileId::default(), text.trim_start_matches('\u{feff}'), &mut Diagnostics::default());
        node.unwrap_or_else(|| panic!("not YAML:\n{text}")).to_json().to_value()
    }

    /// The manifest of a tool of `shop`.
    #[track_caller]
    pub fn manifest(&self, tool: &str) -> Value {
        self.yaml(&format!("shop/tools/{tool}.yaml"))
    }

    /// The text of every file under a folder, hidden ones too.
    pub fn files(&self, folder: &str) -> BTreeMap<String, String> {
        let mut files = BTreeMap::new();
        for entry in fs::read_dir(self.path(folder)).unwrap() {
            let path = format!("{folder}/{}", entry.unwrap().file_name().to_str().unwrap());
            if self.path(&path).is_dir() {
                files.extend(self.files(&path));
            } else {
                files.insert(path.clone(), self.read(&path));
            }
        }
        files
    }

    /// Runs `toolcat` with arguments that spaces separate.
    pub fn run(&self, arguments: &str) -> Ended {
        Ended::of(toolcat(self.0.path()).args(arguments.split_whitespace()))
    }

    /// Imports a document into `shop`, with further options.
    pub fn import(&self, document: &Value, options: &str) -> Ended {
        self.write("tools.json", format!("{document:#}"));
        self.run(&format!("import tools.json --out shop {options}"))
    }
}

/// A tool of a `tools/list` result, which takes an object with these keywords.
pub fn tool(name: &str, mut input: Value) -> Value {
    input["type"] = "object".into();
    json!({"name": name, "description": "Does it.", "inputSchema": input})
}

/// Runs a script of `tests/node` on files, and gives each line that it prints.
pub fn node(script: &str, files: impl Iterator<Item = PathBuf>) -> Vec<Value> {
    let ended = Ended::of(toolcat_test_support::node().arg(script).args(files)).exits(0);
    ended.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// A server in `tests/node` that prints its port, and ends when its input does.
pub struct NodeServer {
    pub url: String,
    /// Dropping it closes its input.
    process: Child,
    output: JoinHandle<Vec<String>>,
}

impl NodeServer {
    pub fn start(script: &str, argument: impl AsRef<OsStr>) -> Self {
        let mut node = toolcat_test_support::node();
        let mut process =
            node.arg(script).arg(argument).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(process.stdout.take().unwrap()).lines().map(Result::unwrap);
        let url = format!("http://127.0.0.1:{}", lines.next().expect("the server starts"));
        Self { url, process, output: std::thread::spawn(|| lines.collect()) }
    }

    /// Ends it, and gives each further line that it printed.
    pub fn stop(mut self) -> Vec<Value> {
        assert!(self.process.wait().unwrap().success());
        self.output.join().unwrap().iter().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}
