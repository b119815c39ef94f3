"""Puts the demo patients on a FHIR server."""

from __future__ import annotations

from datetime import datetime

from msgspec.json import decode, encode

from cds.demo.builder import reference
from cds.demo.patients import demo_patients
from cds.fhir.addresses import BaseUrl
from cds.fhir.client import FhirError, FhirServer
from cds.text import text_of

_SECONDS_A_PATIENT = 60


def upload_demo_patients(base: BaseUrl, token: str | None, at: datetime) -> list[str]:
    """Their ids are fixed, so a second upload only moves their dates."""
    ids = []
    for _, chart in demo_patients(at):
        entries = [
            {"resource": each, "request": {"method": "PUT", "url": reference(each)["reference"]}}
            for each in chart.resources
        ]
        transaction = {"resourceType": "Bundle", "type": "transaction", "entry": entries}
        reply = FhirServer(base, token, _SECONDS_A_PATIENT).request(
            "POST", base, encode(transaction)
        )
        try:
            # Some servers answer 200 although an entry failed.
            statuses = [
                entry["response"]["status"] for entry in decode(text_of(reply.body))["entry"]
            ]
        except (ValueError, LookupError, TypeError):
            raise FhirError("the server's reply is not a transaction response") from None
        if failed := [status for status in statuses if not str(status).startswith("2")]:
            raise FhirError(f"the server refused {len(failed)} resources")
        ids.append(chart.patient["id"])
    return ids
