"""Starts an export, of as many of the types as the server will give."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from cds.errors import InputError
from cds.fhir.bulk.narrowing import as_told, guesses
from cds.fhir.bulk.state import State
from cds.fhir.bulk.transport import BROKEN, ExportError, Transport, absolute
from cds.fhir.client import FHIR_JSON

_MAY_BE_FOR_A_TYPE = (400, 403, 422)
# These are taken to be about a type only when they name one.
_SELDOM_FOR_A_TYPE = (401, 404, 501)


def kick_off(transport: Transport, operation: str, types: Sequence[str]) -> State:
    """`operation` is the address of $export."""
    untried: Iterator[list[str]] | None = None
    while True:
        try:
            return _start(transport, f"{operation}?_type={','.join(types)}")
        except ExportError as error:
            if error.status not in (*_MAY_BE_FOR_A_TYPE, *_SELDOM_FOR_A_TYPE):
                raise
            if fewer := as_told(types, error.words):
                untried = None
            elif error.status in _MAY_BE_FOR_A_TYPE and not error.transient:
                untried = untried or guesses(types, partial(_is_closed, transport))
                fewer = next(untried, None)
            if not fewer:
                raise InputError(f"{error}; {_advice(error)}") from None
            types = fewer


def _start(transport: Transport, url: str) -> State:
    headers = {"Accept": FHIR_JSON, "Prefer": "respond-async"}
    with transport.get("the kick-off", url, headers) as response:
        if response.status_code != 202 or "Content-Location" not in response.headers:
            raise ExportError("the kick-off: the server did not start a bulk export")
        return State(url, absolute(response.url, response.headers["Content-Location"]))


def _is_closed(transport: Transport, kind: str) -> bool:
    """By a search that matches nothing."""
    url = f"{transport.base}/{kind}?_id=airway-cds-none&_count=1"
    try:
        with transport.send("GET", url, {"Accept": FHIR_JSON}, with_token=True) as response:
            return response.status_code in (401, 403, 404)
    except BROKEN:
        return False


def _advice(error: ExportError) -> str:
    if error.status in (401, 403):
        return "check that this client may export these patients"
    return "the server may need --group, or another group, or may not offer exports"
