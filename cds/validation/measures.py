"""The statistics, on plain arrays."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy.special import logit
from sklearn.metrics import log_loss, roc_auc_score
from statsmodels.genmod.families import Binomial
from statsmodels.genmod.generalized_linear_model import GLM
from statsmodels.stats.proportion import proportion_confint

from cds.validation.patients import Flags, Floats

RESAMPLES = 2000
_SEED = 0
_NEAREST_TO_CERTAIN = 1e-6  # a risk of 0 or 1 has no log odds


class Estimate(NamedTuple):
    value: float
    interval: list[float]  # 95%


class Refit(NamedTuple):
    intercept: float
    slope: Estimate
    risks: Floats


def auc(event: Flags, level: Floats) -> float:
    # Only the order matters, and the level of an unscored patient may be infinite.
    return float(roc_auc_score(event, np.unique(level, return_inverse=True)[1]))


def auc_interval(event: Flags, level: Floats) -> list[float]:
    """A percentile bootstrap, within each outcome.

    It redraws the counts at each level, which is the same as redrawing patients, and takes no
    longer for a million of them.
    """
    levels, places = np.unique(level, return_inverse=True)
    counts = [np.bincount(places[group], minlength=len(levels)) for group in (event, ~event)]
    sizes = [int(each.sum()) for each in counts]
    random, areas = np.random.default_rng(_SEED), []
    for _ in range(RESAMPLES):
        events, others = (random.multinomial(n, c / n) for n, c in zip(sizes, counts, strict=True))
        areas.append((events * (others.cumsum() - others / 2)).sum() / sizes[0] / sizes[1])
    return [float(end) for end in np.percentile(areas, [2.5, 97.5])]


def log_odds(risk: Floats) -> Floats:
    return np.asarray(logit(np.clip(risk, _NEAREST_TO_CERTAIN, 1 - _NEAREST_TO_CERTAIN)))


def calibration_intercept(event: Flags, odds: Floats) -> Estimate:
    """What to add to these log odds, with the slope held at 1."""
    fit = GLM(event.astype(float), np.ones((len(event), 1)), Binomial(), offset=odds).fit()
    return Estimate(float(fit.params[0]), fit.conf_int()[0].tolist())


def refit(event: Flags, predictor: Floats) -> Refit | None:
    """A logistic model. None where no finite slope exists."""
    events, others = predictor[event], predictor[~event]
    if others.max() <= events.min() or events.max() <= others.min():
        return None
    design = np.column_stack([np.ones(len(event)), predictor])
    fit = GLM(event.astype(float), design, Binomial()).fit()
    slope = Estimate(float(fit.params[1]), fit.conf_int()[1].tolist())
    return Refit(float(fit.params[0]), slope, fit.fittedvalues)


def nagelkerke(event: Flags, risk: Floats) -> float:
    loss, null_loss = log_loss(event, risk), log_loss(event, np.full(len(event), event.mean()))
    return float(np.expm1(2 * (loss - null_loss)) / np.expm1(-2 * null_loss))


def wilson(events: int, patients: int) -> list[float]:
    return [float(end) for end in proportion_confint(events, patients, method="wilson")]


def accuracy(event: Flags, positive: Flags) -> dict[str, float]:
    """A ratio with nothing beneath it is left out."""
    tp, fp = int((event & positive).sum()), int((~event & positive).sum())
    fn, tn = int(event.sum()) - tp, int((~event).sum()) - fp
    ratios = {
        "sensitivity": (tp, tp + fn),
        "specificity": (tn, tn + fp),
        "ppv": (tp, tp + fp),
        "npv": (tn, tn + fn),
        "lr_positive": (tp * (fp + tn), fp * (tp + fn)),
        "lr_negative": (fn * (fp + tn), tn * (tp + fn)),
    }
    return {name: above / below for name, (above, below) in ratios.items() if below}


def net_benefit(event: Flags, treated: Flags, threshold: float) -> float:
    odds = threshold / (1 - threshold)
    return float(((event & treated).sum() - odds * (~event & treated).sum()) / len(event))
