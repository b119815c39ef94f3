"""Assembles a chart from what was prefetched, and fetches the rest at once."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from datetime import datetime
from itertools import islice
from time import monotonic

from msgspec import Struct

from cds.chart.medications import absent_medications
from cds.chart.pool import Pool, earlier_version
from cds.chart.resources import Resource
from cds.chart.searchsets import Page, next_link, shortfall
from cds.errors import InputError
from cds.fhir.client import TOO_SLOW, FhirError, FhirServer
from cds.limits import MAX_RESOURCES, TooLargeError
from cds.mapping.searches import Search

# Threads are made as needed. There is room for every search of every call that a worker takes,
# so one slow server cannot make other callers queue.
_THREADS = ThreadPoolExecutor(max_workers=1024, thread_name_prefix="fhir")


class ChartUnavailableError(InputError):
    """The Patient or the Conditions cannot be had."""


class Subject(Struct, frozen=True):
    patient_id: str
    visit_id: str | None
    at: datetime


class _Progress(Struct):
    search: Search
    pages: list[Page] = []
    address: str | None = None  # what is still to fetch
    problem: str | None = None
    most_pages: int | None = None
    # A thread writes these two, perhaps even after the deadline.
    fetched: list[Resource] = []
    failure: str | None = None


def assemble(
    searches: Sequence[Search],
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
    if "MedicationRequest" in pool.by_type:
        _add_medications(pool, subject.at, server)
    return pool


def _make_up(
    lacking: list[_Progress], pool: Pool, subject: Subject, server: FhirServer | str
) -> None:
    """Fetch what can be fetched. The rest becomes gaps."""
    pending = [each for each in lacking if each.address]
    pending += [_undated(e.search, subject) for e in pending if e.search.days and not e.pages]
    _fetch(pending, server)
    for progress in pending:
        # In this order: a search that is marked done has all its pages.
        problem, fetched = progress.failure, list(progress.fetched)
        for resource in fetched:
            pool.add(resource)
        progress.pages += [pool.pages[id(each)] for each in fetched if id(each) in pool.pages]
        progress.problem = problem or (shortfall(progress.pages) if progress.pages else None)
    for progress in lacking:
        if progress.problem and not progress.search.is_read:
            partial = bool(progress.pages) or _cut_short_elsewhere(progress.search, pool)
            pool.gaps.append(progress.search.gap(progress.problem, partial=partial))


def _undated(search: Search, subject: Subject) -> _Progress:
    """Many servers refuse or ignore `:missing`, so one page is read, and a failure is no gap."""
    address = search.undated.query(subject.patient_id, subject.visit_id, subject.at)
    return _Progress(search, [], address, most_pages=1)


def _add_medications(pool: Pool, at: datetime, server: FhirServer | str) -> None:
    """A drug that cannot be read stays unidentified, which widens a count."""
    reads = [
        _Progress(Search("drug", "Medication", "a drug", ref), [], ref)
        for ref in absent_medications(pool, at)
    ]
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
        if link := next_link(page.bundle):
            return _Progress(
                search, [page], search.resource_type + link if link[0] == "?" else link
            )
        if not (problem := shortfall([page])):
            return None
        if page.matches:
            return _Progress(search, [page], problem=problem)
    return _Progress(search, [], search.query(subject.patient_id, subject.visit_id, subject.at))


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
            for page in islice(server.pages(progress.address), progress.most_pages):
                progress.fetched.append(page)
        progress.failure = None
    except FhirError as error:
        progress.failure = str(error)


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
