//! Answers that come from a tool's examples or its schema.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::OnceLock;

use serde_json::{Map, Value, json};
use toolcat::{Call, Failure, Reply, ServerBuilder};
use toolcat_codegen::internal::json::Json;
use toolcat_codegen::internal::model::{Catalog, Example, Tool};
use toolcat_codegen::internal::{emit, sample};
use toolcat_spec::PagingBy;

pub fn server(catalog: Catalog) -> ServerBuilder {
    let bundle = emit::bundle(&catalog);
    let mock = Mock { made: catalog.tools.iter().map(|_| OnceLock::new()).collect(), catalog };
    ServerBuilder::from_fn(bundle, move |call, arguments| std::future::ready(mock.answer(&call, &arguments)))
        .without_guards()
}

struct Mock {
    catalog: Catalog,
    /// For each tool, the value made from its output schema.
    made: Vec<OnceLock<Option<Json>>>,
}

impl Mock {
    fn answer(&self, call: &Call, arguments: &Value) -> Result<Reply, Failure> {
        let at = self.catalog.tools.binary_search_by(|tool| tool.name.as_str().cmp(call.tool()));
        let at = at.map_err(|_| Failure::Internal("the catalog lacks this tool".into()))?;
        let tool = &self.catalog.tools[at];
        if let Some(owner) = tool.owner.as_ref().and_then(|name| self.catalog.tool_position(name)) {
            return Ok(Reply::Structured(completions(&self.catalog.tools[owner], arguments)));
        }
        call.report_work(1);
        let output = closest_example(tool, arguments).and_then(|example| example.output.as_ref());
        if tool.output.is_none() {
            let text = output.and_then(Json::as_str);
            return Ok(Reply::Content(
                text.map_or_else(|| format!("A mock answer of {}.", tool.name), str::to_owned).into(),
            ));
        }
        let output =
            output.or_else(|| self.made[at].get_or_init(|| sample::output(&self.catalog, tool)).as_ref());
        let unmade = || {
            Failure::Internal("no value could be made for the output schema: give the tool an example".into())
        };
        let mut output = output.ok_or_else(unmade)?.clone();
        end_paging(tool, arguments, &mut output);
        Ok(Reply::Structured(output.to_value()))
    }
}

/// The values that the examples give an argument, if they start with what has been typed.
fn completions(owner: &Tool, request: &Value) -> Value {
    let [name, typed] = ["argument", "value"].map(|key| request[key].as_str().unwrap_or_default());
    let text = |value: &Json| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let values = owner.examples.iter().filter_map(|example| example.input.get(name)).map(text);
    let values = values.filter(|value| value.to_lowercase().starts_with(&typed.to_lowercase()));
    json!({"values": BTreeSet::from_iter(values)})
}

/// The page that a cursor asks for is the last, or a client that pages would never stop.
fn end_paging(tool: &Tool, arguments: &Value, output: &mut Json) {
    let by_cursor = tool.limits.paging.as_ref().filter(|paging| paging.by == PagingBy::Cursor);
    if let Some(paging) = by_cursor.filter(|paging| arguments.get(&paging.position_argument).is_some()) {
        output.remove(&paging.more_field);
    }
}

/// The example whose input the arguments repeat, the fullest first. Failing that, the first with an output.
fn closest_example<'a>(tool: &'a Tool, arguments: &Value) -> Option<&'a Example> {
    let is_repeated = |example: &&Example| {
        let mut entries = example.input.entries().iter();
        entries
            .all(|(name, value)| arguments.get(name).is_some_and(|sent| are_equal(sent, &value.to_value())))
    };
    let answered = || tool.examples.iter().filter(|example| example.output.is_some());
    let fullest = answered().filter(is_repeated).min_by_key(|example| Reverse(example.input.entries().len()));
    fullest.or_else(|| answered().next())
}

/// As in JSON Schema, where 5 equals 5.0.
fn are_equal(a: &Value, b: &Value) -> bool {
    let holds =
        |all: &Map<String, Value>, (name, value)| all.get(name).is_some_and(|other| are_equal(value, other));
    match (a, b) {
        (Value::Number(a), Value::Number(b)) if a.is_f64() || b.is_f64() => a.as_f64() == b.as_f64(),
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| are_equal(a, b))
        }
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len() && a.iter().all(|entry: (&String, _)| holds(b, entry))
        }
        _ => a == b,
    }
}
