"""Refits an instrument's risks to a cohort, and writes the configuration that shows them."""

from __future__ import annotations

from contextlib import suppress

import numpy as np

from cds.scoring.local_risk import LocalRisk, published_log_odds
from cds.validation import measures
from cds.validation.patients import Patients

# With the outcome, and as many without. The first is the usual rule of thumb; the second is ours.
ENOUGH_EVENTS, FEWEST_EVENTS = 100, 30


def recalibrate(exact: Patients) -> LocalRisk | str:
    """The site's own risks, or why there are none."""
    event = exact.event
    fewer = min(int(event.sum()), int((~event).sum()))
    if fewer < FEWEST_EVENTS:
        return f"they need {FEWEST_EVENTS} exactly scored patients with the outcome and without"
    risks, places = np.unique(exact.least_risk, return_inverse=True)
    odds = np.array([published_log_odds(each) for each in risks])[places]
    if odds[event].mean() <= odds[~event].mean() + 1e-9:
        return "a higher published risk does not go with the outcome here"
    if fewer >= ENOUGH_EVENTS and (fit := measures.refit(event, odds)):
        intercept, slope = fit.intercept, fit.slope.value
    else:
        intercept, slope = measures.calibration_intercept(event, odds).value, 1
    with suppress(ValueError):
        return LocalRisk(intercept=round(intercept, 4), slope=round(slope, 4), patients=len(exact))
    return "the fit is too extreme to be believed"


def configuration(instrument_id: str, local: LocalRisk) -> str:
    fields = f"intercept: {local.intercept:z}, slope: {local.slope}, patients: {local.patients}"
    return f"rules:\n  {instrument_id}:\n    risk: {{{fields}}}\n"
