"""Health, readiness and metrics."""

from __future__ import annotations

from collections.abc import Collection
from ipaddress import ip_address, ip_network

from flask import Flask, Response, abort, request
from prometheus_client import CONTENT_TYPE_LATEST

from cds.fhir.addresses import is_loopback
from cds.service import metrics
from cds.service.observe import HEALTH, METRICS, READINESS
from cds.service.responses import json_response
from cds.store import Store

_PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Real-IP")


def add_probes(app: Flask, store: Store, metrics_networks: Collection[str]) -> None:
    networks = [ip_network(each) for each in metrics_networks]

    @app.get(HEALTH)
    def health() -> Response:
        return json_response({"status": "ok"})

    @app.get(READINESS)
    def readiness() -> Response:
        store.probe()
        return json_response({"status": "ready"})

    @app.get(METRICS)
    def scrape() -> Response:
        peer = request.remote_addr or "0.0.0.0"
        relayed = any(name in request.headers for name in _PROXY_HEADERS)
        if relayed or not (is_loopback(peer) or any(ip_address(peer) in each for each in networks)):
            abort(403, "metrics are served directly to loopback and to metrics_networks")
        return Response(metrics.exposition(), content_type=CONTENT_TYPE_LATEST)
