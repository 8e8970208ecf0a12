"""The rows of a run, as a table, as JSON and as a chart."""

from dataclasses import dataclass, field
from statistics import median, quantiles

PEERS = ["rmcp", "tower-mcp"]
COLUMNS = ["toolcat", *PEERS, "floor"]


@dataclass
class Row:
    title: str
    unit: str
    key: str = ""
    """Its name in the JSON, if it has a target."""
    target: float = 0
    more_is_better: bool = False
    samples: dict[str, dict[str, list[float]]] = field(default_factory=dict)
    """By contender, and then by the settings that it ran with."""

    def add(self, contender: str, sample: float, settings: str = "") -> "Row":
        self.samples.setdefault(contender, {}).setdefault(settings, []).append(sample)
        return self

    def best(self, contender: str) -> list[float]:
        """The samples of the settings that suit this contender best."""
        return (max if self.more_is_better else min)(self.samples[contender].values(), key=median)

    def ratio(self) -> float:
        """toolcat against the better peer. Above 1, toolcat wins. It is 0 if no peer ran."""
        peers = [median(self.best(peer)) for peer in PEERS if peer in self.samples]
        if not peers:
            return 0
        own = median(self.best("toolcat"))
        return own / max(peers) if self.more_is_better else min(peers) / own

    def cells(self) -> dict[str, str]:
        cells = {"": f"{self.title}, {self.unit}"} | {name: figure(self.best(name)) for name in self.samples}
        if ratio := self.ratio():
            cells["Ratio"] = f"{ratio:.1f}x"
        if self.target:
            cells["Target"] = f"{self.target:g}x"
        return cells


def figure(samples: list[float]) -> str:
    """The median, and half the range as a share of it. Of five samples or more, that is the middle half's range."""
    middle = median(samples)
    inner = quantiles(samples) if len(samples) >= 5 else samples
    spread = f" ±{(max(inner) - min(inner)) / 2 / middle:.0%}" if len(samples) > 1 else ""
    return (f"{middle:,.0f}" if middle >= 100 else f"{middle:.3g}") + spread


def markdown(lines: list[list[str]]) -> str:
    """A table whose first line is its head."""
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    ruled = [lines[0], ["-" * width for width in widths], *lines[1:]]
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in ruled)


def comparison(rows: list[Row]) -> str:
    """A table of the columns that any of the rows has."""
    cells = [row.cells() for row in rows]
    head = list(dict.fromkeys(["", *(name for row in rows for name in row.samples), "Ratio", "Target"]))
    head = [name for name in head if any(name in row for row in cells)]
    return markdown([head, *([row.get(name, "") for name in head] for row in cells)])


def chart(rows: list[Row]) -> str:
    """A bar per row, and a line where the better peer stands."""
    left, width, step = 230, 500, 28
    scale = width / max(row.ratio() for row in rows)
    height = step * len(rows) + 44
    shapes = []
    for at, row in enumerate(rows):
        top, end = 12 + at * step, left + row.ratio() * scale
        shapes += [
            f'<text x="{left - 10}" y="{top + 14}" text-anchor="end">{row.title}</text>',
            f'<rect x="{left}" y="{top}" width="{end - left:.0f}" height="19" fill="#3b6fd4"/>',
            f'<text x="{left + 6}" y="{top + 14}" fill="#fff">{row.ratio():.1f}x</text>',
        ]
    peer = left + scale
    return f"""\
<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 760 {height}" font-family="sans-serif" font-size="13" role="img">
<title>toolcat against the better peer</title>
<rect width="760" height="{height}" fill="#fff"/>
{chr(10).join(shapes)}
<path d="M{peer:.0f} 6V{height - 28}" stroke="#222" stroke-dasharray="3"/>
<text x="{left}" y="{height - 10}">Dashed line: the better peer. Longer is better.</text>
</svg>
"""
