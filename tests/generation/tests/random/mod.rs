//! Any catalog that passes `check` compiles without a warning, and its types hold every valid value.
//!
//! `TOOLCAT_SEED=n` tries other catalogs.

mod schemas;
mod values;

use std::fmt::Write as _;

use fastrand::Rng;
use toolcat::serde_json::{from_str, json};
use toolcat::{Map, Number, Value};
use toolcat_codegen::internal::emit::rust::outline;
use toolcat_codegen::internal::load_texts;
use toolcat_codegen::internal::model::Catalog;
use toolcat_codegen::internal::schema::{Direction, enforced};
use toolcat_spec::validation;
use toolcat_test_support::Scratch;

use self::schemas::{Schemas, text};
use self::values::Values;

const TOOLS: usize = 100;
const TRIES_PER_TOOL: usize = 150;
const TYPE_NAMES: [&str; 10] =
    ["A", "a", "Option", "Some", "Box", "String", "Self", "user_id", "userId", "Тип"];
const TOOL_NAMES: [&str; 10] = ["types", "errors", "mod", "self", "main", "std", "1st", "a.b", "a-b", "a_b"];

/// Calls each tool with the arguments in `calls.jsonl`, and prints what its handler was given.
const MAIN: &str = r#"
#![deny(missing_docs)]
//! Returns each input as it was decoded.

use toolcat::serde_json::{Value, from_str, from_value, to_value};

toolcat::include_catalog!("random");

struct App;

/// Serves the calls.
#[tokio::main]
pub async fn main() {
    let client = random::server(App).build().unwrap().client();
    for line in std::fs::read_to_string("calls.jsonl").unwrap().lines() {
        let (tool, arguments): (String, Value) = from_str(line).unwrap();
        println!("{}", client.call(&tool, arguments).await.unwrap().text());
    }
}

macro_rules! echo {
    ($function:ident, $tool:ident) => {
        #[toolcat::handler]
        async fn $function(
            _: toolcat::Call<App>,
            input: random::$tool::Input,
        ) -> Result<random::$tool::Output, random::$tool::Error> {
            let value = to_value(&input)?;
            assert_eq!(to_value(from_value::<random::$tool::Input>(value.clone())?)?, value);
            Ok(value.to_string().into())
        }
    };
}
"#;

/// A catalog's files, as JSON, which is also YAML.
#[derive(Clone)]
struct Draft {
    types: Map<String, Value>,
    tools: Vec<Value>,
}

impl Draft {
    /// Draws each part again until the catalog passes, as a random default or reference may not.
    fn random(rng: &mut Rng) -> Self {
        let types = TYPE_NAMES.into_iter().map(|name| (name.to_owned(), json!({}))).collect();
        let mut draft = Self { types, tools: Vec::new() };
        for (at, name) in TYPE_NAMES.into_iter().enumerate() {
            draft = draft.first_that_passes(|draft| {
                let mut schemas = Schemas { rng, types: &draft.types };
                draft.types[name] = if at % 2 == 0 { schemas.object(1) } else { schemas.any(2) };
            });
        }
        let tool = |at: usize| {
            let name = TOOL_NAMES.get(at).map_or_else(|| format!("tool{at}"), |name| (*name).to_owned());
            let mut alone = draft.first_that_passes(|draft| {
                let input = Schemas { rng, types: &draft.types }.object(2);
                let schemas = if at.is_multiple_of(3) { "exact" } else { "implied" };
                draft.tools.push(
                    json!({"name": name, "description": text(rng), "schemas": schemas, "input": input}),
                );
            });
            alone.tools.remove(0)
        };
        draft.tools = (0..TOOLS).map(tool).collect();
        draft
    }

    fn first_that_passes(&self, mut change: impl FnMut(&mut Self)) -> Self {
        let mut attempts = (0..200).map(|_| {
            let mut draft = self.clone();
            change(&mut draft);
            draft
        });
        attempts.find(|draft| load_texts(&draft.files()).is_ok()).expect("some random change passes")
    }

    /// Adds tools whose types go deeper than rustc can follow: along a chain, and around a ring.
    fn add_deep_tools(&mut self) {
        for (shape, length, last) in [("chain", 70, "A"), ("lists", 40, "A"), ("ring", 40, "ring0")] {
            for at in 0..length {
                let next = if at + 1 == length { last.to_owned() } else { format!("{shape}{}", at + 1) };
                let next = json!({"$ref": next});
                let next = if shape == "lists" { json!({"type": "array", "items": next}) } else { next };
                self.types
                    .insert(format!("{shape}{at}"), json!({"type": "object", "properties": {"next": next}}));
            }
            let starts: Map<_, _> = (0..length)
                .rev()
                .map(|at| (format!("from{at}"), json!({"$ref": format!("{shape}{at}")})))
                .collect();
            let input = json!({"type": "object", "properties": starts});
            self.tools.push(json!({"name": shape, "description": "Goes deep.", "input": input}));
        }
    }

