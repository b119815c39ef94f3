"""A calculator page for each instrument."""

from __future__ import annotations

from flask import Blueprint, Response, abort, request

from cds.form.snapshot import Snapshot
from cds.form.worksheet import Worksheet
from cds.service.bedside.pages import Pages
from cds.service.service import Service


def calculators(service: Service, pages: Pages) -> Blueprint:
    routes = Blueprint("calculators", __name__, url_prefix="/demo/calc")
    assessor = service.site.assessor
    instruments = {each.id: each for each in assessor.instruments}

    def worksheet(instrument_id: str) -> Worksheet:
        if instrument_id not in instruments:
            abort(404, "There is no such instrument.")
        snapshot = Snapshot([instrument_id])
        return Worksheet(assessor, snapshot, request.values.to_dict(), calculator=True)

    @routes.route("/<instrument_id>", methods=["GET", "POST"])
    def calculator(instrument_id: str) -> Response:
        sheet, address = worksheet(instrument_id), f"/demo/calc/{instrument_id}"
        values = {"sheet": sheet, "instrument": instruments[instrument_id], "failure": ""}
        return pages.page("calculator.html", 200, address=address, **values)

    @routes.post("/<instrument_id>/preview")
    def preview(instrument_id: str) -> Response:
        return pages.preview(worksheet(instrument_id))

    return routes
