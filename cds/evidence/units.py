"""Converts quantities by a table of spellings. An unknown unit is never guessed at."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache

from cds.chart.amounts import Amount
from cds.scoring import Span


class Factor(float):
    """Written as a number, or as a quotient such as 1/60."""

    def __new__(cls, text: str) -> Factor:
        top, _, bottom = text.partition("/")
        try:
            return super().__new__(cls, float(top) / float(bottom or 1))
        except (ValueError, ZeroDivisionError):
            raise ValueError(f"{text!r} is not a number or a quotient") from None


class UnitError(Exception):
    """The message is the reason why the value was set aside."""


def spelling(unit: str) -> str:
    return "".join(unit.split()).casefold()


def scaled(span: Span, factor: float) -> Span:
    # Rounding keeps 5 L/s at 300 L/min, on the right side of a threshold.
    low, high = round(span.low * factor, 6), round(span.high * factor, 6)
    return Span(low, high, span.low_open, span.high_open)


class Units:
    def __init__(
        self, tables: Mapping[str, Mapping[str, float]], local: Mapping[str, str] | None = None
    ) -> None:
        """`tables` gives, for each unit, the factor from each other spelling to that unit."""
        self.tables = {unit: {unit: 1.0, **table} for unit, table in tables.items()}
        self._factors = {
            unit: {spelling(other): factor for other, factor in table.items()}
            for unit, table in self.tables.items()
        }
        self.spellings = {other for table in self._factors.values() for other in table}
        self._local = {spelling(own): spelling(known) for own, known in (local or {}).items()}
        self._factor = lru_cache(1024)(self._find_factor)

    def convert(self, amount: Amount, unit: str) -> Span:
        return scaled(amount.span, self._factor(amount.code, amount.text, unit))

    def _find_factor(self, code: str | None, text: str | None, unit: str) -> float:
        table = self._factors[unit]
        written = [spelling(each) for each in (code, text) if each]
        written = [self._local.get(each, each) for each in written]
        factors = {table.get(each) for each in written if each in self.spellings}
        if len(factors) > 1:
            raise UnitError(f"its units disagree: {code!r} and {text!r}")
        if not factors or (factor := factors.pop()) is None:
            raise UnitError(f"unit unknown: {(code or text or '')[:40]!r}")
        return factor
