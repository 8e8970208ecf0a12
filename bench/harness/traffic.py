"""toolcat against its peers, on other traffic than the headline's."""

import shutil
import subprocess
from base64 import b64encode
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from random import Random

from . import postgres, serving
from .accounts import BILLED_CATALOG, billed_load, charged, tokens
from .command import fresh, toolcat
from .peers import CONTENDERS, LOAD_ROUNDS, LOAD_SECONDS, cpu, over_stdio
from .project import ROOT, Project, progress, timed, write
from .serving import CORES
from .table import Row
from .tools import Tool

ACCOUNTS = 1000


def rows(tools: list[Tool]) -> Iterator[Row]:
    projects = [Project(name, tools) for name in CONTENDERS]
    binaries = {project: project.tuned() for project in projects}
    calls = serving.calls(tools)

    yield cpu(Row("After a handshake", "µs"), binaries, lambda server: server.in_session(calls))
    yield over_stdio(Row("One call at a time over stdio, on one core", "µs"), binaries, calls, CORES[:1])
    yield cpu(Row("One connection", "µs"), binaries, lambda _: calls, connections=1)
    manual = "".join(page.read_text(encoding="utf-8") for page in sorted((ROOT / "docs").glob("*.md")))
    pages = serving.calls(tools[:30], query=manual[:100_000])
    yield cpu(Row("100 KB of Markdown in and out", "µs"), binaries, lambda _: pages)
    files = serving.calls(tools[:30], query=b64encode(Random(1).randbytes(75_000)).decode())
    yield cpu(Row("100 KB of base64 in and out", "µs"), binaries, lambda _: files)
    tool, name = next((tool, field.name) for tool in tools for field in tool.fields if "Vec" in field.kind.rust)
    items = {name: [f"item {number}" for number in range(10_000)]}
    long_list = [serving.call(tool.name, tool.arguments | items)]
    yield cpu(Row("A list of 10,000 strings in", "µs"), binaries, lambda _: long_list)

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
    yield from store_commands(store)


def store_commands(store: Path) -> Iterator[Row]:
    """What an operator runs, on the store that the load has filled."""
    charges = charged(toolcat(), str(store))
    for command in ("account suspend account0", "usage --by account,tool", "store backup copy.db", "store export"):
        seconds = timed([toolcat(), *command.split(), "--store", store], fresh("commands", {})).seconds
        yield Row(f"{command}, with {charges:,} charges", "ms").add("toolcat", seconds * 1000)
