"""Callers who pay, and callers who sign in."""

import base64
import json
import subprocess
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

from .serving import Load, Request, Server
from .sources import CATALOG_HEAD
from .tools import Json

BILLED_CATALOG = f"""{CATALOG_HEAD}\
defaults: {{concurrency: 512, timeout: 90s, credits: 1}}
limits:
  - {{per: token, concurrent: 512}}
plans:
  paid: {{rate: 1000000/second, credits: {{starting: 1000000000}}}}
"""


def tokens(command: Path, store: str, count: int) -> list[str]:
    """Makes accounts, and gives a token of each."""

    def run(noun: str, number: int) -> str:
        arguments: list[str | Path] = [command, noun, "create", f"account{number}", "--store", store]
        return subprocess.run(arguments, capture_output=True, text=True, check=True).stdout.strip()

    for number in range(count):
        run("account", number)
    return [run("token", number) for number in range(count)]


def charged(command: Path, store: str) -> int:
    """The credits that the ledger has charged so far."""
    usage: list[str | Path] = [command, "usage", "--by", "month", "--format", "json", "--store", store]
    return sum(row["credits"] for row in json.loads(subprocess.check_output(usage)))


def billed_load(command: Path, store: str, server: Server, calls: Sequence[Request], seconds: int) -> Load:
    """Loads a server whose calls cost a credit each. A refusal is an answer too, so the ledger must agree."""
    before = charged(command, store)
    load = server.load(calls, 256, seconds)
    # wrk leaves without its last answers, and the next load gets those again at no cost.
    if (count := charged(command, store) - before) < load.count * 0.98:
        raise RuntimeError(f"of {load.count} calls, only {count} were billed")
    return load


def encoded(data: bytes | Json) -> str:
    return base64.urlsafe_b64encode(data if isinstance(data, bytes) else json.dumps(data).encode()).decode().rstrip("=")


@dataclass(frozen=True)
class Issuer:
    url: str
    key: Path

    def token(self, subject: str, audience: str) -> str:
        claims = {"iss": self.url, "sub": subject, "aud": audience, "exp": int(time.time()) + 3600}
        signed = f"{encoded({'alg': 'RS256', 'kid': 'bench'})}.{encoded(claims)}"
        signature = subprocess.check_output(["openssl", "dgst", "-sha256", "-sign", self.key], input=signed.encode())
        return f"{signed}.{encoded(signature)}"


@contextmanager
def issuer(folder: Path) -> Iterator[Issuer]:
    """An OAuth issuer on loopback. One document is both its metadata and its keys."""
    key = folder / "issuer.pem"
    subprocess.run(["openssl", "genrsa", "-out", key, "2048"], check=True, capture_output=True)
    modulus = subprocess.check_output(["openssl", "rsa", "-in", key, "-noout", "-modulus"], text=True)
    keys = [{"kty": "RSA", "kid": "bench", "e": "AQAB", "n": encoded(bytes.fromhex(modulus.split("=")[1]))}]

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.send_response_only(200)
            self.end_headers()
            self.wfile.write(json.dumps({"issuer": url, "jwks_uri": f"{url}/keys", "keys": keys}).encode())

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever).start()
        try:
            yield Issuer(url, key)
        finally:
            server.shutdown()
