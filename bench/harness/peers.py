"""toolcat against its peers. Each row is measured for every contender in turn."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from pathlib import Path

from . import serving, stdio
from .project import Cost, Project, progress
from .table import PEERS, Row
from .tools import Tool, prose

CONTENDERS = ["toolcat", *PEERS]
EDITS = 5
LOAD_ROUNDS = 3
LOAD_SECONDS = 2
STARTS = 41

ALLOCATOR_SETTINGS = {"huge pages": {"MIMALLOC_ALLOW_THP": "1"}, "small pages": {"MIMALLOC_ALLOW_THP": "0"}}
"""One is faster and the other smaller. In each row, each contender counts with the one that suits it."""


def builds(tools: list[Tool], repeats: int) -> Iterator[Row]:
    projects = [Project(name, tools) for name in CONTENDERS]

    def measured(row: Row, count: int, measure: Callable[[Project, int], Cost]) -> Row:
        for number, project in product(range(count), projects):
            seconds = measure(project, number).seconds
            row.add(project.name, seconds)
            progress(f"{row.key}: {project.name} {seconds:.2f} s")
        return row

    yield measured(Row("Cold debug build", "s", "build_cold", 1.3), repeats, lambda p, _: p.cold())
    yield measured(Row("Debug build", "s", "build_debug", 4), repeats, lambda p, _: p.own_crate("build"))
    yield measured(Row("Rebuild after a handler edit", "s", "edit_handler", 4), EDITS, Project.edit_handler)
    for project in projects:
        project.restore()
    yield measured(Row("Rebuild after adding a field", "s", "edit_manifest", 4), EDITS, Project.add_field)
    for project in projects:
        project.edit(tools, {})
    yield measured(Row("cargo check", "s", "check", 3), repeats, lambda p, _: p.own_crate("check"))
    cold_release = Row("Cold release build", "s", "build_cold_release", 1.3)
    yield measured(cold_release, repeats, lambda p, _: p.cold("--release"))
    release = Row("Release build", "s", "build_release", 7)
    yield measured(release, repeats, lambda p, _: p.own_crate("build", "--release"))


def servers(tools: list[Tool]) -> Iterator[Row]:
    projects = [Project(name, tools) for name in [*CONTENDERS, "floor"]]
    progress("building the tuned servers")
    binaries = {project: project.tuned() for project in projects}
    calls = serving.calls(tools)
    call = Row("tools/call, server CPU", "µs", "call", 2.5)
    listing = Row("tools/list", "a second", "list", 8, more_is_better=True)
    memory = Row("Peak memory under load", "MiB", "memory", 2)
    start = Row("stdio start to first list", "ms", "start", 4)

    for _, (settings, environment), project in product(range(LOAD_ROUNDS), ALLOCATOR_SETTINGS.items(), projects):
        progress(f"load: {project.name}, {settings}")
        with serving.started([binaries[project]], project.folder, environment=environment) as server:
            if project.name != "floor":
                check_answers(server, tools)
            if project.name == "toolcat":
                (projects[-1].folder / "call.json").write_bytes(server.ask(calls[0]))
                (projects[-1].folder / "list.json").write_bytes(server.ask(serving.LIST))
            call.add(project.name, server.load(calls, 32, LOAD_SECONDS).cpu_microseconds, settings)
            if project.name != "floor":
                # A limit that the load had filled would have turned its calls into cheap refusals.
                check_answers(server, tools[:1], listed=tools)
            listing.add(project.name, server.load([serving.LIST], 4, LOAD_SECONDS).per_second, settings)
            memory.add(project.name, server.peak_mebibytes(), settings)
    for _, (settings, environment), project in product(range(STARTS), ALLOCATOR_SETTINGS.items(), projects[:-1]):
        start.add(project.name, stdio.start(binaries[project], len(tools), environment), settings)
    yield from (call, listing, start, memory)

    del binaries[projects[-1]]
    yield over_stdio(Row("One call at a time over stdio", "µs", "stdio_call", 2), binaries, calls, serving.CORES)
    large = serving.calls(tools[:30], query=prose(100_000))
    yield cpu(Row("100 KB of text in and out", "µs", "text_100kb", 2), binaries, lambda _: large)
    huge = serving.calls(tools[:2], query=prose(10_000_000))
    yield cpu(Row("10 MB of text in and out", "µs", "text_10mb", 2), binaries, lambda _: huge, connections=2)
    invalid = serving.calls(tools, query={"not": "text"})
    yield cpu(Row("Invalid arguments", "µs", "invalid_call", 2), binaries, lambda _: invalid, ok=False)


def cpu(
    row: Row,
    binaries: dict[Project, Path],
    requests: Callable[[serving.Server], Sequence[serving.Request]],
    connections: int = 32,
    ok: bool = True,
) -> Row:
    """Fills a row with each server's CPU time for a request. `ok` says whether the requests are to succeed."""
    progress(row.title)
    for _, (settings, environment), project in product(range(LOAD_ROUNDS), ALLOCATOR_SETTINGS.items(), binaries):
        with serving.started([binaries[project]], project.folder, environment=environment) as server:
            sent = requests(server)
            if server.succeeds(sent[0]) != ok:
                raise RuntimeError(f"{project.name} answers {server.ask(sent[0])[:500]!r}")
            row.add(project.name, server.load(sent, connections, LOAD_SECONDS).cpu_microseconds, settings)
    return row


def over_stdio(row: Row, binaries: dict[Project, Path], calls: Sequence[serving.Request], cores: list[int]) -> Row:
    for _, project in product(range(5), binaries):
        with stdio.on_cores(cores):
            row.add(project.name, stdio.call(binaries[project], calls, 10_000))
    return row


def check_answers(server: serving.Server, tools: list[Tool], listed: list[Tool] | None = None) -> None:
    """Holds every contender to the same list of tools and the same results."""
    entries = server.result(serving.LIST)["tools"]
    found = {entry["name"]: (set(entry["inputSchema"]["properties"]), "outputSchema" in entry) for entry in entries}
    if found != {tool.name: (set(tool.arguments), True) for tool in listed or tools}:
        raise RuntimeError(f"{server.process.args!r} lists other tools")
    for tool in tools:
        result = server.result(serving.call(tool.name, tool.arguments))
        if result.get("structuredContent") != tool.result or not result["content"]:
            raise RuntimeError(f"{server.process.args!r} answers {tool.name} with {result}")
