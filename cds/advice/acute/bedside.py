"""The readings as they stood at one moment: the latest of each kind, and the gas in force."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from math import inf
from operator import attrgetter
from typing import NamedTuple

from cds.advice.acute import inputs
from cds.advice.acute.patient import Patient
from cds.scoring import Sample, Series, Span, at_least
from cds.scoring.series import ONE_ROUND_MINUTES

NOW_MINUTES = 12 * 60
NORMAL_PH = at_least(7.35)
HIGHEST_NORMAL_PCO2 = 45
_ONE_GAS_MINUTES = 30
_AGE = attrgetter("minutes_ago")


class Value(NamedTuple):
    """A usable reading, and what it is of."""

    series: Series
    sample: Sample
    level: float

    def is_in(self, span: Span) -> bool:
        return self.level in span

    def __str__(self) -> str:
        """With no unit, as a clinician would say it."""
        written = self.sample.value
        if isinstance(written, Span):
            return self.series.show(written).partition(" mmHg")[0].partition(" /min")[0]
        if self.series in (inputs.PH, inputs.VENOUS_PH):
            return f"{self.level:.2f}" if round(self.level, 2) == self.level else f"{self.level:g}"
        number = f"{round(self.level, 1):g}"
        return f"{number}%" if self.series in (inputs.SPO2, inputs.OXYGEN_CONCENTRATION) else number


class Gas(NamedTuple):
    ph: Value | None = None
    pco2: Value | None = None
    minutes_ago: float = inf

    @property
    def acidotic(self) -> bool:
        return bool(self.ph and not self.ph.is_in(NORMAL_PH))

    @property
    def hypercapnic(self) -> bool:
        return bool(self.pco2 and self.pco2.level > HIGHEST_NORMAL_PCO2)


class Bedside:
    def __init__(
        self,
        patient: Patient,
        readings: Mapping[Series, Sequence[Sample]],
        minutes_ago: float = 0,
        reach: float = NOW_MINUTES,
    ) -> None:
        """A reading counts for `reach` minutes."""
        self.patient, self._readings = patient, readings
        self.minutes_ago, self._oldest = minutes_ago, minutes_ago + reach

    def samples(self, series: Series, start: float | None = None) -> Iterator[Sample]:
        """Newest first, from now or from so many minutes ago."""
        every = self._readings.get(series, ())
        start = self.minutes_ago if start is None else max(start, self.minutes_ago)
        for place in range(bisect_left(every, start, key=_AGE), len(every)):
            if every[place].minutes_ago > self._oldest:
                return
            yield every[place]

    def latest(self, series: Series, start: float | None = None) -> list[Value]:
        """The last usable reading, with any that may be as late. Lowest first."""
        found: list[Value] = []
        as_late = inf
        for sample in self.samples(series, start) if series in self._readings else ():
            if sample.minutes_ago > as_late:
                break
            if sample.level is not None:
                found.append(Value(series, sample, sample.level))
                as_late = min(as_late, sample.minutes_ago + sample.uncertain_minutes)
        return sorted(found, key=attrgetter("level"))

    def lowest(self, series: Series, start: float | None = None) -> Value | None:
        return next(iter(self.latest(series, start)), None)

    def highest(self, series: Series, start: float | None = None) -> Value | None:
        return next(reversed(self.latest(series, start)), None)

    def first_of_visit(self, series: Series) -> Value | None:
        began = self.patient.minutes_into_visit
        for sample in reversed(self._readings.get(series, ())):
            if sample.level is not None and self.minutes_ago <= sample.minutes_ago <= began:
                return Value(series, sample, sample.level)
        return None

    def unusable(self, series: Series) -> Sample | None:
        """The newest reading, if nothing can be made of it and no person has answered since."""
        usable = min((each.sample.minutes_ago for each in self.latest(series)), default=inf)
        for sample in self.samples(series):
            if sample.minutes_ago > usable or (sample.answer and sample.level is not None):
                break
            if sample.level is None:
                return sample
        return None

    @cached_property
    def spo2(self) -> Value | None:
        return self.lowest(inputs.SPO2)

    @cached_property
    def fast_breathing(self) -> Value | None:
        return self._if_in(self.highest(inputs.BREATHING_RATE), self.patient.pace.fast_breathing)

    @cached_property
    def fast_pulse(self) -> Value | None:
        return self._if_in(self.highest(inputs.PULSE), self.patient.pace.fast_pulse)

    @cached_property
    def low_spo2(self) -> Value | None:
        return self._if_in(self.spo2, self.patient.oxygen.low_spo2)

    @cached_property
    def low_pao2(self) -> Value | None:
        """A later saturation replaces it."""
        pao2 = self._if_in(self.lowest(inputs.PAO2), self.patient.oxygen.low_pao2)
        replaced = pao2 and self.spo2 and _is_later(self.spo2.sample, pao2.sample)
        return None if replaced else pao2

    @staticmethod
    def _if_in(value: Value | None, span: Span) -> Value | None:
        return value if value and value.is_in(span) else None

    @cached_property
    def on_oxygen(self) -> bool:
        support = self.highest(inputs.ON_OXYGEN)
        return bool(support and support.level)

    def taken_on_oxygen(self, spo2: Sample) -> bool:
        """By its own record, or else by the support that was in force."""
        own = self.latest(inputs.ON_OXYGEN, spo2.minutes_ago)
        own = [each for each in own if each.sample.source == spo2.source]
        support = own or self.latest(inputs.ON_OXYGEN, spo2.minutes_ago - ONE_ROUND_MINUTES)
        return any(each.level for each in support)

    def oxygen_given(self, series: Series) -> Value | None:
        """The flow or the concentration, unless the oxygen has been stopped since."""
        return self.highest(series) if self.on_oxygen else None

    def _gas(self, ph: Series, pco2: Series) -> Gas:
        values = self.lowest(ph), self.highest(pco2)
        newest = min((each.sample.minutes_ago for each in values if each), default=inf)
        oldest = newest + _ONE_GAS_MINUTES
        of_ph, of_pco2 = (e if e and e.sample.minutes_ago <= oldest else None for e in values)
        return Gas(of_ph, of_pco2, newest)

    @cached_property
    def arterial_gas(self) -> Gas:
        """The latest, unless a later venous gas has cleared it."""
        arterial, venous = self._gas(inputs.PH, inputs.PACO2), self.venous_gas
        co2_is_cleared = self.patient.copd or (venous.pco2 and not venous.hypercapnic)
        return Gas() if venous.ph and not venous.acidotic and co2_is_cleared else arterial

    @cached_property
    def venous_gas(self) -> Gas:
        """Only if it is the latest."""
        venous = self._gas(inputs.VENOUS_PH, inputs.VENOUS_PCO2)
        is_latest = venous.minutes_ago < self._gas(inputs.PH, inputs.PACO2).minutes_ago
        return venous if is_latest else Gas()


def _is_later(sample: Sample, than: Sample) -> bool:
    return sample.minutes_ago + sample.uncertain_minutes < than.minutes_ago
