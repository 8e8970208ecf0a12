//! The document's own examples, as those of a tool. The trial drops any that do not fit its schemas.

use toolcat_codegen::internal::json::Json;

use super::document::{Document, items, text};

const MAX_EXAMPLES: usize = 3;
/// The most bytes of an example's input, and of its output. A longer one teaches no more.
const MAX_BYTES: usize = 1_000;

/// An example's title and its value.
pub type Example<'a> = (Option<&'a str>, &'a Json);

type Arguments<'a> = Vec<(String, &'a Json)>;

/// What a document gives as examples of one request.
#[derive(Default)]
pub struct Samples<'a> {
    /// A value for each argument of a parameter that has one.
    pub parameters: Arguments<'a>,
    /// The arguments of each example of the body.
    pub bodies: Vec<(Option<&'a str>, Arguments<'a>)>,
}

/// Those of a parameter or a media type, or else those of its schema.
pub fn of<'a>(document: &Document<'a>, holder: &'a Json) -> Vec<Example<'a>> {
    let named = document.entries(holder, "examples").iter().filter_map(|(_, example)| {
        let example = document.resolved(example).ok()?;
        Some((text(example, "summary"), example.get("value")?))
    });
    let schemas = [holder.get("schema"), document.get(holder, "schema").ok()].into_iter().flatten();
    let mut in_schema = schemas.filter_map(|it| it.get("example").or(items(it, "examples").first()));
    let mut found = Vec::from_iter(holder.get("example").map(|value| (None, value)).into_iter().chain(named));
    if found.is_empty() {
        found.extend(in_schema.next().map(|value| (None, value)));
    }
    found
}

impl Samples<'_> {
    /// A manifest's `examples`. `output` goes with the first, if there is no other that it might answer.
    pub fn examples(mut self, input: Option<&Json>, output: Option<Json>) -> Option<Json> {
        let is_short = |value: &Json| value.to_string().len() <= MAX_BYTES;
        let input = input.unwrap_or(&Json::Null);
        let mut output = output.filter(|output| self.bodies.len() < 2 && is_short(output));
        if self.bodies.is_empty() && (!self.parameters.is_empty() || output.is_some()) {
            self.bodies.push((None, Vec::new()));
        }
        let examples = self.bodies.iter().filter_map(|(title, body)| {
            let mut given = Json::Object(Vec::new());
            for name in items(input, "required").iter().filter_map(Json::as_str) {
                let sample = self.parameters.iter().chain(body).find(|sample| sample.0 == name);
                given.set(
                    name,
                    sample
                        .map(|it| it.1.clone())
                        .or_else(|| filler(name, input.get("properties")?.get(name)?))?,
                );
            }
            // Optional parameters may exclude each other, so one is shown.
            let optional = self.parameters.iter().find(|sample| given.get(&sample.0).is_none());
            optional.into_iter().chain(body).for_each(|(name, value)| given.set(name, (*value).clone()));
            let given = Some(given).filter(is_short)?;
            let keys = [("title", title.map(Json::from)), ("input", Some(given)), ("output", output.take())];
            Some(Json::object(keys.into_iter().filter_map(|(key, value)| Some((key, value?)))))
        });
        Some(Json::array(examples.take(MAX_EXAMPLES))).filter(|all| !all.items().is_empty())
    }
}

/// What stands for a required argument that has no example. A text is its name in capitals.
fn filler(name: &str, schema: &Json) -> Option<Json> {
    let listed =
        items(schema, "examples").first().or(schema.get("default")).or(items(schema, "enum").first());
    listed.cloned().or_else(|| match text(schema, "type")? {
        "string" => Some(name.to_uppercase().into()),
        "integer" | "number" => Some(1.into()),
        _ => None,
    })
}
