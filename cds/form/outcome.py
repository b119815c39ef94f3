"""What the form says of its result: how far it has to go, a picture, and a note for the record."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec import Struct

from cds.cards.detail import fact_text, score_line
from cds.form.worksheet import Worksheet
from cds.scoring import Fact, Input, Score, Status
from cds.wording import capital, counted, listing


def progress(sheet: Worksheet) -> tuple[bool, str]:
    """Whether the leading instrument is settled, and a sentence on what is left."""
    if not sheet.questions and not sheet.conclusion.scores:
        return True, "There is nothing left to ask."
    scores = sheet.conclusion.scores
    left = sum(question.needed and question.answer is None for question in sheet.questions)
    if scores[0].assessment.status is not Status.SETTLED if scores else left:
        if not left:
            return False, "No question is left that could settle it. The range stands."
        return False, f"Not settled yet. {counted(left, 'question')} could change the answer."
    if unchecked := [q.input.label for q in sheet.questions if q.for_safety and q.answer is None]:
        return False, f"The band is settled, but the safety check still lacks {listing(unchecked)}."
    open_ones = [e.rule.name for e in scores if e.assessment.status is not Status.SETTLED]
    if open_ones and left:
        return True, (
            f"{scores[0].rule.name} is settled. You can skip the rest, or go on to settle "
            f"{listing(open_ones)}."
        )
    if any(question.answer is None for question in sheet.questions):
        return True, "The band is settled. You can skip the rest."
    return True, "The band is settled."


def inputs_used(sheet: Worksheet) -> dict[Input, Fact]:
    return {each: fact for a in sheet.conclusion.advice for each, fact in a.facts.items()}


def record_note(sheet: Worksheet, signature: str) -> str:
    """Plain text, to copy into the record."""
    shown = sheet.conclusion.shown_scores
    unknown = dict.fromkeys(each.label for score in shown for each in score.questions)
    lines = [
        sheet.conclusion.summary,
        *(score_line(each).replace("**", "") for each in shown),
        *sheet.conclusion.instructions,
        *(
            f"- {capital(each.label)}: {fact_text(each, fact)}"
            for each, fact in inputs_used(sheet).items()
        ),
        f"Not known: {'; '.join(unknown)}." if unknown else "",
        *(f"{a.rule.name}: {a.rule.caveat}" for a in shown if a.rule.caveat),
        signature,
    ]
    return "\n".join(filter(None, lines))


class Crowd(Struct, frozen=True):
    """A risk as a hundred people."""

    fewest: int
    most: int
    outcome: str
    instrument: str

    @property
    def people(self) -> list[str]:
        kinds = ["affected"] * self.fewest + ["uncertain"] * (self.most - self.fewest)
        return kinds + ["unaffected"] * (100 - self.most)

    @property
    def count(self) -> str:
        if self.fewest == self.most:
            return f"about {self.most}" if self.most else "fewer than 1"
        return f"between {self.fewest} and {self.most}"


def crowd_for(scores: Sequence[Score]) -> Crowd | None:
    """For the first risk that there is. A risk of death is for a conversation, not a handout."""
    for each in scores:
        if each.assessment.risk and not each.rule.mortality:
            fewest, most = (round(100 * end) for end in each.assessment.risk)
            return Crowd(fewest, most, each.rule.outcome, each.rule.name)
    return None
