"""Opens the service's store for a command."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC
from pathlib import Path

from cds.assess import instant
from cds.chart.times import time_at
from cds.errors import InputError
from cds.site import read_config
from cds.store import Store, StoreError
from cds.store.keys import Source, server_key


@contextmanager
def opened_store(config: Path | None, *, upgrade: bool = True) -> Iterator[Store]:
    address = read_config(config).database
    store = Store(address, config.parent if config else Path(), serving=False)
    try:
        if not config and (file := store.database.file) and not file.exists():
            raise InputError(f"database: there is no {address} here; give the service's --config")
        if upgrade:
            store.database.migrate()
        yield store
    except StoreError as error:
        raise InputError(f"database: the store failed: {error}") from None
    finally:
        store.database.close()


def chosen(sources: Iterable[Source], client: str | None, server: str | None) -> list[Source]:
    """Records from calls that named no server go with their client's, if it has just that one."""
    found = [each for each in sources if client in (None, each[0])]
    if server is None:
        return found
    key = server_key(server)
    with_others = {each for each, named in found if named not in (key, "")}
    return [(each, named) for each, named in found if named == key or each not in with_others]


def listed(sources: Iterable[Source]) -> str:
    return "\n".join(f"  --client {client!r} --server {on!r}" for client, on in sorted(sources))


def when(seconds: float) -> str:
    return instant(time_at(seconds, UTC))
