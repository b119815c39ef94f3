"""Puts a cohort on one scale, on which higher is always worse."""

from __future__ import annotations

from itertools import pairwise
from math import inf
from statistics import fmean
from typing import Literal

from msgspec import Struct

from cds.scoring import Instrument, Tree
from cds.validation.cohort import Ends, Prediction, possible_outcomes


class Scale(Struct, frozen=True):
    instrument: Instrument
    kind: Literal["score", "risk", "band"]
    sign: int = 1  # -1 where a lower score is worse

    def ends(self, prediction: Prediction) -> Ends:
        if self.kind == "risk":
            return prediction.risk or (0, 1)
        if self.kind == "band":
            ids = [band.id for band in self.instrument.bands]
            places = [ids.index(band) for band in prediction.bands or ids]
            return min(places), max(places)
        low, high = sorted(self.sign * end for end in prediction.score or (-inf, inf))
        return low, high

    def value(self, level: float) -> float:
        """In the instrument's own direction."""
        return float(self.sign * level) + 0  # adding zero turns -0.0 into 0.0

    def name(self, level: float) -> str:
        if self.kind == "risk":
            return f"risk {level:.1%}"
        if self.kind == "band":
            return self.instrument.bands[int(level)].label
        return f"score {self.value(level):g}"

    def cut_off(self, level: float) -> str:
        further = "worse" if self.kind == "band" else "more" if self.sign > 0 else "less"
        return f"{self.name(level)} or {further}"


def choose_scale(instrument: Instrument, predictions: list[Prediction]) -> Scale:
    """The score, where it orders patients as the risk does and is no less exact; else the risk."""
    has_risk = any(each.risk for each in predictions)
    informed = [each for each in predictions if each.bands or each.score]
    if not informed or not all(each.score for each in informed):
        return Scale(instrument, "risk" if has_risk else "band")
    if not has_risk and _score_is_apart_from_bands(instrument, informed):
        return Scale(instrument, "band")
    by_score = Scale(instrument, "score", _direction(instrument))
    if not has_risk:
        return by_score
    outcomes = possible_outcomes(instrument)
    table = sorted({(by_score.sign * (each.score or 0), each.risk or 0) for each in outcomes})
    in_order = all(a[0] < b[0] and a[1] <= b[1] for a, b in pairwise(table))
    # CAPS leaves some scores a range even with every input, though their risks are exact.
    as_exact = all(_is_exact(each.score) for each in predictions if each.complete)
    return by_score if in_order and as_exact else Scale(instrument, "risk")


def _score_is_apart_from_bands(instrument: Instrument, predictions: list[Prediction]) -> bool:
    """Any GOLD grade can go with any group. It is the group that counts, where a cohort has it."""
    pairs = {(each.score, each.band) for each in possible_outcomes(instrument)}
    scores, bands = {score for score, _ in pairs}, {band for _, band in pairs}
    # Only a tree lists all its outcomes. A formula gives just its extremes.
    apart = isinstance(instrument.rule, Tree) and len(pairs) == len(scores) * len(bands)
    return apart and any(each.bands and bands - set(each.bands) for each in predictions)


def _direction(instrument: Instrument) -> int:
    """-1 if the lowest score goes with worse bands than the highest does."""
    places = {band.id: place for place, band in enumerate(instrument.bands)}
    outcomes = possible_outcomes(instrument)
    ends = Prediction.over(outcomes).score if outcomes else None
    severity = [fmean(places[o.band] for o in outcomes if o.score == end) for end in ends or ()]
    return -1 if severity and severity[0] > severity[1] else 1


def _is_exact(ends: Ends | None) -> bool:
    return ends is not None and ends[0] == ends[1]
