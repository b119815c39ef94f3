"""Runs the application on granian."""

from __future__ import annotations

import gc
import os
import socket
from collections.abc import Callable
from functools import partial
from pathlib import Path
from shutil import rmtree
from tempfile import TemporaryDirectory
from time import monotonic, sleep
from typing import Any
from wsgiref.types import WSGIApplication

from flask import Flask
from granian.constants import Interfaces, RuntimeModes, SSLProtocols
from granian.log import LogLevels
from granian.server.mp import MPServer

from cds.errors import InputError
from cds.processes import end_with_parent
from cds.service.logs import LIBRARY_LOGGING, log
from cds.service.metrics import SHARED_FOLDER
from cds.service.sink import sink

_SHUTDOWN_SECONDS = 20  # for the calls under way to finish
# Threads start only when needed. Each client has enough for all that it may keep waiting: its
# uploads, its large bodies and its FHIR server.
_THREADS_PER_CLIENT, _SPARE_THREADS = 192, 64
_MEMORY_FOLDER = Path("/dev/shm")
_ALLOCATORS = {
    # glibc would give threads heaps of their own, and each would keep a long chart's memory.
    "MALLOC_ARENA_MAX": "1",
    # Without these, glibc and granian's jemalloc give a long body's memory back after each call,
    # and getting it again takes as long as the rest of the call.
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(64 << 20),
    "_RJEM_MALLOC_CONF": "oversize_threshold:0",
}


class _Server(MPServer):
    def _respawn_workers(self, workers: list[int], *args: Any, **options: Any) -> None:
        """granian would stop every worker when one died twice within 5.5 seconds."""
        if any(monotonic() - self.wrks[place].birth < 1 for place in workers):
            sleep(1)
        super()._respawn_workers(workers, *args, **options)
        self.respawned_wrks.clear()


def serve(
    make_app: Callable[[], Flask],
    host: str,
    port: int,
    workers: int = 1,
    tls: tuple[Path, Path] | None = None,
    quiet: bool = False,
    clients: int = 1,
) -> None:
    """`make_app` runs in each worker. `tls` is a certificate and its key."""
    threads = _THREADS_PER_CLIENT * clients + _SPARE_THREADS
    server = _Server(
        "airway-cds",
        address=_free_address(host, port),
        port=port,
        interface=Interfaces.WSGI,
        workers=workers,
        blocking_threads=threads,
        backpressure=max(threads, 1024),
        runtime_mode=RuntimeModes.st,  # fewer hand-overs between threads
        websockets=False,
        respawn_failed_workers=True,
        workers_kill_timeout=_SHUTDOWN_SECONDS,
        log_level=LogLevels.error if quiet else LogLevels.info,
        log_dictconfig=LIBRARY_LOGGING,
        ssl_cert=tls[0] if tls else None,
        ssl_key=tls[1] if tls else None,
        ssl_protocol_min=SSLProtocols.tls12,  # granian's own floor is 1.3, which many EHRs lack
    )
    for name, value in _ALLOCATORS.items():
        os.environ.setdefault(name, value)
    # Counts are in mapped files, and a write to one on a full disk kills the process.
    in_memory = _MEMORY_FOLDER if os.access(_MEMORY_FOLDER, os.W_OK) else None
    with TemporaryDirectory(prefix="cds-metrics-", dir=in_memory) as folder:
        os.environ[SHARED_FOLDER] = folder
        sink.detach()
        server.serve(target_loader=partial(_load, make_app, quiet), wrap_loader=False)


def _free_address(host: str, port: int) -> str:
    """granian shares a port with whoever holds it, so a second start would split the calls."""
    try:
        family, *_, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
        socket.create_server((str(address[0]), port), family=family).close()
    except (OSError, UnicodeError) as error:
        raise InputError(f"cannot listen on {host} port {port}: {error}") from None
    return str(address[0])


def _load(make_app: Callable[[], Flask], quiet: bool) -> WSGIApplication:
    end_with_parent(partial(rmtree, os.environ[SHARED_FOLDER], ignore_errors=True))
    sink.detach()
    log.everything = not quiet
    app = make_app()
    gc.freeze()  # what was loaded stays for good, so no collection need look at it again
    return app
