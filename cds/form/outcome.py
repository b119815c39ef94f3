"""What the form says of its result: how far it has to go, a picture, and a note for the record."""

from __future__ import annotations

from msgspec import Struct

from cds.advice.acute.safety import Safety
from cds.cards.detail import fact_text
from cds.decision import Conclusion
from cds.form.worksheet import Worksheet
from cds.scoring import Fact, Input, Status
from cds.wording import capital, counted, listing


def progress(sheet: Worksheet) -> tuple[bool, str]:
    """Whether the leading instrument is settled, and a sentence on what is left."""
    conclusion = sheet.conclusion
    scores, unanswered = conclusion.scores, [q for q in sheet.questions if q.answer is None]
    if isinstance(conclusion.advice[0] if conclusion.alerts else None, Safety):
        return False, "Act on the finding first. Enter new readings as you take them."
    left = sum(question.needed for question in unanswered)
    if scores[0].assessment.status is not Status.SETTLED if scores else left:
        if not left:
            return False, "No question is left that could settle it. The range stands."
        return False, f"Not settled yet. {counted(left, 'question')} could change the answer."
    if any(question.for_safety for question in unanswered):
        settled = "The band is settled, but the" if scores else "The"
        return conclusion.may_reassure, f"{settled} questions on safety could still reveal danger."
    if not scores:
        return True, "There is nothing left to ask."
    open_ones = [e.rule.name for e in scores if e.assessment.status is not Status.SETTLED]
    if open_ones and left:
        return True, (
            f"{scores[0].rule.name} is settled. You can skip the rest, or go on to settle "
            f"{listing(open_ones)}."
        )
    return (
        True,
        "The band is settled. You can skip the rest." if unanswered else "The band is settled.",
    )


def inputs_used(sheet: Worksheet) -> dict[Input, Fact]:
    return {each: fact for a in sheet.conclusion.advice for each, fact in a.facts.items()}


def record_note(sheet: Worksheet, signature: str) -> str:
    """Plain text, to copy into the record."""
    shown = sheet.conclusion.shown_scores
    unknown = dict.fromkeys(each.label for score in shown for each in score.questions)
    lines = [
        sheet.conclusion.summary,
        *sheet.conclusion.instructions,
        *(
            " ".join(filter(None, [f"{each.headline}.", each.risk_text, *each.remarks]))
            for each in shown
        ),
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


def crowd_for(conclusion: Conclusion) -> Crowd | None:
    """For the first risk that there is. A risk of death is for a conversation, not a handout."""
    if conclusion.bedside_questions and not conclusion.may_reassure:
        return None
    for each in conclusion.scores:
        if each.assessment.risk and not each.rule.mortality:
            fewest, most = (round(100 * end) for end in each.assessment.risk)
            return Crowd(fewest, most, each.rule.outcome, each.rule.name)
    return None
