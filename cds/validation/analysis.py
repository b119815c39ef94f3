"""From a cohort to its figures. Estimates use the exactly scored; bounds use everyone."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from msgspec import to_builtins
from scipy.special import expit
from sklearn.metrics import brier_score_loss

from cds.errors import InputError
from cds.jsondata import Json, without_empty
from cds.scoring import Instrument
from cds.scoring.local_risk import LocalRisk
from cds.validation import measures
from cds.validation.cohort import NO_OUTCOME, Cohort
from cds.validation.patients import Floats, Patients, tabulate
from cds.validation.published import STUDIES
from cds.validation.recalibration import ENOUGH_EVENTS, configuration, recalibrate
from cds.validation.scale import Scale, choose_scale

_MOST_LEVELS = 30
_THRESHOLDS = np.arange(1, 100) / 100


def analyse(instrument: Instrument, cohort: Cohort) -> Json:
    _refuse_if_one_sided(cohort)
    predictions = [case.prediction for case in cohort.cases]
    scale = choose_scale(instrument, predictions)
    everyone = tabulate(cohort, scale)
    has_risk = any(each.risk for each in predictions)
    is_exact = everyone.low == everyone.high
    if has_risk:
        is_exact &= everyone.least_risk == everyone.most_risk
    exact = everyone.where(is_exact)
    fitted = recalibrate(exact) if has_risk else ""
    local = fitted if isinstance(fitted, LocalRisk) else None
    figures = _estimates(exact, scale, has_risk, local) if exact.has_both_outcomes else {}
    unsettled = len(everyone) - len(exact)
    return without_empty(
        instrument=instrument.id,
        source=cohort.source,
        n=len(everyone),
        events=int(everyone.event.sum()),
        n_exact=len(exact),
        n_unsettled=unsettled,
        left_out=dict(sorted(cohort.left_out.items())),
        ranked_by=scale.kind,
        **figures,
        local_risk=local and to_builtins(local),
        configuration=local and configuration(instrument.id, local),
        no_local_risk=None if local else fitted,
        bounds=_bounds(everyone, has_risk) if unsettled else None,
        bands=list(_bands(instrument, everyone, has_risk)),
        cut_offs=list(_cut_offs(everyone, exact, scale)),
        published=to_builtins(STUDIES.get(instrument.id, [])),
        warnings=[*_warnings(everyone, exact, figures, cohort), *cohort.warnings],
        notes=[*cohort.notes, *filter(None, [instrument.caveat])],
    )


def _refuse_if_one_sided(cohort: Cohort) -> None:
    outcomes = {case.event for case in cohort.cases}
    if len(outcomes) < 2:
        who = "every patient had" if True in outcomes else "no patient had"
        problem = f"{who} the outcome" if outcomes else "it has no patient who can be analysed"
        left_out = "".join(f" ({n:,} left out: {why})" for why, n in cohort.left_out.items())
        raise InputError(f"{cohort.source}: {problem}{left_out}, so nothing can be measured")


def _estimates(exact: Patients, scale: Scale, has_risk: bool, local: LocalRisk | None) -> Json:
    event, risk = exact.event, exact.least_risk
    figures: Json = {
        "auc": measures.auc(event, exact.low),
        "auc_interval": measures.auc_interval(event, exact.low),
    }
    odds = measures.log_odds(risk)
    refitted = measures.refit(event, odds if has_risk else exact.low)
    if refitted:
        figures["nagelkerke_r2"] = measures.nagelkerke(event, refitted.risks)
    if has_risk:
        brier, rate = float(brier_score_loss(event, risk)), float(event.mean())
        intercept = measures.calibration_intercept(event, odds)
        figures |= {
            "nagelkerke_r2_as_published": measures.nagelkerke(event, risk),
            "brier": brier,
            "scaled_brier": _scaled(brier, rate),
            "observed": rate,
            "predicted": float(risk.mean()),
            "calibration_intercept": intercept.value,
            "calibration_intercept_interval": intercept.interval,
            "recalibrated_intercept": intercept.value,
        }
        if refitted:
            figures["calibration_slope"], figures["calibration_slope_interval"] = refitted.slope
        recalibrated = expit(odds + intercept.value)
        figures["levels"] = list(_levels(exact, scale, recalibrated, local))
        figures["decision_curve"] = list(_decision_curve(exact, recalibrated))
    else:
        figures["levels"] = list(_levels(exact, scale, None, None))
    return figures


def _scaled(brier: float, rate: float) -> float:
    return 1 - brier / (rate * (1 - rate))


def _bounds(everyone: Patients, has_risk: bool) -> Json:
    """The least and greatest values over all that the unsettled scores could be."""
    event = everyone.event
    levels = everyone.worst_and_best(everyone.low, everyone.high)
    bounds = {"auc": [measures.auc(event, each) for each in levels]}
    if has_risk:
        risks = everyone.worst_and_best(everyone.least_risk, everyone.most_risk)
        briers = [float(brier_score_loss(event, each)) for each in risks]
        rate = float(event.mean())
        bounds["brier"] = briers[::-1]
        bounds["scaled_brier"] = [_scaled(each, rate) for each in briers]
        bounds["calibration_intercept"] = [
            measures.calibration_intercept(event, measures.log_odds(each)).value
            for each in (everyone.most_risk, everyone.least_risk)
            if (everyone.most_risk - everyone.least_risk).max() < 1  # else it has no bound
        ]
    return without_empty(**bounds)


def _rates(group: Patients, has_risk: bool) -> Json:
    events = int(group.event.sum())
    rates: Json = {"n": len(group), "events": events}
    if group:
        rates["observed"] = events / len(group)
        rates["observed_interval"] = measures.wilson(events, len(group))
    if group and has_risk:
        least, most = float(group.least_risk.mean()), float(group.most_risk.mean())
        rates |= {"predicted": least} if least == most else {"predicted_bounds": [least, most]}
    return rates


def _bands(instrument: Instrument, everyone: Patients, has_risk: bool) -> Iterator[Json]:
    for place, band in enumerate(instrument.bands):
        group = everyone.where(everyone.band == place)
        yield {"band": band.id, "label": band.label, **_rates(group, has_risk)}
    if group := everyone.where(everyone.band < 0):
        yield {"band": "unsettled", "label": "band not settled", **_rates(group, has_risk)}


def _steps(levels: Floats, most: int) -> Floats:
    """Every level or, where they are many, those that divide the patients evenly."""
    distinct = np.unique(levels)
    if len(distinct) <= _MOST_LEVELS:
        return distinct
    return np.unique(np.quantile(levels, np.arange(most) / most, method="lower"))


def _levels(
    exact: Patients, scale: Scale, recalibrated: Floats | None, local: LocalRisk | None
) -> Iterator[Json]:
    steps = _steps(exact.low, 10)
    places = np.searchsorted(steps, exact.low, side="right") - 1
    for place in range(len(steps)):
        group = exact.where(chosen := places == place)
        names = dict.fromkeys(scale.name(end) for end in (group.low.min(), group.low.max()))
        row = {"label": " to ".join(names), **_rates(group, recalibrated is not None)}
        if recalibrated is not None:
            row["recalibrated"] = float(recalibrated[chosen].mean())
        if local:
            risks, counts = np.unique(group.least_risk, return_counts=True)
            row["local"] = float(np.average([local.of(each) for each in risks], weights=counts))
        yield row


def _cut_offs(everyone: Patients, exact: Patients, scale: Scale) -> Iterator[Json]:
    ends = np.concatenate([everyone.low, everyone.high])
    extremes = everyone.worst_and_best(everyone.low, everyone.high)
    finite = ends[np.isfinite(ends)]
    for level in _steps(finite, 20)[1:] if len(finite) else ():
        row: Json = {"label": scale.cut_off(level), "threshold": scale.value(level)}
        if exact.has_both_outcomes:
            row |= measures.accuracy(exact.event, exact.low >= level)
        if len(exact) < len(everyone):
            worst, best = (measures.accuracy(everyone.event, each >= level) for each in extremes)
            row["bounds"] = {n: [worst[n], best[n]] for n in ("sensitivity", "specificity")}
        yield row


def _decision_curve(exact: Patients, recalibrated: Floats) -> Iterator[Json]:
    event = exact.event
    for threshold in map(float, _THRESHOLDS):
        yield {
            "threshold": threshold,
            "as_published": measures.net_benefit(event, exact.least_risk >= threshold, threshold),
            "recalibrated": measures.net_benefit(event, recalibrated >= threshold, threshold),
            "treat_all": measures.net_benefit(event, np.ones_like(event), threshold),
        }


def _warnings(everyone: Patients, exact: Patients, figures: Json, cohort: Cohort) -> Iterator[str]:
    events = int(exact.event.sum())
    if not figures:
        yield "Too few events or non-events among the exactly scored: there are only bounds."
    elif min(events, len(exact) - events) < ENOUGH_EVENTS:
        yield (
            f"Too few events for firm conclusions: {events:,} with the outcome and "
            f"{len(exact) - events:,} without. Aim for at least {ENOUGH_EVENTS} of each."
        )
    if unsettled := len(everyone) - len(exact):
        yield (
            f"{unsettled:,} of {len(everyone):,} patients have an unsettled score. The estimates "
            "are for the others, who may differ from them; the bounds cover everyone."
        )
    if figures and "nagelkerke_r2" not in figures:
        yield "The scores of the two outcomes do not overlap, so no slope or R² can be fitted."
    if "brier" in figures and np.isin(exact.least_risk, (0, 1)).any():
        yield "A published risk of 0% or 100% has no log odds, so the slope and R² are unreliable."
    if figures.get("auc", 1) < 0.5:
        yield "The AUC is under 0.5: check that 1 or yes means that the outcome happened."
    if unknown := cohort.left_out[NO_OUTCOME]:
        yield f"{unknown:,} with no known outcome could not be analysed."
