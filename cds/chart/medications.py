"""Prescriptions. A drug may be coded in the order, contained in it, or a resource of its own."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from functools import cached_property

from msgspec import Raw

from cds.chart.datatypes import read_concept, read_reference, read_references
from cds.chart.fields import Fields, Record, refuse_modifiers
from cds.chart.pool import Pool
from cds.chart.resources import UNREADABLE, Resource, decode_resources, present
from cds.chart.terms import Coded
from cds.chart.times import DAY, Clock, Moment

RXNORM = "http://www.nlm.nih.gov/research/umls/rxnorm"
_RECENT = 400 * DAY
_MOST_READS = 50  # any more stay unidentified, which widens a count
_ADDRESS = re.compile(r"Medication/\w[\w.-]*", re.A)
_VOID = {"entered-in-error": "entered in error", "cancelled": "cancelled", "draft": "only a draft"}


class Prescription(Record, gc=False):
    """Its status says nothing of when it was taken: orders stay active for decades."""

    resource: Resource
    written: Moment | None = None
    encounter: str | None = None

    def reasons(self, fields: Fields) -> tuple[Sequence[Coded], list[str | None]]:
        """As codes, and as references. May raise any of UNREADABLE."""
        targets = read_references(self.resource.reason_reference)
        coded = fields.coded_list[bytes(self.resource.reason_code)]
        return coded, [fields.pool.resolve(each, "Condition") for each in targets]


def read_prescriptions(resources: list[Resource], fields: Fields) -> list[Prescription]:
    return [_read(each, fields) for each in resources]


def _read(request: Resource, fields: Fields) -> Prescription:
    void = _VOID.get(str(request.status))
    if request.do_not_perform in (True, "true") or request.intent == "proposal":
        void = "not an order to take it"
    prescription = Prescription(request.ref, void, False, request)
    if whose := fields.whose(request):
        prescription.disown(whose)
    try:
        prescription.written = fields.clock.read(request.authored_on)
        prescription.encounter = fields.encounter[bytes(request.encounter)]
        refuse_modifiers(request)
    except UNREADABLE as error:
        prescription.fail(error)
    return prescription


def absent_medications(pool: Pool, at: datetime) -> list[str]:
    """The Medications that recent orders refer to and the pool lacks, as addresses to read."""
    held = {each.ref for each in pool.by_type.get("Medication", ())}
    absent = set()
    for request in pool.by_type.get("MedicationRequest", ()):
        with suppress(*UNREADABLE):
            written = Clock().read(request.authored_on)
            if written is None or written.latest >= at.timestamp() - _RECENT:
                absent.add(pool.resolve(read_reference(request.medication_reference), "Medication"))
    return sorted(ref for ref in absent - held if ref and _ADDRESS.fullmatch(ref))[:_MOST_READS]


class Drugs:
    """Tells which drug an order names."""

    def __init__(self, fields: Fields) -> None:
        self._fields = fields

    @cached_property
    def _codes(self) -> dict[str, Raw]:
        """By reference. Copies of one id that disagree identify nothing."""
        codes: dict[str, Raw] = {}
        for each in self._fields.pool.current("Medication"):
            codes[each.ref] = each.code if codes.get(each.ref, each.code) == each.code else Raw()
        return codes

    def concepts(self, request: Resource) -> frozenset[str] | None:
        """Empty for an unlisted drug, and None for an unidentified one. May raise UNREADABLE."""
        code = self._code(request)
        if concepts := self._fields.coded[bytes(code)].concepts:
            return concepts
        # The mappings list drugs in RxNorm only, so a code of another system rules out none.
        systems = map(self._fields.terms.standard, read_concept(code).coding or ())
        return frozenset() if RXNORM in systems else None

    def _code(self, request: Resource) -> Raw:
        if not present(request.medication_reference):
            return request.medication_codeable_concept
        ref = self._fields.pool.resolve(read_reference(request.medication_reference), "Medication")
        for inner in (request.contained and decode_resources(request.contained)) or ():
            if ref == f"#{inner.id}":
                return inner.code
        return self._codes.get(ref or "", Raw())
