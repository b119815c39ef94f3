"""A site's own risks: a straight line through an instrument's published log odds."""

from __future__ import annotations

from math import exp, log

from msgspec import Struct

_NEAREST_TO_CERTAIN = 0.005  # a published 0% has no log odds, and no cohort could bear it out


def published_log_odds(risk: float) -> float:
    risk = min(max(risk, _NEAREST_TO_CERTAIN), 1 - _NEAREST_TO_CERTAIN)
    return log(risk / (1 - risk))


class LocalRisk(Struct, frozen=True, kw_only=True):
    intercept: float
    slope: float = 1
    patients: int  # in the cohort that it was fitted to

    def __post_init__(self) -> None:
        if not (abs(self.intercept) <= 20 and 0 < self.slope <= 20 and self.patients > 0):
            raise ValueError(
                "the intercept must be within 20 of 0, the slope above 0 and at most 20, and "
                "patients above 0; `cds validate` writes these lines"
            )

    def of(self, published: float) -> float:
        return 1 / (1 + exp(-self.intercept - self.slope * published_log_odds(published)))
