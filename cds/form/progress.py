"""Tells the user how far the form has to go, and writes the note for the record."""

from __future__ import annotations

from cds.cards.detail import fact_text, result_line
from cds.cards.reading import told
from cds.form.worksheet import Worksheet
from cds.scoring import Fact, Input, Status
from cds.wording import capital, listing


def progress(sheet: Worksheet) -> tuple[bool, str]:
    """Whether the leading instrument is settled, and a sentence on what is left."""
    if not sheet.assessments:
        return True, "There is nothing left to ask."
    lead, *others = sheet.assessments
    left = sum(question.needed and question.answer is None for question in sheet.questions)
    if lead.status is not Status.SETTLED:
        if not left:
            return False, "No question is left that could settle it. The range stands."
        return False, f"Not settled yet. {left} question{'s' * (left > 1)} could change the answer."
    if unchecked := [q.input.label for q in sheet.questions if q.for_safety and q.answer is None]:
        return False, f"The band is settled, but the safety check still lacks {listing(unchecked)}."
    if (
        open_ones := [a.instrument.name for a in others if a.status is not Status.SETTLED]
    ) and left:
        return True, (
            f"{lead.instrument.name} is settled. You can skip the rest, or go on to settle "
            f"{listing(open_ones)}."
        )
    unanswered = any(question.answer is None for question in sheet.questions)
    return True, "The band is settled." + " You can skip the rest." * unanswered


def inputs_used(sheet: Worksheet) -> dict[Input, Fact]:
    return {each: fact for a in sheet.assessments for each, fact in a.known.items()}


def record_note(sheet: Worksheet, signature: str) -> str:
    """Plain text, to copy into the record."""
    shown = told(sheet.assessments)
    unknown = dict.fromkeys(each.label for assessment in shown for each in assessment.worth_asking)
    lines = [
        sheet.summary,
        *(result_line(each).replace("**", "") for each in shown),
        sheet.advice,
        *(
            f"- {capital(each.label)}: {fact_text(each, fact)}"
            for each, fact in inputs_used(sheet).items()
        ),
        f"Not known: {'; '.join(unknown)}." if unknown else "",
        *(f"{a.instrument.name}: {a.instrument.caveat}" for a in shown if a.instrument.caveat),
        signature,
    ]
    return "\n".join(filter(None, lines))
