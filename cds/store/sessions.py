"""Short-lived state for the form. Each entry is encrypted under a key that only its URL holds."""

from __future__ import annotations

from base64 import urlsafe_b64encode
from hashlib import sha256
from time import time

from cryptography.fernet import Fernet

from cds.store.database import Database


def _locate(key: str) -> tuple[dict[str, object], Fernet]:
    row, cipher = (sha256(f"{purpose}:{key}".encode()) for purpose in ("row", "cipher"))
    return {"id": row.hexdigest(), "now": time()}, Fernet(urlsafe_b64encode(cipher.digest()))


class Sessions:
    def __init__(self, database: Database) -> None:
        self._database = database

    def start(self, key: str, content: bytes, seconds: float) -> None:
        """An entry that is already there keeps its content, and lasts longer."""
        values, cipher = _locate(key)
        self._database.query("DELETE FROM sessions WHERE expires_at < :now", values)
        sql = """
            INSERT INTO sessions (id, sealed, expires_at, busy_until) VALUES (:id, :sealed, :end, 0)
            ON CONFLICT (id) DO UPDATE SET expires_at = excluded.expires_at"""
        sealed = cipher.encrypt(content).decode()
        self._database.query(sql, values | {"sealed": sealed, "end": time() + seconds})

    def read(self, key: str) -> bytes | None:
        return self._open(key, "SELECT sealed FROM sessions WHERE id = :id AND expires_at > :now")

    def take(self, key: str) -> bytes | None:
        """Read it, once only."""
        sql = "DELETE FROM sessions WHERE id = :id AND expires_at > :now RETURNING sealed"
        return self._open(key, sql)

    def lock(self, key: str, seconds: float) -> bytes | None:
        """Read it, unless someone else holds it. `release` lets it go."""
        sql = """
            UPDATE sessions SET busy_until = :until
            WHERE id = :id AND expires_at > :now AND busy_until < :now RETURNING sealed"""
        return self._open(key, sql, until=time() + seconds)

    def release(self, key: str, content: bytes) -> None:
        values, cipher = _locate(key)
        sql = "UPDATE sessions SET sealed = :sealed, busy_until = 0 WHERE id = :id"
        self._database.query(sql, values | {"sealed": cipher.encrypt(content).decode()})

    def _open(self, key: str, sql: str, **more: float) -> bytes | None:
        values, cipher = _locate(key)
        rows = self._database.query(sql, {**values, **more})
        return cipher.decrypt(rows[0][0]) if rows else None
