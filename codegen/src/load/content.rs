//! The keys that only resources and prompts have.

use toolcat_spec::{Binding, Kind, UriTemplate};

use super::loader::Loader;
use super::reader::{Fields, Reader, one_or_many};
use super::text::check_known;
use crate::model::{Body, Content, Tool, TypeDef};

impl Loader {
    /// Completes a resource or a prompt whose other keys have been read. Its `file` is read later.
    pub(super) fn content(&mut self, fields: &Fields<'_>, tool: &mut Tool) {
        let (reader, types) = (&mut self.reader, &self.types.defs);
        let mut sources = ["text", "file", "http"].into_iter().filter_map(|key| fields.entry(key));
        let first = sources.next();
        if let Some(first) = first.filter(|first| &*first.key != "http") {
            tool.binding = Binding::Static;
            for other in sources.chain(fields.entry("output")) {
                (reader.error(
                    "conflict",
                    other.key_span,
                    format!("`{}` does not go with `{}`", other.key, first.key),
                ))
                .related(first.key_span, "this is the whole answer")
                .help("remove one of the two");
            }
        }
        let arguments = Vec::from_iter(tool.input.all_properties(types).map(|(name, _)| name));
        let completed = one_or_many(fields.get("complete")).iter();
        let completed =
            completed.filter_map(|node| reader.lookup(node, "argument", arguments.iter().copied()));
        let mut content = Content {
            completed: completed.map(|at| arguments[at].to_owned()).collect(),
            ..Content::default()
        };
        if tool.kind == Kind::Resource {
            content.uri = uri(reader, fields, tool, types);
            let implied = if tool.output.is_some() {
                Some("application/json")
            } else {
                fields.get("text").and(Some("text/plain"))
            };
            content.mime_type =
                reader.optional(fields, "mime_type", super::http::media_type).or(implied.map(Into::into));
        }
        let read =
            if tool.kind == Kind::Prompt || content.is_template() { Reader::template } else { Reader::text };
        content.body = reader.optional(fields, "text", read).map(Body::Inline);
        tool.content = content;
        check_placeholders(reader, tool, types);
    }
}

/// Holds that the placeholders of a static text are arguments.
pub(super) fn check_placeholders(reader: &mut Reader, tool: &Tool, types: &[TypeDef]) {
    if let Some(text) = tool.content.template() {
        let arguments = Vec::from_iter(tool.input.all_properties(types).map(|(name, _)| name));
        check_known(reader, text, &arguments, "write `{{` for a plain brace, or name an argument of `input`");
    }
}

/// A URI whose variables are arguments, and that has one for each argument.
fn uri(reader: &mut Reader, fields: &Fields<'_>, tool: &Tool, types: &[TypeDef]) -> Option<String> {
    let node = reader.required(fields, "uri", "library://terms")?;
    let text = reader.string(node)?;
    let template = UriTemplate::parse(&text).map_err(|fault| {
        (reader.error("invalid-value", node.span, format!("this cannot be a resource's URI, as {fault}")))
            .help("write one such as `library://terms` or `library://books/{id}`");
    });
    let template = template.ok()?;
    let arguments = Vec::from_iter(tool.input.all_properties(types));
    for name in template.names() {
        reader.lookup_name(name, node.span, "argument", arguments.iter().map(|(name, _)| *name));
    }
    for (name, schema) in arguments.iter().filter(|(name, _)| template.names().all(|own| own != *name)) {
        (reader.error("conflict", node.span, format!("this URI has no place for the argument `{name}`")))
            .related(schema.key_span.unwrap_or(schema.span), "it is declared here")
            .help(format!(
                "add `{{{name}}}` to it; or remove the argument, and an inherited guard with `without`"
            ));
    }
    Some(text)
}
