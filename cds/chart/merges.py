"""Records that were merged: one person, whose history may lie under several ids."""

from __future__ import annotations

from collections import defaultdict
from contextlib import suppress

from cds.chart.datatypes import Datatype, Reference, reader
from cds.chart.pool import Gap, Pool
from cds.chart.resources import UNREADABLE

_ONE_RECORD = ("replaces", "replaced-by", "refer")
_UNREAD = Gap("Encounter", "a record merged with this one", "it could not be had")


class _Link(Datatype, frozen=True):
    other: Reference = Reference()
    type: str | None = None


_read_links = reader(list[_Link], list[_Link]())


class Merges:
    """The links among a pool's Patients, whichever of the two states them."""

    def __init__(self, pool: Pool) -> None:
        self._links: defaultdict[str, set[str]] = defaultdict(set)
        for patient in pool.current("Patient"):
            with suppress(*UNREADABLE):
                for link in _read_links(patient.link):
                    if link.type in _ONE_RECORD:
                        # One that names its record in no way that we can follow is still a merge.
                        other = pool.resolve(link.other, "Patient") or f"{patient.ref}?merged"
                        self._links[patient.ref].add(other)
                        self._links[other].add(patient.ref)

    def of(self, ref: str) -> set[str]:
        """The other records of one patient."""
        found, waiting = {ref}, [ref]
        for each in waiting:
            waiting += (new := self._links.get(each, set()) - found)
            found |= new
        return found - {ref}


def merge_gaps(others: set[str], pool: Pool) -> list[Gap]:
    """Stays may lie under a record that was not read, so counts are lower bounds."""
    return [_UNREAD] if others - pool.joined else []
