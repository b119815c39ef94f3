"""The patient: name, birth, sex and death."""

from __future__ import annotations

import re
from contextlib import suppress
from datetime import date

from msgspec import Struct

from cds.chart.datatypes import Datatype, reader
from cds.chart.resources import UNREADABLE, Resource
from cds.chart.times import ANY_TIME, Clock, Moment, days_of

_AFTER_PLACEHOLDERS = date(1902, 1, 1)  # such as 0001-01-01, 1899-12-30 and 1900-01-01
YEAR = re.compile(r"\b(?:19|20)\d\d\b")


class Patient(Struct, frozen=True):
    ref: str
    resource: Resource
    born: tuple[date, date] | None  # the first and last day that it could be
    sex: str | None
    died: Moment | None
    birth_problem: str | None = None  # why a recorded birth date is of no use


class _Name(Datatype, frozen=True):
    use: str | None = None
    text: str | None = None
    given: tuple[str | None, ...] | None = None
    family: str | None = None


_read_names = reader(list[_Name], list[_Name]())


def read_patient(copies: list[Resource], clock: Clock) -> Patient:
    """Copies of one id that disagree may be two people, so what they disagree on is unknown."""
    births = {_days(copy.birth_date) for copy in copies}
    sexes = {str(copy.gender).casefold() for copy in copies}
    deaths = [death for copy in copies if (death := _death(copy, clock))]
    problem = "copies of the patient disagree on the birth date" if len(births) > 1 else None
    if births == {None} and any(copy.birth_date for copy in copies):
        problem = "the birth date is not a valid date"
    return Patient(
        copies[0].ref,
        copies[0],
        births.pop() if len(births) == 1 else None,
        sexes.pop() if sexes in ({"female"}, {"male"}) else None,
        min(deaths, key=lambda death: death.earliest, default=None),
        problem,
    )


def name_of(patient: Resource) -> str:
    with suppress(*UNREADABLE):
        names = _read_names(patient.name)
        name = min(names, key=lambda each: each.use not in ("official", "usual"), default=_Name())
        parts = filter(None, (*(name.given or ()), name.family))
        return (" ".join(parts) or name.text or "").strip()
    return ""


def _days(text: object) -> tuple[date, date] | None:
    with suppress(*UNREADABLE):
        return days_of(text) if isinstance(text, str) else None
    return None


def _death(patient: Resource, clock: Clock) -> Moment | None:
    """An impossible date is a system's way of writing "none"."""
    flagged = ANY_TIME if patient.deceased_boolean in (True, "true") else None
    try:
        when = clock.read(patient.deceased_date_time)
    except UNREADABLE:
        # A real date in a local format, such as 03/04/2021, is still a death.
        years = YEAR.findall(str(patient.deceased_date_time))
        is_real = any(_is_possible(year, patient) for year in years)
        return ANY_TIME if is_real else flagged
    return when if when and _is_possible(when.text[:10], patient) else flagged


def _is_possible(death: str, patient: Resource) -> bool:
    born, died = _days(patient.birth_date), _days(death)
    return bool(died and died[1] >= max(born[0] if born else date.min, _AFTER_PLACEHOLDERS))
