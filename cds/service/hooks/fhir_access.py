"""Decides which FHIR server a call may use, and keeps a slow one from taking every thread."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from threading import BoundedSemaphore

from cds.fhir.client import FhirServer
from cds.service.auth.trust import Caller
from cds.service.hooks.calls import HookCall

_CALLS_PER_SERVER = 64


class FhirAccess:
    def __init__(self, deadline_seconds: float) -> None:
        self._seconds = deadline_seconds
        self._places = defaultdict[str, BoundedSemaphore](
            lambda: BoundedSemaphore(_CALLS_PER_SERVER)
        )

    @contextmanager
    def for_call(
        self, call: HookCall, caller: Caller, spent: float = 0
    ) -> Iterator[FhirServer | str]:
        """The server, or the reason why there is none. `spent` is taken off the deadline."""
        if not call.fhir_server:
            yield "the request names no fhirServer"
        elif not (base := caller.listed(call.fhir_server)):
            yield "its fhirServer is not listed for this client or by --allow-fhir"
        elif not (place := self._places[base]).acquire(blocking=False):
            yield "too many calls are already waiting for its fhirServer"
        else:
            try:
                token = call.fhir_authorization.access_token if call.fhir_authorization else None
                yield FhirServer(base, token, self._seconds - spent)
            finally:
                place.release()
