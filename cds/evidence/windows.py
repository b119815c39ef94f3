"""How far back a selector looks."""

from __future__ import annotations

import re
from datetime import datetime
from math import ceil

from cds.chart.times import DAY, months_before

# Searches for vital signs stop here, so that a long chart's readings need not all be fetched.
LONGEST_VISIT_DAYS = 60


class Window:
    """Written as "12 months", "90 days", "12 hours" or "visit"."""

    def __init__(self, text: str) -> None:
        found = re.fullmatch(r"(\d{1,3}) (hour|day|month)s?|visit", text)
        if not found:
            raise ValueError(f"{text!r} is not a window: write '12 months', '90 days' or 'visit'")
        self.text = text
        self.is_visit = text == "visit"
        self._months = int(found[1]) if found[2] == "month" else 0
        self._hours = int(found[1]) if found[2] == "hour" else 0
        self.is_timed = self.is_visit or bool(self._hours)  # its values are shown with their age
        days = ceil(self._hours / 24) or int(found[1] or LONGEST_VISIT_DAYS)
        self.most_days = 31 * self._months or days

    def start(self, at: datetime) -> float:
        if self._months:
            return months_before(at, self._months).timestamp()
        return at.timestamp() - (self._hours / 24 or self.most_days) * DAY

    def __repr__(self) -> str:
        return self.text
