"""Work that the caller need not wait for."""

from __future__ import annotations

from collections.abc import Callable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

_KEY = "cds.afterwards"
Task = Callable[[], object]


def afterwards(environ: WSGIEnvironment, task: Task) -> None:
    """Once the response is on its way or, under any server but ours, now."""
    if _KEY in environ:
        environ[_KEY].append(task)
    else:
        task()


class _Body(list[bytes]):
    """granian sends a list in one step. It never calls `close` on one, but then lets go of it."""

    __slots__ = ("tasks",)
    tasks: list[Task]

    def __del__(self) -> None:
        for task in self.tasks:
            task()


def for_granian(app: WSGIApplication) -> WSGIApplication:
    def answer(environ: WSGIEnvironment, start_response: StartResponse) -> list[bytes]:
        body = _Body()
        body.tasks = environ[_KEY] = []
        pieces = app(environ, start_response)
        try:
            body += pieces
        finally:
            getattr(pieces, "close", bool)()
        return body

    return answer
