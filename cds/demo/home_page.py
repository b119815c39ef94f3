"""The demo's home page, from which a patient or a file is opened."""

from __future__ import annotations

from datetime import UTC, datetime

from flask import Blueprint, Response, abort, request
from werkzeug.exceptions import RequestEntityTooLarge

from cds.demo.patients import Story, demo_patients
from cds.demo.view import MOMENTS, chosen_time
from cds.demo.workspaces import Workspaces
from cds.errors import InputError
from cds.limits import MAX_BODY_BYTES, MAX_RESOURCES
from cds.scoring import Instrument, Topic
from cds.service.bedside.pages import Pages
from cds.service.failures import explain_failure
from cds.service.service import Service

_SIZE_LIMIT = f"{MAX_BODY_BYTES >> 20} MiB"
_TOO_LARGE = f"The file is too large: the limit is {_SIZE_LIMIT}."
_MOST_RECEIVED = 16 * MAX_BODY_BYTES  # a browser may show no refusal until it has sent everything


def home_page(service: Service, pages: Pages, workspaces: Workspaces) -> Blueprint:
    routes = Blueprint("demo", __name__, static_folder="static", static_url_path="/demo/static")
    assessor = service.site.assessor
    by_topic: dict[Topic, list[Instrument]] = {}
    for each in sorted(assessor.instruments, key=lambda each: each.topic.place):
        by_topic.setdefault(each.topic, []).append(each)

    def stories() -> list[Story]:
        return demo_patients(service.options.at or datetime.now(UTC))

    def page(status: int = 200, typed: dict[str, str] | None = None, **problems: str) -> Response:
        return pages.page(
            "home.html",
            status,
            stories=[(story, chart.patient) for story, chart in stories()],
            by_topic=by_topic,
            moments=MOMENTS,
            limits=f"{_SIZE_LIMIT} and {MAX_RESOURCES:,} resources",
            zone=assessor.clock.zone,
            typed=typed or {},
            problems=problems,
        )

    @routes.get("/")
    def home() -> Response:
        return page()

    @routes.get("/demo/patient/<patient_id>")
    def open_patient(patient_id: str) -> Response:
        for story, chart in stories():
            if chart.patient["id"] == patient_id:
                return pages.redirect(workspaces.of_patient(story, chart).view().address())
        abort(404, "There is no such demo patient.")

    @routes.get("/demo/upload")
    def start_again() -> Response:
        return pages.redirect("/#upload")

    @routes.post("/demo/upload")
    def open_file() -> Response:
        request.max_content_length = _MOST_RECEIVED
        try:
            typed = request.form.to_dict()
        except RequestEntityTooLarge:
            return page(413, file=_TOO_LARGE)
        try:
            at = chosen_time(typed, assessor.clock)
        except InputError as error:
            return page(400, typed, time=str(error))
        if not (file := request.files.get("chart")):
            return page(400, typed, file="Choose a file first.")
        if len(content := file.read(MAX_BODY_BYTES + 1)) > MAX_BODY_BYTES:
            return page(413, typed, file=_TOO_LARGE)
        try:
            workspace = workspaces.of_file(file.filename or "chart", content)
        except (InputError, RecursionError) as error:
            status, problem = explain_failure(error)
            return page(status, typed, file=problem)
        return pages.redirect(workspace.view().address(at=at))

    return routes
