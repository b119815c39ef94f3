"""The client tokens that have been used, so that none is accepted twice."""

from __future__ import annotations

from hashlib import sha256
from time import time

from msgspec.json import encode

from cds.store.database import Database

_SWEEP_SECONDS = 60
# Nodes' clocks differ, so a token is remembered for a while after this node would refuse it.
_MARGIN_SECONDS = 600


class UsedTokens:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._swept = 0.0

    def use(self, issuer: str, token_id: str, expires_at: float) -> bool:
        """Whether this is its first use, on any worker or node."""
        if (now := time()) - self._swept > _SWEEP_SECONDS:
            self._swept = now
            sweep = "DELETE FROM used_tokens WHERE expires_at < :now"
            self._database.query(sweep, {"now": now}, durable=False)
        sql = """
            INSERT INTO used_tokens (id, expires_at) VALUES (:id, :expires_at)
            ON CONFLICT DO NOTHING"""
        key = sha256(encode([issuer, ascii(token_id)])).hexdigest()
        values = {"id": key, "expires_at": expires_at + _MARGIN_SECONDS}
        # Every call writes one, and most have no card, so they do not wait for the disk.
        return bool(self._database.change(sql, values, durable=False))
