"""Logs, one JSON object a line. Nothing from a chart, a token or a URL may be passed in."""

from __future__ import annotations

import logging
import re
import traceback
from datetime import UTC, datetime
from hashlib import sha256
from typing import Any

from msgspec.json import encode

from cds.service.sink import sink

_UUID = re.compile(r"[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}")


def _line(level: str, event: str, fields: dict[str, object]) -> str:
    return encode({"time": datetime.now(UTC), "level": level, "event": event, **fields}).decode()


class Log:
    """Each call writes a line, so it skips the logging module's costly search for the caller."""

    def __init__(self) -> None:
        self.everything = False  # a command that runs the service for itself wants only errors

    def info(self, event: str, **fields: object) -> None:
        if self.everything:
            sink.write(_line("info", event, fields) + "\n")

    def error(self, event: str, **fields: object) -> None:
        sink.write(_line("error", event, fields) + "\n")
        sink.flush()


log = Log()


def loggable(hook_instance: str) -> str:
    """Anything but a UUID could be patient data, so only its digest is logged."""
    if _UUID.fullmatch(hook_instance):
        return hook_instance
    return "sha256:" + sha256(hook_instance.encode()).hexdigest()[:16]


def where(error: BaseException) -> dict[str, object]:
    """An exception without its message, which may quote a chart."""
    frames = traceback.extract_tb(error.__traceback__)[-8:]
    return {"error": type(error).__name__, "frames": [f"{f.filename}:{f.lineno}" for f in frames]}


class LibraryFormatter(logging.Formatter):
    """Only the server's own messages are kept. Other libraries quote URLs and values."""

    def format(self, record: logging.LogRecord) -> str:
        error = record.exc_info[1] if record.exc_info else None
        own = record.name.partition(".")[0] == "_granian"
        event = record.getMessage().partition("\n")[0] if own else record.name
        return _line(record.levelname.lower(), event, where(error) if error else {})


def _is_news(record: logging.LogRecord) -> bool:
    """granian finds our number of threads high. They are there to wait for FHIR servers."""
    return not str(record.msg).startswith("Configuration allows spawning")


LIBRARY_LOGGING: dict[str, Any] = {
    "formatters": {"json": {"()": LibraryFormatter}},
    "handlers": {
        "console": {
            "class": "logging.StreamHandler",
            "stream": "ext://cds.service.sink.sink",
            "formatter": "json",
            "filters": [_is_news],
        }
    },
    "loggers": {},
    "root": {"handlers": ["console"], "level": "WARNING"},
}
