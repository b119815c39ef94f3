"""A card, before it takes the shape of any protocol."""

from __future__ import annotations

from msgspec import Struct

from cds.alerts import Alert, Indicator
from cds.mapping.schema import Order
from cds.scoring import Assessment, Input, Topic


class Suggestion(Struct, frozen=True):
    order_id: str
    order: Order


class Card(Struct, frozen=True, kw_only=True, eq=False):
    topic: Topic | None  # None for a card that only says what could not be read
    indicator: Indicator
    summary: str
    detail: str  # Markdown
    assessments: list[Assessment] = []  # the one that decides the action comes first
    alert: Alert | None = None
    questions: list[Input] = []  # most useful first
    suggestions: list[Suggestion] = []

    @property
    def topic_id(self) -> str:
        return self.topic.id if self.topic else "chart-gaps"

    @property
    def topic_label(self) -> str:
        return self.topic.label if self.topic else "Chart gaps"

    @property
    def topic_code(self) -> str:
        return self.topic.code if self.topic else "ChartGaps"
