"""Responses that an EHR would not take, and which form gave the latest answer to each input."""

from __future__ import annotations

from time import time

from msgspec import Struct

from cds.store.database import Database
from cds.store.keys import ChartKey, Source, current_key


class LatestAnswer(Struct, frozen=True):
    response: str  # its identifier
    answered_at: float


class KeptAnswers(Struct):
    responses: dict[str, str] = {}  # QuestionnaireResponses as JSON, by identifier
    latest: dict[str, LatestAnswer] = {}  # by input


class Answers:
    def __init__(self, database: Database) -> None:
        self._database = database

    def of(self, chart: ChartKey) -> KeptAnswers:
        sql = """
            SELECT server, response, resource, '', 0, recorded_at FROM responses
            WHERE patient = :patient AND client = :client
            UNION ALL
            SELECT server, response, '', input, answered_at, recorded_at FROM last_words
            WHERE patient = :patient AND client = :client"""
        kept = KeptAnswers()
        rows = sorted(self._database.query(sql, chart.columns()), key=lambda row: row[-1])
        for server, response, resource, input_id, answered_at, _ in rows:
            if not chart.is_on(server):
                continue
            if input_id:
                kept.latest[input_id] = LatestAnswer(response, answered_at)
            else:
                kept.responses[response] = resource
        return kept

    def patients(self) -> dict[Source, set[str]]:
        """Those who have any answer here."""
        sql = """
            SELECT client, server, patient FROM responses
            UNION SELECT client, server, patient FROM last_words"""
        found: dict[Source, set[str]] = {}
        for client, server, patient in self._database.query(sql):
            found.setdefault((client, current_key(server)), set()).add(patient)
        return found

    def keep(self, chart: ChartKey, response: str, resource: str) -> None:
        sql = """
            INSERT INTO responses (client, server, patient, response, resource, recorded_at)
            VALUES (:client, :server, :patient, :response, :resource, :now)
            ON CONFLICT (patient, client, server, response)
            DO UPDATE SET resource = excluded.resource, recorded_at = excluded.recorded_at"""
        values = {"response": response, "resource": resource, "now": time()}
        self._database.query(sql, chart.columns() | values)

    def supersede(self, chart: ChartKey, input_id: str, last: LatestAnswer, user_id: str) -> None:
        sql = """
            INSERT INTO last_words (
                client, server, patient, input, response, user_id, answered_at, recorded_at
            )
            VALUES (:client, :server, :patient, :input, :response, :user_id, :answered_at, :now)
            ON CONFLICT (patient, client, server, input) DO UPDATE SET
                response = excluded.response, user_id = excluded.user_id,
                answered_at = excluded.answered_at, recorded_at = excluded.recorded_at"""
        values = {"response": last.response, "answered_at": last.answered_at, "now": time()}
        self._database.query(
            sql, chart.columns() | values | {"input": input_id, "user_id": user_id}
        )
