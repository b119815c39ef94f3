"""Prometheus metrics. Every label comes from a short list of our own."""

from __future__ import annotations

import os
from functools import cache

from prometheus_client import CollectorRegistry, Counter, Histogram, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector

SHARED_FOLDER = "PROMETHEUS_MULTIPROC_DIR"  # where workers keep their counts
_REGISTRY = CollectorRegistry()

_REQUESTS = Counter("cds_requests", "Requests answered", ["route", "status"], registry=_REGISTRY)
_SECONDS = Histogram(
    "cds_request_seconds",
    "Time to answer",
    ["route"],
    buckets=(0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 5),
    registry=_REGISTRY,
)
_CARDS = Counter(
    "cds_cards",
    "Cards, by fate: shown, silent, overridden, withheld or unaudited",
    ["topic", "indicator", "fate"],
    registry=_REGISTRY,
)
GAPS = Counter("cds_search_failures", "Searches that failed", ["resource"], registry=_REGISTRY)
FEEDBACK = Counter("cds_feedback", "Feedback recorded", ["outcome"], registry=_REGISTRY)
STORE_FAILURES = Counter(
    "cds_store_failures", "Calls that found the store down", registry=_REGISTRY
)
LOST_LINES = Counter("cds_log_lines_lost", "Lines that the log did not take", registry=_REGISTRY)

# Finding a series by its labels costs more than counting.
_requests, _seconds, _cards = cache(_REQUESTS.labels), cache(_SECONDS.labels), cache(_CARDS.labels)


def count_request(route: object, status: int, seconds: float) -> None:
    _requests(route, status).inc()
    _seconds(route).observe(seconds)


def count_card(topic: str, indicator: str, fate: str) -> None:
    _cards(topic, indicator, fate).inc()


def exposition() -> bytes:
    if SHARED_FOLDER not in os.environ:
        return generate_latest(_REGISTRY)
    every_worker = CollectorRegistry()
    MultiProcessCollector(every_worker)  # type: ignore[no-untyped-call]
    return generate_latest(every_worker)
