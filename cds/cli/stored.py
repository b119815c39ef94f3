"""Opens the service's store for a command."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC
from pathlib import Path

from cds.assess import instant
from cds.chart.times import time_at
from cds.errors import InputError
from cds.site import read_config
from cds.store import Store, StoreError


@contextmanager
def opened_store(config: Path | None) -> Iterator[Store]:
    address = read_config(config).database
    if not config and not Path(address.removeprefix("sqlite:///")).exists():
        raise InputError(f"database: there is no {address} here; give the service's --config")
    store = Store(address, config.parent if config else Path(), serving=False)
    try:
        store.database.migrate()
        yield store
    except StoreError as error:
        raise InputError(f"database: the store failed: {error}") from None
    finally:
        store.database.close()


def when(seconds: float) -> str:
    return instant(time_at(seconds, UTC))
