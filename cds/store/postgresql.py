"""The store on a PostgreSQL server. It keeps no session state, so a pooler may stand between."""

from __future__ import annotations

import socket
from contextlib import suppress
from typing import Any

from sqlalchemy import URL, Engine, NullPool, create_engine

from cds.errors import missing_extra
from cds.store.connection import Connection, Statement

# Set for each transaction, so that the server stops a statement that we have given up on.
_LIMIT = "SELECT set_config('statement_timeout', '2s', true)"
_DEFAULTS = {"connect_timeout": "2", "tcp_user_timeout": "10000"}


class PostgresConnection(Connection):
    def __init__(self, engine: Engine, *, impatient: bool) -> None:
        super().__init__(engine)
        self._impatient = impatient
        self._socket: socket.socket | None = None  # our own handle on the driver's

    def _execute(self, statement: Statement) -> Any:
        if self._socket and _was_closed(self._socket):
            self.close()
        driver = self._driver()
        try:
            if not self._socket:
                self._socket = socket.socket(fileno=socket.dup(driver.fileno()))
                self._socket.setblocking(False)
            if not self._impatient:
                return driver.execute(statement.sql, statement.values)
            with driver.pipeline():  # one transaction, and one round trip
                driver.execute(_LIMIT)
                return driver.execute(statement.sql, statement.values)
        except self._errors:
            self.close()
            raise

    def interrupt(self) -> None:
        """A frozen server still acknowledges packets, so no timeout of its own or TCP's fires."""
        if held := self._socket:
            with suppress(OSError):
                held.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        super().close()
        held, self._socket = self._socket, None
        if held:
            held.close()


def _was_closed(idle: socket.socket) -> bool:
    """On an idle connection, anything to read means that the server is closing it."""
    try:
        idle.recv(1, socket.MSG_PEEK)
    except OSError as error:
        return not isinstance(error, BlockingIOError)
    return True


def postgres_engine(url: URL) -> Engine:
    """Whatever the URL sets, such as `options`, stands."""
    try:
        return create_engine(
            url.set(drivername="postgresql+psycopg", query={**_DEFAULTS, **url.query}),
            isolation_level="AUTOCOMMIT",
            poolclass=NullPool,
            pool_reset_on_return=None,
            connect_args={"prepare_threshold": None},
        )
    except ImportError:
        raise missing_extra("database: PostgreSQL", "postgres") from None
