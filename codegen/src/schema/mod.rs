//! A tool's schemas as JSON: those that clients get, and those that the server enforces.

mod envelope;
mod flatten;
mod form;
mod portable;
mod writer;

use envelope::Envelope;
pub use form::{form, form_field};
use toolcat_spec::Binding;
use writer::{Style, Writer};

use crate::json::Json;
use crate::model::{Catalog, Schema, Tool};

/// Which way a value travels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// From the client: objects are closed, and only the asserted formats count.
    Input,
    /// To the client: every format counts, as the client may check any of them.
    Output,
}

/// Any schema of the catalog as the server enforces it, for `toolcat_spec::validation::compile`.
pub fn enforced(catalog: &Catalog, schema: &Schema, direction: Direction) -> Json {
    let input = direction == Direction::Input;
    let style = Style { language: None, closed: input, all_formats: !input, identifiers: false };
    Writer::new(&catalog.types, style).with_definitions(schema, 0..0)
}

/// What a tool's success value must fit, so that it also fits the published schema.
pub fn enforced_output(catalog: &Catalog, tool: &Tool) -> Option<Json> {
    let output = tool.output.as_ref()?;
    let mut json = enforced(catalog, output, Direction::Output);
    if tool.kind.is_tool() {
        Envelope::new(catalog, tool, output).guard(&mut json);
    }
    Some(json)
}

/// Any schema of the catalog with its texts, for the Rust type that it gives.
pub(crate) fn described(catalog: &Catalog, schema: &Schema, direction: Direction) -> Json {
    let closed = direction == Direction::Input;
    Writer::new(&catalog.types, Style { language: Some(0), closed, all_formats: true, identifiers: false })
        .inlined(schema)
}

/// A tool's `inputSchema`.
pub fn published_input(catalog: &Catalog, tool: &Tool, language: usize) -> Json {
    let as_written = tool.published_as_written;
    let style =
        Style { language: Some(language), closed: !as_written, all_formats: true, identifiers: as_written };
    let writer = Writer::new(&catalog.types, style);
    if as_written {
        return writer.with_definitions(&tool.input, tool.input_types.clone());
    }
    let mut json = flatten::flat_root(writer.inlined(&tool.input));
    if !tool.input.states_extra_keys()
        && json.get("properties").is_some_and(|listed| listed.entries().is_empty())
    {
        json.remove("additionalProperties");
    }
    portable::rewrite(&mut json);
    json
}

/// A tool's `outputSchema`, which accepts its success value, the error object and its notices.
pub fn published_output(catalog: &Catalog, tool: &Tool, language: usize) -> Option<Json> {
    let output = tool.output.as_ref()?;
    let style = Style { language: Some(language), closed: false, all_formats: true, identifiers: false };
    let (envelope, success) =
        (Envelope::new(catalog, tool, output), Writer::new(&catalog.types, style).inlined(output));
    let is_tolerant = matches!(&tool.binding, Binding::Http(http) if !catalog.backends[http.backend].strict);
    let mut json = envelope.around(success);
    if is_tolerant || tool.limits.max_result.is_some() {
        envelope.loosen(&mut json);
    }
    Some(json)
}
