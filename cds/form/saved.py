"""An answer that was saved after a form's facts were taken, by that form or by another."""

from __future__ import annotations

from typing import Literal

from msgspec import Struct

from cds.form.answers import Answer
from cds.scoring import Fact
from cds.scoring.facts import DONT_KNOW, FORM_SOURCE, UNABLE

Place = Literal["ehr", "store"]


class Saved(Struct, frozen=True, kw_only=True):
    answer: Answer | None  # with no value, it withdraws what was answered before
    day: str
    given_at: float  # on the clock that charts are judged by, which may be pinned
    recorded_at: float = 0
    author: str = ""
    form: str = ""
    response: str = ""  # the QuestionnaireResponse's id
    place: Place | None = None

    def as_fact(self, now: float, *, is_timed: bool) -> Fact | None:
        if self.answer in (None, DONT_KNOW):
            return None
        return Fact(
            None if self.answer == UNABLE else self.answer,
            source=(FORM_SOURCE + self.response,) if self.response else (),
            date=self.day,
            minutes_ago=max(int(now - self.given_at) // 60, 0) if is_timed else None,
            author=self.author or None,
            unable=self.answer == UNABLE,
        )
