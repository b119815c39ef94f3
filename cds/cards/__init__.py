"""A card is a conclusion with its detail in words, before it takes the shape of any protocol."""

from __future__ import annotations

from msgspec.structs import asdict

from cds.assess import Result
from cds.cards.detail import write_detail
from cds.decision import Conclusion


class Card(Conclusion, frozen=True, kw_only=True, eq=False):
    detail: str  # Markdown


def compose_cards(result: Result) -> list[Card]:
    """The most urgent first."""
    return [Card(**asdict(each), detail=write_detail(each, result)) for each in result.shown]
