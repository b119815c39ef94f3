"""Converts quantities by a table of spellings. An unknown unit is never guessed at."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import lru_cache
from unicodedata import normalize

from cds.chart.amounts import Amount
from cds.scoring import Span

_SUPERSCRIPT = re.compile("[\u00b2\u00b3\u2074-\u2079]")
_FORMS = [
    (re.compile(written), form)
    for written, form in (
        (r"^[x\u00d7*]?10(?:\*\*|[*^~(]|e\+?|exp)0?(\d)\)?(?:cells)?(?=/)", r"10*\1"),
        (r"^(?:x?1000|k|th|thou|thous|thousand)(?:cells)?(?=/)", "10*3"),
        (r"(?<=m)\^(?=[23])", ""),
        (r"/(?:\u03bcl|mcl|microl|microlit(?:er|re)|mm3|cmm|cu\.?mm)$", "/ul"),
    )
]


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
    """One form for the many in which laboratories write powers of ten and small volumes."""
    raised = _SUPERSCRIPT.sub(r"^\g<0>", unit)
    plain = "".join(normalize("NFKC", raised).split()).casefold()
    for written, form in _FORMS:
        plain = written.sub(form, plain)
    return plain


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
