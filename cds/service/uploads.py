"""Receives request bodies, so that no sender can take a worker's threads or its memory."""

from __future__ import annotations

import gc
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from io import BytesIO
from queue import Empty, SimpleQueue
from time import monotonic
from typing import Any
from wsgiref.types import WSGIEnvironment

from werkzeug.exceptions import HTTPException, abort

from cds.limits import MAX_BODY_BYTES, MAX_FORM_BYTES, TooLargeError
from cds.service.room import Room

UPLOADS_PER_CLIENT = 64
_SECONDS, _BYTES_A_SECOND = 5, 1 << 20  # the time that a body gets
_SMALL_BYTES = 512 << 10  # such a body never waits for memory
_GUESSES = (_SMALL_BYTES, 4 << 20, MAX_BODY_BYTES)  # at the size of a body that states none
_LARGE_WAIT_SECONDS = 30
_COLLECTED_BYTES = 8 << 20


class Uploads:
    """The bodies that one sender has under way."""

    def __init__(self, places: int, most_waiting: int) -> None:
        self._places = Room(places, most_waiting=most_waiting, seconds=2)
        self.bytes = _memory(MAX_BODY_BYTES)

    def read(self, environ: WSGIEnvironment, most: int) -> bytes:
        """In one read: Werkzeug's own stream would copy a long chart in small pieces."""
        size = _bytes_to_read(environ, most)
        with self._places.taken():
            body = _read(environ["wsgi.input"], size, _SECONDS + size / _BYTES_A_SECOND)
        if len(body) < size and environ.get("CONTENT_LENGTH"):  # a cut form could turn 280 into 2
            abort(400, "The request was cut short.")
        return body

    def discard(self, environ: WSGIEnvironment) -> None:
        """Many clients read no refusal until they have sent everything."""
        if environ["REQUEST_METHOD"] != "POST":
            return
        stream, end = environ["wsgi.input"], monotonic() + _SECONDS
        left = _bytes_to_read(environ, 4 * MAX_BODY_BYTES)
        with suppress(HTTPException), self._places.taken():
            while left and (piece := _read(stream, min(left, 1 << 20), end - monotonic())):
                left -= len(piece)


def _read(stream: Any, size: int, seconds: float) -> bytes:
    """granian's `read` waits without end, and giving it up from another thread hangs the worker.

    The read that it has for gevent can be cancelled.
    """
    arrived = SimpleQueue[bytes]()
    with suppress(OSError, RuntimeError):
        if not hasattr(stream, "_read_cb"):
            return bytes(stream.read(size))
        cancel = stream._read_cb(size, arrived.put)
        try:
            return arrived.get(timeout=max(seconds, 0))
        except Empty:
            cancel()
    abort(408, "The request did not arrive whole, in time.")


def _memory(size: int) -> Room:
    return Room(size, most_waiting=UPLOADS_PER_CLIENT, seconds=_LARGE_WAIT_SECONDS)


_STRANGERS = Uploads(32, most_waiting=0)
_DECODED = _memory(MAX_BODY_BYTES)  # a body takes several times its size once it is decoded


@cache
def _uploads_of(issuer: str) -> Uploads:
    return Uploads(UPLOADS_PER_CLIENT, most_waiting=1024)


@contextmanager
def received_body(environ: WSGIEnvironment, issuer: str) -> Iterator[bytes]:
    """A trusted client's body. A large one counts against the worker's memory inside the block."""
    uploads = _uploads_of(issuer)
    if environ.get("HTTP_CONTENT_ENCODING", "identity") != "identity":
        uploads.discard(environ)
        abort(415, "send the body without a Content-Encoding")
    stated = int(environ.get("CONTENT_LENGTH") or 0)
    with ExitStack() as held:
        body, sizes = b"", (stated,) if stated else _GUESSES
        for size in sizes if stated <= MAX_BODY_BYTES else ():
            held.close()
            # While it arrives it takes only its sender's room, so a slow one delays no other's.
            if size > _SMALL_BYTES:
                held.enter_context(uploads.bytes.taken(size))
            if len(body := body + uploads.read(environ, size + 1 - len(body))) <= size:
                break
        if max(stated, len(body)) > MAX_BODY_BYTES:
            uploads.discard(environ)
            raise TooLargeError(f"the body is larger than {MAX_BODY_BYTES >> 20} MiB")
        if len(body) > _SMALL_BYTES:
            held.enter_context(_DECODED.taken(len(body)))
        if len(body) > _COLLECTED_BYTES:
            held.callback(gc.collect)  # an error's traceback would hold the chart in a cycle
        yield body


def receive_form(environ: WSGIEnvironment) -> None:
    """Reads a form's body within the limits. Call it before `request.form` is used."""
    body = _STRANGERS.read(environ, MAX_FORM_BYTES + 1)
    if len(body) > MAX_FORM_BYTES:
        raise TooLargeError(f"the form is larger than {MAX_FORM_BYTES >> 10} KiB")
    environ["wsgi.input"] = BytesIO(body)


def discard_body(environ: WSGIEnvironment) -> None:
    """Reads and drops the body of a caller who was not identified."""
    _STRANGERS.discard(environ)


def _bytes_to_read(environ: WSGIEnvironment, most: int) -> int:
    """WSGI lets a server block on a read past the stated length, and Werkzeug's does."""
    if length := environ.get("CONTENT_LENGTH"):
        return max(0, min(int(length), most))
    is_http_1 = environ.get("SERVER_PROTOCOL", "").startswith("HTTP/1")
    return 0 if is_http_1 and "HTTP_TRANSFER_ENCODING" not in environ else most
