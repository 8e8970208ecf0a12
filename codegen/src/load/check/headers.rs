//! MCP's rules for `x-mcp-header`. Clients drop a tool that breaks them.

use std::collections::HashSet;

use toolcat_spec::http::is_header_name;

use crate::load::reader::Reader;
use crate::load::schema::Places;
use crate::model::{Catalog, JsonType, Schema};

pub(super) fn check(reader: &mut Reader, catalog: &Catalog, places: &Places, input: &Schema) {
    let mut names = HashSet::new();
    let mut seen = HashSet::new();
    // Each schema comes with whether the way to it leads through `properties` alone.
    let mut next = vec![(input, true)];
    while let Some((schema, plain_way)) = next.pop() {
        next.extend(schema.children().map(|(keyword, child)| (child, plain_way && keyword == "properties")));
        next.extend(
            schema.reference().filter(|id| seen.insert(*id)).map(|id| (&catalog.type_def(id).schema, false)),
        );
        let Some(value) = schema.value("x-mcp-header") else { continue };
        let name = value.as_str().filter(|name| is_header_name(name));
        let problem = match (name, schema.types().as_deref()) {
            (None, _) => "its value must be a header name, such as `Region`",
            _ if !plain_way => "it must be on a property that `properties` alone leads to, with no `$ref`",
            (Some(name), _) if !names.insert(name.to_ascii_lowercase()) => {
                "each header name can be used once, in any letter case"
            }
            (_, Some([JsonType::String | JsonType::Integer | JsonType::Boolean])) => continue,
            _ => "the property's type must be `string`, `integer` or `boolean`",
        };
        let span = places.of(schema, "x-mcp-header");
        reader
            .error("invalid-header", span, "clients would drop the tool for this `x-mcp-header`")
            .help(problem);
    }
}
