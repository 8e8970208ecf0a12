"""Starts servers on loopback, asks them, and loads them with wrk."""

import json
import os
import re
import socket
import subprocess
import tempfile
import time
import urllib.request
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from .tools import Json, Tool

REVISION = "2026-07-28"
META = {"io.modelcontextprotocol/protocolVersion": REVISION, "io.modelcontextprotocol/clientCapabilities": {}}
HANDSHAKE = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}}
CORES = sorted(os.sched_getaffinity(0))


Environment = Mapping[str, str]
"""Variables that a server is started with."""
NONE: Environment = {}


@dataclass(frozen=True)
class Request:
    headers: dict[str, str]
    body: str


def request(method: str, params: Json, token: str = "bench") -> Request:
    headers = {
        "Content-Type": "application/json",
        "Accept": "application/json, text/event-stream",
        "Authorization": f"Bearer {token}",
        "MCP-Protocol-Version": REVISION,
        "Mcp-Method": method,
    }
    if name := params.get("name", params.get("uri")):
        headers["Mcp-Name"] = name
    message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params | {"_meta": META}}
    return Request(headers, json.dumps(message, separators=(",", ":"), ensure_ascii=False))


def call(name: str, arguments: Json, token: str = "bench") -> Request:
    return request("tools/call", {"name": name, "arguments": arguments}, token)


def calls(tools: Sequence[Tool], token: str = "bench", **changed: object) -> list[Request]:
    """A call of each tool, with these arguments in place of its own."""
    return [call(tool.name, tool.arguments | changed, token) for tool in tools]


def spread(tools: Sequence[Tool], tokens: Sequence[str]) -> list[Request]:
    """Calls that go through all the tools and all the tokens."""
    pairs = ((tools[at % len(tools)], tokens[at % len(tokens)]) for at in range(max(len(tools), len(tokens))))
    return [call(tool.name, tool.arguments, token) for tool, token in pairs]


LIST = request("tools/list", {})


@dataclass(frozen=True)
class Load:
    count: int
    per_second: float
    cpu_microseconds: float
    """The server's CPU time for each request."""


@dataclass(frozen=True)
class Server:
    process: subprocess.Popen[bytes]
    url: str

    def exchange(self, request: Request) -> tuple[bytes, str]:
        """The body of the answer, and the MCP session that it names."""
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with opener.open(urllib.request.Request(self.url, request.body.encode(), request.headers)) as response:
            return response.read(), response.headers.get("Mcp-Session-Id", "")

    def ask(self, request: Request) -> bytes:
        return self.exchange(request)[0]

    def in_session(self, requests: Sequence[Request]) -> list[Request]:
        """Shakes hands, and gives the requests as a client of that revision sends them."""
        headers = {name: value for name, value in LIST.headers.items() if not name.lower().startswith("mcp-")}
        _, session = self.exchange(Request(headers, line({"id": 0, "method": "initialize", "params": HANDSHAKE})))
        headers |= {"MCP-Protocol-Version": "2025-11-25"} | ({"Mcp-Session-Id": session} if session else {})
        self.ask(Request(headers, line({"method": "notifications/initialized"})))
        return [Request(headers, line(without_meta(request))) for request in requests]

    def result(self, request: Request) -> Json:
        return dict(json.loads(self.ask(request))["result"])

    def succeeds(self, request: Request) -> bool:
        answer = json.loads(self.ask(request))
        return "result" in answer and not answer["result"].get("isError")

    def peak_mebibytes(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) / 1024

    def load(self, requests: Sequence[Request], connections: int, seconds: int) -> Load:
        """Sends the requests in turn from the last core."""
        with tempfile.NamedTemporaryFile("w", encoding="utf-8", suffix=".lua") as script:
            script.write(wrk_script(requests))
            script.flush()
            options = ["-t1", f"-c{connections}", f"-d{seconds}s", "--timeout", "30s", "-s", script.name]
            before = cpu_seconds(self.process)
            output = subprocess.check_output([*pinned(CORES[-1:]), "wrk", *options, self.url], text=True)
        count = re.search(r"(\d+) requests in", output)
        if not count or "Non-2xx" in output or "Socket errors" in output:
            raise RuntimeError(f"not every request was answered:\n{output}")
        rate = float(output.split("Requests/sec:")[1].split()[0])
        return Load(int(count[1]), rate, (cpu_seconds(self.process) - before) / int(count[1]) * 1e6)


def cpu_seconds(process: subprocess.Popen[bytes]) -> float:
    """Of all its threads, those that have ended too."""
    return time.clock_gettime((~process.pid << 3) | 2)


def line(message: Json) -> str:
    return json.dumps({"jsonrpc": "2.0"} | message, separators=(",", ":"), ensure_ascii=False) + "\n"


def without_meta(request: Request) -> Json:
    message: Json = json.loads(request.body)
    del message["params"]["_meta"]
    return message


def pinned(cores: Sequence[int]) -> list[str]:
    return ["taskset", "-c", ",".join(map(str, cores))]


def wrk_script(requests: Sequence[Request]) -> str:
    def add(request: Request) -> str:
        headers = ", ".join(f'["{name}"] = "{value}"' for name, value in request.headers.items())
        return f'  table.insert(all, wrk.format("POST", nil, {{{headers}}}, [==[{request.body}]==]))\n'

    return f"""\
local all, at = {{}}, 0
function init()
{"".join(map(add, requests))}end
function request()
  at = at % #all + 1
  return all[at]
end
"""


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


@contextmanager
def started(
    command: Sequence[str | Path], folder: Path, cores: Sequence[int] = CORES[:1], environment: Environment = NONE
) -> Iterator[Server]:
    """Runs a command that takes an address as its last argument, until the block ends."""
    port = free_port()
    arguments = [*pinned(cores), *command, f"127.0.0.1:{port}"]
    with subprocess.Popen(arguments, cwd=folder, env={**os.environ, **environment}) as process:
        try:
            wait_for(process, port)
            yield Server(process, f"http://127.0.0.1:{port}/mcp")
        finally:
            process.kill()


def wait_for(process: subprocess.Popen[bytes], port: int) -> None:
    deadline = time.monotonic() + 60
    while process.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.02)
    raise RuntimeError(f"{process.args!r} did not start to listen")
