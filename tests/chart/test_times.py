"""Times that the C library of Windows cannot convert."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from cds.chart import times
from cds.chart.times import Clock


class WindowsDatetime(datetime):
    @classmethod
    def fromtimestamp(cls, seconds, tz=None):
        if not 0 <= seconds < 32_536_850_400:
            raise OSError(22, "Invalid argument")
        return super().fromtimestamp(seconds, tz)


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("1955-06-01T03:30:00Z", "1955-05-31"),
        ("1955-06-01T04:30:00Z", "1955-06-01"),  # summer time
        ("1969-12-31T23:59:59.5-05:00", "1969-12-31"),
        ("2025-01-01T04:59:59Z", "2024-12-31"),
        ("9999-01-01T12:00:00Z", "9999-01-01"),
    ],
)
def test_the_day_of_any_time_is_found_without_the_c_library(monkeypatch, text, day):
    monkeypatch.setattr(times, "datetime", WindowsDatetime)
    clock = Clock(ZoneInfo("America/New_York"))
    assert clock.day(clock.read(text)) == day
