"""A contender's Cargo project in the work folder, and the builds that are timed in it."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .sources import WRITERS, Files
from .tools import Tool, with_another_field, with_another_total

ROOT = Path(__file__).resolve().parents[2]
WORK = ROOT / "target" / "bench"
TRASH = WORK / "trash"
INIT_PROFILES = ROOT / "cli" / "templates" / "profiles.toml"


@dataclass(frozen=True)
class Cost:
    seconds: float
    mebibytes: float
    """The peak of the largest process."""


def progress(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def timed(command: Sequence[str | Path], folder: Path, statuses: Sequence[int] = (0,), **environment: str) -> Cost:
    """Runs a command, and shows its output only if it ends with another status."""
    with tempfile.TemporaryFile("w+") as output, tempfile.NamedTemporaryFile("r") as peak:
        measured = ["time", "--quiet", "--format=%M", f"--output={peak.name}", *command]
        start = time.perf_counter()
        ended = subprocess.run(measured, cwd=folder, env=os.environ | environment, stdout=output, stderr=output)
        seconds = time.perf_counter() - start
        if ended.returncode not in statuses:
            output.seek(0)
            raise RuntimeError(f"{command} failed:\n{output.read(10_000)}")
        return Cost(seconds, int(peak.read()) / 1024)


def discard(folder: Path) -> None:
    """Moves a folder away until the run ends. After many files are deleted, ext4 is slow to make new ones."""
    if folder.exists():
        TRASH.mkdir(parents=True, exist_ok=True)
        folder.rename(Path(tempfile.mkdtemp(dir=TRASH)) / folder.name)


def write(folder: Path, files: Files) -> None:
    """Writes only what differs, as an editor would, so that Cargo sees just the edit."""
    for name, text in files.items():
        path = folder / name
        if not path.exists() or path.read_text(encoding="utf-8") != text:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")


class Project:
    def __init__(self, name: str, tools: list[Tool], variant: str = "") -> None:
        self.name = name
        self.tools = tools
        # It is as deep below the root as its template, so that the paths to the crates hold.
        self.folder = WORK / f"{name}-{variant}{len(tools)}"
        self.target = WORK / f"{name}-target"
        template = ROOT / "bench" / "contenders" / name
        paths = (path for path in template.rglob("*") if path.is_file())
        files = {str(path.relative_to(template)): path.read_text(encoding="utf-8") for path in paths}
        if name == "toolcat":
            files["Cargo.toml"] += "\n" + INIT_PROFILES.read_text(encoding="utf-8")
        write(self.folder, files)
        self.edit(tools, {})

    def edit(self, tools: list[Tool], totals: dict[str, int]) -> None:
        write(self.folder, WRITERS[self.name](tools, totals))

    def cargo(self, *arguments: str, target: Path | None = None) -> Cost:
        return timed(["cargo", "--quiet", *arguments], self.folder, CARGO_TARGET_DIR=str(target or self.target))

    def forget_own_crate(self, *profile: str) -> None:
        self.cargo("clean", "--package", "contender", *profile)
        discard(self.folder / "generated")

    def own_crate(self, command: str, *profile: str) -> Cost:
        """The user's crate from nothing, with its dependencies built."""
        # A crate with one tool builds the dependencies cheaply. Cargo cannot tell it from the real one.
        self.forget_own_crate(*profile)
        Project(self.name, self.tools[:1]).cargo(command, *profile)
        self.forget_own_crate(*profile)
        return self.cargo(command, *profile)

    def cold(self, *profile: str) -> Cost:
        """A build with an empty target folder. Downloads are not counted."""
        self.cargo("fetch")
        discard(self.target / ("release" if profile else "debug"))
        discard(self.folder / "generated")
        return self.cargo("build", *profile)

    def edit_handler(self, number: int) -> Cost:
        self.edit(self.tools, with_another_total(self.tools, number))
        return self.cargo("build")

    def add_field(self, number: int) -> Cost:
        self.edit(with_another_field(self.tools, number), {})
        return self.cargo("build")

    def restore(self) -> None:
        self.edit(self.tools, {})
        self.cargo("build")

    def keep(self, binary: Path) -> Path:
        (self.folder / "server").unlink(missing_ok=True)
        return Path(shutil.copy(binary, self.folder / "server"))

    def tuned(self, *features: str) -> Path:
        """The binary with fat LTO and mimalloc."""
        stamp = self.target / "tuned" / "project"
        # Projects of one contender share a target folder, and Cargo cannot tell them apart.
        if stamp.exists() and stamp.read_text() != self.folder.name:
            self.cargo("clean", "--package", "contender", "--profile", "tuned")
        self.cargo("build", "--profile", "tuned", "--features", ",".join(["tuned", *features]))
        stamp.write_text(self.folder.name)
        return self.keep(self.target / "tuned" / "contender")
