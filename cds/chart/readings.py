"""Readings: Observations, their components, and the answers in our own forms."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from copy import copy
from datetime import date, timedelta
from itertools import chain

from msgspec import Struct

from cds.chart.amounts import Amount, read_value
from cds.chart.datatypes import read_reference, reader
from cds.chart.fields import Fields, Record, cannot_be_read, refuse_modifiers
from cds.chart.resources import UNREADABLE, Observation, Resource, decode_resources
from cds.chart.terms import QUESTIONNAIRE_PREFIX, Coded, recorded_as
from cds.chart.times import ANY_TIME, Moment

_VOID = {
    "entered-in-error": "entered in error",
    "cancelled": "cancelled",
    "registered": "not yet resulted",
}
_SHORT_SERIES = 4
_NEAR = timedelta(days=4)


class Reading(Record, gc=False):
    coded: Coded
    resource: Observation
    part: Observation  # what holds the value: the resource, a component or an answer
    when: Moment | None = None
    encounter: str | None = None

    @property
    def from_form(self) -> bool:
        return bool(self.resource.resource_type == "QuestionnaireResponse")

    @property
    def author(self) -> str | None:
        with suppress(*UNREADABLE):
            if isinstance(self.resource, Resource):
                author = read_reference(self.resource.author)
                return author.display or author.reference
        return None


class _Item(Struct, rename="camel"):
    link_id: str = ""
    answer: list[Resource] = []
    item: list["_Item"] = []  # noqa: UP037  (msgspec resolves it)


# Resources with one code. Or one resource, and the component or answer that has the code.
_Group = tuple[Coded, Sequence[Observation], Observation | None]
_read_items = reader(list[_Item], list[_Item]())


class Readings:
    """An index by concept. Until a concept is asked for, only its resources' codes are read."""

    def __init__(self, fields: Fields) -> None:
        self._fields = fields
        # For every concept held: its resources, in groups with one code.
        self._held: dict[str, list[_Group]] = {}
        self._read: dict[tuple[str, date | None], list[Reading]] = {}
        self.unplaced: list[Record] = []  # so broken that their concept cannot be told
        self._index_observations(fields.pool.current("Observation"))
        for response in fields.pool.current("QuestionnaireResponse"):
            self._index_answers(response)
        self.concepts = self._held.keys()

    def of(self, concept: str, since: date | None = None) -> list[Reading]:
        """Less those that are plainly dated before a day."""
        if concept not in self._held:
            return []
        if (concept, since) not in self._read:
            self._read[concept, since] = [
                self._reading(coded, resource, part or resource)
                for coded, resources, part in self._held[concept]
                for resource in resources
                if not since or _day_written(resource) >= since
            ]
        return self._read[concept, since]

    def without_answers(self) -> Readings:
        bare = copy(self)
        bare._held = {
            concept: kept
            for concept, groups in self._held.items()
            if (kept := [each for each in groups if each[1][0].resource_type == "Observation"])
        }
        bare._read, bare.concepts = {}, bare._held.keys()
        return bare

    def holds_any(self, concepts: Iterable[str]) -> bool:
        return not self.concepts.isdisjoint(concepts)

    def cut_near_the_end(self, concepts: Iterable[str], before: date) -> date | None:
        """Of a long series, a day shortly before its last reading."""
        groups = [resources for c in concepts for _, resources, _ in self._held.get(c, ())]
        if sum(map(len, groups)) <= _SHORT_SERIES:
            return None
        last = max(filter(before.__gt__, map(_day_written, chain(*groups))), default=date.min)
        return last - _NEAR if last > date.min + _NEAR else None

    def _index_observations(self, observations: Sequence[Observation]) -> None:
        by_code: defaultdict[bytes, list[Observation]] = defaultdict(list)
        for observation in observations:
            by_code[b"" + observation.code].append(observation)  # quicker than bytes()
            if observation.component:
                self._index_components(observation)
        for code, alike in by_code.items():
            try:
                self._hold(self._fields.coded[code], alike)
            except UNREADABLE as error:
                for observation in alike:
                    self._lose(observation, error)

    def _index_components(self, observation: Observation) -> None:
        try:
            parts = decode_resources(observation.component) or ()
        except UNREADABLE as error:
            return self._lose(observation, error)
        for part in parts:
            try:
                self._hold(self._fields.coded[bytes(part.code)], [observation], part)
            except UNREADABLE as error:
                self._lose(observation, error)

    def _hold(
        self, coded: Coded, resources: Sequence[Observation], part: Observation | None = None
    ) -> None:
        for concept in coded.concepts:
            self._held.setdefault(concept, []).append((coded, resources, part))

    def _index_answers(self, response: Resource) -> None:
        if not str(response.questionnaire).startswith(QUESTIONNAIRE_PREFIX):
            return
        try:
            for item in _flatten(_read_items(response.item)):
                for answer in item.answer:
                    self._hold(Coded(frozenset({recorded_as(item.link_id)})), [response], answer)
        except UNREADABLE as error:
            self._lose(response, error)

    def _lose(self, resource: Observation, error: Exception) -> None:
        self.unplaced.append(Record(resource.ref, cannot_be_read(error), True))

    def _reading(self, coded: Coded, resource: Observation, part: Observation) -> Reading:
        fields = self._fields
        problem = fields.whose(resource) or _void(resource)
        reading = Reading(resource.ref, problem, False, coded, resource, part, ANY_TIME)
        try:
            reading.when = self._when(resource)
            reading.encounter = fields.encounter[bytes(resource.encounter)]
            refuse_modifiers(resource)
        except UNREADABLE as error:
            reading.fail(error)
        return reading

    def _when(self, resource: Observation) -> Moment | None:
        if resource.effective_period:
            start, end = self._fields.period(resource.effective_period)
            if start or end:
                return start or end
        authored = resource.authored if isinstance(resource, Resource) else None
        clinical = resource.effective_date_time or resource.effective_instant or authored
        return self._fields.clock.read(clinical or resource.issued)

    def value(self, part: Observation) -> Amount | Coded | bool | str | None:
        """May raise any of UNREADABLE."""
        return read_value(part, self._fields)

    def components(self, reading: Reading) -> list[tuple[Coded, Resource]]:
        """May raise any of UNREADABLE."""
        raw = reading.resource.component
        parts = (raw and decode_resources(raw)) or ()
        return [(self._fields.coded[bytes(part.code)], part) for part in parts]

    def categories(self, reading: Reading) -> frozenset[str]:
        """May raise any of UNREADABLE."""
        return self._fields.meanings.categories[bytes(reading.resource.category)]


def _day_written(resource: Observation) -> date:
    """A quick look at the usual field. Any other kind of time counts as the newest."""
    try:
        text = None if resource.effective_period else resource.effective_date_time
        return date.fromisoformat(text[:10]) if text else date.max
    except (ValueError, TypeError, LookupError):
        return date.max


def _void(resource: Observation) -> str | None:
    status = str(resource.status)
    if resource.resource_type == "QuestionnaireResponse" and status not in _VOID:
        return None if status in ("completed", "amended") else "the form was not completed"
    return _VOID.get(status)


def _flatten(items: list[_Item]) -> Iterator[_Item]:
    for item in items:
        yield item
        yield from _flatten(item.item)
