"""Runs the product as its users do, in a process of its own."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from typing import NamedTuple

import requests

CDS = [sys.executable, "-m", "cds"]


class Running(NamedTuple):
    url: str
    process: subprocess.Popen
    log: object  # the path of all that it printed


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def is_closed(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) != 0


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(OSError):
            if found := condition():
                return found
        time.sleep(0.05)
    raise TimeoutError("it did not happen in time")


@contextmanager
def serving(folder, *arguments, program=CDS, command=("serve",), port=None, authority=None):
    """`authority` is the issuer of its certificate, if it serves TLS."""
    port = port or free_port()
    url = f"{'https' if authority else 'http'}://127.0.0.1:{port}"
    log = folder / f"serve-{port}.log"
    words = [*program, *command, "--port", str(port), *map(str, arguments)]
    with log.open("w") as out:
        process = subprocess.Popen(
            words, cwd=folder, stdout=out, stderr=out, start_new_session=True
        )
    try:
        wait_until(
            lambda: (
                process.poll() is not None
                or requests.get(f"{url}/healthz", timeout=2, verify=authority and str(authority)).ok
            )
        )
        assert process.poll() is None, log.read_text()
        yield Running(url, process, log)
    finally:
        # The main process goes first: its workers then remove the folder of metrics, and end.
        process.kill()
        with suppress(TimeoutError):
            wait_until(lambda: is_closed(port), seconds=5)
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
