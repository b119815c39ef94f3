"""The status and message that each kind of error gets."""

from __future__ import annotations

from wsgiref.types import WSGIEnvironment

from flask import Response
from werkzeug.exceptions import HTTPException

from cds.errors import InputError
from cds.fhir.fetch import ChartUnavailableError
from cds.limits import TooLargeError
from cds.service import metrics
from cds.service.auth.trust import UntrustedError
from cds.service.logs import log, where
from cds.service.observe import note
from cds.service.responses import outcome
from cds.service.uploads import discard_body
from cds.store import StoreError


def explain_failure(error: Exception) -> tuple[int, str]:
    match error:
        case HTTPException():
            return error.code or 500, error.description or ""
        case ChartUnavailableError():
            note(cause=str(error))
            return 412, str(error)
        case TooLargeError():
            return 413, str(error)
        case InputError():
            return 400, str(error)
        case RecursionError():
            return 400, "the JSON is nested too deeply"
        case StoreError():
            metrics.STORE_FAILURES.inc()
            log.error("the store is down", cause=str(error))
            return 503, "the service's store is unavailable; try again shortly"
    log.error("unexpected error", **where(error))
    return 500, "the service failed; its log has the place"


def refusal(error: Exception, environ: WSGIEnvironment) -> Response:
    if isinstance(error, UntrustedError):
        note(cause=str(error))
        discard_body(environ)
        return Response(status=401, headers={"WWW-Authenticate": "Bearer"})
    return outcome(*explain_failure(error))
