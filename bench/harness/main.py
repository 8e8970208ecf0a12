"""The command line of `bench/run`."""

import argparse
import json
from pathlib import Path

from . import peers, table, tools
from .project import WORK, Project


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="bench/run",
        description="Builds and serves the same tools with toolcat, rmcp and tower-mcp, and a bare hyper server.",
        epilog="It needs Linux, two cores, wrk and taskset, and works in target/bench.",
    )
    parser.add_argument("--json", action="store_true", help="end with one JSON object of ratios to the better peer")
    parser.add_argument("--tools", type=int, default=300, help="how many tools (default: 300)")
    parser.add_argument("--repeats", type=int, default=1, help="samples of each full build (default: 1)")
    parser.add_argument("--only", choices=["builds", "servers"], help="measure only these rows")
    parser.add_argument("--chart", type=Path, metavar="SVG", help="also draw the ratios")
    parser.add_argument("--check", action="store_true", help="measure nothing; see that each contender compiles")
    return parser.parse_args()


def main() -> None:
    options = arguments()
    if options.check:
        for name in table.COLUMNS:
            Project(name, tools.make(2)).cargo("check", target=WORK / "check-target")
        return
    catalog = tools.make(options.tools)
    rows: list[table.Row] = []
    if options.only != "servers":
        rows += peers.builds(catalog, options.repeats)
    if options.only != "builds":
        rows += peers.servers(catalog)
    print(table.comparison(rows))
    if options.chart:
        options.chart.write_text(table.chart(rows), encoding="utf-8")
    if options.json:
        print(json.dumps({row.key: round(row.ratio(), 2) for row in rows}))
