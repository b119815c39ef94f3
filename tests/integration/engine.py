"""Medplum's FHIR engine, as a server on loopback."""

import subprocess
from contextlib import contextmanager
from pathlib import Path

NODE = Path(__file__).parent / "node"


@contextmanager
def running_engine():
    """Gives its base URL. It is empty, with three results a page by default."""
    words = ["node", NODE / "fhir-server.mjs", "--port", "0", "--keep-ids", "--page-size", "3"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().removeprefix("listening on ").strip()
        finally:
            process.kill()
