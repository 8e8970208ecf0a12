"""A PostgreSQL server on loopback, with its default settings."""

import os
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .serving import CORES, free_port, pinned


@contextmanager
def started() -> Iterator[str]:
    """Gives its URL. It shares the two cores with the server and wrk."""
    programs = max(Path("/usr/lib/postgresql").glob("*/bin"), key=lambda path: float(path.parent.name))
    # It refuses to run as root.
    user = "nobody" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)
        initdb: list[str | Path] = [programs / "initdb", "-D", "data", "-U", "postgres", "-A", "trust", "-E", "UTF8"]
        subprocess.run(initdb, cwd=folder, user=user, check=True, capture_output=True)
        port = str(free_port())
        command = [*pinned(CORES), str(programs / "postgres"), "-D", "data", "-h", "127.0.0.1", "-k", "", "-p", port]
        with subprocess.Popen(command, cwd=folder, user=user, stderr=subprocess.DEVNULL) as process:
            try:
                is_ready: list[str | Path] = [programs / "pg_isready", "-q", "-h", "127.0.0.1", "-p", port]
                while process.poll() is None and subprocess.run(is_ready).returncode:
                    time.sleep(0.05)
                yield f"postgres://postgres@127.0.0.1:{port}/postgres"
            finally:
                process.send_signal(signal.SIGINT)
