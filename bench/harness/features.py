"""What no peer has. Each row is `toolcat serve --mock` with one thing changed from the first."""

import json
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from pathlib import Path

from . import serving, sources
from .accounts import BILLED_CATALOG, billed_load, issuer, tokens
from .command import corpus, fresh, toolcat
from .peers import LOAD_ROUNDS, LOAD_SECONDS
from .project import WORK, Project, progress
from .serving import CORES, Request, Server
from .table import Row
from .tools import Tool

CALLERS = 200
QUERIES = ["create an issue", "list the pull requests of a repository", "take a screenshot", "търси документ"]


def served(catalog: Path, *options: str, mock: bool = True, **environment: str) -> AbstractContextManager[Server]:
    command: list[str | Path] = [toolcat(), "serve", catalog, *["--mock"] * mock, "--log", "error", *options, "--http"]
    return serving.started(command, WORK, environment=environment)


def cpu(title: str, server: Server, requests: Sequence[Request], ok: bool = True) -> Row:
    progress(title)
    row = Row(title, "µs")
    for _ in range(LOAD_ROUNDS):
        row.add("toolcat", server.load(requests, 32, LOAD_SECONDS).cpu_microseconds)
    if server.succeeds(requests[0]) != ok:
        raise RuntimeError(f"{title}: the answer is {server.ask(requests[0])[:500]!r}")
    return row


def rows(tools: list[Tool]) -> Iterator[Row]:
    files, calls = sources.catalog(tools), serving.calls(tools)

    def catalog(text: str) -> Path:
        return fresh("served", files | {"catalog.yaml": text})

    with served(catalog(sources.CATALOG)) as server:
        yield cpu("A call", server, calls)
    with served(catalog(sources.CATALOG.replace("1000000/second", "1/minute"))) as server:
        yield cpu("A call that a rate limit refuses", server, calls, ok=False)
    with issuer(WORK) as login:
        public = "https://bench.example.com"
        with served(catalog(sources.CATALOG), "--oauth-issuer", login.url, "--public-url", public) as server:
            jwts = [login.token(f"user{number}", f"{public}/mcp") for number in range(CALLERS)]
            yield cpu(f"A call with one of {CALLERS} JWTs", server, serving.spread(tools, jwts))
    with redis() as url, served(catalog(BILLED_CATALOG), "--store", url, "--access", "tokens") as server:
        secrets = tokens(toolcat(), url, CALLERS)
        for title, callers in (("one account", secrets[:1]), (f"{CALLERS} accounts", secrets)):
            row, billed = Row(f"A call billed in Redis, {title}", "µs"), serving.spread(tools, callers)
            for _ in range(LOAD_ROUNDS):
                row.add("toolcat", billed_load(toolcat(), url, server, billed, LOAD_SECONDS).cpu_microseconds)
            yield row
    yield http_bound("A call that is forwarded to a back end", tools, items=1)
    yield http_bound("The same with 1,000 items in its answer", tools, items=1000)
    yield from real_tools()


@contextmanager
def redis() -> Iterator[str]:
    port = serving.free_port()
    options = ["--bind", "127.0.0.1", "--port", str(port), "--appendonly", "yes", "--appendfsync", "always"]
    command = [*serving.pinned(CORES[-1:]), "redis-server", *options]
    with subprocess.Popen(command, cwd=fresh("redis", {}), stdout=subprocess.DEVNULL) as process:
        try:
            serving.wait_for(process, port)
            yield f"redis://127.0.0.1:{port}"
        finally:
            process.kill()


def http_bound(title: str, tools: list[Tool], items: int) -> Row:
    """The floor is the back end. It has one answer, so here all tools have the first one's output."""
    tools = [replace(tool, details=tools[0].details) for tool in tools]
    files = sources.catalog(tools)
    bound = {path: f"{text}http: POST /{Path(path).stem}\n" for path, text in files.items() if "/" in path}
    answer = json.dumps(tools[0].result | {"items": tools[0].result["items"] * items})
    folder = fresh("back-end", {"call.json": "", "list.json": answer})
    with serving.started([Project("floor", tools).tuned()], folder, CORES[-1:]) as back_end:
        with served(fresh("served", files | bound), mock=False, BENCH_BACKEND_URL=back_end.url) as server:
            return cpu(title, server, serving.calls(tools))


def real_tools() -> Iterator[Row]:
    files = {str(path.relative_to(corpus())): path.read_text(encoding="utf-8") for path in corpus().rglob("*.yaml")}
    with served(fresh("served", files)) as server:
        bare = (serving.call(tool["name"], {}) for tool in server.result(serving.LIST)["tools"])
        verdicts = [(call, server.succeeds(call)) for call in bare]
        valid, invalid = ([call for call, fits in verdicts if fits == wanted] for wanted in (True, False))
        yield cpu(f"A call of one of {len(valid)} real tools that need no argument", server, valid)
        yield cpu(f"A call of one of {len(invalid)} real tools, with an argument missing", server, invalid, ok=False)
    files["catalog.yaml"] += "endpoints: {mcp: {discovery: true}}\n"
    with served(fresh("served", files)) as server:
        searches = [serving.call("search_tools", {"query": query}) for query in QUERIES]
        yield cpu(f"search_tools among {len(verdicts):,} real tools", server, searches)
