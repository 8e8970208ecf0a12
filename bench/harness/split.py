"""Rebuilds with every contender split into crates: one for each 30 tools, and a small program that joins them."""

from collections.abc import Iterator
from itertools import product

from . import sources, stdio
from .peers import EDITS
from .project import ROOT, WORK, Cost, progress, timed, write
from .table import PEERS, Row
from .teams import Teams
from .tools import Tool, with_another_field, with_another_total

# The workspace of `toolcat init` also has four codegen units, but rmcp rebuilds faster without.
WORKSPACE = '\n[workspace]\n\n[profile.dev]\ndebug = "line-tables-only"\n'


class SplitPeer:
    def __init__(self, name: str, tools: list[Tool]) -> None:
        self.name, self.folder = name, WORK / f"{name}-split"
        contenders = ROOT / "bench" / "contenders"
        manifest = (contenders / name / "Cargo.toml").read_text(encoding="utf-8")
        dependencies = manifest.split("[dependencies]\n")[1].split("\n[")[0]

        def package(name: str, members: list[str], up: str = "../") -> str:
            paths = "".join(f'{member} = {{ path = "{up}{member}" }}\n' for member in members)
            return f'[package]\nname = "{name}"\nedition = "2024"\n\n[dependencies]\n{dependencies}{paths}'

        groups = [group for group, _ in sources.groups(tools)]
        adders = ", ".join(f"{group}::add" for group in groups)
        files = {
            "Cargo.toml": package("program", ["server", *groups], up="") + WORKSPACE,
            "src/main.rs": f"fn main() {{\n    server::run(&[{adders}]).unwrap();\n}}\n",
            "server/Cargo.toml": package("server", []),
            "server/src/lib.rs": (contenders / "split" / f"{name}.rs").read_text(encoding="utf-8"),
        }
        write(self.folder, files | {f"{group}/Cargo.toml": package(group, ["server"]) for group in groups})
        self.build(tools, {})
        # This fails unless the program lists every tool.
        stdio.start(self.folder / "target/debug/program", len(tools))

    def build(self, tools: list[Tool], totals: dict[str, int]) -> Cost:
        library = sources.rmcp_library if self.name == "rmcp" else sources.tower_mcp_module
        write(
            self.folder, {f"{group}/src/lib.rs": library(members, totals) for group, members in sources.groups(tools)}
        )
        return timed(["cargo", "--quiet", "build"], self.folder, CARGO_TARGET_DIR=str(self.folder / "target"))


def rows(tools: list[Tool]) -> Iterator[Row]:
    progress("building the workspaces")
    workspaces: dict[str, Teams | SplitPeer] = {"toolcat": Teams(tools)}
    workspaces |= {name: SplitPeer(name, tools) for name in PEERS}
    handler, field = Row("Rebuild after a handler edit", "s"), Row("Rebuild after adding a field", "s")
    for number, (name, workspace) in product(range(EDITS), workspaces.items()):
        handler.add(name, workspace.build(tools, with_another_total(tools, number)).seconds)
    for workspace in workspaces.values():
        workspace.build(tools, {})
    for number, (name, workspace) in product(range(EDITS), workspaces.items()):
        field.add(name, workspace.build(with_another_field(tools, number), {}).seconds)
    yield from (handler, field)
