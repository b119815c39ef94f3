"""The fewest and narrowest queries that answer some searches afresh."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from math import inf

from msgspec import Struct

from cds.mapping.searches import NEWEST_FIRST, Search, packed


class Subject(Struct, frozen=True):
    patient_id: str
    visit_id: str | None
    at: datetime

    def query(self, search: Search, days: int | None = None) -> str:
        """A day's slack covers any time zone."""
        days = days or search.days
        since = (self.at - timedelta(days=days + 1)).date() if days else None
        return search.query(self.patient_id, self.visit_id, since)


class Query(Struct, frozen=True):
    address: str
    answers: Sequence[Search] = ()  # its failure leaves a gap in each
    is_read: bool = False
    one_page: bool = False
    last_day: str | None = None  # a query for the last day alone, to run before a long search
    complete_since: float = inf  # its failure hides nothing from this time on


def queries_for(searches: Sequence[Search], subject: Subject) -> Iterator[Query]:
    dated: defaultdict[bool, list[Search]] = defaultdict(list)
    for search in (part for each in searches for part in each.parts or [each]):
        if search.days:
            dated[search.is_of_vital_signs].append(search)
        else:
            yield Query(subject.query(search), [search], search.is_read)
    # Vital signs go apart, since there may be thousands.
    for are_vital, alike in dated.items():
        for whole, own in packed(alike):
            last_day = subject.query(whole, days=1) + NEWEST_FIRST if are_vital else None
            yield Query(subject.query(whole), own, last_day=last_day)
            yield from (
                _earlier(each, search, subject) for search in own for each in search.earlier
            )
    for whole, _ in packed([search for alike in dated.values() for search in alike]):
        yield _undated(whole, subject)


def _undated(search: Search, subject: Subject) -> Query:
    """What a limit of days would miss: results dated only by their issue, panel or visit.

    Many servers refuse or ignore `:missing`, so one page is read, and a failure is no gap.
    """
    address = search.query(subject.patient_id, subject.visit_id) + "&date:missing=true"
    return Query(address, one_page=True)


def _earlier(earlier: Search, search: Search, subject: Subject) -> Query:
    """Only the latest of these is wanted, so one page is read."""
    since = subject.at - timedelta(days=search.days or 0)
    address = f"{subject.query(earlier)}&date=le{since.date()}{NEWEST_FIRST}"
    return Query(address, [earlier], one_page=True, complete_since=since.timestamp())
