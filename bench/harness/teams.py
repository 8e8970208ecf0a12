"""The workspace that `toolcat init` writes for a catalog whose groups each name a crate."""

import shutil

from . import sources
from .command import toolcat
from .project import ROOT, WORK, Cost, timed, write
from .tools import Tool


class Teams:
    def __init__(self, tools: list[Tool]) -> None:
        self.tools = tools
        self.folder = WORK / f"teams-{len(tools)}"
        shutil.rmtree(self.folder, ignore_errors=True)
        files = sources.catalog(tools)
        crates = (f"  {group}: {{defaults: {{crate: {group}}}}}\n" for group, _ in sources.groups(tools))
        files["catalog.yaml"] += "groups:\n" + "".join(crates)
        write(self.folder / "catalog" / "bench", files)
        # The two sizes share a target folder, where their programs need different names.
        timed([toolcat(), "init", ".", "--name", f"teams{len(tools)}", "--toolcat", ROOT], self.folder)
        self.build(tools, {})

    def build(self, tools: list[Tool], totals: dict[str, int]) -> Cost:
        """Writes the manifests and the handlers that differ, and builds."""
        for tool in tools:
            code = "use crate::bench::*;\n" + sources.handler(tool, totals.get(tool.name, 1))
            manifest = {f"catalog/bench/tools/{tool.group}/{tool.name}.yaml": sources.manifest(tool)}
            write(self.folder, manifest | {f"crates/{tool.group}/src/tools/{tool.name}.rs": code})
        return timed(["cargo", "--quiet", "build"], self.folder, CARGO_TARGET_DIR=str(WORK / "teams-target"))
