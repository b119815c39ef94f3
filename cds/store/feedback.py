"""What users did with cards, and the overrides that follow from it."""

from __future__ import annotations

from collections import Counter, defaultdict
from time import time

from msgspec import Struct, field
from msgspec.structs import asdict

from cds.chart.times import DAY
from cds.store.database import Database
from cds.store.keys import ChartKey

OVERRIDE_LASTS = 90 * DAY
_FROM_CARD = "client, server, patient, user_id, visit, topic, state"


class Feedback(Struct, frozen=True, kw_only=True):
    card_id: str
    outcome: str
    stated_at: float
    effective_at: float  # as stated, unless that is still to come
    reason: str
    details: str  # JSON: the user's comment and the accepted suggestions


class Override(Struct, frozen=True):
    card_id: str
    topic: str
    state: str
    visit: str


class TopicTally(Struct):
    shown: int = 0
    accepted: int = 0
    overridden: int = 0
    reasons: Counter[str] = field(default_factory=Counter)


class FeedbackLog:
    def __init__(self, database: Database) -> None:
        self._database = database

    def record(self, feedback: Feedback, client: str) -> bool:
        """False for a repeat, and for a card that is unknown or another client's."""
        sql = f"""
            INSERT INTO feedback (
                card_id, outcome, stated_at, effective_at, recorded_at, reason, details,
                {_FROM_CARD}
            )
            SELECT id, :outcome, :stated_at, :effective_at, :now, :reason, :details, {_FROM_CARD}
            FROM cards WHERE id = :card_id AND client = :client
            ON CONFLICT DO NOTHING"""
        return bool(
            self._database.change(sql, asdict(feedback) | {"client": client, "now": time()})
        )

    def overrides(self, chart: ChartKey, user_id: str, at: float) -> list[Override]:
        """Those in force. Of several outcomes for one card, the latest stands."""
        sql = """
            SELECT card_id, topic, state, visit, outcome, server FROM feedback
            WHERE patient = :patient AND client = :client AND user_id = :user_id
                AND lapsed = 0 AND effective_at > :since
            ORDER BY stated_at, outcome DESC"""
        values = chart.columns() | {"user_id": user_id, "since": at - OVERRIDE_LASTS}
        latest = {row[0]: row for row in self._database.query(sql, values) if chart.is_on(row[5])}
        return [Override(*row[:4]) for row in latest.values() if row[4] == "overridden"]

    def lapse(self, override: Override) -> None:
        sql = "UPDATE feedback SET lapsed = 1 WHERE card_id = :card_id"
        self._database.query(sql, {"card_id": override.card_id})

    def of_card(self, card_id: str) -> list[tuple[str, float, str, str]]:
        """Outcome, time, reason and details."""
        sql = """
            SELECT outcome, stated_at, reason, details FROM feedback
            WHERE card_id = :card_id ORDER BY stated_at"""
        return self._database.query(sql, {"card_id": card_id})

    def tally(self, since: float, client: str | None) -> dict[str, TopicTally]:
        """By topic. A card counts once, under its latest outcome."""
        cards = "cards.recorded_at >= :since" + (" AND cards.client = :client" if client else "")
        values = {"since": since, "client": client}
        topics: defaultdict[str, TopicTally] = defaultdict(TopicTally)
        shown = f"SELECT topic, count(*) FROM cards WHERE {cards} GROUP BY topic ORDER BY topic"
        for topic, count in self._database.query(shown, values):
            topics[topic].shown = count
        outcomes = f"""
            SELECT card_id, cards.topic, outcome, reason
            FROM feedback JOIN cards ON cards.id = card_id
            WHERE {cards} ORDER BY stated_at, outcome DESC"""
        latest = {row[0]: row[1:] for row in self._database.query(outcomes, values)}
        for topic, outcome, reason in latest.values():
            if outcome == "accepted":
                topics[topic].accepted += 1
            else:
                topics[topic].overridden += 1
                topics[topic].reasons[reason or "none given"] += 1
        return dict(topics)

    def prune(self, before: float) -> None:
        """An override that is still in force outlives its card."""
        sql = """
            DELETE FROM feedback
            WHERE recorded_at < :before AND card_id NOT IN (SELECT id FROM cards)"""
        self._database.query(sql, {"before": min(before, time() - OVERRIDE_LASTS)})
