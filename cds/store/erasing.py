"""Removes all that the store holds about one patient."""

from __future__ import annotations

from collections import Counter

from cds.errors import InputError
from cds.store.connection import StoreError
from cds.store.database import Database, matching
from cds.store.keys import Source

_TABLES = ("cards", "feedback", "responses", "last_words")


def rows_about(database: Database, patient: str) -> Counter[Source]:
    found = Counter[Source]()
    for table in _TABLES:
        sql = f"SELECT client, server FROM {table} WHERE patient = :patient"
        found.update(database.query(sql, {"patient": patient}))
    return found


def erase(database: Database, patient: str, sources: list[Source]) -> None:
    """Open forms go first, since saving one would bring the patient back."""
    # The forms that 0.1.0 opened do not say whose they are.
    sql = "DELETE FROM sessions WHERE patient = :patient OR patient IS NULL"
    database.query(sql, {"patient": patient})
    for client, server in sources:
        where, values = matching(patient=patient, client=client, server=server)
        for table in _TABLES:
            database.query(f"DELETE FROM {table} WHERE {where}", values)
    try:
        _clear_remains(database)
    except StoreError as error:
        raise InputError(
            f"database: the records are deleted, but their bytes may remain in its files "
            f"({error}); run this again"
        ) from None


def _clear_remains(database: Database) -> None:
    if not database.is_sqlite:
        database.query(f"VACUUM {', '.join(_TABLES)}, sessions")
        return
    # secure_delete misses the copies that a row leaves when it moves between pages.
    database.query("VACUUM")
    if database.query("PRAGMA wal_checkpoint(TRUNCATE)")[0][0]:
        raise StoreError("another program is reading it")
