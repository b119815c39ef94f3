"""Assembles a chart from what was prefetched, and fetches the rest at once."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from datetime import datetime, timedelta
from itertools import islice
from math import inf
from time import monotonic

from msgspec import Struct

from cds.chart.pool import Pool, earlier_version
from cds.chart.referred import absent_references
from cds.chart.resources import Resource
from cds.chart.searchsets import Page, newest_first_since, next_link, shortfall
from cds.chart.terms import Terms
from cds.chart.times import DAY
from cds.errors import InputError
from cds.fhir.client import TOO_SLOW, FhirError, FhirServer
from cds.limits import MAX_RESOURCES, TooLargeError
from cds.mapping.searches import NEWEST_FIRST, Search

# Threads are made as needed. There is room for every search of every call that a worker takes,
# so one slow server cannot make other callers queue.
_THREADS = ThreadPoolExecutor(max_workers=1024, thread_name_prefix="fhir")


class ChartUnavailableError(InputError):
    """The Patient or the Conditions cannot be had."""


class Subject(Struct, frozen=True):
    patient_id: str
    visit_id: str | None
    at: datetime

    def query(self, search: Search, days: int | None = None) -> str:
        """A day's slack covers any time zone."""
        days = days or search.days
        since = (self.at - timedelta(days=days + 1)).date() if days else None
        return search.query(self.patient_id, self.visit_id, since)


class _Progress(Struct):
    search: Search
    pages: list[Page] = []
    address: str | None = None  # what is still to fetch
    problem: str | None = None
    most_pages: int | None = None
    last_day: str | None = None  # a query for the last day alone, to run before a long search
    complete_since: float = inf
    # A thread writes the rest, perhaps even after the deadline.
    fetched: list[Resource] = []
    fetched_of_last_day: list[Resource] = []
    has_last_day: bool = False
    failure: str | None = None


def assemble(
    searches: Sequence[Search],
    terms: Terms,
    subject: Subject,
    prefetch: Mapping[str, object],
    server: FhirServer | str,
) -> Pool:
    """`server` is the server to fetch from, or the reason why there is none."""
    pool = Pool()
    for value in prefetch.values():
        if isinstance(value, Resource):
            pool.add(value)
    if sum(map(len, pool.by_type.values())) + pool.junk > MAX_RESOURCES:
        raise TooLargeError(f"the prefetch has more than {MAX_RESOURCES:,} resources")
    _refuse_another_patient(prefetch, pool, subject.patient_id)
    lacking = [
        progress for each in searches if (progress := _lacking(each, prefetch, pool, subject))
    ]
    if lacking:
        _make_up(lacking, pool, subject, server)
    _require_essentials(pool, subject.patient_id, lacking)
    if not isinstance(server, str):
        _read_all(absent_references(pool, subject.at, terms), pool, server)
    return pool


def _make_up(
    lacking: list[_Progress], pool: Pool, subject: Subject, server: FhirServer | str
) -> None:
    """Fetch what can be fetched. The rest becomes gaps."""
    pending = [each for each in lacking if each.address]
    dated = [
        each.search for each in pending if each.search.days and (each.last_day or not each.pages)
    ]
    earlier = [_earlier(e, search, subject) for search in dated for e in search.earlier]
    pending += [*earlier, *(_undated(search, subject) for search in dated)]
    _fetch(pending, server)
    for progress in pending:
        _take_in(progress, pool, subject.at.timestamp())
    failed = {each.search.key for each in lacking if each.problem}
    for progress in (*lacking, *(each for each in earlier if each.search.key not in failed)):
        if progress.problem and not progress.search.is_read:
            search, since = progress.search, progress.complete_since
            partial = bool(progress.pages) or _cut_short_elsewhere(search, pool)
            pool.gaps.append(search.gap(progress.problem, partial=partial, complete_since=since))


def _take_in(progress: _Progress, pool: Pool, now: float) -> None:
    def pooled(fetched: list[Resource]) -> list[Page]:
        for resource in (copied := list(fetched)):
            pool.add(resource)
        return [pool.pages[id(each)] for each in copied if id(each) in pool.pages]

    # In this order: a search that is marked done has all its pages.
    problem, has_last_day = progress.failure, progress.has_last_day
    pages, last_day = pooled(progress.fetched), pooled(progress.fetched_of_last_day)
    if has_last_day and not shortfall(last_day):
        progress.complete_since = min(progress.complete_since, now - DAY)
    # A prefetched page of vital signs was not followed, so it is no part of this result.
    result = pages if progress.last_day else progress.pages + pages
    is_sampled = progress.most_pages is not None
    progress.problem = problem or (
        shortfall(result, check_total=not is_sampled) if result else None
    )
    progress.pages += pages + last_day


def _undated(search: Search, subject: Subject) -> _Progress:
    """What a limit of days would miss: results dated only by their issue or their visit.

    Many servers refuse or ignore `:missing`, so one page is read, and a failure is no gap.
    """
    address = search.query(subject.patient_id, subject.visit_id) + "&date:missing=true"
    return _Progress(search, [], address, most_pages=1)


