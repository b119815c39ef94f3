"""Runs queries side by side, each through its pages, and pools what came by a given time."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from itertools import islice
from time import monotonic

from cds.chart.pool import Pool
from cds.chart.resources import Resource
from cds.chart.searchsets import Page, next_link, shortfall
from cds.fhir.client import TOO_SLOW, FhirError, FhirServer
from cds.fhir.queries import Query
from cds.mapping.searches import NEWEST_FIRST

# Threads are made as needed. There is room for every search of every call that a worker takes,
# so one slow server cannot make other callers queue.
_THREADS = ThreadPoolExecutor(max_workers=1024, thread_name_prefix="fhir")


class Run:
    """One query, begun at once."""

    def __init__(
        self,
        query: Query,
        server: FhirServer | str,
        *,
        after: Sequence[Page] = (),
        is_urgent: bool = False,
    ) -> None:
        """`after` has the pages that it goes on from.

        With `is_urgent`, the last day is asked for at once, and not only if the query pages.
        """
        self.query = query
        # `take_in` sets these.
        self.pages = list(after)
        self.problem = None if isinstance(server, str) else TOO_SLOW
        self.brought_any = self.has_last_day = self.is_taken_in = False
        # A thread writes these, perhaps even after the deadline.
        self.fetched: list[Resource] = []
        self._of_last_day: list[Resource] = []
        self._last_day_is_done = False
        self.status: int | None = None  # of a refusal
        self._failure: str | None = server if isinstance(server, str) else TOO_SLOW
        self._last_day = None if is_urgent else query.last_day  # while it is still to ask for
        self.threads: list[Future[None]] = []
        if not isinstance(server, str):
            if is_urgent and query.last_day:
                self.threads.append(_THREADS.submit(self._fetch_last_day, query.last_day, server))
            self.threads.append(_THREADS.submit(self._run, server))

    def take_in(self, pool: Pool) -> None:
        def pooled(fetched: list[Resource]) -> list[Page]:
            for resource in (copied := list(fetched)):
                pool.add(resource)
            return [pool.pages[id(each)] for each in copied if id(each) in pool.pages]

        if self.is_taken_in:
            return
        # The flags are read before the pages, so that a search marked done has them all.
        failure, last_day_is_done = self._failure, self._last_day_is_done
        self.pages += pooled(self.fetched)
        last_day = pooled(self._of_last_day)
        self.has_last_day = last_day_is_done and not shortfall(last_day)
        self.brought_any, self.is_taken_in = bool(self.pages or last_day), True
        whole = not self.query.one_page
        self.problem = failure or (shortfall(self.pages, check_total=whole) if self.pages else None)

    def _run(self, server: FhirServer) -> None:
        query = self.query
        try:
            if query.is_read:
                self.fetched.append(server.read(query.address))
            else:
                for page in islice(_pages(query.address, server), 1 if query.one_page else None):
                    self.fetched.append(page)
                    if self._last_day and next_link(page):
                        address, self._last_day = self._last_day, None
                        self._fetch_last_day(address, server)
            self._failure = None
        except FhirError as error:
            self.status, self._failure = error.status, str(error)

    def _fetch_last_day(self, address: str, server: FhirServer) -> None:
        """The reading that matters must not wait behind thousands of old ones."""
        with suppress(FhirError):  # the query itself may still bring them
            for page in _pages(address, server):
                self._of_last_day.append(page)
            self._last_day_is_done = True


def wait_for(runs: Iterable[Run], until: float) -> bool:
    """Whether all had ended by that time on the monotonic clock."""
    threads = [thread for each in runs for thread in each.threads]
    done, unfinished = wait(threads, timeout=max(until - monotonic(), 0))
    for each in done:
        each.result()
    return not unfinished


def _pages(address: str, server: FhirServer) -> Iterator[Resource]:
    try:
        yield from server.pages(address)
    except FhirError as error:
        # FHIR lets a server refuse a sort that it does not support.
        if error.status != 400 or not address.endswith(NEWEST_FIRST):
            raise
        yield from server.pages(address.removesuffix(NEWEST_FIRST))
