"""Saves a form: to the EHR where it allows that, and otherwise in the service's store."""

from __future__ import annotations

import re
from contextlib import suppress
from copy import deepcopy
from time import time
from urllib.parse import quote, urlencode
from uuid import uuid4

from msgspec.json import decode, encode

from cds.advice.acute.inputs import BEDSIDE_QUESTIONS
from cds.fhir.addresses import BaseUrl
from cds.fhir.client import FhirError, FhirServer, Reply
from cds.form.kept import without_items
from cds.form.responses import response, response_items
from cds.form.saved import Place, Saved
from cds.form.worksheet import Worksheet
from cds.jsondata import Json
from cds.service.bedside.session import SAVE_SECONDS, FormSession
from cds.store import Store
from cds.store.answers import LatestAnswer
from cds.text import text_of

_TYPE = "QuestionnaireResponse"
_LOCATION = re.compile(rf"{_TYPE}/([^/?]+)")
_TRY_AGAIN = (408, 409, 429)


class Saver:
    """Each save is one response, with only what its user changed. So an answer keeps its time."""

    def __init__(self, store: Store, session: FormSession, sheet: Worksheet, use_ehr: bool) -> None:
        self._store, self._session, self._sheet = store, session, sheet
        self._ehr: FhirServer | None = None
        if session.token and use_ehr:
            self._ehr = FhirServer(BaseUrl(session.chart.server), session.token, SAVE_SECONDS)

    def save(self, recent: dict[str, Saved]) -> None:
        """Raises FhirError when the EHR failed, rather than refused, so that the user can retry."""
        session, sheet, answers = self._session, self._sheet, self._store.answers
        changed = [each for each in sheet.questions if each.changed]
        items = response_items({q.input: q.answer for q in changed if q.answer is not None})
        place, response_id = self._write(items) if items else (None, "")
        latest = LatestAnswer(session.identifier, sheet.now.timestamp())
        in_store = answers.of(session.chart).responses.keys()
        for question in changed:
            name = question.input.id
            is_shared = question.has_a_say or (question.saved and name in recent)
            (recent if is_shared else session.not_known)[name] = Saved(
                answer=question.answer,
                day=sheet.today,
                given_at=latest.answered_at,
                recorded_at=time(),
                author=session.user,
                form=session.id,
                response=response_id,
                place=place if question.answer is not None else None,
            )
            if question.has_a_say:
                answers.supersede(session.chart, name, latest, session.user)
        if changed:
            session.identifier, session.tried = str(uuid4()), False
        for question in changed:
            # A new vital sign does not make the last one wrong.
            is_a_later_reading = question.input in BEDSIDE_QUESTIONS and question.gives_a_value
            if not is_a_later_reading:
                for earlier in set(question.earlier_responses) - in_store:
                    self._amend_in_ehr(earlier, question.input.id)

    def _write(self, items: list[Json]) -> tuple[Place, str]:
        """Returns where the response went, and its id there."""
        session, sheet = self._session, self._sheet
        resource = response(
            identifier=session.identifier,
            rule_id=sheet.questionnaire,
            patient_id=session.chart.patient,
            visit=sheet.snapshot.visit,
            author=session.user,
            authored=sheet.now,
            items=items,
        )
        if self._ehr and (ehr_id := self._created(self._ehr, resource)):
            return "ehr", ehr_id
        kept = encode({**resource, "id": session.identifier}).decode()
        self._store.answers.keep(session.chart, session.identifier, kept)
        return "store", session.identifier

    def _created(self, ehr: FhirServer, resource: Json) -> str | None:
        """None if the EHR refuses it."""
        is_retry, self._session.tried = self._session.tried, True
        try:
            # If an earlier try got through unseen, the server finds it and makes no second.
            token = "{system}|{value}".format(**resource["identifier"])
            headers = {"If-None-Exist": urlencode({"identifier": token}, safe=":|")}
            reply = ehr.request("POST", _TYPE, encode(resource), **headers)
            ehr_id = _created_id(reply)
            if reply.status == 201 or not is_retry:
                return ehr_id or self._session.identifier
            if ehr_id:
                ehr.request("PUT", f"{_TYPE}/{quote(ehr_id)}", encode({**resource, "id": ehr_id}))
        except FhirError as error:
            status = error.status or 500
            if status in _TRY_AGAIN or (status >= 500 and status != 501):
                raise
            return None
        return ehr_id

    def _amend_in_ehr(self, response_id: str, input_id: str) -> None:
        """The withdrawal holds here whether or not the EHR's copy can be changed."""
        with suppress(FhirError, ValueError, LookupError, TypeError, AttributeError):
            if self._ehr:
                address = f"{_TYPE}/{quote(response_id)}"
                reply = self._ehr.request("GET", address)
                resource = decode(text_of(reply.body))
                left = without_items(deepcopy(resource["item"]), {input_id})
                resource |= (
                    {"status": "amended", "item": left} if left else {"status": "entered-in-error"}
                )
                version = {"If-Match": reply.headers["ETag"]} if "ETag" in reply.headers else {}
                self._ehr.request("PUT", address, encode(resource), **version)
                return
        self._session.stale_in_ehr = True


def _created_id(reply: Reply) -> str | None:
    if found := _LOCATION.search(reply.headers.get("Location", "")):
        return found[1]
    with suppress(ValueError, LookupError, TypeError):
        if (body := decode(text_of(reply.body)))["resourceType"] == _TYPE:
            return str(body["id"])
    return None
