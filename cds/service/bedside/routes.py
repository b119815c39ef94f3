"""The form's routes."""

from __future__ import annotations

from functools import cache

from flask import Blueprint, Response, abort, g, request

from cds.fhir.client import FHIR_JSON, FhirError
from cds.form.outcome import crowd_for, inputs_used, record_note
from cds.form.questionnaires import questionnaire
from cds.form.snapshot import read_snapshot
from cds.form.worksheet import Worksheet
from cds.jsondata import Json
from cds.service.bedside.links import EVIDENCE, LAUNCH_PATH, OPEN_PATH, REDIRECT_PATH
from cds.service.bedside.opening import open_from_launch, open_from_link
from cds.service.bedside.pages import Pages
from cds.service.bedside.saving import Saver
from cds.service.bedside.session import FormSession, held_session, read_session
from cds.service.bedside.smart import begin_launch, finish_launch
from cds.service.body import receive_form
from cds.service.failures import explain_failure
from cds.service.observe import note
from cds.service.responses import json_response
from cds.service.service import Service


def bedside(service: Service) -> Blueprint:
    routes = Blueprint("bedside", __name__, static_folder="static", static_url_path="/static")
    pages, store, assessor = Pages(service), service.store, service.site.assessor

    def worksheet(session: FormSession, typed: dict[str, str] | None) -> Worksheet:
        snapshot = read_snapshot(session.snapshot)
        if not any(each.id in snapshot.rules for each in assessor.rules):
            abort(410, "This card's instruments have been turned off.")
        return Worksheet(assessor, snapshot, typed)

    def form_page(key: str, session: FormSession, sheet: Worksheet, failure: str = "") -> Response:
        status = 422 if sheet.has_problems else 502 if failure else 200
        values = {"session": session, "sheet": sheet, "failure": failure}
        return pages.page("form.html", status, address=f"/form/{key}", **values)

    @routes.before_request
    def receive() -> None:
        if request.method == "POST":
            receive_form(request.environ)
            g.form_received = True

    @routes.errorhandler(Exception)
    def explain(error: Exception) -> Response:
        status, message = explain_failure(error)
        typed = _typed() if g.get("form_received") else {}
        return pages.page("message.html", status, message=message, typed=typed)

    @routes.get(f"{OPEN_PATH}/<token>")
    def open_link(token: str) -> Response:
        return pages.redirect(f"/form/{open_from_link(service, token)}")

    @routes.get(f"{OPEN_PATH}/<token>{EVIDENCE}")
    def open_evidence(token: str) -> Response:
        return pages.redirect(f"/form/{open_from_link(service, token)}{EVIDENCE}")

    @routes.get(f"/form/<key>{EVIDENCE}")
    def evidence(key: str) -> Response:
        session = read_session(store, key)
        snapshot = read_snapshot(session.snapshot)
        has_rules = any(each.id in snapshot.rules for each in assessor.rules)
        sheet = worksheet(session, session.typed) if has_rules else None
        values = {"session": session, "snapshot": snapshot, "sheet": sheet}
        return pages.page("evidence.html", 200, address=f"/form/{key}", **values)

    @routes.get(LAUNCH_PATH)
    def launch() -> Response:
        if not (request.args.get("iss") and request.args.get("launch")):
            abort(400, "Open this form from a card in the EHR.")
        return pages.redirect(begin_launch(service, request.args["iss"], request.args["launch"]))

    @routes.get(REDIRECT_PATH)
    def callback() -> Response:
        granted = finish_launch(service, request.args.get("state", ""), request.args.get("code"))
        return pages.redirect(f"/form/{open_from_launch(service, *granted)}")

    @routes.get("/form/<key>")
    def show(key: str) -> Response:
        session = read_session(store, key)
        return form_page(key, session, worksheet(session, session.typed))

    @routes.post("/form/<key>/preview")
    def preview(key: str) -> Response:
        return pages.preview(worksheet(read_session(store, key), _typed()))

    @routes.post("/form/<key>")
    def save(key: str) -> Response:
        action = request.form.get("do", "save")
        with held_session(store, key) as session:
            sheet = worksheet(session, None if action == "withdraw" else _typed())
            if sheet.has_problems or action == "update":
                return form_page(key, session, sheet)
            if action == "withdraw":
                kept = {q.input.id for q in sheet.questions} - session.answered
                typed = {k: v for k, v in sheet.typed.items() if k.partition(".")[0] in kept}
                sheet = worksheet(session, typed)
            try:
                Saver(store, session, sheet.snapshot, use_ehr=action != "keep").save(sheet)
            except FhirError as error:
                note(cause=str(error))
                return form_page(key, session, sheet, failure=str(error))
            session.typed = sheet.typed
        return pages.redirect(f"/form/{key}/result")

    @routes.get("/form/<key>/result")
    def result(key: str) -> Response:
        session = read_session(store, key)
        sheet = worksheet(session, session.typed)
        by = f" by {session.user}" if session.user else ""
        signature = f"Answered{by} on {session.saved_on}. " if session.items else ""
        return pages.page(
            "result.html",
            address=f"/form/{key}",
            session=session,
            sheet=sheet,
            crowd=crowd_for(sheet.conclusion),
            inputs=inputs_used(sheet),
            note=record_note(sheet, f"{signature}Airway CDS, decision support only."),
        )

    @cache
    def questionnaires() -> dict[str, Json]:
        return {each.id: questionnaire(each, assessor.rules) for each in assessor.rules}

    @routes.get("/fhir/Questionnaire/<instrument_id>")
    def one_questionnaire(instrument_id: str) -> Response:
        if instrument_id not in questionnaires():
            abort(404, "There is no such Questionnaire.")
        response = json_response(questionnaires()[instrument_id])
        response.content_type = FHIR_JSON
        return response

    return routes


def _typed() -> dict[str, str]:
    return {name: text for name, text in request.form.items() if name != "do" and text}
