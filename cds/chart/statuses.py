"""What a Condition's statuses say, in FHIR's words or in SNOMED CT, as converted C-CDA has them."""

from __future__ import annotations

from msgspec import Raw

from cds.chart.datatypes import read_concept

_IN_SNOMED = {
    "55561003": "active",
    "394774009": "active",
    "73425007": "inactive",
    "394775005": "inactive",
    "413322009": "resolved",
    "277022003": "remission",
    "765205004": "remission",
    "415684004": "provisional",  # suspected
    "410516002": "refuted",  # known absent
}
VOID = {"entered-in-error": "entered in error", "refuted": "refuted"}
UNCONFIRMED = frozenset({"unconfirmed", "provisional", "differential"})
ACTIVE = frozenset({"active", "recurrence", "relapse"})
OVER = frozenset({"resolved", "inactive", "remission"})
_KNOWN = frozenset({"confirmed", *VOID, *UNCONFIRMED, *ACTIVE, *OVER})


def read_status(raw: Raw) -> frozenset[str]:
    """Where no code is known, a label serves if it is the very word. May raise UNREADABLE."""
    status = read_concept(raw)
    coded = {_IN_SNOMED.get(code.strip(), _word(code)) for code in status.codes}
    labels = (status.text, *(each.display for each in status.coding or ()))
    return (_KNOWN & coded) or _KNOWN & {_word(each) for each in labels if each}


def _word(text: str) -> str:
    return "-".join(text.casefold().replace("_", " ").split())
