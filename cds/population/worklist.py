"""The worklist: one row for each card that a patient would get, the most pressing first."""

from __future__ import annotations

import codecs
import csv
import io
from collections.abc import Iterable, Iterator

from msgspec.structs import asdict

from cds.advice.treatment.steps import Step
from cds.assess import Result
from cds.decision import Conclusion
from cds.population.sorted_rows import row
from cds.scoring import Score, Urgency
from cds.scoring.topics import CHART_GAPS
from cds.wording import capital

PRIORITIES = ("urgent", "act early", "act", "not yet known", "watch", "routine")
_PRIORITY_OF = {
    Urgency.CRITICAL: "urgent",
    Urgency.ACT_EARLY: "act early",
    Urgency.ACT: "act",
    Urgency.WATCH: "watch",
    Urgency.ROUTINE: "routine",
}
COLUMNS = (
    *("priority", "patient", "name", "topic", "instrument", "status", "bands"),
    *("score_min", "score_max", "risk_min", "risk_max", "risk_of", "action"),
    *("missing_input", "how_to_get_it", "summary", "incomplete", "caveat", "reference"),
    *("steps", "advice"),
    *("record_number", "birth_date", "phone", "clinician", "last_visit", "last_attack", "run_date"),
)
_FORMULA_STARTS = tuple("=+-@\uff1d\uff0b\uff0d\uff20")
Cell = str | float


def priority(conclusion: Conclusion) -> str:
    """As on a card, it rests on the lowest band still possible. An attack outranks any score."""
    if conclusion.follows_an_attack:
        return _PRIORITY_OF[max(conclusion.urgency, Urgency.ACT_EARLY)]
    if conclusion.urgency < Urgency.ACT and (
        conclusion.topic == CHART_GAPS or any(map(_may_need_action, conclusion.scores))
    ):
        return "not yet known"
    return _PRIORITY_OF[conclusion.urgency]


def _may_need_action(score: Score) -> bool:
    return any(band.urgency >= Urgency.ACT for band in score.assessment.bands or score.rule.bands)


def header() -> bytes:
    # Without the mark, Excel misreads accented names.
    return codecs.BOM_UTF8 + _line(COLUMNS) + b"\n"


def worklist_rows(result: Result) -> Iterator[bytes]:
    for conclusion in result.shown:
        lead = next(iter(conclusion.scores), None)
        question = next(iter(conclusion.deciding_questions or conclusion.questions), None)
        steps = (s for each in conclusion.advice if isinstance(each, Step) for s in each.steps)
        advice = (f"{capital(each.finding)}. {each.action}." for each in conclusion.other_advice)
        cells: dict[str, Cell] = {
            "priority": priority(conclusion),
            "patient": result.patient.id,
            "name": result.patient.name,
            "birth_date": result.patient.born,
            **(asdict(result.patient.contact) if result.patient.contact else {}),
            "run_date": result.at.date().isoformat(),
            "topic": "" if conclusion.topic == CHART_GAPS else conclusion.topic.label,
            **(_score_cells(lead) if lead else {}),
            "action": conclusion.action,
            "missing_input": question.id if question else "",
            "how_to_get_it": capital(question.prompt or question.label) if question else "",
            "summary": conclusion.summary,
            "incomplete": "; ".join(result.everything_unread),
            # A spreadsheet turns an id such as 00123 into a number, but leaves this alone.
            "reference": f"Patient/{result.patient.id}",
            "steps": " or ".join(steps),
            "advice": " ".join(advice),
        }
        yield row(
            _sort_key(conclusion, result.patient.id),
            _line(cells.get(column, "") for column in COLUMNS),
        )


def _sort_key(conclusion: Conclusion, patient_id: str) -> str:
    """Within a priority: danger, then an attack or a discharge, and only then the highest risk."""
    in_danger = conclusion.topic.acute and conclusion.alerts
    state = 0 if in_danger else 1 if conclusion.follows_an_attack else 2
    scores = conclusion.scores
    least, most = (scores and scores[0].assessment.risk) or (0, 0)
    order = f"{PRIORITIES.index(priority(conclusion))} {state} {1 - least:.6f} {1 - most:.6f}"
    return f"{order} {patient_id} {conclusion.topic.id}"


def _score_cells(score: Score) -> dict[str, Cell]:
    lead = score.assessment
    cells: dict[str, Cell] = {"instrument": score.rule.id, "status": lead.status.value}
    if lead.bands:
        cells |= {"bands": lead.bands_text, "caveat": lead.caveat}
    if lead.score:
        cells |= {"score_min": lead.score.min, "score_max": lead.score.max}
    if lead.risk:
        cells |= {"risk_min": round(lead.risk.min, 4), "risk_max": round(lead.risk.max, 4)}
        cells["risk_of"] = score.rule.outcome
    return cells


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
