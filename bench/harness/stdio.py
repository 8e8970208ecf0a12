"""Talks to servers over standard input and output."""

import json
import os
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from .serving import CORES, HANDSHAKE, NONE, Environment, Request, cpu_seconds, line, without_meta

INITIALIZE = line({"id": 0, "method": "initialize", "params": HANDSHAKE}).encode()
INITIALIZED = line({"method": "notifications/initialized"}).encode()
LIST = line({"id": 1, "method": "tools/list"}).encode()


@contextmanager
def connected(binary: Path, environment: Environment = NONE) -> Iterator[subprocess.Popen[bytes]]:
    """A server that has answered `initialize`."""
    pipe = subprocess.PIPE
    with subprocess.Popen([binary], stdin=pipe, stdout=pipe, bufsize=1 << 20, env=environment) as process:
        try:
            ask(process, INITIALIZE)
            yield process
        finally:
            process.kill()


@contextmanager
def on_cores(cores: Sequence[int]) -> Iterator[None]:
    """Keeps this client, and the servers that it starts, on these cores."""
    os.sched_setaffinity(0, cores)
    try:
        yield
    finally:
        os.sched_setaffinity(0, CORES)


def ask(process: subprocess.Popen[bytes], lines: bytes) -> bytes:
    assert process.stdin and process.stdout
    process.stdin.write(lines)
    process.stdin.flush()
    return process.stdout.readline()


def start(binary: Path, tools: int, environment: Environment = NONE) -> float:
    """The milliseconds from starting a server, through the handshake, to the end of its first list."""
    began = time.perf_counter()
    with connected(binary, environment) as process:
        answer = ask(process, INITIALIZED + LIST)
        elapsed = time.perf_counter() - began
    if len(json.loads(answer)["result"]["tools"]) != tools:
        raise RuntimeError(f"{binary} did not list every tool")
    return elapsed * 1000


def call(binary: Path, requests: Sequence[Request], count: int, environment: Environment = NONE) -> float:
    """The server's microseconds of CPU for each call of a client that waits for one answer at a time."""
    lines = [line(without_meta(requests[at % len(requests)]) | {"id": at + 2}).encode() for at in range(count)]
    with connected(binary, environment) as process:
        ask(process, INITIALIZED + LIST)
        before = cpu_seconds(process)
        if not all(b'"total":1' in ask(process, sent) for sent in lines):
            raise RuntimeError(f"{binary} did not answer every call")
        return (cpu_seconds(process) - before) / count * 1e6
