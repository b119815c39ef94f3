"""One opening of the form. Its key is in the URL, so it needs no cookie and tabs share nothing."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic, sleep
from typing import Literal
from uuid import uuid4

from flask import abort
from msgspec import Struct, field
from msgspec.json import decode, encode

from cds.jsondata import Json
from cds.store import Store
from cds.store.keys import ChartKey

SESSION_SECONDS = 3600
SAVE_SECONDS = 10
EXPIRED = "This form has expired. Open the chart again to get a new one."


class FormSession(Struct, kw_only=True):
    chart: ChartKey
    user: str
    snapshot: str
    token: str | None = None  # from a SMART launch, for chart.server
    other_topics: dict[str, str] = {}  # their titles, by session key
    typed: dict[str, str] | None = None
    # What has been saved so far:
    identifier: str = field(default_factory=lambda: str(uuid4()))
    place: Literal["ehr", "store"] | None = None
    ehr_id: str | None = None
    items: list[Json] = []
    answered: set[str] = set()  # the inputs whose latest answer it gave
    stale_in_ehr: bool = False
    saved_on: str = ""


def start_session(store: Store, key: str, session: FormSession) -> None:
    store.sessions.start(key, encode(session), SESSION_SECONDS)


def read_session(store: Store, key: str) -> FormSession:
    if (content := store.sessions.read(key)) is None:
        abort(410, EXPIRED)
    return decode(content, type=FormSession)


@contextmanager
def held_session(store: Store, key: str) -> Iterator[FormSession]:
    """A second click waits for the first, on any worker, and then finds it already saved."""
    give_up = monotonic() + SAVE_SECONDS + 2
    while (content := store.sessions.lock(key, 2 * SAVE_SECONDS)) is None:
        read_session(store, key)
        if monotonic() > give_up:
            abort(409, "An earlier save is still under way. Try again in a moment.")
        sleep(0.05)
    session = decode(content, type=FormSession)
    try:
        yield session
    finally:
        store.sessions.release(key, encode(session))
