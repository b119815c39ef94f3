"""Logs and counts every request."""

from __future__ import annotations

from collections.abc import Iterable
from contextvars import ContextVar
from time import perf_counter
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from cds.service import metrics
from cds.service.logs import log
from cds.service.sink import sink

PROBES = HEALTH, READINESS, METRICS = ("/healthz", "/readyz", "/metrics")
_LINE = ContextVar[dict[str, object]]("line")


def note(**fields: object) -> None:
    """Add to this request's log line. Note its `route`, not its path: a form's path is its key."""
    _LINE.get().update(fields)


def observed(app: WSGIApplication) -> WSGIApplication:
    def answer(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        began = perf_counter()
        line: dict[str, object] = {"route": "other"}

        def start(status: str, *rest: Any) -> Any:
            _report(line, int(status[:3]), perf_counter() - began)
            return start_response(status, *rest)

        outer = _LINE.set(line)
        try:
            return app(environ, start)
        finally:
            _LINE.reset(outer)

    return answer


def _report(line: dict[str, object], status: int, seconds: float) -> None:
    if line["route"] not in PROBES or status >= 400:
        metrics.count_request(line["route"], status, seconds)
        log.info("request", **line, status=status, ms=round(seconds * 1000, 1))
    if status >= 400:
        sink.flush()  # whoever is refused may look for the cause at once
