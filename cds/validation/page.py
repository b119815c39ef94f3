"""The HTML report."""

from __future__ import annotations

from cds import __version__
from cds.jsondata import Json
from cds.pages import templates
from cds.scoring import Instrument
from cds.validation.measures import RESAMPLES
from cds.validation.plots import plots
from cds.validation.wording import about_local_risks, tables


def render(instrument: Instrument, report: Json) -> str:
    page = templates("cds.validation", "cds.population").get_template("validation.html")
    return page.render(
        instrument=instrument,
        report=report,
        plots=list(plots(report)),
        tables=tables(report),
        about_local_risks=about_local_risks(report),
        resamples=RESAMPLES,
        version=__version__,
    )
