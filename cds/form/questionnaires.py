"""Questionnaires generated from the instruments' inputs, and responses to them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from datetime import datetime

from fhir.resources.R4B.questionnaire import Questionnaire
from fhir.resources.R4B.questionnaireresponse import QuestionnaireResponse

from cds.assess import instant
from cds.chart.terms import ANSWER_SYSTEM, INPUT_SYSTEM, QUESTIONNAIRE_PREFIX
from cds.form.answers import Answer
from cds.jsondata import Json, without_empty
from cds.mapping.values import DONT_KNOW
from cds.scoring import AGE, Choice, Input, Instrument, Number

IDENTIFIER_SYSTEM = "urn:ietf:rfc:3986"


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


def response_items(answers: Mapping[Input, Answer]) -> list[Json]:
    """A question to which the answer is "don't know" has an item with no answer."""
    return [
        without_empty(linkId=of.id, text=of.question, answer=_answer(of, answer))
        for of, answer in answers.items()
    ]


def _answer(of: Input, answer: Answer) -> list[Json]:
    if isinstance(answer, str):
        coding = {"system": ANSWER_SYSTEM, "code": answer}
        return [] if answer == DONT_KNOW else [{"valueCoding": coding}]
    if not isinstance(of, Number):
        return [{"valueBoolean": answer}]
    if of.unit:
        return [{"valueQuantity": {"value": answer, "unit": of.unit}}]
    return [{"valueInteger": int(answer)} if of.whole else {"valueDecimal": answer}]


def response(
    *,
    identifier: str,
    instrument_id: str,
    status: str,
    patient_id: str,
    visit: str | None,
    author: str,
    authored: datetime,
    items: list[Json],
) -> Json:
    resource = without_empty(
        resourceType="QuestionnaireResponse",
        identifier={"system": IDENTIFIER_SYSTEM, "value": f"urn:uuid:{identifier}"},
        questionnaire=QUESTIONNAIRE_PREFIX + instrument_id,
        status=status,
        subject={"reference": f"Patient/{patient_id}"},
        encounter=visit and {"reference": visit},
        authored=instant(authored),
        author=author and {"reference": author},
        item=items,
    )
    QuestionnaireResponse.model_validate(resource)
    return resource
