"""`cds population` on a Dask cluster."""

import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from distributed import Client

from tests.support.charts import AT_TEXT
from tests.support.exports import many_charts, write_export
from tests.support.processes import CDS, free_port, wait_until

OUTPUTS = ("assessments.ndjson", "worklist.csv", "summary.html")


@pytest.fixture
def cluster(tmp_path):
    """A scheduler's address, and its two worker processes by name."""
    port = free_port()
    address, loopback = f"tcp://127.0.0.1:{port}", ("--host", "127.0.0.1", "--no-dashboard")
    loopback += ("--dashboard-address", "127.0.0.1:0")
    with ExitStack() as stack:

        def start(*words):
            command = [sys.executable, "-m", "dask", *words, *loopback]
            process = stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))
            stack.callback(process.kill)
            return process

        start("scheduler", "--port", str(port))
        one_process = ("--no-nanny", "--nthreads", "1", "--local-directory", str(tmp_path))
        yield address, {n: start("worker", address, "--name", n, *one_process) for n in "ab"}


def population(folder, *words):
    Path(folder).mkdir()
    outs = [word for name in OUTPUTS for word in ("--out", f"{folder}/{name}")]
    return subprocess.Popen([*CDS, "population", "export", "--at", AT_TEXT, *outs, *words])


def test_a_cluster_that_loses_a_worker_midway_gives_the_same_output(cluster):
    address, workers = cluster
    write_export(many_charts(5000), zipped=True)
    assert population("local").wait(300) == 0
    Path("shared").mkdir()
    with Client(address) as client:
        client.wait_for_workers(2, timeout=60)
        names = {w["name"]: at for at, w in client.scheduler_info()["workers"].items()}
        with population("cluster", "--scheduler", address, "--work-dir", "shared") as process:
            wait_until(lambda: "score_share" in str(client.processing()[names["a"]]), 120)
            workers["a"].kill()
            assert process.poll() is None
            assert process.wait(300) == 0
        assert len(client.nthreads()) == 1
    for name in OUTPUTS:
        assert Path("cluster", name).read_bytes() == Path("local", name).read_bytes()
    assert not list(Path("shared").iterdir())
