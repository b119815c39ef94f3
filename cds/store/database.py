"""Connections to SQLite or PostgreSQL, and statements that run the same on both."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Mapping
from contextlib import closing, suppress
from pathlib import Path
from threading import Lock
from typing import Any
from weakref import finalize

from sqlalchemy import (
    URL,
    Engine,
    PoolProxiedConnection,
    StaticPool,
    create_engine,
    event,
    make_url,
    text,
)
from sqlalchemy.exc import ArgumentError, SQLAlchemyError

from cds.errors import InputError, missing_extra
from cds.store.schema import migrate

_PATIENCE_SECONDS = 2
_OLDEST_SQLITE = (3, 24)  # for ON CONFLICT
_FOLDER_VARIABLE = "CDS_STORE_FOLDER"
Row = tuple[Any, ...]


class StoreError(Exception):
    """The store is down. The message is only a kind of error, since a driver's may quote data."""


class Database:
    def __init__(self, address: str, folder: Path, *, serving: bool) -> None:
        """The service may create the database, and gives up on a slow statement."""
        self._url = url = parse_address(address)
        self._compiled: dict[str, str] = {}
        # SQLite writes one at a time, so a worker keeps one connection and its threads take turns.
        self._turn = Lock() if url.get_backend_name() == "sqlite" else None
        self._kept: PoolProxiedConnection | None = None
        self.engine = _sqlite(url, folder, serving) if self._turn else _postgresql(url, serving)
        finalize(self, self.engine.dispose)
        self._errors = (SQLAlchemyError, self.engine.dialect.loaded_dbapi.Error, OSError)

    def migrate(self) -> None:
        try:
            migrate(self.engine)
        except self._errors as error:
            cause = str(getattr(error, "orig", error)).strip().splitlines()[0]
            raise InputError(f"database: cannot open {self._url!r}: {cause}") from None

    def query(self, sql: str, values: Mapping[str, object] | None = None) -> list[Row]:
        """Run one statement, which commits by itself."""
        return self._execute(sql, values)[0]

    def change(self, sql: str, values: Mapping[str, object]) -> int:
        """The number of rows written. RETURNING would need SQLite 3.35, which RHEL 9 lacks."""
        return self._execute(sql, values)[1]

    def _execute(self, sql: str, values: Mapping[str, object] | None) -> tuple[list[Row], int]:
        """Straight to the driver: SQLAlchemy's own execution costs more than the query."""
        if sql not in self._compiled:
            self._compiled[sql] = str(text(sql).compile(self.engine))
        try:
            if self._turn is None:
                with closing(self.engine.raw_connection()) as connection:
                    return _run(connection, self._compiled[sql], values)
            if not self._turn.acquire(timeout=_PATIENCE_SECONDS):
                raise TimeoutError
            try:
                self._kept = self._kept or self.engine.raw_connection()
                return _run(self._kept.dbapi_connection, self._compiled[sql], values)
            finally:
                self._turn.release()
        except self._errors as error:
            raise StoreError(type(error).__name__) from None

    def close(self) -> None:
        if self._kept:
            self._kept.close()
        self.engine.dispose()


def _run(connection: Any, sql: str, values: Mapping[str, object] | None) -> tuple[list[Row], int]:
    cursor = connection.cursor()
    cursor.execute(sql, values or {})
    return list(cursor.fetchall()) if cursor.description else [], cursor.rowcount


def parse_address(address: str) -> URL:
    with suppress(ArgumentError, ValueError):
        url = make_url(address)
        if url.get_backend_name() in ("sqlite", "postgresql", "postgres"):
            return url
    raise InputError("database: expected sqlite:///FILE or postgresql://USER@HOST/NAME")


def _place(name: str, folder: Path) -> Path:
    """A store that already lies beside the configuration is never left behind."""
    beside = folder / name
    return beside if beside.exists() else Path(os.environ.get(_FOLDER_VARIABLE) or folder) / name


def _sqlite(url: URL, folder: Path, create: bool) -> Engine:
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        oldest = ".".join(map(str, _OLDEST_SQLITE))
        raise InputError(
            f"database: this Python has SQLite {sqlite3.sqlite_version}, and the store needs "
            f"{oldest} or later; use a newer one, or PostgreSQL"
        )
    path = _place(url.database, folder) if url.database and url.database != ":memory:" else None
    url = url.set(database=str(path)) if path else url
    engine = create_engine(
        url,
        poolclass=StaticPool,
        pool_reset_on_return=None,
        isolation_level="AUTOCOMMIT",
        paramstyle="named",
        connect_args={"check_same_thread": False, "timeout": _PATIENCE_SECONDS},
    )

    @event.listens_for(engine, "do_connect")
    def make_private(*_: object) -> None:
        # SQLite gives its journal files the permissions of the database.
        if path and create and not path.exists():
            path.touch(0o600)
        if path and path.stat().st_mode & 0o077:
            path.chmod(0o600)

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        connection.executescript(
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL; PRAGMA secure_delete=ON"
        )

    return engine


def _postgresql(url: URL, impatient: bool) -> Engine:
    try:
        return create_engine(
            url.set(drivername="postgresql+psycopg"),
            isolation_level="AUTOCOMMIT",
            pool_pre_ping=True,
            pool_size=8,
            max_overflow=8,
            pool_timeout=_PATIENCE_SECONDS,
            connect_args={
                "connect_timeout": _PATIENCE_SECONDS,
                "tcp_user_timeout": _PATIENCE_SECONDS * 1000,
                "options": f"-c statement_timeout={_PATIENCE_SECONDS * 1000 * impatient}",
            },
        )
    except ImportError:
        raise missing_extra("database: PostgreSQL", "postgres") from None
