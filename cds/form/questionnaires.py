"""Questionnaires generated from the instruments' inputs."""

from __future__ import annotations

from collections.abc import Iterable

from fhir.resources.R4B.questionnaire import Questionnaire

from cds.chart.terms import ANSWER_SYSTEM, INPUT_SYSTEM, QUESTIONNAIRE_PREFIX
from cds.jsondata import Json, without_empty
from cds.scoring import AGE, Choice, Input, Instrument, Number


def questionnaire(instrument: Instrument, others: Iterable[Instrument]) -> Json:
    """Its own inputs, then the rest of its topic's, since one form covers a whole topic."""
    topic = (
        each for other in others if other.topic is instrument.topic for each in other.rule.inputs
    )
    inputs: dict[str, Input] = {}
    for each in (*instrument.rule.inputs, *topic, AGE):
        inputs.setdefault(each.id, each)
    resource = {
        "resourceType": "Questionnaire",
        "id": instrument.id,
        "url": QUESTIONNAIRE_PREFIX + instrument.id,
        "version": instrument.version,
        "title": instrument.title,
        "status": "active",
        "subjectType": ["Patient"],
        "description": f"{instrument.population} {instrument.caveat}".strip(),
        "item": [_question(each) for each in inputs.values() if each.question],
    }
    Questionnaire.model_validate(resource)
    return resource


def _type(of: Input) -> str:
    if isinstance(of, Number):
        return "quantity" if of.unit else "integer" if of.whole else "decimal"
    return "choice" if isinstance(of, Choice) else "boolean"


def _question(of: Input) -> Json:
    options = of.options.items() if isinstance(of, Choice) else ()
    return without_empty(
        linkId=of.id,
        code=[{"system": INPUT_SYSTEM, "code": of.id}],
        text=of.question,
        type=_type(of),
        answerOption=[
            {"valueCoding": {"system": ANSWER_SYSTEM, "code": code, "display": words}}
            for code, words in options
        ],
    )
