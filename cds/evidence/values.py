"""Reads a reading's value as the value of an input."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec import Struct

from cds.chart.amounts import Amount
from cds.chart.fields import cannot_be_read
from cds.chart.readings import Reading
from cds.chart.resources import UNREADABLE
from cds.chart.terms import Coded, recorded_as
from cds.errors import InputError
from cds.evidence.evidence import Evidence
from cds.evidence.units import UnitError, scaled
from cds.scoring import Input, Number, Span, Value
from cds.scoring.facts import DONT_KNOW, UNABLE
from cds.scoring.inputs import COMPARATORS, split_number

UNITLESS = ("count", "pH", "pack-years")  # tables for which a number alone is in no doubt


class Candidate(Struct):
    """With a problem it is skipped or, if it `blocks`, it hides what the true value was."""

    reading: Reading
    value: Value | None = None
    problem: str | None = None
    blocks: bool = False
    assumed: str | None = None
    note: str | None = None
    unable: bool = False


def unit_table(of: Number, named: str = "") -> str:
    return named or of.unit or "count"


def read_candidate(
    reading: Reading, of: Input, evidence: Evidence, units: str = "", factors: Sequence[float] = ()
) -> Candidate:
    """`factors` are tried on a number with no unit. One must fit, and only one."""
    if reading.problem:
        return Candidate(reading, problem=reading.problem, blocks=True)
    try:
        value = evidence.chart.readings.value(reading.part)
    except UNREADABLE as error:
        return Candidate(reading, problem=cannot_be_read(error), blocks=True)
    if isinstance(value, Coded):
        value = value.answer or value
    if value is None or value in (DONT_KNOW, ""):
        return Candidate(reading, problem="no value")
    if value == UNABLE:
        return Candidate(reading, unable=True)
    try:
        if isinstance(of, Number):
            return _number(reading, _amount(value), of, evidence, unit_table(of, units), factors)
        return Candidate(reading, of.parse(_word(value)))
    except (UnitError, ValueError) as error:
        return Candidate(reading, problem=str(error), blocks=True)
    except InputError:
        return Candidate(reading, problem=f"its value is not {of.accepts}", blocks=True)


def _word(value: Amount | Coded | bool | str) -> str:
    return f"{value.span}" if isinstance(value, Amount) else str(value)


def _amount(value: Amount | Coded | bool | str) -> Amount:
    if isinstance(value, Amount):
        return value
    if not isinstance(value, str):
        raise ValueError("its value is not a number")
    try:
        comparator, number, unit = split_number(value)
    except ValueError as error:
        raise ValueError(f"{value[:40]!r} {error}") from None
    return Amount(COMPARATORS[comparator](number) if comparator else Span.of(number), text=unit)


def _number(
    reading: Reading,
    amount: Amount,
    of: Number,
    evidence: Evidence,
    units: str,
    factors: Sequence[float],
) -> Candidate:
    assumed = None
    direct = reading.from_form or recorded_as(of.id) in reading.coded.concepts
    if amount.code or amount.text:
        spans = [evidence.units.convert(amount, units)]
    elif units in UNITLESS or (direct and amount.plain):
        spans = [amount.span]
    elif factors:
        spans = [scaled(amount.span, factor) for factor in factors]
        assumed = f"the unit is {of.unit}" if of.unit else None
    else:
        raise UnitError("it has no unit")
    if reading.from_form and of.confirmable and amount.span.low == amount.span.high:
        of = of.as_an_answer
    values = [value for span in spans if (value := of.narrow(span)) is not None]
    if len(values) != 1:
        written = f"{amount.span} {(amount.code or amount.text or '')[:40]}".rstrip()
        raise ValueError(f"not plausible: {written}")
    return Candidate(reading, values[0], assumed=assumed)
