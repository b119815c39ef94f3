"""What an instrument predicts from a row's score or inputs."""

from __future__ import annotations

from cds.errors import InputError
from cds.instruments.inputs import SEX
from cds.scoring import Instrument, Number, Points, Tree
from cds.scoring.inputs import split_number
from cds.validation.cohort import Prediction, possible_outcomes

_SEXES = {"f": "female", "m": "male"}


def predict_from(instrument: Instrument, cells: dict[str, str]) -> Prediction | None:
    """None when the instrument does not apply."""
    if "score" in cells:
        return _from_score(instrument, cells["score"]) if cells["score"] else Prediction()
    if sex := cells.get(SEX.id):
        cells[SEX.id] = _SEXES.get(sex.casefold(), sex)
    assessment = instrument.calculate(instrument.parse(cells))
    return Prediction.of(assessment) if assessment.applies else None


def _from_score(instrument: Instrument, text: str) -> Prediction:
    first, *others = instrument.rule.inputs
    outcomes = possible_outcomes(instrument)
    if not outcomes:
        raise InputError(f"{instrument.name} has no score; give its inputs, and no score column")
    if not others and isinstance(first, Number):
        # An instrument such as ACT takes its total as its one input.
        assessment = instrument.calculate(instrument.parse({first.id: text}))
        if assessment.score and _number(text) in assessment.scores:
            return Prediction.of(assessment)
    score = _number(text)
    least, most = Prediction.over(outcomes).score or (0, 0)
    if isinstance(instrument.rule, Points | Tree):
        if matching := [each for each in outcomes if each.score == score]:
            return Prediction.over(matching)
    elif least <= score <= most:
        return Prediction((score, score))  # such as a z-score, which alone tells no band
    raise InputError(f"score: {text!r} is not a score of {instrument.name}, {least:g} to {most:g}")


def _number(text: str) -> float:
    try:
        comparator, number, unit = split_number(text)
    except ValueError as error:
        raise InputError(f"score: {text!r} {error}") from None
    if comparator or unit:
        raise InputError(f"score: {text!r} is not one number; for a range, give the inputs instead")
    return number
