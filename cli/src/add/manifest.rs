//! The manifests that `init` and `add` start with, in each of a catalog's languages.

use toolcat_codegen::internal::json::Json;
use toolcat_codegen::internal::load::FORMAT;
use toolcat_codegen::internal::model::{Catalog, Tool};
use toolcat_spec::UriTemplate;

use crate::editor_schema::directive;
use crate::yaml_text::{block, flow};

pub const GREET_PATH: &str = "tools/greet.yaml";

/// The languages of each [`Phrase`]. The translations are model-written.
const LANGUAGES: [&str; 4] = ["en", "bg", "es", "uk"];

type Phrase = [&'static str; LANGUAGES.len()];

const GREETS: Phrase = [
    "Greets a person by name.",
    "Поздравява човек по име.",
    "Saluda a una persona por su nombre.",
    "Вітає людину на ім’я.",
];
const WHOM: Phrase = ["Whom to greet.", "Кого да поздрави.", "A quién saludar.", "Кого привітати."];
const DESCRIBE_TOOL: Phrase = [
    "TODO: say what the tool does, and when to call it.",
    "TODO: опишете какво прави инструментът и кога да се извиква.",
    "TODO: describa qué hace la herramienta y cuándo llamarla.",
    "TODO: опишіть, що робить інструмент і коли його викликати.",
];
const DESCRIBE_ARGUMENT: Phrase = [
    "TODO: describe this argument.",
    "TODO: опишете този аргумент.",
    "TODO: describa este argumento.",
    "TODO: опишіть цей аргумент.",
];
const DESCRIBE_CONTENT: Phrase = [
    "TODO: say what it holds, and when to use it.",
    "TODO: опишете какво съдържа и кога да се използва.",
    "TODO: describa qué contiene y cuándo usarlo.",
    "TODO: опишіть, що тут міститься і коли це використовувати.",
];
const WRITE_TEXT: Phrase =
    ["TODO: write the text.", "TODO: напишете текста.", "TODO: escriba el texto.", "TODO: напишіть текст."];

fn description(catalog: &Catalog, phrase: Phrase, indent: usize) -> String {
    lines(catalog, "description", phrase, indent)
}

/// The lines of a key with a text. English stands in for a language that the phrase lacks.
fn lines(catalog: &Catalog, key: &str, phrase: Phrase, indent: usize) -> String {
    let in_language = |code: &str| {
        let known = LANGUAGES.iter().position(|known| code.split('-').next() == Some(known));
        Json::from(phrase[known.unwrap_or(0)])
    };
    let text = match &catalog.locales[..] {
        [only] => return block(&[(key.into(), in_language(&only.code))], indent),
        all => all.iter().map(|locale| (locale.code.clone(), in_language(&locale.code))),
    };
    format!("{:indent$}{key}:\n{}", "", block(&Vec::from_iter(text), indent + 2))
}

pub fn starter_catalog(name: &str, languages: &[String]) -> String {
    let languages = match languages {
        [] => "[en]  # docs come in each of these, such as [en, bg, es, uk]".to_owned(),
        _ => flow(&Json::array(languages.iter().map(|code| code.trim()))),
    };
    format!(
        "{}\nformat: {FORMAT}\nname: {}\nlanguages: {languages}\ndefaults: {{concurrency: 4, timeout: 30s}}\n",
        directive("catalog.yaml"),
        flow(&name.into()),
    )
}

pub fn greet(catalog: &Catalog) -> String {
    let (directive, about, whom) =
        (directive(GREET_PATH), description(catalog, GREETS, 0), description(catalog, WHOM, 6));
    format!(
        "{directive}
name: greet
{about}effect: read
rate: 30/minute
input:
  required: [name]
  properties:
    name:
      type: string
      minLength: 1
      maxLength: 100
{whom}output:
  required: [greeting]
  properties:
    greeting: {{type: string}}
examples:
  - input: {{name: Ada}}
    output: {{greeting: \"Hello, Ada!\"}}
"
    )
}

/// Whether a tool can take a text and answer with it, as nothing that it inherits adds to its schemas.
pub fn is_plain(tool: &Tool) -> bool {
    tool.kind.is_tool() && tool.guards.is_empty() && tool.limits.paging.is_none()
}

/// A manifest for a tool that has only what it inherits so far. `more` is further lines.
pub fn new_tool(catalog: &Catalog, tool: &Tool, effect: Option<&str>, more: &str) -> String {
    let effect = effect.or(tool.key_span("effect").is_none().then_some("destructive"));
    let effect = effect.map(|it| format!("effect: {it}  # read, write or destructive\n")).unwrap_or_default();
    let example =
        if is_plain(tool) { "examples:\n  - input: {text: Hello}\n    output: {text: Hello}\n" } else { "" };
    let (directive, name) = (directive(&tool.manifest), flow(&tool.name.as_str().into()));
    let (about, argument) =
        (description(catalog, DESCRIBE_TOOL, 0), description(catalog, DESCRIBE_ARGUMENT, 6));
    format!(
        "{directive}
name: {name}
{about}{effect}{more}input:
  required: [text]
  properties:
    text:
      type: string
      maxLength: 1000
{argument}output:
  required: [text]
  properties:
    text: {{type: string}}
{example}"
    )
}

/// A resource's `uri`, and an argument for each of its variables. With a catalog, they are described.
pub fn address(uri: &str, catalog: Option<&Catalog>) -> String {
    let mut text = format!("uri: {}\n", flow(&uri.into()));
    let Some(template) = UriTemplate::parse(uri).ok().filter(|_| uri.contains('{')) else { return text };
    let required = Vec::from_iter(template.required_names());
    let required = (!required.is_empty()).then(|| format!("  required: {}\n", flow(&Json::array(required))));
    text += &format!("input:\n{}  properties:\n", required.unwrap_or_default());
    for name in template.names() {
        text += &format!("    {}:\n      type: string\n", flow(&name.into()));
        text.extend(catalog.map(|catalog| description(catalog, DESCRIBE_ARGUMENT, 6)));
    }
    text
}

/// Like [`new_tool`] for a resource or a prompt. Only a template of URIs needs a handler, and so `more`.
pub fn new_content(catalog: &Catalog, tool: &Tool, more: &str) -> String {
    let (directive, name) = (directive(&tool.manifest), flow(&tool.wire_name().into()));
    let about = description(catalog, DESCRIBE_CONTENT, 0);
    let address = tool.content.uri.as_ref().map(|uri| address(uri, Some(catalog))).unwrap_or_default();
    let body = if tool.content.is_template() {
        more.replace("POST", "GET")
    } else {
        lines(catalog, "text", WRITE_TEXT, 0)
    };
    format!("{directive}\nname: {name}\n{about}{address}{body}")
}
