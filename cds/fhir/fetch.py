"""Assembles a chart from what was prefetched, and fetches the rest if any rule could apply."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from time import monotonic

from msgspec import Struct
from msgspec.structs import replace

from cds.chart.chart import Chart
from cds.chart.medications import DRAFT
from cds.chart.merges import Merges
from cds.chart.pool import Pool, earlier_version
from cds.chart.referred import absent_medications, absent_references, is_address
from cds.chart.resources import Resource
from cds.chart.terms import Terms
from cds.errors import InputError
from cds.fhir.client import FhirServer
from cds.fhir.prefetch import Lack, lack_of, pooled
from cds.fhir.queries import Query, Subject, queries_for
from cds.fhir.running import Run, wait_for
from cds.fhir.screening import Screening, Unread
from cds.fhir.shortfalls import gaps_of, why_not
from cds.mapping.searches import Search

__all__ = ["ChartUnavailableError", "Stages", "Subject", "assemble", "fetch_drafted_drugs"]

# The share of the deadline that a first stage gets, so that vital signs still come in time.
_PATIENCE = 0.2
_MOST_MERGED = 3
_GONE = (404, 410)


class ChartUnavailableError(InputError):
    """The Patient or the Conditions cannot be had."""


class Stages(Struct, frozen=True):
    screening: Screening
    read: Callable[[Pool], Chart]  # just as the whole chart will be read
    live: bool = False  # the evaluation time is that of our clock


def assemble(
    searches: Sequence[Search],
    terms: Terms,
    subject: Subject,
    prefetch: Mapping[str, object],
    server: FhirServer | str,
    stages: Stages | None = None,
) -> Pool:
    """`server` is the server to fetch from, or the reason why there is none.

    With `stages`, the pool of a patient to whom no rule applies holds only enough to show that.
    """
    assembly = _Assembly(searches, terms, subject, prefetch, server)
    if assembly.is_whole:
        assembly.require_essentials()
    elif stages is None or not assembly.rules_all_out(stages):
        assembly.complete()
    return assembly.pool


def fetch_drafted_drugs(
    drafts: Resource, subject: Subject, prefetch: Mapping[str, object], server: FhirServer | str
) -> tuple[Pool, dict[str, object]]:
    """A pool of the drafts and their Medications, and the prefetch with both added."""
    pool, given = Pool(), {**prefetch, "draftOrders": drafts}
    pool.add(drafts)
    if absent_medications(pool, subject.at):
        pool = pooled(given, subject.patient_id)
        absent = absent_medications(pool, subject.at, [DRAFT])
        runs = [Run(Query(each, is_read=True), server) for each in absent]
        wait_for(runs, _end_of_patience(server))
        for run in runs:
            run.take_in(pool)
        given |= {each.ref: each for run in runs for each in run.fetched}
    return pool, given


def _end_of_patience(server: FhirServer | str) -> float:
    now = monotonic()
    return now if isinstance(server, str) else now + (server.deadline - now) * _PATIENCE


class _Assembly:
    def __init__(
        self,
        searches: Sequence[Search],
        terms: Terms,
        subject: Subject,
        prefetch: Mapping[str, object],
        server: FhirServer | str,
    ) -> None:
        self.pool = pooled(prefetch, subject.patient_id)
        self._searches, self._terms, self._subject = searches, terms, subject
        self._prefetch, self._server = prefetch, server
        self._deadline = monotonic() if isinstance(server, str) else server.deadline
        self._lacks = {each.search.key: each for each in self._lacking(searches)}
        self._begun: set[str] = set()
        self._is_late = False  # the first stage overran, so there may be time for one trip only
        self._runs: list[Run] = []
        self._merged_runs: dict[str, list[Run]] = {}
        self._screened: list[Search] = []  # searches of the first stage's own, known to be whole

    @property
    def is_whole(self) -> bool:
        return not (self._lacks or self._merged() or self._absent())

    def rules_all_out(self, stages: Stages) -> bool:
        """Runs the first stage, and tells whether it shows that no rule applies."""
        until = _end_of_patience(self._server)
        first = stages.screening.searches
        # Some of its searches are the whole chart's too. Its own stand in for parts of others.
        shared = [self._lacks[each.key] for each in first if each.key in self._lacks]
        own = [each for each in first if each not in self._searches]
        lacking = self._lacking(each for each in own if self._stands_in(each))
        self._screened = [each for each in own if not self._lacking([each])]
        if shared or lacking:
            has_patient = self.pool.has("Patient", self._subject.patient_id)
            if has_patient and self._any_applies(stages):
                return False
            self._begin([*shared, *lacking])
            if not self._settle(until):
                return False
        self.require_essentials()
        if any(run.problem for run in self._runs) or any(e.problem for e in (*shared, *lacking)):
            return False
        self._screened += [each.search for each in lacking]
        if self._any_applies(stages) is not False:
            return False
        if not self._merged():
            return True
        self._begin_merged(first)
        return self._settle(until) and self._any_applies(stages) is False

    def complete(self) -> None:
        self._begin(self._waiting())
        self._begin_merged(self._searches)
        self._settle(self._deadline, is_last=True)
        self.require_essentials()
        self.pool.gaps += gaps_of(self._lacks, self._runs, self.pool, self._subject.at.timestamp())
        if set(self._merged()) - self._merged_runs.keys():  # the Patient has only now come
            self._begin_merged(self._searches)
            self._settle(self._deadline, is_last=True)
        self._runs += (Run(Query(each, is_read=True), self._server) for each in self._absent())
        self._settle(self._deadline, is_last=True)

    def _lacking(self, searches: Iterable[Search]) -> list[Lack]:
        given = self._prefetch, self.pool, self._subject
        return [lack for each in searches if (lack := lack_of(each, *given))]

    def _stands_in(self, search: Search) -> bool:
        """Whether it finds a concept that the prefetch lacks."""
        wanted = (each.search for each in self._lacks.values())
        return any((search.concepts or set()) & (each.concepts or set()) for each in wanted)

    def _waiting(self) -> list[Lack]:
        """The searches not yet begun, less those whose results the first stage has brought."""
        found = {(each.resource_type, code) for each in self._screened for code in each.codes}

        def has_come(search: Search) -> bool:
            if search.is_read:
                return not self._lacking([search])
            wanted = {(search.resource_type, code) for code in search.codes}
            return bool(wanted) and wanted <= found

        waiting = (lack for key, lack in self._lacks.items() if key not in self._begun)
        return [each for each in waiting if not has_come(each.search)]

    def _any_applies(self, stages: Stages) -> bool | None:
        covered = {concept for each in self._screened for concept in each.concepts or ()}
        unread = Unread([each.search for each in self._waiting()], covered, bool(self._absent()))
        pool = self.pool.copy()
        # A merged record is no gap yet: it is searched once this one has shown nothing.
        pool.joined |= set(self._merged()) - self._merged_runs.keys()
        chart, at = stages.read(pool), self._subject.at
        return stages.screening.any_applies(chart, at, unread, live=stages.live)

    def _begin(self, lacks: Sequence[Lack]) -> None:
        self._begun.update(each.search.key for each in lacks)
        for each in lacks:
            if each.link and each.page:
                query = Query(each.link, [each.search])
                self._runs.append(Run(query, self._server, after=[each.page]))
        afresh = [each for each in lacks if not each.link and not each.problem]
        long = {each.search.key for each in afresh if each.page}
        for query in queries_for([each.search for each in afresh], self._subject):
            is_urgent = self._is_late or any(each.key in long for each in query.answers)
            self._runs.append(Run(query, self._server, is_urgent=is_urgent))

    def _merged(self) -> list[str]:
        """The patient's other records that can be searched."""
        others = Merges(self.pool).of(f"Patient/{self._subject.patient_id}")
        return sorted(ref for ref in others if is_address(ref, "Patient"))[:_MOST_MERGED]

    def _begin_merged(self, searches: Sequence[Search]) -> None:
        for ref in self._merged():
            other = replace(self._subject, patient_id=ref.removeprefix("Patient/"))
            queries = queries_for([each for each in searches if not each.is_read], other)
            self._merged_runs[ref] = [Run(each, self._server) for each in queries]

    def _absent(self) -> list[str]:
        if isinstance(self._server, str):
            return []
        return absent_references(self.pool, self._subject.at, self._terms)

    def _settle(self, until: float, *, is_last: bool = False) -> bool:
        """Pools the runs if all end in time. With `is_last`, it pools whatever has come."""
        runs = [*self._runs, *(run for own in self._merged_runs.values() for run in own)]
        if not wait_for(runs, until) and not is_last:
            self._is_late = True
            return False
        for run in runs:
            run.take_in(self.pool)
        self.pool.joined = {ref for ref, own in self._merged_runs.items() if all(map(_served, own))}
        return True

    def require_essentials(self) -> None:
        if not self.pool.has("Patient", self._subject.patient_id):
            why = self._failure("patient") or "no such Patient was sent"
            raise ChartUnavailableError(f"the Patient cannot be had: {why}")
        if version := earlier_version(self.pool):
            raise ChartUnavailableError(f"the chart is FHIR {version}; only FHIR R4 can be read")
        if not self.pool.by_type.get("Condition") and (failure := self._failure("conditions")):
            raise ChartUnavailableError(f"the Conditions cannot be had: {failure}")

    def _failure(self, key: str) -> str | None:
        if not (lack := self._lacks.get(key)):
            return None
        own = (run for run in self._runs if lack.search in run.query.answers)
        return lack.problem or next((why_not(run, lack) for run in own), None)


def _served(run: Run) -> bool:
    """Whether a merged record's search left no gap. An id that is gone has nothing under it."""
    wanted = any(not each.optional for each in run.query.answers)
    return not (wanted and run.problem) or run.status in _GONE
