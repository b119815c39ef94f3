"""Reads what a user typed or chose for one question."""

from __future__ import annotations

import re
from collections.abc import Mapping

from cds.chart.amounts import Amount
from cds.errors import InputError
from cds.evidence.units import UnitError, Units, scaled
from cds.scoring import Fact, Input, Number, Span
from cds.scoring.facts import DONT_KNOW, UNABLE
from cds.scoring.inputs import split_number

Answer = bool | str | float  # a value, DONT_KNOW or UNABLE

_MAY_BE_THOUSANDS = re.compile(r"[1-9]\d{0,2}\.\d{3}(?!\d)")
# Those that people use at a bedside. Any other that the mappings know may be typed.
_OTHER_UNITS = {
    "m": ("ft", "yd"),
    "L": ("mL",),
    "L/min": ("L/s",),
    "L/s": ("L/min",),
    "mmol/min/kPa": ("mL/min/mmHg",),
    "cm": ("in",),
    "kg": ("lb",),
    "10*9/L": ("cells/uL",),
    "mg/dL": ("mmol/L",),
}


class AnswerError(Exception):
    """The message is for the user, beside the question."""


def units_for(of: Input, units: Units) -> list[str]:
    if not isinstance(of, Number) or not of.unit:
        return []
    return [of.unit, *(u for u in _OTHER_UNITS.get(of.unit, ()) if u in units.tables[of.unit])]


def as_typed(of: Input, fact: Fact) -> dict[str, str]:
    """The form's fields as they would be for an earlier answer."""
    if fact.unable:
        return {f"{of.id}.{UNABLE}": "on"} if isinstance(of, Number) else {of.id: UNABLE}
    value = fact.value
    if isinstance(value, bool):
        return {of.id: of.show(value)}
    if isinstance(value, str):
        return {of.id: value}
    if not isinstance(value, float | int):
        return {}
    text = f"{value:.10g}"
    return {of.id: f"{text}0" if _MAY_BE_THOUSANDS.match(text) else text}


def read_answer(of: Input, typed: Mapping[str, str], units: Units) -> Answer | None:
    text = typed.get(of.id, "").strip()
    states = [DONT_KNOW, UNABLE] if of.can_be_unable else [DONT_KNOW]
    ticked = [state for state in states if typed.get(f"{of.id}.{state}") or text == state]
    if ticked:
        if len(ticked) > 1 or text not in ("", *states):
            raise AnswerError("Give a value or tick one box, not both.")
        return ticked[0]
    if not text:
        return None
    if isinstance(of, Number):
        return _number(of, text, typed.get(f"{of.id}.unit") or of.unit, units)
    try:
        value = of.parse(text)
    except InputError:
        raise AnswerError(f"Choose {of.accepts}.") from None
    assert isinstance(value, bool | str)
    return value


def _number(of: Number, text: str, chosen_unit: str, units: Units) -> float:
    try:
        comparator, number, unit = split_number(text)
        unit = unit or chosen_unit
        span = Span.of(number)
        if unit:
            span = units.convert(Amount(span, text=unit), of.unit or _plain_table(of))
    except ValueError as error:
        raise AnswerError(f"“{text[:40]}” {error}.") from None
    except UnitError:
        raise AnswerError(f"That unit does not fit here. Expected {of.accepts}.") from None
    if comparator:
        raise AnswerError("Give a single number.")
    if of.narrow(span) is None:
        written = f"{number:g} {unit}".rstrip()
        raise AnswerError(
            f"Is {written} right? Expected {of.accepts}. Check the value and its unit."
        )
    if _MAY_BE_THOUSANDS.match(text) and of.narrow(scaled(span, 1000)) is not None:
        raise AnswerError(
            f"Is it {number:g} or {number * 1000:g}? Write it without the extra mark."
        )
    return span.low


def _plain_table(of: Number) -> str:
    return "fraction" if of.plausible.high <= 1 else "count"
