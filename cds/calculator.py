"""One instrument from typed values, with no chart and no mappings."""

from __future__ import annotations

from cds.decision import Conclusion, decide
from cds.scoring import Assessment, Facts, Instrument


def calculate(instrument: Instrument, facts: Facts) -> tuple[Assessment, Conclusion | None]:
    """There is no conclusion when the instrument is not for the age given."""
    assessment = instrument.calculate(facts)
    advice = [instrument.worded(assessment)] if assessment.applies else []
    return assessment, next(iter(decide(advice, facts, {})), None)
