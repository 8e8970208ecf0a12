"""The `toolcat` command, and the catalogs that it is timed on."""

from functools import cache
from pathlib import Path

from .project import ROOT, WORK, discard, progress, timed, write
from .sources import Files

CORPUS = ROOT.parent / "shared" / "corpus"


@cache
def toolcat() -> Path:
    """The command as `cargo install` builds it."""
    progress("building the toolcat command")
    timed(["cargo", "build", "--quiet", "--release", "--package", "toolcat-cli"], ROOT)
    return ROOT / "target" / "release" / "toolcat"


def fresh(name: str, files: Files) -> Path:
    """A folder in the work folder with just these files."""
    folder = WORK / name
    discard(folder)
    folder.mkdir(parents=True)
    write(folder, files)
    return folder


@cache
def corpus() -> Path:
    """One catalog, named `bench`, of all the real servers' tools."""
    folder = fresh("corpus", {})
    for source in sorted((CORPUS / "tools").glob("*.json")):
        timed([toolcat(), "import", source, "--out", "bench", "--prefix", f"{source.stem.replace('-', '_')}_"], folder)
    return folder / "bench"
