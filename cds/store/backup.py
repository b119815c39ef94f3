"""A whole copy of a SQLite store, in one file, while it is in use."""

from __future__ import annotations

import sqlite3
from contextlib import closing
from pathlib import Path

from cds.errors import InputError
from cds.store.database import Database


def copy_store(database: Database, target: Path) -> int:
    """Returns the number of cards. The schema is left as it is, so a copy can undo an upgrade."""
    with database.opening():
        held = database.engine.raw_connection()
    try:
        with closing(held), closing(sqlite3.connect(target)) as copy:
            source = held.driver_connection
            assert isinstance(source, sqlite3.Connection)
            source.backup(copy)  # in one step, so it is of one moment; writers carry on
            copy.execute("PRAGMA journal_mode=DELETE")
            if (verdict := copy.execute("PRAGMA quick_check").fetchone()[0]) != "ok":
                raise InputError(f"database: it is damaged, so no copy was kept: {verdict}")
            return int(copy.execute("SELECT count(*) FROM cards").fetchone()[0])
    except sqlite3.Error as error:
        raise InputError(f"database: the copy failed: {error}") from None
