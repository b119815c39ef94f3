"""Times as charts write them: with any offset, or as vague as a year."""

from __future__ import annotations

from calendar import monthrange
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from math import inf
from typing import Any

from msgspec import Struct

from cds.errors import InputError

DAY = 86_400.0
_LAST_TICK = time(23, 59, 59, 999_000)
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


class Moment(Struct, frozen=True, gc=False):
    """The earliest and latest instants that a time could mean, in seconds since 1970."""

    earliest: float
    latest: float
    text: str

    @property
    def vague(self) -> bool:
        """Known only to the month or year."""
        return self.latest - self.earliest > 2 * DAY


ANY_TIME = Moment(-inf, inf, "")


class Clock:
    """Reads times in a site's zone. With no zone, a day is as the chart wrote it, or in UTC."""

    def __init__(self, zone: tzinfo | None = None) -> None:
        self._converts = zone is not None
        self.zone = zone or UTC

    def read(self, text: Any) -> Moment | None:
        if text is None:
            return None
        try:
            if len(text) > 10 and text[7] == "-":
                try:
                    when = datetime.fromisoformat(text)
                except ValueError:
                    when = datetime.fromisoformat(_without_leap_second(text.upper()))
                seconds = (when if when.tzinfo else when.replace(tzinfo=self.zone)).timestamp()
                return Moment(seconds, seconds, text)
            first, last = days_of(text)
            return Moment(self._start(first), self._end(last), text)
        except (ValueError, TypeError, LookupError, AttributeError):
            if text == "":
                return None
            raise ValueError(f"{str(text)[:40]!r} is not a date") from None

    def evaluation_time(self, text: str) -> datetime:
        """A bare date means the end of that day. A time with no offset is in the site's zone."""
        try:
            at = datetime.fromisoformat(text.strip())
        except ValueError:
            raise InputError(
                f"{text!r} is not a time; write 2024-06-15 or 2024-06-15T12:00:00Z"
            ) from None
        if not 1900 <= at.year <= 9000:
            raise InputError(f"the year {at.year} is out of range")
        if len(text.strip()) <= len("YYYY-MM-DD"):
            at = datetime.combine(at, time(23, 59, 59))
        return at if at.tzinfo else at.replace(tzinfo=self.zone)

    def _start(self, day: date) -> float:
        return datetime(day.year, day.month, day.day, tzinfo=self.zone).timestamp()

    def _end(self, day: date) -> float:
        """A day has 23 or 25 hours when the clocks change."""
        return datetime.combine(day, _LAST_TICK.replace(fold=1), self.zone).timestamp()

    def day(self, moment: Moment | None) -> str | None:
        if moment is None:
            return None
        if self._converts and len(moment.text) > 10:
            return self.date(moment.earliest).isoformat()
        return moment.text[:10] or None

    def date(self, seconds: float) -> date:
        return time_at(seconds, self.zone).date()


def time_at(seconds: float, zone: tzinfo = UTC) -> datetime:
    """By arithmetic: on Windows, the C library refuses times before 1970 and after 3000."""
    return (_EPOCH + timedelta(seconds=seconds)).astimezone(zone)


def _without_leap_second(text: str) -> str:
    """FHIR allows a 60th second, and Python does not."""
    return f"{text[:17]}59{text[19:]}" if text[16:19] == ":60" else text


def days_of(text: str) -> tuple[date, date]:
    """The first and last day of a year, month or day."""
    if len(text) == 4:
        return date.fromisoformat(f"{text}-01-01"), date.fromisoformat(f"{text}-12-31")
    if len(text) == 7:
        first = date.fromisoformat(f"{text}-01")
        return first, first.replace(day=monthrange(first.year, first.month)[1])
    day = date.fromisoformat(text[:10])
    return day, day


def months_before(when: datetime, months: int) -> datetime:
    year, month = divmod(when.year * 12 + when.month - 1 - months, 12)
    try:
        return when.replace(year, month + 1)
    except ValueError:
        return when.replace(year, month + 1, monthrange(year, month + 1)[1])


def completed_years(born: date, today: date) -> int:
    return today.year - born.year - ((today.month, today.day) < (born.month, born.day))
