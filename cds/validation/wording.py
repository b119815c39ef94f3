"""The figures as tables of text, for both the terminal and the HTML report."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from cds.jsondata import Json
from cds.wording import capital, from_to

_ABSENT = "-"
_MEASURES = {
    "auc": "AUC",
    "brier": "Brier score",
    "scaled_brier": "Scaled Brier score",
    "nagelkerke_r2": "Nagelkerke R², refitted",
    "nagelkerke_r2_as_published": "Nagelkerke R², risks as published",
    "calibration_intercept": "Calibration intercept",
    "calibration_slope": "Calibration slope",
}
_SHARES = {"sensitivity": "Sensitivity", "specificity": "Specificity", "ppv": "PPV", "npv": "NPV"}
_RATIOS = {"lr_positive": "LR+", "lr_negative": "LR-"}


class Table(NamedTuple):
    title: str
    rows: list[list[str]]  # the first is the header
    note: str = ""


def _show(value: float | Sequence[float] | None, form: str = ".3f") -> str:
    if value is None:
        return _ABSENT
    ends = value if isinstance(value, Sequence) else [value]
    return from_to(format(end, f"z{form}") for end in ends)


def _share(value: float | Sequence[float] | None) -> str:
    return _show(value, ".1%")


def _table(title: str, header: list[str], rows: list[list[str]], note: str = "") -> Table:
    """Without the columns that are empty."""
    kept = [at for at in range(len(header)) if any(row[at] != _ABSENT for row in rows)]
    return Table(title, [[row[at] for at in kept] for row in (header, *rows)], note)


def tables(report: Json) -> list[Table]:
    found = [f(report) for f in (_performance, _cohorts, _bands, _cut_offs, _levels)]
    return [each for each in found if len(each.rows) > 1]


def _performance(report: Json) -> Table:
    bounds = report.get("bounds", {})
    rows = [
        [label, *map(_show, (report.get(key), report.get(f"{key}_interval"), bounds.get(key)))]
        for key, label in _MEASURES.items()
        if key in report or key in bounds
    ]
    note = f"Patients are ranked by {report['ranked_by']}."
    if "calibration_intercept" in report:
        note += " Ideally the intercept is 0 and the slope 1. An intercept under 0 means that the "
        note += "risks are too high here; a slope under 1, that they are too extreme."
    else:
        note += " Without exact risks, calibration cannot be estimated."
    header = ["Measure", "Estimate", "95% interval", "Bounds, all patients"]
    return _table("Performance", header, rows, note)


def _cohorts(report: Json) -> Table:
    here = {"cohort": "This cohort", "event_rate": report["events"] / report["n"], **report}
    rows = [
        [
            each["cohort"],
            f"{each['n']:,}" if "n" in each else _ABSENT,
            _share(each.get("event_rate")),
            _show(each.get("auc"), ".3f" if each is here else ".3g"),
        ]
        for each in (here, *report.get("published", ()))
    ]
    left_out = [f"{count:,} left out: {why}." for why, count in report.get("left_out", {}).items()]
    header = ["Cohort", "Patients", "With the outcome", "AUC"]
    return _table("Beside the published figures", header, rows, " ".join(left_out))


_RATE_HEADER = ["Patients", "Events", "Observed", "95% interval", "Predicted"]


def _rates(group: Json) -> list[str]:
    predicted = group.get("predicted", group.get("predicted_bounds"))
    shares = map(_share, (group.get("observed"), group.get("observed_interval"), predicted))
    return [capital(group["label"]), f"{group['n']:,}", f"{group['events']:,}", *shares]


def _bands(report: Json) -> Table:
    studies = report.get("published", ())
    rows = [
        [*_rates(band), *(_share(each.get("observed", {}).get(band["band"])) for each in studies)]
        for band in report["bands"]
    ]
    header = ["Band", *_RATE_HEADER, *(each["cohort"] for each in studies)]
    return _table("Observed against predicted, by band", header, rows)


def _cut_offs(report: Json) -> Table:
    rows = [
        [
            capital(cut["label"]),
            *(_share(cut.get(key)) for key in _SHARES),
            *(_show(cut.get(key), ".2f") for key in _RATIOS),
            *(_show(cut.get("bounds", {}).get(k), ".0%") for k in ("sensitivity", "specificity")),
        ]
        for cut in report.get("cut_offs", ())
    ]
    header = ["Positive at", *_SHARES.values(), *_RATIOS.values(), "Sens. bounds", "Spec. bounds"]
    return _table("At each cut-off", header, rows)


def _levels(report: Json) -> Table:
    rows = [
        [*_rates(each), _share(each.get("recalibrated")), _share(each.get("local"))]
        for each in report.get("levels", ())
    ]
    header = ["Level", *_RATE_HEADER, "Recalibrated", "Local"]
    if (shift := report.get("recalibrated_intercept")) is None:
        return _table("By level", header, rows)
    note = f"Recalibrated log odds = published log odds {shift:+z.3f}. "
    if local := report.get("local_risk"):
        note += f"Local log odds = {local['slope']:.3f} times the published "
        note += f"{local['intercept']:+z.3f}. "
    note += "These are fitted to the same patients, so they will fit others less well."
    return _table("By level, with a recalibrated intercept", header, rows, note)


def about_local_risks(report: Json) -> str:
    """What goes before the configuration's lines, or in their place."""
    if why := report.get("no_local_risk"):
        return f"No local risks are offered: {why}."
    if "local_risk" not in report:
        return ""
    return "For cards to show the local risks, add this to the configuration:"
