"""What a guard and a hook add to a call. They are Rust, so `toolcat serve` cannot stand in for the program."""

from collections.abc import Iterator
from itertools import product

from . import serving, sources, stdio, tools
from .peers import LOAD_ROUNDS, LOAD_SECONDS
from .project import Project, progress, write
from .table import Row

SIZES = (4, 300)
"""Every other tool has the guard."""

GUARD = """\
guards:
  workspace:
    input: {required: [workspace_id], properties: {workspace_id: {type: integer}}}
"""


def project(size: int) -> Project:
    made = Project("toolcat", tools.make(size), "guards")
    files = {"catalog/catalog.yaml": sources.CATALOG + GUARD}
    for tool in made.tools[::2]:
        files[f"catalog/tools/{tool.group}/{tool.name}.yaml"] = sources.manifest(tool) + "guards: [workspace]\n"
    write(made.folder, files)
    return made


def rows() -> Iterator[Row]:
    plain, guarded, hooked = (Row(title, "µs") for title in ("A call", "With a guard", "With a hook around it"))
    for size in SIZES:
        progress(f"guards: {size} tools")
        made = project(size)
        made.forget_own_crate("--release")
        made.cargo("build", "--release", "--features", "guards")
        binary = made.keep(made.target / "release" / "contender")
        cases = [
            (plain, serving.calls(made.tools[1::2]), {}),
            (guarded, serving.calls(made.tools[::2], workspace_id=7), {}),
            (hooked, serving.calls(made.tools[1::2]), {"BENCH_HOOK": "1"}),
        ]
        for _, (row, calls, environment) in product(range(LOAD_ROUNDS), cases):
            with serving.started([binary], made.folder, environment=environment) as server:
                if not all(map(server.succeeds, calls)):
                    raise RuntimeError(f"{row.title}: not every call succeeds")
                row.add(f"HTTP, {size} tools", server.load(calls, 32, LOAD_SECONDS).cpu_microseconds)
            row.add(f"stdio, {size} tools", stdio.call(binary, calls, 10_000, environment))
    yield from (plain, guarded, hooked)
