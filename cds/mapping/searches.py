"""The FHIR searches, derived from what the selectors read. They serve as prefetch and fallback."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from urllib.parse import quote

from msgspec import Struct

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
_RESULTS = ("results", "test results")
_VITALS = ("vitals", "vital signs")
_MEASURES = ("measures", "body measurements")


class Search(Struct, frozen=True):
    key: str
    resource_type: str
    what: str  # how a card names it
    template: str
    concepts: frozenset[str] | None = None  # those that it finds; None is all of its type
    days: int | None = None  # how far back a fallback query needs to go

    @property
    def is_read(self) -> bool:
        return "?" not in self.template

    def query(self, patient_id: str, visit_id: str | None, at: datetime) -> str:
        query = self.template.replace(PATIENT, quote(patient_id, safe=""))
        query = query.replace(VISIT, quote(visit_id or "", safe="")).replace("|", "%7C")
        if self.days:
            # Templates cannot hold relative dates. A day's slack covers any time zone.
            query += f"&date=ge{(at - timedelta(days=self.days + 1)).date()}"
        return query

    @property
    def undated(self) -> Search:
        """What a limit of days would miss: results dated only by their issue or their visit."""
        return Search(self.key, self.resource_type, self.what, f"{self.template}&date:missing=true")

    def gap(self, why: str, *, partial: bool) -> Gap:
        return Gap(self.resource_type, self.what, why, self.concepts, partial)


def derive_searches(
    needs: Iterable[Need], direct: Iterable[str], vocabulary: Vocabulary, with_systems: bool
) -> list[Search]:
    """`direct` holds the concepts of inputs that are recorded under our own system."""
    needs = list(needs)
    searches = [Search("patient", "Patient", "the patient", f"Patient/{PATIENT}")]
    for kind in RESOURCE_TYPES.values():
        if kind.key and any(need.resource_type == kind.name for need in needs):
            searches.append(Search(kind.key, kind.name, kind.what, kind.name + _FOR_PATIENT))
    searches.append(Search("visit", "Encounter", "this visit", f"Encounter/{VISIT}"))
    by_code = f"Observation{_FOR_PATIENT}&code="
    for (key, what), days_by_concept in _observation_groups(needs, vocabulary).items():
        reach = days_by_concept.values()
        days = None if key == "results" or None in reach else max(filter(None, reach))
        tokens = {c: _tokens(c, vocabulary, with_systems) for c in days_by_concept}
        for number, chunk in enumerate(_chunks(tokens.values()), 1):
            concepts = frozenset(c for c, own in tokens.items() if not own.isdisjoint(chunk))
            name = key if number == 1 else f"{key}{number}"
            searches.append(
                Search(name, "Observation", what, by_code + ",".join(chunk), concepts, days)
            )
    template = f"{by_code}{INPUT_SYSTEM}|"
    searches.append(
        Search("recorded", "Observation", "recorded inputs", template, frozenset(direct))
    )
    return searches


def _observation_groups(
    needs: list[Need], vocabulary: Vocabulary
) -> dict[tuple[str, str], dict[str, int | None]]:
    reach: defaultdict[str, list[int | None]] = defaultdict(list)
    for need in needs:
        for concept in need.concepts if need.resource_type == "Observation" else ():
            reach[concept].append(need.window.most_days if need.window else None)
    groups: dict[tuple[str, str], dict[str, int | None]] = {
        _RESULTS: {},
        _VITALS: {},
        _MEASURES: {},
    }
    for concept, spans in reach.items():
        days = None if None in spans else max(filter(None, spans))
        frequent = concept in vocabulary.concepts and vocabulary.concepts[concept].frequent
        group = _RESULTS if not frequent else _VITALS if days and days <= 90 else _MEASURES
        groups[group][concept] = days
    return {group: concepts for group, concepts in groups.items() if concepts}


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
