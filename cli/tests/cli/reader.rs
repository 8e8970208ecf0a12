//! Follows a page of the manual as its reader would, block by block.
//!
//! | Block | What is done |
//! |---|---|
//! | `sh` | It is run, and must succeed. |
//! | `sh server` | Its `cargo run` is left running on a free port, which later blocks use in place of 3000. |
//! | `console`, `console fails` | Each `$` command is run. It must print the lines after it, among others; `…` is any text. |
//! | `diff` | Its hunks, which `@@` separates, are applied to the file that its first line names. |
//! | Any other whose first line is a comment with a path | It is saved there. |

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use toolcat_test_support::{cargo, repo_root, target_dir};

use crate::harness::{Desk, Ended};
use crate::serving::Serving;

/// A fenced block of a page.
pub struct Block {
    /// What follows the opening fence, such as `sh`.
    pub kind: String,
    pub text: String,
}

/// The blocks of a page under `docs/`.
pub fn blocks(page: &str) -> Vec<Block> {
    let text = fs::read_to_string(repo_root().join("docs").join(page)).unwrap();
    let blocks = text.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap());
    blocks.map(|(kind, text)| Block { kind: kind.to_owned(), text: text.to_owned() }).collect()
}

/// A shell that finds `toolcat`, and whose Cargo uses the workspace's target folder.
pub fn shell(folder: &Path, script: &str) -> Command {
    let programs = Path::new(env!("CARGO_BIN_EXE_toolcat")).parent().unwrap();
    let mut shell = Command::new("sh");
    shell.args(["-ec", script]).current_dir(folder);
    for (name, value) in cargo(folder).get_envs() {
        match value {
            Some(value) => shell.env(name, value),
            None => shell.env_remove(name),
        };
    }
    shell.env("PATH", format!("{}:{}", programs.display(), env::var("PATH").unwrap()));
    shell
}

pub struct Reader {
    /// The running server and its address.
    server: Option<(Serving, String)>,
    /// The working folder, which `cd` changes.
    pub folder: PathBuf,
    _desk: Desk,
}

impl Reader {
    /// A reader in an empty folder.
    pub fn new() -> Self {
        let desk = Desk::new();
        Self { server: None, folder: desk.path(""), _desk: desk }
    }

    /// Follows a page to its end, and gives the blocks that are no step, for the caller to check.
    #[must_use]
    pub fn follow(&mut self, page: &str) -> Vec<Block> {
        let left = blocks(page).into_iter().filter(|block| !self.step(block)).collect();
        self.server = None;
        left
    }

    /// Does what a block says. False if it says nothing to do.
    pub fn step(&mut self, Block { kind, text }: &Block) -> bool {
        let (first, rest) = text.split_once('\n').unwrap();
        let path = first.strip_prefix("# ").or(first.strip_prefix("// ")).map(|path| self.folder.join(path));
        match (kind.as_str(), path) {
            ("sh", _) => self.run(text),
            ("sh server", _) => self.serve(text),
            ("console", _) => self.converse(text, true),
            ("console fails", _) => self.converse(text, false),
            ("diff", Some(path)) => edit(&path, rest),
            (_, Some(path)) => {
                fs::create_dir_all(path.parent().unwrap()).unwrap();
                fs::write(path, text).unwrap();
            }
            _ => return false,
        }
        true
    }

    /// The program of the project in the working folder, once it is built.
    pub fn program(&self) -> Command {
        Ended::of(cargo(&self.folder).arg("build")).exits(0);
        let mut program = Command::new(target_dir().join("debug").join(self.folder.file_name().unwrap()));
        program.current_dir(&self.folder);
        program
    }

    fn run(&mut self, script: &str) {
        Ended::of(&mut shell(&self.folder, script)).exits(0);
        if let Some(project) = script.lines().find_map(|line| line.strip_prefix("cd ")) {
            self.folder.push(project);
            // With the workspace's versions, dependencies are compiled once for all tests.
            fs::copy(repo_root().join("Cargo.lock"), self.folder.join("Cargo.lock")).unwrap();
        }
    }

    /// It builds first, as Cargo can wait for another test's build for longer than a server may take to start.
    fn serve(&mut self, script: &str) {
        assert_eq!(script, "cargo run\n");
        let mut server = Serving::start(self.program().env("TOOLCAT_HTTP", "0"));
        let address = server.http("MCP").address;
        self.server = Some((server, address));
    }

    fn converse(&self, console: &str, succeeds: bool) {
        let console = match &self.server {
            Some((_, address)) => console.replace("127.0.0.1:3000", address),
            None => console.to_owned(),
        };
        for exchange in console.strip_prefix("$ ").unwrap().split("\n$ ") {
            let mut lines = exchange.lines();
            let mut command = lines.next().unwrap().to_owned();
            while command.ends_with('\\') || command.matches('\'').count() % 2 == 1 {
                command = format!("{command}\n{}", lines.next().unwrap());
            }
            let ended = Ended::of(&mut shell(&self.folder, &format!("exec 2>&1\n{command}")));
            assert_eq!(ended.status == Some(0), succeeds, "{command}\n{}", ended.stdout);
            let mut unread = ended.stdout.as_str();
            for piece in lines.flat_map(|line| line.split('…')).map(str::trim) {
                let found = unread.split_once(piece);
                unread = found.unwrap_or_else(|| panic!("{command}\nlacks {piece:?}:\n{}", ended.stdout)).1;
            }
        }
    }
}

fn edit(path: &Path, diff: &str) {
    let mut text = fs::read_to_string(path).unwrap();
    for hunk in diff.split("@@\n") {
        let without = |mark| {
            let lines = hunk.lines().filter(|line| !line.starts_with(mark));
            String::from_iter(lines.map(|line| format!("{}\n", &line[1..])))
        };
        let (old, new) = (without('+'), without('-'));
        assert_eq!(text.matches(&old).count(), 1, "{} must have once:\n{old}\n{text}", path.display());
        text = text.replace(&old, &new);
    }
    fs::write(path, text).unwrap();
}
