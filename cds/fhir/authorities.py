"""The certificate authorities that a server's certificate is checked against."""

from __future__ import annotations

import os
import ssl
from functools import cache
from pathlib import Path
from typing import Any

import requests
from requests.adapters import HTTPAdapter
from requests.utils import DEFAULT_CA_BUNDLE_PATH

from cds.errors import InputError

VARIABLE = "SSL_CERT_FILE"


class TrustingAdapter(HTTPAdapter):
    """Alone, requests reads neither SSL_CERT_FILE nor the system's store."""

    def build_connection_pool_key_attributes(
        self, request: requests.PreparedRequest, verify: Any, cert: Any = None
    ) -> Any:
        host, _ = super().build_connection_pool_key_attributes(request, verify, cert)
        bundle = verify if isinstance(verify, str) else DEFAULT_CA_BUNDLE_PATH
        return host, {"ssl_context": _context(bundle)} if host["scheme"] == "https" else {}

    def cert_verify(self, conn: Any, url: str, verify: Any, cert: Any) -> None:
        """The context already holds the bundle, which this would load for every connection."""


@cache
def _context(bundle: str) -> ssl.SSLContext:
    context = ssl.create_default_context()
    context.load_verify_locations(*((None, bundle) if Path(bundle).is_dir() else (bundle,)))
    return context


def trust_authorities(session: requests.Session) -> None:
    session.mount("https://", TrustingAdapter())


def check_authorities() -> None:
    """OpenSSL passes over a file that it cannot use, and then refuses the server."""
    if path := os.environ.get(VARIABLE):
        try:
            ssl.create_default_context(cafile=path)
        except OSError as error:
            raise InputError(f"{VARIABLE}: {path} gives no PEM certificate: {error}") from None
