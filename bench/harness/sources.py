"""Writes the tools as a user of each contender would."""

import json
from collections.abc import Callable, Iterator
from itertools import groupby

from .tools import Json, Tool

Files = dict[str, str]
"""Texts by their paths in a project."""

LANGUAGES = ["en", "bg", "es", "uk"]
PREFIXES = {"en": "", "bg": "На български: ", "es": "En español: ", "uk": "Українською: "}

OUTPUT_FIELDS = {"total": "How many records match.", "items": "The best matches."}

CATALOG_HEAD = f"""\
format: 1
name: bench
languages: [{", ".join(LANGUAGES)}]
rust: {{integer: i64, number: f64}}
"""

CATALOG = f"""{CATALOG_HEAD}\
defaults: {{concurrency: 64, timeout: 90s}}
limits:
  - {{per: token, concurrent: 512}}
  - {{per: account, rate: 1000000/second}}
"""


def groups(tools: list[Tool]) -> Iterator[tuple[str, list[Tool]]]:
    return ((group, list(members)) for group, members in groupby(tools, lambda tool: tool.group))


def answer(tool: Tool, item: str, total: int) -> str:
    """The body of a tool's handler. `item` is the path of that type in the tool's module."""
    values = {field.name: field.kind.literal for field in tool.item} | {"title": "input.query"}
    fields = ", ".join(f"{name}: {value}" for name, value in values.items())
    return f"{tool.name}::Output {{ total: {total}, items: vec![{tool.name}::{item} {{ {fields} }}] }}"


def text(english: str, indent: int) -> str:
    return "".join(f"\n{' ' * indent}{code}: '{PREFIXES[code]}{english}'" for code in LANGUAGES)


def described(name: str, schema: Json, description: str, indent: int) -> str:
    pad = " " * indent
    keywords = "".join(f"\n{pad}  {keyword}: {json.dumps(value)}" for keyword, value in schema.items())
    return f"\n{pad}{name}:{keywords}\n{pad}  description:{text(description.replace(chr(39), '’'), indent + 4)}"


def manifest(tool: Tool) -> str:
    required = ", ".join(field.name for field in tool.fields if field.required)
    inputs = "".join(described(field.name, field.kind.schema, field.description, 4) for field in tool.fields)
    schemas: list[Json] = [{"type": "integer"}, {"type": "array", "items": {"$ref": "#/$defs/Item"}}]
    outputs = "".join(described(n, s, OUTPUT_FIELDS[n], 4) for n, s in zip(OUTPUT_FIELDS, schemas, strict=True))
    item = "".join(described(field.name, field.kind.schema, field.description, 8) for field in tool.item)
    return f"""\
name: {tool.name}
description:{text(tool.description, 2)}
effect: read
input:
  required: [{required}]
  properties:{inputs}
output:
  required: [total, items]
  properties:{outputs}
  $defs:
    Item:
      required: [{", ".join(field.name for field in tool.item)}]
      properties:{item}
"""


def catalog(tools: list[Tool]) -> Files:
    files = {f"tools/{tool.group}/{tool.name}.yaml": manifest(tool) for tool in tools}
    return {"catalog.yaml": CATALOG, **files}


def handler(tool: Tool, total: int) -> str:
    return f"""
#[toolcat::handler]
async fn {tool.name}(
    _: toolcat::Call<crate::App>,
    input: {tool.name}::Input,
) -> Result<{tool.name}::Output, {tool.name}::Error> {{
    Ok({answer(tool, "output::Item", total)})
}}
"""


def toolcat(tools: list[Tool], totals: dict[str, int]) -> Files:
    files = {f"catalog/{path}": content for path, content in catalog(tools).items()}
    for group, members in groups(tools):
        handlers = (handler(tool, totals.get(tool.name, 1)) for tool in members)
        files[f"src/tools/{group}.rs"] = "use crate::bench::*;\n" + "".join(handlers)
    return files | {"src/tools/mod.rs": modules(tools)}


def modules(tools: list[Tool]) -> str:
    return "".join(f"mod {group};\n" for group, _ in groups(tools))


