"""Each kind of request through each transport, in a small catalog and in a large one."""

import http.client
import json
import subprocess
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from itertools import count, product
from pathlib import Path
from urllib.parse import urlsplit

from . import contents, serving, sources, stdio, tools
from .command import fresh, toolcat
from .features import served
from .peers import LOAD_ROUNDS
from .project import progress
from .serving import Request
from .table import Row
from .tools import Json, prose

Ask = Callable[[Request], Json]
"""Sends a request, and gives its result."""

SIZES = (3, 3000)
REQUESTS = 200

CATALOG = f"""{sources.CATALOG_HEAD}\
defaults: {{concurrency: 64, timeout: 90s}}
plans: {{free: {{}}, pro: {{}}}}
limits:
  - {{per: account, rate: 1000000/second, groups: [shared]}}
"""

TEXT = "{required: [text], properties: {text: {type: string}}}"
EXTRAS = {
    "plain": "effect: read\naliases: [older]",
    "shared/limited": "effect: read\nrate: {free: 100000/second, pro: 1000000/second}",
    "keyed": "effect: write\nidempotency: true",
    "job": "effect: write\njob: {wait: 20s}",
    "confirmed": "effect: write\nconfirm: Save {text}?",
}

FILES = {
    f"tools/{path}.yaml": f"name: {Path(path).name}\ndescription: Saves.\ninput: {TEXT}\noutput: {TEXT}\n{keys}\n"
    for path, keys in EXTRAS.items()
} | {path.removeprefix("catalog/"): text for path, text in contents.FILES.items()}


def call(name: str, **arguments: str) -> Request:
    return serving.call(name, {"text": "A note."} | arguments)


def confirmed(ask: Ask, _: int) -> Json:
    def send(more: Json) -> Json:
        request = serving.request("tools/call", {"name": "confirmed", "arguments": {"text": "A note."}} | more)
        able = request.body.replace('clientCapabilities":{}', 'clientCapabilities":{"elicitation":{}}')
        return ask(Request(request.headers, able))

    question = send({})
    answers = {name: {"action": "accept", "content": {}} for name in question["inputRequests"]}
    return send({"inputResponses": answers, "requestState": question["requestState"]})


def fixed(request: Request) -> Callable[[Ask, int], Json]:
    return lambda ask, _: ask(request)


LONG = prose(100_000)

KINDS: dict[str, Callable[[Ask, int], Json]] = {
    "A call": fixed(call("plain")),
    "By an alias": fixed(call("older")),
    "With a rate by plan and one for its group": fixed(call("limited")),
    "A write with a new key": lambda ask, number: ask(call("keyed", idempotency_key=f"key{number}")),
    "The same with 100 KB of text": lambda ask, number: ask(call("keyed", idempotency_key=f"key{number}", text=LONG)),
    "A replay": fixed(call("keyed", idempotency_key="same")),
    "A job that ends within its wait": fixed(call("job")),
    "A confirmed call, both rounds": confirmed,
} | {title: fixed(request) for title, request in contents.REQUESTS.items()}
"""Each gets a number that no other request has had."""


@contextmanager
def over_http(catalog: Path) -> Iterator[tuple[subprocess.Popen[bytes], Ask]]:
    with served(catalog) as server, closing(http.client.HTTPConnection(urlsplit(server.url).netloc)) as connection:

        def ask(request: Request) -> Json:
            connection.request("POST", "/mcp", request.body.encode(), request.headers)
            return dict(json.load(connection.getresponse())["result"])

        yield server.process, ask


@contextmanager
def over_stdio(catalog: Path) -> Iterator[tuple[subprocess.Popen[bytes], Ask]]:
    command: list[str | Path] = [toolcat(), "serve", catalog, "--mock", "--log", "error", "--stdio"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=1 << 20) as process:
        try:
            yield process, lambda request: json.loads(stdio.ask(process, f"{request.body}\n".encode()))["result"]
        finally:
            process.kill()


def rows() -> Iterator[Row]:
    table, numbers = {title: Row(title, "µs") for title in KINDS}, count()
    for (transport, connected), size in product((("HTTP", over_http), ("stdio", over_stdio)), SIZES):
        column = f"{transport}, {size:,} tools"
        progress(column)
        catalog = fresh("served", sources.catalog(tools.make(size)) | FILES | {"catalog.yaml": CATALOG})
        with connected(catalog) as (process, ask):
            for title, send in KINDS.items():
                # The first request compiles its validators.
                send(ask, next(numbers))
                for _ in range(LOAD_ROUNDS):
                    before = serving.cpu_seconds(process)
                    results = [send(ask, next(numbers)) for _ in range(REQUESTS)]
                    table[title].add(column, (serving.cpu_seconds(process) - before) / REQUESTS * 1e6)
                    if any(result.get("isError") or result["resultType"] != "complete" for result in results):
                        raise RuntimeError(f"{title}, {column}: the answer is {results[-1]}")
    yield from table.values()
