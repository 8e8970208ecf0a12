"""toolcat against its peers. Each row is measured for every contender in turn."""

import sys
from collections.abc import Callable, Iterator

from . import serving
from .project import Project
from .table import PEERS, Row
from .tools import Tool

CONTENDERS = ["toolcat", *PEERS]
EDITS = 3
LOAD_ROUNDS = 3
LOAD_SECONDS = 3
STARTS = 21


def progress(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def builds(tools: list[Tool], repeats: int) -> Iterator[Row]:
    projects = [Project(name, tools) for name in CONTENDERS]

    def measured(row: Row, count: int, measure: Callable[[Project, int], float]) -> Row:
        for number in range(count):
            for project in projects:
                row.add(project.name, measure(project, number))
                progress(f"{row.key}: {project.name} {row.samples[project.name][-1]:.2f} s")
        return row

    yield measured(Row("build_cold", "Cold debug build", "s", 1.3), repeats, lambda p, _: p.cold())
    yield measured(Row("build_debug", "Debug build", "s", 4), repeats, lambda p, _: p.own_crate("build"))
    yield measured(Row("edit_handler", "Rebuild after a handler edit", "s", 4), EDITS, Project.edit_handler)
    for project in projects:
        project.restore()
    yield measured(Row("edit_manifest", "Rebuild after adding a field", "s", 4), EDITS, Project.add_field)
    for project in projects:
        project.edit(tools, {})
    yield measured(Row("check", "cargo check", "s", 3), repeats, lambda p, _: p.own_crate("check"))
    release = Row("build_release", "Release build", "s", 5)
    yield measured(release, repeats, lambda p, _: p.own_crate("build", "--release"))


def servers(tools: list[Tool]) -> Iterator[Row]:
    projects = [Project(name, tools) for name in [*CONTENDERS, "floor"]]
    progress("building the tuned servers")
    binaries = [project.tuned() for project in projects]
    calls = [serving.call(tool.name, tool.arguments) for tool in tools]
    call = Row("call", "tools/call, server CPU", "µs", 2.5)
    listing = Row("list", "tools/list", "a second", 8, more_is_better=True)
    memory = Row("memory", "Peak memory under load", "MiB", 2)
    start = Row("start", "stdio start to first list", "ms", 4)

    for _ in range(LOAD_ROUNDS):
        for project, binary in zip(projects, binaries, strict=True):
            progress(f"load: {project.name}")
            with serving.started([binary], project.folder) as server:
                if project.name != "floor":
                    check_answers(server, tools)
                if project.name == "toolcat":
                    (projects[-1].folder / "call.json").write_bytes(server.ask(calls[0]))
                    (projects[-1].folder / "list.json").write_bytes(server.ask(serving.LIST))
                call.add(project.name, server.load(calls, 32, LOAD_SECONDS).cpu_microseconds)
                if project.name != "floor":
                    # A limit that the load had filled would have turned its calls into cheap refusals.
                    check_answers(server, tools[:1], listed=tools)
                listing.add(project.name, server.load([serving.LIST], 4, LOAD_SECONDS).per_second)
                memory.add(project.name, server.peak_mebibytes())
    for _ in range(STARTS):
        for name, binary in zip(CONTENDERS, binaries, strict=False):
            start.add(name, serving.stdio_start([binary], len(tools)))
    yield from (call, listing, start, memory)


def check_answers(server: serving.Server, tools: list[Tool], listed: list[Tool] | None = None) -> None:
    """Holds every contender to the same list of tools and the same results."""
    entries = server.result(serving.LIST)["tools"]
    found = {entry["name"]: (set(entry["inputSchema"]["properties"]), "outputSchema" in entry) for entry in entries}
    if found != {tool.name: (set(tool.arguments), True) for tool in listed or tools}:
        raise RuntimeError(f"{server.process.args!r} lists other tools")
    for tool in tools:
        result = server.result(serving.call(tool.name, tool.arguments))
        expected = {"total": 1, "items": [{"id": 7, "title": tool.arguments["query"], "score": 0.5}]}
        if result.get("structuredContent") != expected or not result["content"]:
            raise RuntimeError(f"{server.process.args!r} answers {tool.name} with {result}")
