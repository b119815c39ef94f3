"""What a drug record says of how, where and for how long the drug is taken."""

from __future__ import annotations

from msgspec import Raw, Struct

from cds.chart.datatypes import (
    CodeableConcept,
    Datatype,
    Period,
    Quantity,
    read_concept,
    read_concepts,
    read_quantity,
    reader,
)
from cds.chart.drugs import ROUTES
from cds.chart.fields import Fields
from cds.chart.resources import Resource
from cds.chart.times import DAY, Moment

_DAYS_IN = {"d": 1, "day": 1, "wk": 7, "week": 7, "mo": 30, "month": 30, "a": 365, "year": 365}
_NOT_A_COUNT = ("g", "gm", "gram", "mg", "ml", "puff", "actuat", "actuation", "dose", "inhalation")
_MOST_INHALERS = 6


class _Repeat(Datatype, frozen=True):
    bounds_period: Period | None = None
    bounds_duration: Quantity | None = None


class _Timing(Datatype, frozen=True):
    repeat: _Repeat | None = None


class _Dosage(Datatype, frozen=True):
    as_needed_boolean: bool | None = None
    as_needed_codeable_concept: CodeableConcept | None = None
    route: CodeableConcept | None = None
    timing: _Timing | None = None

    @property
    def repeat(self) -> _Repeat:
        return (self.timing and self.timing.repeat) or _Repeat()


class _Supply(Datatype, frozen=True):
    validity_period: Period | None = None
    expected_supply_duration: Quantity | None = None
    number_of_repeats_allowed: int | None = None


_read_dosages = reader(list[_Dosage], list[_Dosage]())
_read_supply = reader(_Supply, _Supply())


class Directions(Struct, frozen=True, gc=False):
    """With no instruction at all, it is neither `daily` nor `as_needed`."""

    daily: bool = False
    as_needed: bool = False
    start: Moment | None = None
    end: float | None = None  # of the last dose
    valid_until: float | None = None
    days_supplied: float = 0
    continuous: bool = False
    categories: frozenset[str] = frozenset()


def _dosages(resource: Resource) -> list[_Dosage]:
    return _read_dosages(resource.dosage_instruction or resource.dosage)


def route_of(resource: Resource, fields: Fields) -> str:
    """Empty unless the instructions agree on one. May raise any of UNREADABLE."""
    coded = (fields.terms.read(each.route.coding) for each in _dosages(resource) if each.route)
    routes = {ROUTES[name] for each in coded for name in each.concepts if name in ROUTES}
    return routes.pop() if len(routes) == 1 else ""


def read_directions(resource: Resource, written: Moment | None, fields: Fields) -> Directions:
    """May raise any of UNREADABLE."""
    read, dosages = fields.clock.read, _dosages(resource)
    supply = _read_supply(resource.dispense_request)
    as_needed = [bool(e.as_needed_boolean or e.as_needed_codeable_concept) for e in dosages]
    bounds = [each.repeat.bounds_period or Period() for each in dosages]
    start, end = fields.period(resource.effective_period)
    starts = (start, read(resource.effective_date_time), *(read(each.start) for each in bounds))
    start = min(filter(None, starts), key=lambda each: each.earliest, default=None)
    # The steps of a taper follow each other, and one with no end goes on.
    ends = [moment.latest for each in bounds if (moment := read(each.end))]
    lengths = [_days(each.repeat.bounds_duration) for each in dosages]
    began, last = start or written, None
    if end:
        last = end.latest
    elif ends and len(ends) == len(dosages):
        last = max(ends)
    elif began and lengths and all(lengths):
        last = began.latest + sum(lengths) * DAY
    fills = 1 + (supply.number_of_repeats_allowed or 0)
    supplied = _days(supply.expected_supply_duration or read_quantity(resource.days_supply)) * fills
    valid_until = read((supply.validity_period or Period()).end)
    return Directions(
        daily=not all(as_needed),
        as_needed=any(as_needed),
        start=start,
        end=last,
        valid_until=valid_until.latest if valid_until else None,
        days_supplied=max(supplied, (last - began.earliest) / DAY if last and began else 0),
        continuous="continuous" in read_concept(resource.course_of_therapy_type).codes,
        categories=_categories(resource.category),
    )


def _categories(raw: Raw) -> frozenset[str]:
    """An order has a list of them, and a dispense or a statement has one."""
    given = read_concepts(raw) if bytes(raw)[:1] == b"[" else [read_concept(raw)]
    return frozenset(code.casefold() for each in given for code in each.codes)


def _unit(quantity: Quantity) -> str:
    return (quantity.code or quantity.unit or "").casefold().strip("{} ").removesuffix("s")


def _days(quantity: Quantity | None) -> float:
    return (quantity.value or 0) * _DAYS_IN.get(_unit(quantity) or "d", 0) if quantity else 0


def inhalers_in(dispense: Resource) -> int:
    """One, unless its quantity is a small whole count. May raise any of UNREADABLE."""
    quantity = read_quantity(dispense.quantity)
    units = {_unit(quantity), _unit(Quantity(unit=quantity.unit))}
    is_count = units.isdisjoint(_NOT_A_COUNT) and quantity.value in range(1, _MOST_INHALERS + 1)
    return int(quantity.value or 1) if is_count else 1