def derived_types(tool: Tool) -> str:
    def fields(described: dict[str, str], types: list[str]) -> str:
        return "".join(
            f"        /// {doc}\n        pub {name}: {rust},\n"
            for (name, doc), rust in zip(described.items(), types, strict=True)
        )

    inputs = {field.name: field.description for field in tool.fields}
    types = [field.kind.rust if field.required else f"Option<{field.kind.rust}>" for field in tool.fields]
    return f"""
pub mod {tool.name} {{
    #[derive(serde::Deserialize, schemars::JsonSchema)]
    #[allow(dead_code)]
    pub struct Input {{
{fields(inputs, types)}    }}

    #[derive(serde::Serialize, schemars::JsonSchema)]
    pub struct Output {{
{fields(OUTPUT_FIELDS, ["i64", "Vec<Item>"])}    }}

    #[derive(serde::Serialize, schemars::JsonSchema)]
    pub struct Item {{
{fields({field.name: field.description for field in tool.item}, [field.kind.rust for field in tool.item])}    }}
}}
"""


def rmcp_handler(tool: Tool, receiver: str, total: int) -> str:
    return f"""
    #[tool(description = "{tool.description}", annotations(read_only_hint = true))]
    fn {tool.name}({receiver}Parameters(input): Parameters<{tool.name}::Input>) -> Json<{tool.name}::Output> {{
        Json({answer(tool, "Item", total)})
    }}
"""


def rmcp(tools: list[Tool], totals: dict[str, int]) -> Files:
    files = {}
    for group, members in groups(tools):
        handlers = "".join(rmcp_handler(tool, "&self, ", totals.get(tool.name, 1)) for tool in members)
        files[f"src/tools/{group}.rs"] = f"""\
use rmcp::handler::server::wrapper::{{Json, Parameters}};
use rmcp::{{tool, tool_router}};
{"".join(map(derived_types, members))}
#[tool_router(router = {group}, vis = "pub")]
impl crate::Server {{{handlers}}}
"""
    routers = " + ".join(f"crate::Server::{group}()" for group, _ in groups(tools))
    router = f"pub fn router() -> rmcp::handler::server::tool::ToolRouter<crate::Server> {{\n    {routers}\n}}\n"
    return files | {"src/tools/mod.rs": modules(tools) + router}


def rmcp_library(tools: list[Tool], totals: dict[str, int]) -> str:
    """A crate of tools. They are free functions, as the server's type is another crate's."""
    return f"""\
use rmcp::handler::server::wrapper::{{Json, Parameters}};
use rmcp::tool;
{"".join(derived_types(tool) + rmcp_handler(tool, "", totals.get(tool.name, 1)) for tool in tools)}
pub fn add(router: server::Router) -> server::Router {{
    router{"".join(f".with_route(({tool.name}_tool_attr(), {tool.name}))" for tool in tools)}
}}
"""


def tower_mcp_module(tools: list[Tool], totals: dict[str, int]) -> str:
    builders = "".join(
        f"""
fn {tool.name}() -> Tool {{
    ToolBuilder::new("{tool.name}")
        .description("{tool.description}")
        .read_only()
        .output_schema_for::<{tool.name}::Output>()
        .handler(|input: {tool.name}::Input| async move {{
            CallToolResult::from_serialize(&{answer(tool, "Item", totals.get(tool.name, 1))})
        }})
        .build()
}}
"""
        for tool in tools
    )
    return f"""\
use tower_mcp::{{CallToolResult, McpRouter, Tool, ToolBuilder}};
{"".join(map(derived_types, tools))}{builders}
pub fn add(router: McpRouter) -> McpRouter {{
    router{"".join(f".tool({tool.name}())" for tool in tools)}
}}
"""


def tower_mcp(tools: list[Tool], totals: dict[str, int]) -> Files:
    files = {f"src/tools/{group}.rs": tower_mcp_module(members, totals) for group, members in groups(tools)}
    steps = "".join(f"    let router = {group}::add(router);\n" for group, _ in groups(tools))
    add = f"pub fn add(router: tower_mcp::McpRouter) -> tower_mcp::McpRouter {{\n{steps}    router\n}}\n"
    return files | {"src/tools/mod.rs": modules(tools) + add}


WRITERS: dict[str, Callable[[list[Tool], dict[str, int]], Files]] = {
    "toolcat": toolcat,
    "rmcp": rmcp,
    "tower-mcp": tower_mcp,
    "floor": lambda _tools, _totals: {},
}
"""Each takes the tools, and the `total` that a handler returns where that is not 1."""
