"""The audit record of every card."""

from __future__ import annotations

from msgspec import Struct
from msgspec.structs import asdict

from cds.store.database import Database


class CardRecord(Struct, kw_only=True):
    id: str
    client: str
    server: str
    patient: str
    user_id: str
    visit: str
    hook: str
    hook_instance: str
    topic: str
    state: str  # its indicator and bands; an override lasts while this stays the same
    evaluated_at: float
    recorded_at: float
    versions: str  # JSON, as are the next two
    card: str  # as it was sent, less its links
    snapshot: str  # the facts behind it


_FIELDS = CardRecord.__struct_fields__
_INSERT = f"INSERT INTO cards ({', '.join(_FIELDS)}) VALUES (:{', :'.join(_FIELDS)})"
_SELECT = f"SELECT {', '.join(_FIELDS)} FROM cards"
_PRUNE_BATCH = 500  # small, so that the running service never waits long to write


class Audit:
    def __init__(self, database: Database) -> None:
        self._database = database

    def record(self, record: CardRecord) -> None:
        self._database.query(_INSERT, asdict(record))

    def search(self, limit: int, **equal: str | None) -> list[CardRecord]:
        """The newest first. Each keyword is a field of CardRecord; None matches anything."""
        given = {name: equal[name] for name in _FIELDS if equal.get(name) is not None}
        where = " AND ".join(f"{name} = :{name}" for name in given) or "TRUE"
        sql = f"{_SELECT} WHERE {where} ORDER BY recorded_at DESC LIMIT :limit"
        rows = self._database.query(sql, {**given, "limit": limit})
        return [CardRecord(**dict(zip(_FIELDS, row, strict=True))) for row in rows]

    def find(self, card_id: str) -> CardRecord | None:
        return next(iter(self.search(1, id=card_id)), None)

    def clients_of(self, patient: str, since: float) -> list[tuple[str, str]]:
        """Each client and server from which this patient id has lately come."""
        sql = """
            SELECT DISTINCT client, server FROM cards
            WHERE recorded_at > :since AND patient = :patient"""
        return self._database.query(sql, {"patient": patient, "since": since})

    def prune(self, before: float) -> int:
        old = f"SELECT id FROM cards WHERE recorded_at < :before LIMIT {_PRUNE_BATCH}"
        sql, count = f"DELETE FROM cards WHERE id IN ({old})", 0
        while deleted := self._database.change(sql, {"before": before}):
            count += deleted
        return count