def _earlier(earlier: Search, search: Search, subject: Subject) -> _Progress:
    """Only the latest of these is wanted, so one page is read."""
    since = subject.at - timedelta(days=search.days or 0)
    address = f"{subject.query(earlier)}&date=le{since.date()}{NEWEST_FIRST}"
    return _Progress(earlier, [], address, most_pages=1, complete_since=since.timestamp())


def _read_all(addresses: list[str], pool: Pool, server: FhirServer) -> None:
    reads = [_Progress(Search("", "", "", address), [], address) for address in addresses]
    _fetch(reads, server)
    for progress in reads:
        for resource in list(progress.fetched):
            pool.add(resource)


def _has(pool: Pool, kind: str, resource_id: str | None) -> bool:
    return resource_id in [f"{each.id}" for each in pool.by_type.get(kind, ())]


def _refuse_another_patient(prefetch: Mapping[str, object], pool: Pool, patient_id: str) -> None:
    for value in [prefetch["patient"]] if "patient" in prefetch else prefetch.values():
        page = pool.pages.get(id(value)) if "patient" in prefetch else None
        held = page.by_type.get("Patient", []) if page else [value]
        ids = [str(r.id) for r in held if isinstance(r, Resource) and r.resource_type == "Patient"]
        if ids and patient_id not in ids:
            raise InputError("the prefetched Patient is not the patient in context.patientId")


def _lacking(
    search: Search, prefetch: Mapping[str, object], pool: Pool, subject: Subject
) -> _Progress | None:
    """None when the prefetch answers the search in full."""
    value = prefetch.get(search.key, False)
    if value is None:
        return None
    if search.is_read:
        wanted = subject.patient_id if search.resource_type == "Patient" else subject.visit_id
        if wanted is None or _has(pool, search.resource_type, wanted):
            return None
    elif page := pool.pages.get(id(value)):
        if search.is_of_vital_signs and next_link(page.bundle):
            # Its pages hold a lifetime's readings, in an order that we cannot count on.
            progress = _afresh(search, subject)
            progress.pages, progress.complete_since = [page], newest_first_since(page)
            return progress
        if link := next_link(page.bundle):
            return _Progress(
                search, [page], search.resource_type + link if link[0] == "?" else link
            )
        if not (problem := shortfall([page])):
            return None
        if page.matches:
            return _Progress(search, [page], problem=problem)
    return _afresh(search, subject)


def _afresh(search: Search, subject: Subject) -> _Progress:
    last_day = subject.query(search, days=1) + NEWEST_FIRST if search.is_of_vital_signs else None
    return _Progress(search, [], subject.query(search), last_day=last_day)


def _fetch(pending: list[_Progress], server: FhirServer | str) -> None:
    for progress in pending:
        lacking = "only its first page was sent" if progress.pages else "not prefetched"
        progress.failure = f"{lacking}, and {server}" if isinstance(server, str) else TOO_SLOW
    if pending and not isinstance(server, str):
        running = [_THREADS.submit(_complete, progress, server) for progress in pending]
        for finished in wait(running, timeout=max(server.deadline - monotonic(), 0)).done:
            finished.result()


def _complete(progress: _Progress, server: FhirServer) -> None:
    assert progress.address
    try:
        if progress.search.is_read:
            progress.fetched.append(server.read(progress.address))
        else:
            if progress.pages:
                _fetch_last_day(progress, server)
            for page in islice(_pages(progress.address, server), progress.most_pages):
                progress.fetched.append(page)
                if next_link(page):
                    _fetch_last_day(progress, server)
        progress.failure = None
    except FhirError as error:
        progress.failure = str(error)


def _fetch_last_day(progress: _Progress, server: FhirServer) -> None:
    """The reading that matters must not wait behind thousands of old ones."""
    if progress.last_day and not progress.has_last_day:
        for page in _pages(progress.last_day, server):
            progress.fetched_of_last_day.append(page)
        progress.has_last_day = True


def _pages(address: str, server: FhirServer) -> Iterator[Resource]:
    try:
        yield from server.pages(address)
    except FhirError as error:
        # FHIR lets a server refuse a sort that it does not support.
        if error.status != 400 or not address.endswith(NEWEST_FIRST):
            raise
        yield from server.pages(address.removesuffix(NEWEST_FIRST))


def _cut_short_elsewhere(search: Search, pool: Pool) -> bool:
    """Whether resources of its type came, under another key, in a search that has more pages."""
    return any(
        search.resource_type in p.by_type and next_link(p.bundle) for p in pool.pages.values()
    )


def _require_essentials(pool: Pool, patient_id: str, lacking: list[_Progress]) -> None:
    failures = {each.search.key: each.problem for each in lacking if each.problem}
    if not _has(pool, "Patient", patient_id):
        why = failures.get("patient", "no such Patient was sent")
        raise ChartUnavailableError(f"the Patient cannot be had: {why}")
    if version := earlier_version(pool):
        raise ChartUnavailableError(f"the chart is FHIR {version}; only FHIR R4 can be read")
    if "conditions" in failures and not pool.by_type.get("Condition"):
        raise ChartUnavailableError(f"the Conditions cannot be had: {failures['conditions']}")
