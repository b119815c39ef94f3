"""Takes feedback on cards, in the standard's form and Epic's."""

from __future__ import annotations

from datetime import UTC, datetime
from time import time
from typing import Any, Literal

from msgspec import Raw, Struct
from msgspec.json import encode

from cds.chart.datatypes import Coding
from cds.errors import InputError
from cds.jsondata import without_empty
from cds.limits import MAX_FEEDBACK_ITEMS, TooLargeError
from cds.service import metrics
from cds.service.body import body_reader
from cds.store import Store
from cds.store.feedback import Feedback

_LONGEST_ITEM_BYTES = 64 << 10


class _Reason(Struct, rename="camel"):
    reason: Coding | None = None
    user_comment: str | None = None
    extension: Any = None  # where Epic puts a reason that the site built


class _Accepted(Struct):
    id: str


class _Item(Struct, rename="camel"):
    card: str
    outcome: Literal["accepted", "overridden"]
    outcome_timestamp: datetime
    accepted_suggestions: list[_Accepted] | None = None
    override_reason: _Reason | None = None
    override_reasons: _Reason | list[_Reason] | None = None  # Epic's: plural, yet one object

    def __post_init__(self) -> None:
        if not 1900 <= self.outcome_timestamp.year <= 9000:
            raise ValueError("outcomeTimestamp is out of range")


class _Body(Struct):
    feedback: list[Raw]


_read_body = body_reader(_Body, "CDS Hooks feedback")
_read_item = body_reader(_Item, "valid")


def record_feedback(body: bytes, client: str, store: Store, at: datetime | None) -> None:
    """The good items are recorded even when one is bad, since sending them again is safe."""
    items = _read_body(body).feedback
    if len(items) > MAX_FEEDBACK_ITEMS or any(len(raw) > _LONGEST_ITEM_BYTES for raw in items):
        raise TooLargeError(f"feedback may have {MAX_FEEDBACK_ITEMS:,} items of 64 KiB each")
    problems = []
    for place, raw in enumerate(items):
        try:
            item = _read_item(bytes(raw))
        except InputError as error:
            problems.append(str(error).replace("the body", f"feedback[{place}]"))
            continue
        if item.card.isprintable() and store.feedback.record(_feedback(item, at), client):
            metrics.FEEDBACK.labels(item.outcome).inc()
    store.flush()
    if problems:
        raise InputError(f"{problems[0]}; {len(items) - len(problems)} other items were taken")


def _feedback(item: _Item, at: datetime | None) -> Feedback:
    given = item.override_reason or item.override_reasons or _Reason()
    why = given[0] if isinstance(given, list) else given
    stated = item.outcome_timestamp
    seconds = (stated if stated.tzinfo else stated.replace(tzinfo=UTC)).timestamp()
    code = str(why.reason.code or "") if why.reason else "site-defined" if why.extension else ""
    details = without_empty(
        reason=why.reason,
        extension=why.extension,
        comment=why.user_comment,
        suggestions=[each.id for each in item.accepted_suggestions or ()],
    )
    return Feedback(
        card_id=item.card.casefold(),
        outcome=item.outcome,
        stated_at=seconds,
        # A wrong clock must not silence a card for years.
        effective_at=min(seconds, max(time(), at.timestamp() if at else 0)),
        reason="".join(filter(str.isprintable, code))[:100],
        details=encode(details).decode(),
    )
