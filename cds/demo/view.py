"""What the address of a chart's page says: the hook, the time, and what is open in the frame."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import datetime
from urllib.parse import urlencode

from msgspec import Struct
from msgspec.structs import asdict, replace

from cds.assess import instant
from cds.chart.times import Clock
from cds.errors import InputError

FIRST_HOOK = "patient-view"
# When an EHR calls each hook.
MOMENTS = {
    FIRST_HOOK: "a chart is opened",
    "encounter-start": "a visit or admission begins",
    "encounter-discharge": "a patient is discharged",
}


class View(Struct, frozen=True, kw_only=True):
    path: str
    hook: str = FIRST_HOOK
    at: datetime | None = None  # as the user chose it
    visit: str | None = None
    form: str | None = None  # the topic whose form is open
    evidence: str | None = None  # the topic whose evidence is open

    def address(self, **changes: object) -> str:
        """Of this view, or of one that differs in these fields."""
        view = replace(self, **changes)
        fields = asdict(view) | {"path": None, "at": view.at and instant(view.at)}
        return f"{self.path}?{urlencode({name: each for name, each in fields.items() if each})}"

    @property
    def closed(self) -> View:
        """With nothing in the frame."""
        return replace(self, form=None, evidence=None)


def chosen_time(given: Mapping[str, str], clock: Clock) -> datetime | None:
    """A link gives `at`. A form gives a day, and perhaps a time of day."""
    day, time = given.get("day", "").strip(), given.get("time", "").strip()
    if time and not day:
        raise InputError("Give a day as well as a time.")
    text = f"{day}T{time}" if time else day or given.get("at")
    return clock.evaluation_time(text) if text else None
