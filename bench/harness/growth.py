"""How toolcat's costs grow with the catalog. Each column is a catalog."""

import json
import re
import shutil
import subprocess
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from . import serving, sources, stdio, tools
from .command import CORPUS, corpus, fresh, toolcat
from .peers import EDITS, LOAD_ROUNDS, LOAD_SECONDS, STARTS
from .project import ROOT, Project, progress, timed, write
from .table import Row
from .teams import Teams

SIZES = {f"{count:,} tools": count for count in (3, 300, 3000)}
REAL = "Real tools"
RUNS = 5


def builds() -> Iterator[Row]:
    debug, debug_memory = Row("Debug build", "s"), Row("Debug build", "MiB")
    edit = Row("Rebuild after a handler edit", "s")
    teams_edit = Row("The same with a crate for each 30 tools", "s")
    teams_field = Row("Adding a field there", "s")
    release, start = Row("Release build", "s"), Row("stdio start to first list", "ms")
    call, memory = Row("tools/call, server CPU", "µs"), Row("Peak memory under load", "MiB")
    projects = {column: Project("toolcat", tools.make(count)) for column, count in SIZES.items()}
    binaries = {}
    for column, project in (projects | {REAL: real_project()}).items():
        progress(f"building {column}")
        cost = project.own_crate("build")
        debug.add(column, cost.seconds)
        debug_memory.add(column, cost.mebibytes)
        if column != REAL:
            for number in range(EDITS):
                edit.add(column, project.edit_handler(number).seconds)
            project.edit(project.tools, {})
            release.add(column, project.own_crate("build", "--release").seconds)
            binaries[column] = project.keep(project.target / "release" / "contender")
    teams = {column: Teams(tools.make(count)) for column, count in SIZES.items() if count >= 300}
    for number, (column, workspace) in product(range(EDITS), teams.items()):
        edited = tools.with_another_total(workspace.tools, number)
        teams_edit.add(column, workspace.build(workspace.tools, edited).seconds)
    for workspace in teams.values():
        workspace.build(workspace.tools, {})
    for number, (column, workspace) in product(range(EDITS), teams.items()):
        teams_field.add(column, workspace.build(tools.with_another_field(workspace.tools, number), {}).seconds)

    for _, (column, project) in product(range(LOAD_ROUNDS), projects.items()):
        with serving.started([binaries[column]], project.folder) as server:
            calls = serving.calls(project.tools)
            # Each tool's validator is compiled on its first call.
            if not all(map(server.succeeds, calls)):
                raise RuntimeError(f"not every call of {column} succeeds")
            call.add(column, server.load(calls, 32, LOAD_SECONDS).cpu_microseconds)
            memory.add(column, server.peak_mebibytes())
    for _, (column, count) in product(range(STARTS), SIZES.items()):
        start.add(column, stdio.start(binaries[column], count))
    yield from (debug, debug_memory, edit, teams_edit, teams_field, release, start, call, memory)


def real_project() -> Project:
    """The corpus, with handlers that fail."""
    project = Project("toolcat", tools.make(1), "real")
    shutil.rmtree(project.folder / "catalog")
    shutil.copytree(corpus(), project.folder / "catalog")
    timed([toolcat(), "generate", "catalog", "--out", "generated"], project.folder)
    modules = re.findall(r"S: (\S+)::Handler", (project.folder / "generated/rust/mod.rs").read_text(encoding="utf-8"))
    handler = """
#[toolcat::handler]
async fn {0}(_: toolcat::Call<crate::App>, _: {0}::Input) -> Result<{0}::Output, {0}::Error> {{
    Err("it is not written".into())
}}
"""
    write(project.folder, {"src/tools/mod.rs": "use crate::bench::*;\n" + "".join(map(handler.format, modules))})
    return project


def commands() -> Iterator[Row]:
    catalogs = {column: fresh(f"catalog-{n}", sources.catalog(tools.make(n))) for column, n in SIZES.items()}
    titles = ["check", "show", "lint", "generate", "generate, nothing changed", "diff, one tool changed", "import"]
    rows = {title: Row(title, "ms") for title in [*titles, "import of OpenAPI"]}
    memory = Row("generate", "MiB")
    first, later = Row("Site search, first query", "ms"), Row("Site search, later queries", "ms")
    for column, catalog in (catalogs | {REAL: corpus()}).items():
        progress(f"commands: {column}")
        manifest = min((catalog / "tools").rglob("*.yaml")).read_text(encoding="utf-8")
        name = re.findall(r"^name: (.*)", manifest, re.MULTILINE)[0]
        for _ in range(RUNS):
            folder = fresh("commands", {})
            shutil.copytree(catalog, folder / "older")
            min((folder / "older/tools").rglob("*.yaml")).unlink()
            runs: list[list[str | Path]] = [
                ["check", catalog],
                ["show", catalog, name],
                ["lint", catalog],
                ["generate", catalog, "--out", "out"],
                ["generate", catalog, "--out", "out"],
                ["diff", "older", catalog],
                ["import", "out/tools.json", "--out", "imported"],
            ]
            if column == REAL:
                runs.append(["import", CORPUS / "openapi/qdrant.json", "--out", "qdrant"])
            for (title, row), arguments in zip(rows.items(), runs, strict=False):
                cost = timed([toolcat(), *arguments], folder, statuses=(0, 1) if title == "lint" else (0,))
                row.add(column, cost.seconds * 1000)
                if title == "generate":
                    memory.add(column, cost.mebibytes)
        page = (folder / "out/site/en/index.html").as_uri()
        times = json.loads(subprocess.check_output(["node", ROOT / "tests/node/time-search.ts", page]))
        first.add(column, times[0])
        for milliseconds in times[1:]:
            later.add(column, milliseconds)
    yield from (*rows.values(), memory, first, later)
