"""One patient's chart. Relatives and prescriptions are read only if they are needed."""

from __future__ import annotations

from collections.abc import Collection
from copy import copy
from functools import cached_property

from cds.chart.conditions import read_condition
from cds.chart.encounters import Encounters
from cds.chart.fields import Fields
from cds.chart.medications import Prescription, read_prescriptions
from cds.chart.patient import read_patient
from cds.chart.pool import Gap, Pool
from cds.chart.readings import Readings
from cds.chart.relatives import Relative, read_relative
from cds.chart.terms import Terms
from cds.chart.times import Clock


class Chart:
    def __init__(
        self, patient_id: str, pool: Pool, terms: Terms, clock: Clock, visit_id: str | None = None
    ) -> None:
        """The pool must hold the patient. `visit_id` is the encounter that the caller named."""
        self.patient_id = patient_id
        self.named_visit = visit_id and f"Encounter/{visit_id}"
        self.clock = clock
        self.pool = pool
        copies = [each for each in pool.current("Patient") if str(each.id) == patient_id]
        self.patient = read_patient(copies, clock)
        self.fields = fields = Fields(self.patient.ref, pool, terms, clock)
        self.conditions = [
            read_condition(r, fields, self.patient) for r in pool.current("Condition")
        ]
        self.encounters = Encounters(fields, self.patient)
        self.readings = Readings(fields)
        self._gaps = pool.gaps + [
            Gap("Condition", each.ref, each.problem or "", each.concepts if each.coded else None)
            for each in self.conditions
            if each.unreadable
        ]
        self._gaps += [
            Gap("Encounter", e.ref, e.problem or "")
            for e in self.encounters.unusual
            if e.unreadable
        ]
        self.has_gaps = bool(self._gaps)

    @cached_property
    def relatives(self) -> list[Relative]:
        return [read_relative(r, self.fields) for r in self.pool.current("FamilyMemberHistory")]

    @cached_property
    def prescriptions(self) -> list[Prescription]:
        return read_prescriptions(self.fields)

    def without_answers(self) -> Chart:
        bare = copy(self)
        bare.readings = self.readings.without_answers()
        return bare

    def gaps(self, kind: str, concepts: Collection[str] | None = None) -> list[Gap]:
        """What could not be read of a type of resource, where it could hide these concepts."""
        if not self._gaps:
            return []
        gaps = [gap for gap in self._gaps if gap.resource_type == kind]
        if concepts is None:
            return gaps
        return [g for g in gaps if g.concepts is None or not g.concepts.isdisjoint(concepts)]

    def all_gaps(self) -> list[Gap]:
        return sorted(set(self._gaps), key=str)
