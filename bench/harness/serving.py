"""Starts servers on loopback, asks them, and loads them with wrk."""

import json
import os
import re
import socket
import subprocess
import tempfile
import time
import urllib.request
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from .tools import Json

REVISION = "2026-07-28"
META = {"io.modelcontextprotocol/protocolVersion": REVISION, "io.modelcontextprotocol/clientCapabilities": {}}
CORES = sorted(os.sched_getaffinity(0))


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
    if "name" in params:
        headers["Mcp-Name"] = params["name"]
    message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params | {"_meta": META}}
    return Request(headers, json.dumps(message, separators=(",", ":")))


def call(name: str, arguments: Json, token: str = "bench") -> Request:
    return request("tools/call", {"name": name, "arguments": arguments}, token)


LIST = request("tools/list", {})


@dataclass(frozen=True)
class Load:
    per_second: float
    cpu_microseconds: float
    """The server's CPU time for each request."""


@dataclass(frozen=True)
class Server:
    process: subprocess.Popen[bytes]
    url: str

    def ask(self, request: Request) -> bytes:
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with opener.open(urllib.request.Request(self.url, request.body.encode(), request.headers)) as response:
            return bytes(response.read())

    def result(self, request: Request) -> Json:
        return dict(json.loads(self.ask(request))["result"])

    def cpu_seconds(self) -> float:
        tasks = Path(f"/proc/{self.process.pid}/task").glob("*/schedstat")
        return sum(int(task.read_text().split()[0]) for task in tasks) / 1e9

    def peak_mebibytes(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) / 1024

    def load(self, requests: Sequence[Request], connections: int, seconds: int) -> Load:
        """Sends the requests in turn from the last core."""
        with tempfile.NamedTemporaryFile("w", suffix=".lua") as script:
            script.write(wrk_script(requests))
            script.flush()
            options = ["-t1", f"-c{connections}", f"-d{seconds}s", "--timeout", "30s", "-s", script.name]
            before = self.cpu_seconds()
            output = subprocess.check_output([*pinned(CORES[-1:]), "wrk", *options, self.url], text=True)
        count = re.search(r"(\d+) requests in", output)
        if not count or "Non-2xx" in output or "Socket errors" in output:
            raise RuntimeError(f"not every request was answered:\n{output}")
        rate = float(output.split("Requests/sec:")[1].split()[0])
        return Load(rate, (self.cpu_seconds() - before) / int(count[1]) * 1e6)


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
def started(command: Sequence[str | Path], folder: Path, cores: Sequence[int] = CORES[:1]) -> Iterator[Server]:
    """Runs a command that takes an address as its last argument, until the block ends."""
    port = free_port()
    with subprocess.Popen([*pinned(cores), *command, f"127.0.0.1:{port}"], cwd=folder) as process:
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


def stdio_start(command: Sequence[str | Path], tools: int) -> float:
    """The milliseconds from starting a stdio server, through the handshake, to the end of its first list."""
    client = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}}
    messages: list[Json] = [
        {"id": 0, "method": "initialize", "params": client},
        {"method": "notifications/initialized"},
        {"id": 1, "method": "tools/list"},
    ]
    lines = [json.dumps({"jsonrpc": "2.0"} | message).encode() + b"\n" for message in messages]
    start = time.perf_counter()
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=1 << 20) as process:
        assert process.stdin and process.stdout
        for sent in (lines[0], lines[1] + lines[2]):
            process.stdin.write(sent)
            process.stdin.flush()
            answer = process.stdout.readline()
        elapsed = time.perf_counter() - start
        process.kill()
    if len(json.loads(answer)["result"]["tools"]) != tools:
        raise RuntimeError(f"{command!r} did not list every tool")
    return elapsed * 1000
