"""Saves a form: to the EHR where it allows that, and otherwise in the service's store."""

from __future__ import annotations

import re
from contextlib import suppress
from datetime import UTC, datetime
from urllib.parse import quote, urlencode

from msgspec.json import decode, encode

from cds.fhir.addresses import BaseUrl
from cds.fhir.client import FhirError, FhirServer, Reply
from cds.form.kept import without_items
from cds.form.responses import response, response_items
from cds.form.snapshot import Snapshot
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
    """Saving the same answers again writes nothing. Changed answers amend the one response."""

    def __init__(
        self, store: Store, session: FormSession, snapshot: Snapshot, use_ehr: bool
    ) -> None:
        self._store, self._session, self._snapshot = store, session, snapshot
        self._now = snapshot.pinned_at or datetime.now(UTC)
        self._ehr: FhirServer | None = None
        if session.token and use_ehr:
            self._ehr = FhirServer(BaseUrl(session.chart.server), session.token, SAVE_SECONDS)

    def save(self, sheet: Worksheet) -> None:
        """Raises FhirError when the EHR failed, rather than refused, so that the user can retry."""
        session, answers = self._session, self._store.answers
        changed = [q for q in sheet.questions if q.changed or q.input.id in session.answered]
        items = response_items({q.input: q.answer for q in changed if q.answer is not None})
        kept = answers.of(session.chart)
        # Another form may have answered since, and amended this one's response.
        overtaken = [
            question
            for question in changed
            if question.has_a_say
            and (
                (last := kept.latest.get(question.input.id)) is None
                or last.response != session.identifier
            )
        ]
        if items != session.items or (items and overtaken):
            self._write(sheet.questionnaire, items)
            session.items, session.saved_on = items, sheet.today
        latest = LatestAnswer(session.identifier, self._now.timestamp())
        for question in overtaken:
            answers.supersede(session.chart, question.input.id, latest, session.user)
            session.answered.add(question.input.id)
            for response_id in set(question.earlier_responses) - kept.responses.keys():
                self._amend_in_ehr(response_id, question.input.id)

    def _write(self, rule_id: str, items: list[Json]) -> None:
        session = self._session
        resource = response(
            identifier=session.identifier,
            rule_id=rule_id,
            status="entered-in-error" if not items else "amended" if session.place else "completed",
            patient_id=session.chart.patient,
            visit=self._snapshot.visit,
            author=session.user,
            authored=self._now,
            items=items or session.items,
        )
        if self._ehr and session.place != "store" and self._accepted(self._ehr, resource):
            session.place = "ehr"
            return
        kept = encode({**resource, "id": session.identifier}).decode()
        self._store.answers.keep(session.chart, session.identifier, kept)
        session.stale_in_ehr |= session.place == "ehr"  # it took the form, but not a correction
        session.place = "store"

    def _accepted(self, ehr: FhirServer, resource: Json) -> bool:
        session = self._session
        try:
            if not session.ehr_id:
                # If an earlier try got through unseen, the server finds it and makes no second.
                token = "{system}|{value}".format(**resource["identifier"])
                headers = {"If-None-Exist": urlencode({"identifier": token}, safe=":|")}
                reply = ehr.request("POST", _TYPE, encode(resource), **headers)
                session.ehr_id = _created_id(reply)
                if reply.status == 201:
                    return True
                if not session.ehr_id:
                    return session.place is None
            address = f"{_TYPE}/{quote(session.ehr_id)}"
            ehr.request("PUT", address, encode({**resource, "id": session.ehr_id}))
        except FhirError as error:
            status = error.status or 500
            if status in _TRY_AGAIN or (status >= 500 and status != 501):
                raise
            return False
        return True

    def _amend_in_ehr(self, response_id: str, input_id: str) -> None:
        """The withdrawal holds here whether or not the EHR's copy can be changed."""
        with suppress(FhirError, ValueError, LookupError, TypeError, AttributeError):
            if self._ehr:
                address = f"{_TYPE}/{quote(response_id)}"
                reply = self._ehr.request("GET", address)
                resource = decode(text_of(reply.body))
                left = without_items(decode(encode(resource["item"])), {input_id})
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
