"""The selector for oxygen saturation, which must know what the patient was breathing."""

from __future__ import annotations

from collections.abc import Iterable
from enum import IntEnum

from cds.chart.amounts import Amount
from cds.chart.fields import cannot_be_read
from cds.chart.readings import Reading
from cds.chart.resources import UNREADABLE, Observation
from cds.chart.terms import Coded, recorded_as
from cds.evidence.evidence import Evidence
from cds.evidence.picking import Picker
from cds.evidence.selectors.base import Need
from cds.evidence.selectors.measurement import Measurement
from cds.evidence.values import Candidate
from cds.scoring import Input, between
from cds.scoring.inputs import split_number

FLOW, CONCENTRATION = "inhaled_oxygen_flow", "inhaled_oxygen_concentration"
ROOM_AIR, OXYGEN = "room_air", "supplemental_oxygen"
SUPPORT = (FLOW, CONCENTRATION, "oxygen_delivery", ROOM_AIR, OXYGEN)
ON_AIR, ON_OXYGEN = "spo2_room_air", "spo2_on_oxygen"
OR_BLOOD_GAS = "spo2_or_blood_gas"
# Nurses chart a saturation and its oxygen as separate entries, a little apart.
_SAME_ROUND_SECONDS = 300


class Air(IntEnum):
    """Where records disagree, the highest stands."""

    UNDOCUMENTED = 0
    ROOM = 1
    UNCLEAR = 2
    OXYGEN = 3


class Saturation(Measurement, frozen=True, kw_only=True):
    """A room-air value or, `for_safety`, any value."""

    def needs(self) -> Iterable[Need]:
        own = (*SUPPORT, ON_AIR, ON_OXYGEN, OR_BLOOD_GAS)
        return [*super().needs(), Need("Observation", own, self.within)]

    def read(self, of: Input, evidence: Evidence, reading: Reading) -> Candidate:
        candidate = super().read(of, evidence, reading)
        try:
            air = _air(reading, evidence, self)
            blood_gas = self._may_be_blood_gas(reading, evidence)
        except UNREADABLE as error:
            if self.for_safety:
                return candidate
            return Candidate(reading, problem=cannot_be_read(error), blocks=True)
        # Once oxygen is started, an earlier room-air value is no longer the present one.
        hides = self.pick == "latest"
        if self.for_safety:
            candidate.note = "on oxygen" if air is Air.OXYGEN else None
        elif air is Air.OXYGEN:
            return Candidate(reading, problem="on oxygen", blocks=hides)
        elif air is Air.UNCLEAR:
            return Candidate(reading, problem="its oxygen support cannot be read", blocks=hides)
        elif blood_gas:
            return Candidate(reading, problem="it may be from a blood gas")
        elif air is Air.UNDOCUMENTED:
            candidate.assumed = " and ".join(filter(None, ["room air", candidate.assumed]))
        return candidate

    def _may_be_blood_gas(self, reading: Reading, evidence: Evidence) -> bool:
        return reading.coded.concepts & set(self.concepts) == {OR_BLOOD_GAS} and (
            "vital-signs" not in evidence.chart.readings.categories(reading)
        )


def _air(reading: Reading, evidence: Evidence, selector: Saturation) -> Air:
    concepts = reading.coded.concepts
    parts = evidence.chart.readings.components(reading)
    air = max((_support(coded, part, evidence) for coded, part in parts), default=Air.UNDOCUMENTED)
    if ON_OXYGEN in concepts:
        return Air.OXYGEN
    if ON_AIR in concepts or recorded_as("room_air_spo2") in concepts:
        return max(air, Air.ROOM)
    if air or not reading.when:
        return air
    # The support last charted in this visit, before the reading, is still in force.
    limit = reading.when.latest + _SAME_ROUND_SECONDS
    picker = Picker(evidence, selector.within)
    charted = [
        (when, Air.UNCLEAR if other.problem else _support(other.coded, other.part, evidence))
        for when, other in picker.readings(SUPPORT)
        if when.earliest <= limit and (other.part is other.resource or when.earliest < limit)
    ]
    charted = [(when, air) for when, air in charted if air]
    last = max((when.earliest for when, _ in charted), default=0.0)
    last = min(last, reading.when.earliest) if reading.when.latest > reading.when.earliest else last
    return max((air for when, air in charted if when.latest >= last), default=Air.UNDOCUMENTED)


def _support(coded: Coded, part: Observation, evidence: Evidence) -> Air:
    concepts = coded.concepts
    if concepts.isdisjoint(SUPPORT):
        return Air.UNDOCUMENTED
    try:
        value = evidence.chart.readings.value(part)
        if isinstance(value, str):
            value = Amount(between(*[split_number(value)[1]] * 2))
    except UNREADABLE:
        return Air.UNCLEAR
    if isinstance(value, Amount):
        level = value.span.high
        if CONCENTRATION in concepts:
            return Air.OXYGEN if level > 21.5 or 0.215 < level <= 1 else Air.ROOM
        return Air.OXYGEN if level > 0 and ROOM_AIR not in concepts else Air.ROOM
    if isinstance(value, bool):
        return Air.ROOM if value == (ROOM_AIR in concepts) else Air.OXYGEN
    said = concepts | (value.concepts if value else frozenset())
    if OXYGEN in said or ROOM_AIR in said:
        return Air.OXYGEN if OXYGEN in said else Air.ROOM
    return Air.UNCLEAR if value else Air.UNDOCUMENTED
