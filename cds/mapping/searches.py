"""The FHIR searches, derived from what the selectors read. They serve as prefetch and fallback."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from datetime import date
from math import inf
from urllib.parse import quote

from msgspec import Struct
from msgspec.structs import replace

from cds.chart.pool import Gap
from cds.chart.resource_types import RESOURCE_TYPES
from cds.chart.terms import INPUT_SYSTEM
from cds.evidence.selectors import Need
from cds.mapping.vocabulary import Key, Vocabulary

PATIENT, VISIT = "{{context.patientId}}", "{{context.encounterId}}"
# Servers refuse URLs of much over 2,000 characters. This leaves room for a base and a long id.
_LONGEST_CODE_LIST = 1500
# Large pages matter most to clients that prefetch only the first.
_FOR_PATIENT = f"?patient={PATIENT}&_count=200"
_RESULTS, _VITALS, _MEASURES = "results", "vitals", "measures"
_NAMES = {
    _RESULTS: "test results",
    _VITALS: "vital signs",
    _MEASURES: "body measurements",
    "acute": "breathing rate and blood gases",
    "baselines": "baseline values",
}
_RECENT_DAYS = 90  # a search that reaches no further is of vital signs, which may be thousands
NEWEST_FIRST = "&_sort=-date"


class Search(Struct, frozen=True):
    key: str
    resource_type: str
    what: str  # how a card names it
    template: str
    concepts: frozenset[str] | None = None  # those that it finds; None is all of its type
    days: int | None = None  # how far back a fallback query needs to go
    earlier: tuple[Search, ...] = ()  # for the few concepts of which an older value is wanted too

    @property
    def is_read(self) -> bool:
        return "?" not in self.template

    @property
    def is_of_vital_signs(self) -> bool:
        return self.template.endswith(NEWEST_FIRST)

    def query(self, patient_id: str, visit_id: str | None, since: date | None = None) -> str:
        """Templates cannot hold relative dates, so only a fetch is limited by `since`."""
        query = self.template.removesuffix(NEWEST_FIRST).replace("|", "%7C")
        query = query.replace(PATIENT, quote(patient_id, safe=""))
        query = query.replace(VISIT, quote(visit_id or "", safe=""))
        return f"{query}&date=ge{since}" if since else query

    def gap(self, why: str, *, partial: bool, complete_since: float = inf) -> Gap:
        return Gap(self.resource_type, self.what, why, self.concepts, partial, complete_since)


def derive_searches(
    needs: Iterable[Need], direct: Iterable[str], vocabulary: Vocabulary, with_systems: bool
) -> list[Search]:
    """`direct` holds the concepts of inputs that are recorded under our own system."""
    needs = list(needs)

    def by_code(kind: str, key: str, what: str, concepts: Iterable[str]) -> Iterator[Search]:
        tokens = {each: _tokens(each, vocabulary, with_systems) for each in concepts}
        for number, chunk in enumerate(_chunks(tokens.values()), 1):
            found = frozenset(c for c, own in tokens.items() if not own.isdisjoint(chunk))
            template = f"{kind}{_FOR_PATIENT}&code={','.join(chunk)}"
            yield Search(key if number == 1 else f"{key}{number}", kind, what, template, found)

    searches = [Search("patient", "Patient", "the patient", f"Patient/{PATIENT}")]
    for kind in RESOURCE_TYPES.values():
        own = [need for need in needs if need.resource_type == kind.name]
        if own and kind.by_code:
            searches += by_code(
                kind.name, kind.key, kind.what, (c for n in own for c in n.concepts)
            )
        elif own and kind.key:
            searches.append(Search(kind.key, kind.name, kind.what, kind.name + _FOR_PATIENT))
    searches.append(Search("visit", "Encounter", "this visit", f"Encounter/{VISIT}"))
    observations = [need for need in needs if need.resource_type == "Observation"]
    for key, reach in _observation_groups(observations, vocabulary).items():
        what, days = (
            _NAMES.get(key, "test results"),
            None if key == _RESULTS else _longest(reach.values()),
        )
        for search in by_code("Observation", key, what, reach):
            earlier = (
                replace(each, days=_days(need))
                for need in dict.fromkeys(observations)
                if days and (_days(need) or inf) > days
                for each in by_code(
                    "Observation", key, f"earlier {what}", _among(need.concepts, search.concepts)
                )
            )
            search = replace(search, days=days, earlier=tuple(dict.fromkeys(earlier)))
            if days and days <= _RECENT_DAYS:
                search = replace(search, template=search.template + NEWEST_FIRST)
            searches.append(search)
    template = f"Observation{_FOR_PATIENT}&code={INPUT_SYSTEM}|"
    searches.append(
        Search("recorded", "Observation", "recorded inputs", template, frozenset(direct))
    )
    return searches


def _among(concepts: Iterable[str], others: frozenset[str] | None) -> list[str]:
    return [each for each in concepts if each in (others or ())]


def _days(need: Need) -> int | None:
    return need.window.most_days if need.window else None


def _longest(reaches: Collection[int | None]) -> int | None:
    return None if None in reaches else max(filter(None, reaches))


def _observation_groups(
    needs: list[Need], vocabulary: Vocabulary
) -> dict[str, dict[str, int | None]]:
    """By key: each concept, with how many days back it is wanted."""
    reach: defaultdict[str, defaultdict[str, list[int | None]]] = defaultdict(
        lambda: defaultdict(list)
    )
    for need in needs:
        for concept in need.concepts:
            reach[need.search][concept].append(_days(need))
    general = reach.pop("", defaultdict(list))
    groups: dict[str, dict[str, int | None]] = {_RESULTS: {}, _VITALS: {}, _MEASURES: {}}
    for concept, reaches in general.items():
        days = _longest(reaches)
        frequent = concept in vocabulary.concepts and vocabulary.concepts[concept].frequent
        is_recent = days and days <= _RECENT_DAYS
        groups[_RESULTS if not frequent else _VITALS if is_recent else _MEASURES][concept] = days
    for key, own in reach.items():
        new = {c: _longest(own[c]) for c in own if c not in general and vocabulary.codes(c)}
        groups.setdefault(key, {}).update(new)
    return {key: concepts for key, concepts in groups.items() if concepts}


def _tokens(concept: str, vocabulary: Vocabulary, with_systems: bool) -> set[str]:
    panel = concept in vocabulary.concepts and vocabulary.concepts[concept].panel
    keys = vocabulary.codes(concept) | (vocabulary.codes(panel) if panel else set())
    return {token for key in keys for token in _token_forms(key, vocabulary, with_systems)}


def _token_forms(key: Key, vocabulary: Vocabulary, with_systems: bool) -> Iterator[str]:
    system, code = key
    # A code with no system also finds results that name a standard system by its OID.
    if not system or (system in vocabulary.aliases and not with_systems):
        yield _escape(code)
        return
    local = [alias for alias, standard in vocabulary.local_aliases.items() if standard == system]
    yield from (f"{_escape(each)}|{_escape(code)}" for each in (system, *local))


def _escape(text: str) -> str:
    return quote(re.sub(r"([\\,|$])", r"\\\1", text), safe=":/")


def _chunks(token_sets: Iterable[set[str]]) -> Iterator[list[str]]:
    chunk: list[str] = []
    length = 0
    for token in dict.fromkeys(token for tokens in token_sets for token in sorted(tokens)):
        size = len(token) + 3  # a client may percent-encode the comma
        if chunk and length + size > _LONGEST_CODE_LIST:
            yield chunk
            chunk, length = [], 0
        chunk.append(token)
        length += size
    if chunk:
        yield chunk
