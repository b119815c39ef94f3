"""An input that is a day's readings of one measure, for the rules that follow change."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from operator import attrgetter

from msgspec.structs import replace

from cds.scoring.facts import UNABLE, Fact, Sample, Value
from cds.scoring.inputs import Input, Number
from cds.scoring.spans import Span

SERIES_MINUTES = 24 * 60
_JUST = 0.001  # past the end of a bound, or before another answer in the same form

ONE_ROUND_MINUTES = 5  # ours: nurses chart a saturation and its oxygen a little apart


class Series(Input, frozen=True, eq=False, kw_only=True):
    measure: Input  # what each reading is a value of
    answered_by: tuple[Input, ...] = ()  # an answer to one of these is a reading
    # Those that ask for a visit's first value: an id, or "questionnaire/id" if only there.
    firsts: tuple[str, ...] = ()
    fixed: Mapping[str, bool] = {}  # an input whose every answer means the same here

    @property
    def accepts(self) -> str:
        return self.measure.accepts

    def show(self, value: Value) -> str:
        return self.measure.show(value)

    def samples(self, value: Value, blank: Sample) -> list[Sample]:
        """A bound stands at its stated end, and a range at both, so that the worse can count."""
        if isinstance(value, bool | float | int):
            return [replace(blank, level=float(value))]
        if not isinstance(value, Span) or not isinstance(self.measure, Number):
            return [replace(blank, level=0, value=value)]
        limits = (self.measure.plausible.low, self.measure.plausible.high)
        ends = {
            value.low: value.low + _JUST if value.low_open else value.low,
            value.high: value.high - _JUST if value.high_open else value.high,
        }
        stated = [level for end, level in ends.items() if end not in limits] or ends.values()
        return [replace(blank, level=level, value=value) for level in stated]

    def answered(self, of: Input, answer: Fact, questionnaire: str, blank: Sample) -> list[Sample]:
        is_first = of.id in self.firsts or f"{questionnaire}/{of.id}" in self.firsts
        ago = blank.minutes_ago + _JUST if is_first else blank.minutes_ago
        blank = replace(blank, minutes_ago=ago, answer=of.id, is_first=is_first)
        if answer.value is None:
            return [replace(blank, note=UNABLE)] if answer.unable else []
        return self.samples(self.fixed.get(of.id, answer.value), blank)

    def with_answers(
        self, kept: Fact, given: Mapping[str, Fact | None], questionnaire: str
    ) -> Fact:
        """Each answer is a reading, in place of an earlier answer to that question."""
        samples = [each for each in kept.series if each.answer not in given]
        for of in self.answered_by:
            if answer := given.get(of.id):
                blank = Sample(answer.minutes_ago or 0, None, date=answer.date)
                samples += self.answered(of, answer, questionnaire, blank)
        return replace(kept, series=newest_first(samples))


def newest_first(samples: Iterable[Sample]) -> tuple[Sample, ...]:
    return tuple(sorted(samples, key=attrgetter("minutes_ago", "source")))
