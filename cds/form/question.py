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
        of = self.input
        if any(name in typed for name in (of.id, f"{of.id}.{DONT_KNOW}", f"{of.id}.{UNABLE}")):
            shown = typed.get(f"{of.id}.{SHOWN}", token_of(answer_in(answer_behind(self.fact))))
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
            self.overtaken = token_of(self._last_saved) not in (token_of(answer), shown)
        self._show_last_saved(units)

    def _show_last_saved(self, units: Units) -> None:
        of = self.input
        self.answer = self._last_saved
        self.unusual = token_of(self.answer) if is_unusual(of, self.answer) else ""
        unit = {k: v for k, v in self.fields.items() if k.endswith(".unit")}
        self.fields = unit | as_typed(of, self.answer, units)
        self.fields[f"{of.id}.{SHOWN}"] = token_of(self.answer)

    def _is_a_change(self, answer: Answer | None, shown: str) -> bool:
        last = token_of(self._last_saved)
        if answer in (None, DONT_KNOW) and self.earlier:
            return shown == last  # nobody withdraws an answer that they have not seen
        is_repeated = self.can_be_repeated and self.fields.get(f"{self.input.id}.{AGAIN}")
        return bool(is_repeated) or token_of(answer) not in (shown, last)

    def _take(self, answer: Answer | None) -> None:
        self.unusual = token_of(answer) if is_unusual(self.input, answer) else ""
        if self.unusual and self.fields.get(f"{self.input.id}.{CONFIRMED}") != self.unusual:
            assert answer is not None
            self.problem = f"Is {self.input.show(answer)} right? If so, tick the box."
        else:
            self.answer, self.changed = answer, True

    def put_aside(self) -> None:
        """Its answer does not count, though the page keeps it."""
        self.answer, self.changed = self._last_saved, False

    @property
    def _last_saved(self) -> Answer | None:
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
