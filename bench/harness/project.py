"""A contender's Cargo project in the work folder, and the builds that are timed in it."""

import os
import shutil
import subprocess
import time
from pathlib import Path

from .sources import WRITERS, Files
from .tools import Tool

ROOT = Path(__file__).resolve().parents[2]
WORK = ROOT / "target" / "bench"


def write(folder: Path, files: Files) -> None:
    """Writes only what differs, as an editor would, so that Cargo sees just the edit."""
    for name, text in files.items():
        path = folder / name
        if not path.exists() or path.read_text(encoding="utf-8") != text:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")


class Project:
    def __init__(self, name: str, tools: list[Tool]) -> None:
        self.name = name
        self.tools = tools
        # It is as deep below the root as its template, so that the paths to the crates hold.
        self.folder = WORK / f"{name}-{len(tools)}"
        self.target = WORK / f"{name}-target"
        template = ROOT / "bench" / "contenders" / name
        paths = (path for path in template.rglob("*") if path.is_file())
        write(self.folder, {str(path.relative_to(template)): path.read_text(encoding="utf-8") for path in paths})
        self.edit(tools, {})

    def edit(self, tools: list[Tool], totals: dict[str, int]) -> None:
        write(self.folder, WRITERS[self.name](tools, totals))

    def cargo(self, *arguments: str, target: Path | None = None) -> float:
        """Runs Cargo, and returns the seconds that it took."""
        environment = os.environ | {"CARGO_TARGET_DIR": str(target or self.target)}
        start = time.perf_counter()
        subprocess.run(["cargo", "--quiet", *arguments], cwd=self.folder, env=environment, check=True)
        return time.perf_counter() - start

    def forget_own_crate(self, *profile: str) -> None:
        self.cargo("clean", "--package", "contender", *profile)
        shutil.rmtree(self.folder / "generated", ignore_errors=True)

    def own_crate(self, command: str, *profile: str) -> float:
        """The user's crate from nothing, with its dependencies built."""
        # A crate with one tool builds the dependencies cheaply. Cargo cannot tell it from the real one.
        self.forget_own_crate(*profile)
        Project(self.name, self.tools[:1]).cargo(command, *profile)
        self.forget_own_crate(*profile)
        return self.cargo(command, *profile)

    def cold(self) -> float:
        """A debug build with an empty target folder. Downloads are not counted."""
        self.cargo("fetch")
        shutil.rmtree(self.target / "debug", ignore_errors=True)
        shutil.rmtree(self.folder / "generated", ignore_errors=True)
        return self.cargo("build")

    def edit_handler(self, number: int) -> float:
        self.edit(self.tools, {self.tools[len(self.tools) // 2].name: 2 + number})
        return self.cargo("build")

    def add_field(self, number: int) -> float:
        middle = len(self.tools) // 2
        edited = [tool.with_another_field(number) if at == middle else tool for at, tool in enumerate(self.tools)]
        self.edit(edited, {})
        return self.cargo("build")

    def restore(self) -> None:
        self.edit(self.tools, {})
        self.cargo("build")

    def tuned(self) -> Path:
        """The binary with fat LTO and mimalloc."""
        self.edit(self.tools, {})
        self.cargo("build", "--profile", "tuned", "--features", "tuned")
        return Path(shutil.copy(self.target / "tuned" / "contender", self.folder / "server"))
