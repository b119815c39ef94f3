"""The worklist: one row for each card that a patient would get, the most pressing first."""

from __future__ import annotations

import codecs
import csv
import io
from collections.abc import Iterable, Iterator

from cds.assess import Result
from cds.cards import Card
from cds.cards.reading import could_settle, urgency
from cds.chart.patient import name_of
from cds.population.sorted_rows import row
from cds.scoring import Assessment, Input, Urgency
from cds.wording import capital

PRIORITIES = ("urgent", "act early", "act", "not yet known", "watch", "routine")
COLUMNS = (
    *("priority", "patient", "name", "topic", "instrument", "status", "bands"),
    *("score_min", "score_max", "risk_min", "risk_max", "risk_of", "action"),
    *("missing_input", "how_to_get_it", "summary", "incomplete", "caveat", "reference"),
)
_FORMULA_STARTS = tuple("=+-@\uff1d\uff0b\uff0d\uff20")
Cell = str | float


def priority(card: Card) -> str:
    """As on a card, it rests on the lowest band still possible."""
    if card.indicator == "critical":
        return "urgent"
    level = max(map(urgency, card.assessments), default=Urgency.ROUTINE)
    if level is Urgency.ACT_EARLY:
        return "act early"
    if card.indicator == "warning":
        return "act"
    if card.topic is None or any(_may_need_action(each) for each in card.assessments):
        return "not yet known"
    return "watch" if level is Urgency.WATCH else "routine"


def _may_need_action(assessment: Assessment) -> bool:
    return any(b.urgency >= Urgency.ACT for b in assessment.bands or assessment.instrument.bands)


def best_question(card: Card) -> Input | None:
    return next(iter(could_settle(card.assessments) or card.questions), None)


def header() -> bytes:
    # Without the mark, Excel misreads accented names.
    return codecs.BOM_UTF8 + _line(COLUMNS) + b"\n"


def worklist_rows(result: Result, cards: Iterable[Card]) -> Iterator[bytes]:
    for card in cards:
        lead = card.assessments[0] if card.assessments else None
        question = best_question(card)
        cells: dict[str, Cell] = {
            "priority": priority(card),
            "patient": result.patient_id,
            "name": name_of(result.evidence.chart.patient.resource),
            "topic": card.topic.label if card.topic else "",
            **(_assessment_cells(lead) if lead else {}),
            "action": _action(card, lead, question),
            "missing_input": question.id if question else "",
            "how_to_get_it": capital(question.prompt or question.label) if question else "",
            "summary": card.summary,
            "incomplete": "; ".join(map(str, result.evidence.chart.all_gaps())),
            # A spreadsheet turns an id such as 00123 into a number, but leaves this alone.
            "reference": f"Patient/{result.patient_id}",
        }
        least, most = lead.risk if lead and lead.risk else (0, 0)
        order = f"{PRIORITIES.index(priority(card))} {1 - least:.6f} {1 - most:.6f}"
        key = f"{order} {result.patient_id} {card.topic_id}"
        yield row(key, _line(cells.get(column, "") for column in COLUMNS))


def _assessment_cells(lead: Assessment) -> dict[str, Cell]:
    cells: dict[str, Cell] = {"instrument": lead.instrument.id, "status": lead.status.value}
    if lead.bands:
        cells |= {"bands": lead.bands_text, "caveat": lead.instrument.caveat}
    if lead.score:
        cells |= {"score_min": lead.score.min, "score_max": lead.score.max}
    if lead.risk:
        cells |= {"risk_min": round(lead.risk.min, 4), "risk_max": round(lead.risk.max, 4)}
        cells["risk_of"] = lead.instrument.outcome
    return cells


def _action(card: Card, lead: Assessment | None, question: Input | None) -> str:
    if card.alert:
        return card.alert.action
    if lead is None:
        return "Review the chart: part of it could not be read"
    if lead.decided:
        return lead.instrument.action(lead)
    return capital(question.prompt) if question and question.prompt else "Use clinical judgement"


def _line(cells: Iterable[Cell]) -> bytes:
    """Ends with the CR of a CRLF."""
    out = io.StringIO()
    safe = [_as_text(cell) if isinstance(cell, str) else cell for cell in cells]
    csv.writer(out, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\r").writerow(safe)
    return out.getvalue().encode()


def _as_text(cell: str) -> str:
    """A spreadsheet must not run it, even one that splits the row at semicolons."""
    if not cell.isprintable():
        cell = "".join(c if c.isprintable() else " " for c in cell)
    parts = cell.split(";")
    return ";".join(f"'{p}" if p.lstrip(' "').startswith(_FORMULA_STARTS) else p for p in parts)
