"""The open charts. Opening a patient or a file again finds what was done with it."""

from __future__ import annotations

from datetime import UTC, datetime, timedelta
from hashlib import sha256

from flask import abort
from msgspec.json import encode

from cds.demo.builder import ChartBuilder
from cds.demo.workspace import Workspace, read_one_patient
from cds.service.service import Service

_MOST_FILES = 50
# A demo patient's dates are then moved up, or the vital signs would grow too old for the story.
_STORY_LASTS = timedelta(minutes=30)


class Workspaces:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._patients: dict[str, Workspace] = {}
        self._files: dict[bytes, Workspace] = {}  # by digest, the last opened last

    def find(self, workspace_id: str) -> Workspace:
        for each in (*self._patients.values(), *self._files.values()):
            if each.id == workspace_id:
                return each
        abort(404, "That chart is no longer open. Open the patient or the file again.")

    def of_patient(self, story: str, built: ChartBuilder) -> Workspace:
        chart = read_one_patient(encode(built.bundle()), story)
        fresh = Workspace(self._service, story, chart)
        workspace = self._patients.setdefault(chart.patient_id, fresh)
        if datetime.now(UTC) - workspace.loaded_at > _STORY_LASTS:
            workspace.load(chart)
        return workspace

    def of_file(self, name: str, content: bytes) -> Workspace:
        digest = sha256(content).digest()
        if not (workspace := self._files.pop(digest, None)):
            workspace = Workspace(self._service, name, read_one_patient(content, name))
            workspace.assess(workspace.view())  # a chart that the hook refuses fails here
        workspace.title = name
        self._files[digest] = workspace
        for oldest in list(self._files)[:-_MOST_FILES]:
            self._files.pop(oldest, None)
        return workspace
