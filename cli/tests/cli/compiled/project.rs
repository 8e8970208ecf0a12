//! A scratch project of imported catalogs, in which every handler reports its input.

use std::collections::HashSet;
use std::fmt::Write;
use std::path::Path;
use std::process::Command;
use std::rc::Rc;

use serde_json::{Value, json};
use toolcat_codegen::internal::emit::rust::{Outline, outline};
use toolcat_test_support::Scratch;

use crate::harness::{Ended, toolcat};

/// One call, and what should come of it.
pub struct Case {
    /// A position among the catalogs that were built.
    pub catalog: usize,
    pub tool: String,
    pub arguments: Value,
    pub is_valid: bool,
    /// What the handler returns, if the tool has an output.
    pub result: Value,
    /// The defaults that its schemas may add.
    pub defaults: Rc<Vec<Value>>,
}

pub struct Project(pub Scratch);

impl Project {
    pub fn new(name: &str) -> Self {
        Self(Scratch::new(name))
    }

    /// Imports a file into `catalog/<catalog>`.
    pub fn import(&self, source: &Path, catalog: &str, options: &[&str]) -> Ended {
        let out = format!("catalog/{catalog}");
        Ended::of(toolcat(self.0.dir()).arg("import").arg(source).args(["--out", &out]).args(options))
    }

    /// Writes a handler for every tool of these catalogs, and runs `cargo build`.
    pub fn build(&self, catalogs: &[&str]) -> Vec<Outline> {
        let (mut program, mut servers) = (include_str!("probe.rs").to_owned(), String::new());
        let mut outlines = Vec::new();
        for (at, name) in catalogs.iter().enumerate() {
            let catalog =
                toolcat_codegen::internal::load(self.0.path(&format!("catalog/{name}"))).unwrap().catalog;
            let outline = outline(&catalog);
            let with_output: HashSet<_> =
                catalog.tools.iter().filter(|tool| tool.output.is_some()).map(|tool| &tool.name).collect();
            writeln!(program, "\ntoolcat::include_catalog!({name:?});").unwrap();
            for (number, (tool, module)) in outline.tools.iter().enumerate() {
                let path = format!("{}::{module}", outline.module);
                let output = if with_output.contains(tool) {
                    "serde_json::from_value(result)?"
                } else {
                    "result.to_string().into()"
                };
                writeln!(
                    program,
                    "\n#[toolcat::handler]\n\
                     async fn tool_{at}_{number}(call: Call<Probe>, input: {path}::Input) -> Result<{path}::Output, {path}::Error> {{\n    \
                     let result = exchange(&call, serde_json::to_value(input))?;\n    Ok({output})\n}}"
                )
                .unwrap();
            }
            write!(servers, "{}::server(probe.clone()).build()?, ", outline.module).unwrap();
            outlines.push(outline);
        }
        let signature = "fn servers(probe: &Probe) -> Result<Vec<toolcat::Server>, toolcat::BuildError>";
        self.0
            .build_script(catalogs)
            .write("src/main.rs", format!("{program}\n{signature} {{\n    Ok(vec![{servers}])\n}}\n"));
        self.0.cargo(&["build"]).assert_success();
        outlines
    }

    /// The program, set to run in one of its modes.
    pub fn probe(&self, mode: &str, cases: &[Case]) -> Command {
        let case = |case: &Case| json!({"catalog": case.catalog, "tool": case.tool, "arguments": case.arguments, "result": case.result});
        self.0.write("cases.json", cases.iter().map(case).collect::<Value>().to_string());
        let mut command = Command::new(self.0.binary());
        command.arg(mode).arg(self.0.path("cases.json"));
        command
    }

    /// Makes each call through the compiled server, and asserts that it goes as it should.
    pub fn assert_replays(&self, cases: &[Case]) {
        let ended = Ended::of(&mut self.probe("replay", cases)).exits(0);
        assert_eq!(ended.stdout.lines().count(), cases.len());
        let mut failed = HashSet::new();
        let mut faults = String::new();
        for (case, line) in cases.iter().zip(ended.stdout.lines()) {
            if let Some(fault) = case.fault(&serde_json::from_str(line).unwrap())
                && failed.insert((case.catalog, &case.tool, fault))
            {
                writeln!(
                    faults,
                    "{}: {fault}\n  {:.600}\n  {line:.900}",
                    case.tool,
                    case.arguments.to_string()
                )
                .unwrap();
            }
        }
        assert!(faults.is_empty(), "{} faults:\n{faults}", failed.len());
    }
}

impl Case {
    fn fault(&self, outcome: &Value) -> Option<&'static str> {
        let (input, error) = (&outcome["input"], &outcome["error"]);
        if !self.is_valid {
            return (error != "INVALID_ARGUMENTS" || !input.is_null())
                .then_some("invalid arguments are not refused");
        }
        if input.is_null() {
            Some("valid arguments do not reach the handler")
        } else if !self.is_kept(&self.arguments, input) {
            Some("the arguments change on the way through their Rust type")
        } else if !error.is_null() {
            Some("a valid result is not returned")
        } else if !self.result.is_null() && !self.is_kept(&self.result, &outcome["answer"]) {
            Some("the result changes on the way through its Rust type")
        } else {
            None
        }
    }

    /// Whether `after` is `before`, with nothing added but defaults.
    fn is_kept(&self, before: &Value, after: &Value) -> bool {
        match (before, after) {
            (Value::Object(before), Value::Object(after)) => {
                let is_default = |value| self.defaults.iter().any(|default| self.is_kept(default, value));
                before.keys().all(|key| after.contains_key(key))
                    && after.iter().all(|(key, value)| match before.get(key) {
                        Some(old) => self.is_kept(old, value),
                        None => is_default(value),
                    })
            }
            (Value::Array(before), Value::Array(after)) => {
                before.len() == after.len()
                    && before.iter().zip(after).all(|(old, new)| self.is_kept(old, new))
            }
            // `1` and `1.0` are one number, but two integers that round to one float are not.
            (Value::Number(old), Value::Number(new)) if old.is_f64() != new.is_f64() => {
                let whole = |number: &serde_json::Number| {
                    number.as_i128().or(number.as_f64().map(|float| float as i128))
                };
                old.as_f64() == new.as_f64() && whole(old) == whole(new)
            }
            _ => before == after,
        }
    }
}

/// The value of each `default` in a source.
pub fn defaults(source: &Value) -> Vec<Value> {
    match source {
        Value::Object(map) => {
            map.get("default").cloned().into_iter().chain(map.values().flat_map(defaults)).collect()
        }
        Value::Array(items) => items.iter().flat_map(defaults).collect(),
        _ => Vec::new(),
    }
}

/// The value in a JSON file.
pub fn read_json(path: &Path) -> Value {
    serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap()
}
