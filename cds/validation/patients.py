"""A cohort as columns of numbers."""

from __future__ import annotations

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from cds.validation.cohort import Cohort
from cds.validation.scale import Scale

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


class Patients(Struct, frozen=True):
    """Columns, with one place for each patient."""

    event: Flags
    low: Floats  # on the scale
    high: Floats
    least_risk: Floats
    most_risk: Floats
    band: Floats  # its place among the bands, or -1 if more than one is possible

    def __len__(self) -> int:
        return len(self.event)

    def where(self, chosen: Flags) -> Patients:
        columns = self.low, self.high, self.least_risk, self.most_risk, self.band
        return Patients(self.event[chosen], *(column[chosen] for column in columns))

    @property
    def has_both_outcomes(self) -> bool:
        return bool(self.event.any() and not self.event.all())

    def worst_and_best(self, low: Floats, high: Floats) -> tuple[Floats, Floats]:
        """The values least, then most, favourable to the instrument."""
        return np.where(self.event, low, high), np.where(self.event, high, low)


def tabulate(cohort: Cohort, scale: Scale) -> Patients:
    """Sorted, so that the order of the rows cannot change a resample or a sum."""
    bands, rows = Scale(scale.instrument, "band"), []
    for case, count in cohort.cases.items():
        prediction = case.prediction
        lowest, highest = bands.ends(prediction)
        band = lowest if lowest == highest else -1
        rows.append(
            (case.event, *scale.ends(prediction), *(prediction.risk or (0, 1)), band, count)
        )
    table = np.array(sorted(rows), dtype=np.float64)
    event, *columns = np.repeat(table[:, :-1], table[:, -1].astype(int), axis=0).T
    return Patients(event.astype(np.bool_), *columns)
