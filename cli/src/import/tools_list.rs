//! Reads the tools of a saved `tools/list` answer.

use toolcat_codegen::internal::json::Json;
use toolcat_codegen::internal::report::Diagnostic;
use toolcat_spec::Effect;

use super::bounds::HOW_TO_SHRINK;
use super::source_file::SourceFile;
use super::tool::SourceTool;
use crate::console;
use crate::failure::Outcome;

/// The keys that lead to the tools in a bare array, a result and a JSON-RPC response.
const SHAPES: [&[&str]; 3] = [&[], &["tools"], &["result", "tools"]];

const MAX_TOOLS: usize = 50_000;

const HINTS: [&str; 4] = ["readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"];

/// Reads the result of `tools/list`, the whole JSON-RPC response, or a bare array of tools. A source
/// that `has_others`, such as prompts, need have none.
pub fn read(file: &SourceFile, document: &Json, has_others: bool) -> Outcome<Vec<SourceTool>> {
    let under = |keys: &[&str]| keys.iter().try_fold(document, |value, key| value.get(key));
    if has_others && SHAPES.into_iter().all(|keys| under(keys).is_none_or(|it| it.items().is_empty())) {
        return Ok(Vec::new());
    }
    let Some(keys) = SHAPES.into_iter().find(|keys| matches!(under(keys), Some(Json::Array(_)))) else {
        let message = match under(&["error", "message"]).and_then(Json::as_str) {
            Some(cause) => format!("the server answered with an error, not with tools: {cause}"),
            None => "there is no list of tools here".to_owned(),
        };
        let mut error = Diagnostic::error("not-a-tool-list", file.span_of(&[]), message);
        error.help(r#"give an OpenAPI document, or the result of `tools/list`: `{"tools": [{"name": …}]}`"#);
        return Err(file.refuse(vec![error]));
    };
    let items = under(keys).map_or(&[][..], Json::items);
    if !(1..=MAX_TOOLS).contains(&items.len()) {
        let message = format!("this list has {} tools, and an import takes 1 to {MAX_TOOLS}", items.len());
        let mut error = Diagnostic::error("not-a-tool-list", file.span_of(keys), message);
        if !items.is_empty() {
            error.help(HOW_TO_SHRINK);
        }
        return Err(file.refuse(vec![error]));
    }

    let tools: Vec<_> = items.iter().map(tool).collect();
    if tools.iter().any(Result::is_err) {
        let errors = tools.into_iter().zip(file.item_spans(keys));
        let errors =
            errors.filter_map(|(tool, span)| Some(Diagnostic::error("invalid-tool", span, tool.err()?)));
        return Err(file.refuse(errors.collect()));
    }
    let result = keys.split_last().and_then(|(_, keys)| under(keys));
    if result.and_then(|result| result.get("nextCursor")?.as_str()).is_some() {
        console::warning("this is one page of a longer list: import the page after its `nextCursor` too");
    }
    Ok(tools.into_iter().flatten().collect())
}

fn tool(source: &Json) -> Result<SourceTool, String> {
    if !matches!(source, Json::Object(_)) {
        return Err("a tool must be an object".to_owned());
    }
    let mut tool = SourceTool {
        name: String::new(),
        title: None,
        description: None,
        effect: None,
        input: None,
        output: None,
        extras: Vec::new(),
        dropped: Vec::new(),
    };
    let mut seen = Vec::new();
    // Some clients save an absent field as null.
    for (key, value) in source.entries().iter().filter(|entry| entry.1 != Json::Null) {
        let field = match folded(key).as_str() {
            "parameters" if source.get("inputSchema").is_none() => "inputschema".to_owned(),
            field => field.to_owned(),
        };
        let text = || value.as_str().filter(|text| !text.trim().is_empty()).map(str::to_owned);
        match (field.as_str(), value) {
            ("name", Json::String(name)) => tool.name = name.clone(),
            ("title", Json::String(_)) => tool.title = text(),
            ("description", Json::String(_)) => tool.description = text(),
            ("inputschema", Json::Object(_) | Json::Bool(_)) => tool.input = Some(value.clone()),
            ("outputschema", Json::Object(_) | Json::Bool(_)) => tool.output = Some(value.clone()),
            ("annotations", Json::Object(entries)) => annotate(&mut tool, entries),
            ("icons", Json::Array(_)) => tool.extras.push(("icons".to_owned(), value.clone())),
            ("meta", Json::Object(_)) => tool.extras.push(("_meta".to_owned(), value.clone())),
            ("name" | "description", _) => return Err(format!("this tool's `{key}` must be a string")),
            ("inputschema" | "outputschema", _) => {
                return Err(format!("this tool's `{key}` must be an object"));
            }
            _ => {
                tool.dropped.push(key.clone());
                continue;
            }
        }
        if seen.contains(&field) {
            return Err(format!("this tool has `{key}` twice, in different spellings"));
        }
        seen.push(field);
    }
    if tool.name.trim().is_empty() {
        return Err("this tool has no `name`".to_owned());
    }
    Ok(tool)
}

/// Takes the tool's effect from its annotations, and keeps those that the effect does not stand for.
fn annotate(tool: &mut SourceTool, entries: &[(String, Json)]) {
    let mut kept = Json::Object(Vec::new());
    for (key, value) in entries.iter().filter(|entry| entry.1 != Json::Null) {
        match (HINTS.into_iter().find(|hint| folded(hint) == folded(key)), value) {
            (Some(hint), Json::Bool(_)) => kept.set(hint, value.clone()),
            (None, _) if key != "title" || value.as_str().is_some() => kept.set(key, value.clone()),
            _ => tool.dropped.push(format!("annotations.{key}")),
        }
    }
    let read_only = kept.remove("readOnlyHint");
    tool.effect = if read_only == Some(Json::Bool(true)) {
        Some(Effect::Read)
    } else {
        match kept.remove("destructiveHint") {
            Some(Json::Bool(false)) => Some(Effect::Write),
            destructive => destructive.or(read_only).map(|_| Effect::Destructive),
        }
    };
    if !kept.entries().is_empty() {
        tool.extras.push(("annotations".to_owned(), kept));
    }
}

/// SDKs save `inputSchema` as `input_schema` or `InputSchema`, and `_meta` as `meta`.
fn folded(key: &str) -> String {
    key.to_ascii_lowercase().replace(['_', '-', ' '], "")
}
