"""One question of a form, and what its user did with it."""

from __future__ import annotations

from collections.abc import Mapping

from msgspec import Struct

from cds.cards.detail import fact_text
from cds.evidence.units import Units
from cds.form.answers import (
    CONFIRMED,
    Answer,
    AnswerError,
    answer_in,
    as_typed,
    is_unusual,
    read_answer,
    token_of,
)
from cds.form.saved import Saved
from cds.scoring import Fact, Input
from cds.scoring.facts import DONT_KNOW, FORM_SOURCE, UNABLE

SHOWN = "shown"  # the field that holds what the page showed, by which a change is told
AGAIN = "again"  # the field for a new reading that equals the last


def answer_behind(fact: Fact) -> Fact | None:
    """What a person answered, if that is where the fact comes from."""
    return (fact.outweighs or fact) if fact.from_a_form and not fact.implied else None


class Question(Struct, kw_only=True):
    input: Input
    fact: Fact  # when the form's facts were taken
    charted: Fact  # the same, without any answer
    rules: list[str]  # the names of those that use it
    units: list[str]
    caution: str  # reasons not to do the test
    saved: Saved | None = None
    earlier: Fact | None = None  # the answer that stands, if it has a value

    fields: dict[str, str] = {}  # what the page holds
    answer: Answer | None = None
    changed: bool = False  # its user gave this answer, and it is not yet saved
    overtaken: bool = False  # another page has changed it since this one was shown
    problem: str | None = None
    unusual: str = ""  # an answer that needs, or has had, a yes

    asked: bool = True  # false while the answer that it clarifies has not been chosen
    needed: bool = False  # it could still change what is advised
    required: bool = False
    for_safety: bool = False

    def read(self, typed: Mapping[str, str], units: Units) -> None:
        """A field that is absent, or as it was shown, follows whatever has been saved."""
        of, standing = self.input, self._standing
        at_first = answer_behind(self.fact)
        shown = typed.get(f"{of.id}.{SHOWN}", token_of(answer_in(at_first)))
        if is_posted := any(name in typed for name in (of.id, *self._boxes)):
            self.fields = {k: v for k, v in typed.items() if k.partition(".")[0] == of.id}
            self.fields[f"{of.id}.{SHOWN}"] = shown
            try:
                answer = read_answer(of, typed, units)
            except AnswerError as error:
                self.problem = str(error)
                return
            if self._is_a_change(answer, shown):
                self._take(answer)
                return
            is_posted = token_of(answer) != token_of(standing)
        self.overtaken = is_posted and shown != token_of(standing)
        self.answer = standing
        self.unusual = token_of(standing) if is_unusual(of, standing) else ""
        unit = {k: v for k, v in self.fields.items() if k.endswith(".unit")}
        self.fields = unit | as_typed(of, standing, units)
        self.fields[f"{of.id}.{SHOWN}"] = token_of(standing)

    def _is_a_change(self, answer: Answer | None, shown: str) -> bool:
        standing = token_of(self._standing)
        if answer in (None, DONT_KNOW) and self.earlier:
            return shown == standing  # nobody withdraws an answer that they have not seen
        is_repeated = self.can_be_repeated and self.fields.get(f"{self.input.id}.{AGAIN}")
        return bool(is_repeated) or token_of(answer) not in (shown, standing)

    def _take(self, answer: Answer | None) -> None:
        self.unusual = token_of(answer) if is_unusual(self.input, answer) else ""
        if self.unusual and self.fields.get(f"{self.input.id}.{CONFIRMED}") != self.unusual:
            assert answer is not None
            self.problem = f"Is {self.input.show(answer)} right? If so, tick the box."
        else:
            self.answer, self.changed = answer, True

    def put_aside(self) -> None:
        """Its answer does not count, though the page keeps it."""
        self.answer, self.changed = self._standing, False

    @property
    def _boxes(self) -> list[str]:
        return [f"{self.input.id}.{each}" for each in (DONT_KNOW, UNABLE)]

    @property
    def _standing(self) -> Answer | None:
        return self.saved.answer if self.saved else answer_in(self.earlier)

    @property
    def can_be_repeated(self) -> bool:
        return bool(self.earlier and self.earlier.minutes_ago is not None)

    @property
    def earlier_responses(self) -> list[str]:
        """The ids of the responses that hold the answer that stands."""
        sources = self.earlier.source if self.earlier else ()
        return [each.removeprefix(FORM_SOURCE) for each in sources if each.startswith(FORM_SOURCE)]

    @property
    def chart_text(self) -> str:
        if self.charted.value is None and not self.charted.unable:
            return self.charted.note or ""
        return fact_text(self.input, self.charted)

    @property
    def skippable(self) -> bool:
        return not self.needed and not self.for_safety and self.answer is None

    @property
    def has_a_say(self) -> bool:
        """Not knowing takes nothing away, unless it replaces an answer that this form showed."""
        return self.gives_a_value or bool(self.earlier)

    @property
    def gives_a_value(self) -> bool:
        return self.answer not in (None, DONT_KNOW)
