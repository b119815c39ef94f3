"""Which resources a chart refers to and lacks, where they bear on the present."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from datetime import datetime

from cds.chart.datatypes import Reference, read_concept, read_period, read_reference
from cds.chart.encounters import present_locations
from cds.chart.medications import absent_medications
from cds.chart.pool import Pool
from cds.chart.resources import UNREADABLE
from cds.chart.terms import Terms
from cds.chart.times import DAY, Clock

_MOST_READS = 10
_UNSTATED_BLOOD = ("blood_ph", "blood_pco2")
_ADDRESS = re.compile(r"(Location|Specimen|Patient)/\w[\w.-]*", re.A)


def absent_references(pool: Pool, at: datetime, terms: Terms) -> list[str]:
    """As addresses to read. One that cannot be had leaves its resource less exactly known."""
    wanted = {pool.resolve(each, kind) for kind, each in _present(pool, at.timestamp(), terms)}
    held = {r.ref for kind in ("Location", "Specimen") for r in pool.by_type.get(kind, ())}
    places = (ref for ref in wanted - held if ref and not ref.startswith("Patient/"))
    absent = sorted(filter(is_address, places))
    return absent_medications(pool, at) + absent[:_MOST_READS]


def is_address(ref: str) -> bool:
    """Whether it can be put in a URL on the chart's own server."""
    return _ADDRESS.fullmatch(ref) is not None


def may_need_reads(kind: str, concepts: Collection[str]) -> bool:
    """Whether what these records say may lie in a Medication or a Specimen."""
    return kind.startswith("Medication") or any(each in concepts for each in _UNSTATED_BLOOD)


def _present(pool: Pool, now: float, terms: Terms) -> Iterator[tuple[str, Reference]]:
    """Where the patient is, and the specimen of each gas that does not say which blood it is."""
    clock = Clock()
    for encounter in pool.by_type.get("Encounter", ()):
        if encounter.location and encounter.status != "finished":
            with suppress(*UNREADABLE):
                end = clock.read(read_period(encounter.period).end)
                if end is None or end.latest >= now:
                    yield from (("Location", e) for e in present_locations(encounter, clock, now))
    for observation in pool.by_type.get("Observation", ()):
        if observation.specimen:
            with suppress(*UNREADABLE):
                when = clock.read(observation.effective_date_time)
                if when is None or when.latest >= now - 2 * DAY:
                    coded = terms.read(read_concept(observation.code).coding)
                    if not coded.concepts.isdisjoint(_UNSTATED_BLOOD):
                        yield "Specimen", read_reference(observation.specimen)
