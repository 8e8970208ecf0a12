"""The command line of `bench/run`."""

import argparse
import json
import os
import shutil
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path

from . import contents, features, growth, guards, interfaces, peers, split, table, tools, traffic
from .project import TRASH, WORK, Project, progress

HEADLINE = ["builds", "servers"]
WIDE = ["split", "traffic", "contents", "billed", "features", "interfaces", "guards", "growth", "commands"]


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="bench/run",
        description="Builds and serves the same tools with toolcat, rmcp and tower-mcp, and a bare hyper server.",
        epilog="It needs Linux and two cores, installs Debian's wrk and time if they are missing, and works in "
        "target/bench. --wide also needs ../shared/corpus, and PostgreSQL, Redis, OpenSSL, Node and Chromium "
        "as .ci/run has them.",
    )
    parser.add_argument("--json", action="store_true", help="end with one JSON object of ratios to the better peer")
    parser.add_argument("--tools", type=int, default=300, help="how many tools (default: 300)")
    parser.add_argument("--repeats", type=int, default=1, help="samples of each full build (default: 1)")
    parser.add_argument("--wide", action="store_true", help="also measure other traffic, features, sizes and commands")
    parser.add_argument("--only", nargs="+", choices=HEADLINE + WIDE, help="measure only these groups of rows")
    parser.add_argument("--chart", type=Path, metavar="SVG", help="also draw the ratios")
    parser.add_argument("--check", action="store_true", help="measure nothing; see that each contender compiles")
    return parser.parse_args()


def install_missing() -> None:
    missing = [program for program in ("time", "wrk") if not shutil.which(program)]
    if missing:
        progress(f"installing from Debian: {' '.join(missing)}")
        apt = [*(["sudo"] if os.geteuid() else []), "apt-get", "-qq", "-y"]
        for arguments in (["update"], ["install", *missing]):
            subprocess.run([*apt, *arguments], check=True, stdout=subprocess.DEVNULL)


def main() -> None:
    options = arguments()
    if options.check:
        for name in table.COLUMNS:
            Project(name, tools.make(2)).cargo("check", target=WORK / "check-target")
        variants = [(project, "contents") for project in contents.projects(tools.make(2))]
        for project, feature in [*variants, (guards.project(2), "guards")]:
            # Cargo cannot tell two projects of one contender apart.
            project.cargo("clean", "--package", "contender", target=WORK / "check-target")
            project.cargo("check", "--features", feature, target=WORK / "check-target")
        return
    install_missing()
    catalog = tools.make(options.tools)
    groups: dict[str, Callable[[], Iterator[table.Row]]] = {
        "builds": lambda: peers.builds(catalog, options.repeats),
        "servers": lambda: peers.servers(catalog),
        "split": lambda: split.rows(catalog),
        "traffic": lambda: traffic.rows(catalog),
        "contents": lambda: contents.rows(catalog),
        "billed": lambda: traffic.billed(catalog),
        "features": lambda: features.rows(catalog),
        "interfaces": interfaces.rows,
        "guards": guards.rows,
        "growth": growth.builds,
        "commands": growth.commands,
    }
    chosen = options.only or HEADLINE + (WIDE if options.wide else [])
    rows = [row for name in HEADLINE if name in chosen for row in groups[name]()]
    if rows:
        print(table.comparison(rows), end="\n\n", flush=True)
    for name in WIDE:
        if name in chosen:
            print(table.comparison(list(groups[name]())), end="\n\n", flush=True)
    shutil.rmtree(TRASH, ignore_errors=True)
    if options.chart:
        options.chart.write_text(table.chart(rows), encoding="utf-8")
    if options.json:
        print(json.dumps({row.key: round(row.ratio(), 2) for row in rows}))
