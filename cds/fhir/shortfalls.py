"""Turns what could not be fetched into gaps."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from math import inf

from msgspec.structs import replace

from cds.chart.pool import Gap, Pool
from cds.chart.searchsets import newest_first_since, next_link
from cds.chart.times import DAY
from cds.fhir.prefetch import Lack
from cds.fhir.running import Run
from cds.mapping.searches import Search

_NOT_OFFERED = (400, 401, 403, 404, 405, 501)


def why_not(run: Run, lack: Lack) -> str | None:
    if run.threads or not run.problem:
        return run.problem
    return f"{'only its first page was sent' if lack.page else 'not prefetched'}, and {run.problem}"


def gaps_of(lacks: Mapping[str, Lack], runs: Sequence[Run], pool: Pool, now: float) -> list[Gap]:
    """`lacks` has, by key, the searches that were wanted. The runs must have been taken in."""
    found = [each.search.gap(each.problem, partial=True) for each in lacks.values() if each.problem]
    failed: set[str] = set()
    # A search that failed needs no second gap for its earlier values.
    for run in sorted((each for each in runs if each.problem), key=lambda r: r.query.one_page):
        for search in _wanting(run, lacks):
            lack = lacks[search.key]
            if not (run.query.one_page and search.key in failed):
                found.append(_gap(search, lack, run, pool, now))
            if not run.query.one_page:
                failed.add(search.key)
    # The parts of one search that fail alike are one gap.
    joined: dict[Gap, Gap] = {}
    for gap in found:
        known = joined.setdefault(key := replace(gap, concepts=None), gap)
        if known.concepts is not None and gap.concepts is not None:
            joined[key] = replace(gap, concepts=known.concepts | gap.concepts)
    return list(joined.values())


def _wanting(run: Run, lacks: Mapping[str, Lack]) -> Iterator[Search]:
    """The searches in which a failed run leaves a gap."""
    is_not_offered = not run.threads or run.status in _NOT_OFFERED
    for search in run.query.answers:
        is_spared = search.optional and is_not_offered and not run.brought_any
        if search.key in lacks and not search.is_read and not is_spared:
            yield search


def _gap(search: Search, lack: Lack, run: Run, pool: Pool, now: float) -> Gap:
    since = min(run.query.complete_since, now - DAY if run.has_last_day else inf)
    if lack.page and search.is_of_vital_signs:
        since = min(since, newest_first_since(lack.page))
    began = run.brought_any or (lack.page and not run.query.one_page)
    partial = bool(began) or _cut_short_elsewhere(search, pool)
    return search.gap(why_not(run, lack) or "", partial=partial, complete_since=since)


def _cut_short_elsewhere(search: Search, pool: Pool) -> bool:
    """Whether resources of its type came, under another key, in a search that has more pages."""
    return any(
        search.resource_type in p.by_type and next_link(p.bundle) for p in pool.pages.values()
    )
