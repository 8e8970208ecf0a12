"""toolcat against its peers, on other traffic than the headline's small, valid, stateless calls."""

import shutil
import subprocess
from collections.abc import Callable, Iterator, Sequence
from itertools import product

from . import postgres, serving, stdio
from .accounts import BILLED_CATALOG, billed_load, tokens
from .command import toolcat
from .peers import CONTENDERS, LOAD_ROUNDS, LOAD_SECONDS
from .project import Project, progress, write
from .serving import CORES, Request, Server
from .table import Row
from .tools import Tool

WORDS = 'Quijote, "Дон Кихот" and a few plain words.\n'
ACCOUNTS = 1000


def text(size: int) -> str:
    """Prose with some Cyrillic, quotes and line breaks, of about this many bytes."""
    return WORDS * (size // len(WORDS.encode()))


def rows(tools: list[Tool]) -> Iterator[Row]:
    projects = [Project(name, tools) for name in CONTENDERS]
    binaries = {project: project.tuned() for project in projects}
    calls = serving.calls(tools)

    def cpu(title: str, requests: Callable[[Server], Sequence[Request]], connections: int = 32, ok: bool = True) -> Row:
        progress(title)
        row = Row(title, "µs")
        for _, project in product(range(LOAD_ROUNDS), projects):
            with serving.started([binaries[project]], project.folder) as server:
                sent = requests(server)
                if server.succeeds(sent[0]) != ok:
                    raise RuntimeError(f"{project.name} answers {server.ask(sent[0])[:500]!r}")
                row.add(project.name, server.load(sent, connections, LOAD_SECONDS).cpu_microseconds)
        return row

    yield cpu("After a handshake", lambda server: server.in_session(calls))
    for title, cores in (("one core", CORES[:1]), ("two cores", CORES)):
        over_stdio = Row(f"Over stdio, one at a time, {title}", "µs")
        for _, project in product(range(LOAD_ROUNDS), projects):
            with stdio.on_cores(cores):
                over_stdio.add(project.name, stdio.call(binaries[project], calls, 10_000))
        yield over_stdio
    yield cpu("One connection", lambda _: calls, connections=1)
    yield cpu("100 KB of text in and out", lambda _: serving.calls(tools[:30], query=text(100_000)))
    yield cpu("10 MB of text in and out", lambda _: serving.calls(tools[:2], query=text(10_000_000)), connections=2)
    tool, name = next((tool, field.name) for tool in tools for field in tool.fields if "Vec" in field.kind.rust)
    items = {name: [f"item {number}" for number in range(10_000)]}
    yield cpu("A list of 10,000 strings in", lambda _: [serving.call(tool.name, tool.arguments | items)])
    yield cpu("Invalid arguments", lambda _: serving.calls(tools, query={"not": "text"}), ok=False)

    both = Row("Two cores, shared with wrk", "calls a second", more_is_better=True)
    for _, project in product(range(LOAD_ROUNDS), projects):
        with serving.started([binaries[project]], project.folder, CORES, {"BENCH_ALL_CORES": "1"}) as server:
            both.add(project.name, server.load(calls, 32, LOAD_SECONDS).per_second)
    yield both


def billed(tools: list[Tool]) -> Iterator[Row]:
    """Calls that are durable before their answer, against the peers' calls, which are not billed."""
    peers = {peer: peer.tuned() for peer in (Project(name, tools) for name in CONTENDERS[1:])}
    project = Project("toolcat", tools, "billed")
    write(project.folder, {"catalog/catalog.yaml": BILLED_CATALOG})
    binary, store = project.tuned("billed"), project.folder / "bench.db"
    for file in project.folder.glob("bench.db*"):
        shutil.rmtree(file) if file.is_dir() else file.unlink()
    with serving.started([binary], project.folder):
        secrets = tokens(toolcat(), str(store), ACCOUNTS)
    groups = (("one account", secrets[:1]), (f"{ACCOUNTS:,} accounts", secrets))
    with postgres.started() as url:
        subprocess.run([toolcat(), "store", "move", "--store", store, "--to", url], check=True, capture_output=True)
        for title, callers in groups:
            progress(f"billed in PostgreSQL: {title}")
            row = Row(f"Billed in PostgreSQL, {title}", "calls a second", more_is_better=True)
            calls = serving.spread(tools, callers)
            with serving.started([binary], project.folder, CORES, {"BENCH_STORE": url}) as server:
                for _ in range(LOAD_ROUNDS):
                    row.add("toolcat", billed_load(toolcat(), url, server, calls, LOAD_SECONDS).per_second)
            yield row
    for title, callers in groups:
        progress(f"billed: {title}")
        row = Row(f"Billed in SQLite, {title}", "calls a second", target=1, more_is_better=True)
        calls = serving.spread(tools, callers)
        for _ in range(LOAD_ROUNDS):
            with serving.started([binary], project.folder) as server:
                row.add("toolcat", billed_load(toolcat(), str(store), server, calls, LOAD_SECONDS).per_second)
            for (peer, peer_binary), connections in product(peers.items(), (32, 256)):
                with serving.started([peer_binary], peer.folder) as server:
                    row.add(peer.name, server.load(calls, connections, LOAD_SECONDS).per_second, str(connections))
        yield row