    fn files(&self) -> Vec<(String, String)> {
        let rust = json!({"derive": ["Copy", "Default", "Hash", "Ord"]});
        let catalog =
            json!({"format": 1, "name": "random", "arguments": "strict", "rust": rust, "types": self.types});
        let tools =
            self.tools.iter().enumerate().map(|(at, tool)| (format!("tools/{at}.yaml"), format!("{tool:#}")));
        tools.chain([("catalog.yaml".to_owned(), format!("{catalog:#}"))]).collect()
    }

    /// Distinct valid arguments, each with its tool's name.
    fn calls(&self, catalog: &Catalog, rng: &mut Rng) -> Vec<(String, Value)> {
        let mut calls = Vec::new();
        for tool in &catalog.tools {
            let validator =
                validation::compile(&enforced(catalog, &tool.input, Direction::Input).to_value()).unwrap();
            let manifest = self.tools.iter().find(|manifest| manifest["name"] == *tool.name).unwrap();
            let start = calls.len();
            for _ in 0..TRIES_PER_TOOL {
                let call =
                    (tool.name.clone(), Values { rng, types: &self.types }.near(&manifest["input"], 6));
                if call.1.is_object() && validator.is_valid(&call.1) && !calls[start..].contains(&call) {
                    calls.push(call);
                }
            }
        }
        calls
    }
}

/// Whether all that was sent came back. Defaults may have been added.
fn is_kept(sent: &Value, returned: &Value) -> bool {
    match (sent, returned) {
        (Value::Number(sent), Value::Number(returned)) => Number::from(sent) == Number::from(returned),
        (Value::Array(sent), Value::Array(returned)) => {
            sent.len() == returned.len() && sent.iter().zip(returned).all(|(a, b)| is_kept(a, b))
        }
        (Value::Object(sent), Value::Object(returned)) => {
            sent.iter().all(|(key, sent)| returned.get(key).is_some_and(|returned| is_kept(sent, returned)))
        }
        _ => sent == returned,
    }
}

#[test]
fn random_schemas_and_names_compile_and_lose_nothing() {
    let mut rng = Rng::with_seed(std::env::var("TOOLCAT_SEED").map_or(1, |seed| seed.parse().unwrap()));
    let mut draft = Draft::random(&mut rng);
    draft.add_deep_tools();
    let catalog = load_texts(&draft.files()).unwrap_or_else(|report| panic!("{report}")).catalog;
    let calls = draft.calls(&catalog, &mut rng);
    assert!(calls.len() > 10 * TOOLS, "only {} calls are valid", calls.len());

    let project = Scratch::new("random");
    project.write("build.rs", "fn main() { toolcat_codegen::Build::new(\"catalog\").run(); }");
    for (path, text) in draft.files() {
        project.write(&format!("catalog/{path}"), text);
    }
    let mut main = MAIN.to_owned();
    for (at, (_, module)) in outline(&catalog).tools.iter().enumerate() {
        writeln!(main, "echo!(echo{at}, {module});").unwrap();
    }
    project.write("src/lib.rs", main).write("src/main.rs", "fn main() { scratch_random::main() }");
    project.write("calls.jsonl", calls.iter().map(|call| format!("{}\n", json!(call))).collect::<String>());

    let answers = project.cargo(&["run", "--quiet"]).assert_success().stdout.clone();
    assert_eq!(answers.lines().count(), calls.len());
    let mut losses: Vec<_> = calls.iter().zip(answers.lines()).collect();
    losses.retain(|((_, sent), answer)| {
        let returned: Value = from_str(answer).unwrap();
        returned.get("error_code").is_some() || !is_kept(sent, &returned)
    });
    losses.dedup_by_key(|loss| &loss.0.0);
    let losses: Vec<_> =
        losses.iter().map(|((tool, sent), answer)| format!("{tool}: {sent}\n  {answer}")).collect();
    assert!(losses.is_empty(), "{}", losses.join("\n"));

    project.assert_no_warnings();
    let doctests = project.cargo(&["test", "--doc"]).assert_success().stdout.clone();
    assert!(doctests.contains("running 0 tests"), "{doctests}");
}
