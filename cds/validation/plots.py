"""The ROC, calibration and decision curves, as SVG."""

from __future__ import annotations

import io
from base64 import b64encode
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from cds.jsondata import Json

_OURS, _GREY, _OTHERS = "#0b5c75", "#8a98a0", ("#d9822b", "#8a5fb0")


class Plot(NamedTuple):
    title: str
    caption: str
    address: str  # a data: URL


def plots(report: Json) -> Iterator[Plot]:
    if "auc" in report:
        yield _plot("ROC curve", "Nearer the top left is better.", _roc, report)
    if "decision_curve" in report:
        caption = (
            "Below the diagonal, the risks are too high here. Bars are 95% intervals. Any diamond "
            "is a band's published rate, placed at that band's predicted risk here."
        )
        yield _plot("Calibration", caption, _calibration, report)
        caption = "The score helps at thresholds where it lies above both grey lines."
        yield _plot("Decision curve", caption, _decision, report)


def _plot(title: str, caption: str, draw: Callable[[Axes, Json], None], report: Json) -> Plot:
    out = io.BytesIO()
    with rc_context({"svg.hashsalt": "cds", "font.size": 9}):
        figure = Figure(figsize=(3.7, 3.7), layout="constrained")
        axes = figure.subplots()
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(color="#e9eef1")
        axes.xaxis.set_major_formatter(PercentFormatter(1, 0))
        draw(axes, report)
        axes.legend(fontsize=8, edgecolor="none")
        figure.savefig(out, format="svg", metadata={"Date": None, "Creator": None})
    return Plot(title, caption, f"data:image/svg+xml;base64,{b64encode(out.getvalue()).decode()}")


def _square(axes: Axes, x: str, y: str, top: float = 1) -> None:
    axes.plot([0, 1], [0, 1], color=_GREY, linewidth=1, linestyle=":")
    limits = (-0.02 * top, 1.02 * top)  # room for a point on the edge
    axes.set(xlim=limits, ylim=limits, xlabel=x, ylabel=y)
    axes.yaxis.set_major_formatter(PercentFormatter(1, 0))


def _curve(counts: Sequence[Sequence[int]]) -> tuple[list[float], list[float]]:
    """From events and patients at each level, lowest risk first."""
    events, patients = np.cumsum([(0, 0), *counts[::-1]], axis=0).T
    others = patients - events
    return list(others / others[-1]), list(events / events[-1])


def _roc(axes: Axes, report: Json) -> None:
    _square(axes, "1 - specificity", "Sensitivity")
    cuts = report.get("cut_offs", ())
    x = [1, *(1 - cut["specificity"] for cut in cuts), 0]
    y = [1, *(cut["sensitivity"] for cut in cuts), 0]
    axes.plot(
        x, y, "o-", color=_OURS, markersize=4, label=f"Here, AUC {report['auc']:.2f}", zorder=3
    )
    for study, colour in zip(report.get("published", ()), _OTHERS, strict=False):
        label = f"{study['cohort']}, AUC {study['auc']:.2f}"
        if "counts" in study:
            axes.plot(*_curve(study["counts"]), "--", color=colour, linewidth=1.2, label=label)
        else:
            axes.plot([], [], " ", label=label)


def _calibration(axes: Axes, report: Json) -> None:
    levels = report["levels"]
    predicted, observed = (
        np.array([each[k] for each in levels]) for k in ("predicted", "observed")
    )
    ends = np.array([each["observed_interval"] for each in levels]).T
    _square(axes, "Predicted risk", "Observed", min(1, max(predicted.max(), ends.max()) + 0.08))
    axes.errorbar(
        predicted, observed, abs(ends - observed), fmt="o", color=_OURS, elinewidth=1, label="Here"
    )
    bands = [band for band in report["bands"] if "predicted" in band]
    for study, colour in zip(report.get("published", ()), _OTHERS, strict=False):
        rates = study.get("observed", {})
        if points := [(b["predicted"], rates[b["band"]]) for b in bands if b["band"] in rates]:
            label = f"{study['cohort']}, by band"
            axes.plot(*zip(*points, strict=True), "D", color=colour, markersize=4, label=label)


def _decision(axes: Axes, report: Json) -> None:
    curve, rate = report["decision_curve"], report["observed"]
    x = [point["threshold"] for point in curve]
    lines = (
        ("as_published", "As published", _OURS, "-"),
        ("recalibrated", "Recalibrated", "#3a9278", "--"),
        ("treat_all", "Act for everyone", _GREY, "-"),
    )
    for key, label, colour, style in lines:
        axes.plot(x, [point[key] for point in curve], style, color=colour, label=label)
    axes.axhline(0, color=_GREY, linestyle=":", label="Act for nobody")
    right = min(1, max(rate, *(each["predicted"] for each in report["levels"])) + 0.1)
    axes.set(xlim=(0, right), ylim=(-0.25 * rate, 1.15 * rate))
    axes.set(xlabel="Risk at which one would act", ylabel="Net benefit")
