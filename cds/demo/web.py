"""The demo page, which plays the EHR."""

from __future__ import annotations

from datetime import UTC, datetime
from urllib.parse import urlencode, urlsplit

from flask import Blueprint, Flask, Response, abort, request
from markdown_it import MarkdownIt
from markupsafe import Markup
from msgspec.json import encode

from cds.demo.calculators import calculators
from cds.demo.patients import demo_patients
from cds.demo.prescribing import FORMULARY
from cds.demo.workspace import Workspace
from cds.errors import InputError
from cds.limits import MAX_BODY_BYTES
from cds.scoring.rules import ORDER_SIGN
from cds.service.app import create_app
from cds.service.bedside.pages import Pages
from cds.service.failures import explain_failure
from cds.service.hooks.discovery import HOOKS
from cds.service.options import Options
from cds.service.service import Service

_MOST_OPEN_CHARTS = 50
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).disable(["link", "image", "autolink"])


def create_demo_app(options: Options) -> Flask:
    app = create_app(options)
    service = app.extensions["cds"]
    pages = Pages(service, "cds.demo")
    app.register_blueprint(_ehr(service, pages))
    app.register_blueprint(calculators(service, pages))
    return app


def _ehr(service: Service, pages: Pages) -> Blueprint:
    routes = Blueprint("demo", __name__, static_folder="static", static_url_path="/demo/static")
    workspaces: dict[str, Workspace] = {}
    pinned_at = service.options.at

    def now() -> datetime:
        return pinned_at or datetime.now(UTC)

    def home_page(status: int = 200, problem: str = "") -> Response:
        stories = [(story, chart.patient) for story, chart in demo_patients(now())]
        instruments = service.site.assessor.instruments
        return pages.page(
            "home.html", status, stories=stories, instruments=instruments, problem=problem
        )

    def opened(workspace: Workspace) -> Response:
        workspaces[workspace.id] = workspace
        for oldest in list(workspaces)[:-_MOST_OPEN_CHARTS]:
            workspaces.pop(oldest, None)
        return pages.redirect(f"/demo/chart/{workspace.id}")

    def find(workspace_id: str) -> Workspace:
        return workspaces.get(workspace_id) or abort(404, "That chart is no longer open.")

    @routes.errorhandler(Exception)
    def explain(error: Exception) -> Response:
        return home_page(*explain_failure(error))

    @routes.get("/")
    def home() -> Response:
        return home_page()

    @routes.get("/demo/patient/<patient_id>")
    def open_patient(patient_id: str) -> Response:
        for story, chart in demo_patients(now()):
            if chart.patient["id"] == patient_id:
                return opened(Workspace(service, story, encode(chart.bundle()), pinned_at))
        abort(404, "There is no such demo patient.")

    @routes.post("/demo/upload")
    def open_file() -> Response:
        request.max_content_length = MAX_BODY_BYTES
        if not (file := request.files.get("chart")):
            raise InputError("Choose a file first.")
        day = request.form.get("day")
        at = service.site.assessor.clock.evaluation_time(day) if day else pinned_at
        return opened(Workspace(service, file.filename or "chart", file.read(), at))

    @routes.get("/demo/chart/<workspace_id>")
    def show_chart(workspace_id: str) -> Response:
        workspace, hook = find(workspace_id), _hook()
        drugs = request.args.getlist("drug")
        cards = workspace.cards(hook, drugs)
        wanted = [c for c in cards if c["source"]["topic"]["code"] == request.args.get("form")]
        return pages.page(
            "cards.html" if "cards" in request.args else "chart.html",
            workspace=workspace,
            address=f"/demo/chart/{workspace.id}?{_query()}",
            formulary=FORMULARY if hook == ORDER_SIGN else (),
            drugs=drugs,
            hook=hook,
            hooks=HOOKS.values(),
            cards=cards,
            form=next((urlsplit(x["url"]).path for c in wanted for x in c.get("links", ())), None),
            markdown=lambda text: Markup(_MARKDOWN.render(text)),
        )

    @routes.post("/demo/chart/<workspace_id>")
    def respond(workspace_id: str) -> Response:
        given = request.form
        find(workspace_id).respond(given.get("card", ""), given.get("accept"), given.get("reason"))
        return pages.redirect(f"/demo/chart/{workspace_id}?{_query()}")

    return routes


def _query() -> str:
    return urlencode({"hook": _hook(), "drug": request.args.getlist("drug")}, doseq=True)


def _hook() -> str:
    asked = request.args.get("hook")
    return asked if asked and asked in HOOKS.values() else "patient-view"
