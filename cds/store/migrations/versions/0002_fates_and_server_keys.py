"""A card's fate and packed content, look-ups by patient, and one key for each FHIR server.

Earlier cards keep their plain content, so that a large store is not rewritten.
"""

from alembic import op
from sqlalchemy import Column, LargeBinary, Text, text

from cds.store.keys import current_key

revision = "0002"
down_revision = "0001"

# With the column that, beside the chart, makes a row unique.
_TABLES = {"cards": None, "feedback": None, "responses": "response", "last_words": "input"}


def upgrade() -> None:
    op.add_column("cards", Column("fate", Text, nullable=False, server_default="shown"))
    op.add_column("cards", Column("why", Text, nullable=False, server_default=""))
    op.add_column("cards", Column("rules", Text))
    op.add_column("cards", Column("packed", LargeBinary))
    op.create_index("cards_by_patient", "cards", ["patient", "recorded_at"])
    op.add_column("sessions", Column("patient", Text))
    for table, unique in _TABLES.items():
        for old in op.get_bind().scalars(text(f"SELECT DISTINCT server FROM {table}")).all():
            if (new := current_key(old)) != old:
                _move(table, unique, {"old": old, "new": new})


def _move(table: str, unique: str | None, servers: dict[str, str]) -> None:
    run = op.get_bind().execute
    # Where both keys hold the same thing, the later stands, as it would have under one key.
    for loser, winner in (("old", "new"), ("new", "old")) if unique else ():
        sql = f"""
            DELETE FROM {table} WHERE server = :{loser} AND EXISTS (
                SELECT 1 FROM {table} AS other
                WHERE other.patient = {table}.patient AND other.client = {table}.client
                    AND other.server = :{winner} AND other.{unique} = {table}.{unique}
                    AND other.recorded_at >= {table}.recorded_at)"""
        run(text(sql), servers)
    run(text(f"UPDATE {table} SET server = :new WHERE server = :old"), servers)
