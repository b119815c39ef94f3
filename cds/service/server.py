"""Runs the application on granian."""

from __future__ import annotations

import gc
import os
import socket
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from wsgiref.types import WSGIApplication

from flask import Flask
from granian import Granian
from granian.constants import Interfaces, RuntimeModes, SSLProtocols
from granian.log import LogLevels

from cds.errors import InputError
from cds.service.hooks.fhir_access import CALLS_PER_WORKER
from cds.service.logs import LIBRARY_LOGGING, log
from cds.service.metrics import SHARED_FOLDER

_SHUTDOWN_SECONDS = 20  # for the calls under way to finish


def serve(
    make_app: Callable[[], Flask],
    host: str,
    port: int,
    workers: int = 1,
    tls: tuple[Path, Path] | None = None,
    quiet: bool = False,
) -> None:
    """`make_app` runs in each worker. `tls` is a certificate and its key."""
    server = Granian(
        "airway-cds",
        address=_free_address(host, port),
        port=port,
        interface=Interfaces.WSGI,
        workers=workers,
        blocking_threads=CALLS_PER_WORKER,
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
    with TemporaryDirectory(prefix="cds-metrics-") as folder:
        os.environ[SHARED_FOLDER] = folder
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
    log.everything = not quiet
    app = make_app()
    gc.freeze()  # what was loaded stays for good, so no collection need look at it again
    return app
