"""Reads a request's body, within the stated limits."""

from __future__ import annotations

import codecs
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from io import BytesIO
from threading import BoundedSemaphore
from typing import IO, TypeVar
from wsgiref.types import WSGIEnvironment

from msgspec import ValidationError
from msgspec.json import Decoder
from werkzeug.exceptions import HTTPException, abort

from cds.errors import InputError
from cds.limits import MAX_BODY_BYTES, MAX_FORM_BYTES, TooLargeError, refuse_dense_json

T = TypeVar("T")
# granian waits for a body without end. A stranger's is read on the side, by a few threads only.
_STRANGERS, _STRANGER_SECONDS = 32, 5
_PLACES = BoundedSemaphore(_STRANGERS)
_SIDE = ThreadPoolExecutor(_STRANGERS, thread_name_prefix="body")


def read_body(environ: WSGIEnvironment) -> bytes:
    """A client's, in one read: Werkzeug's own stream would copy a long chart in small pieces."""
    length = int(environ["CONTENT_LENGTH"]) if environ.get("CONTENT_LENGTH") else None
    if environ.get("HTTP_CONTENT_ENCODING", "identity") != "identity":
        discard_body(environ)
        abort(415, "send the body without a Content-Encoding")
    stream = environ["wsgi.input"]
    if length is not None and length <= MAX_BODY_BYTES:
        body: bytes = stream.read()  # the server stops it at its stated length
        return body
    if length is None and len(body := stream.read(MAX_BODY_BYTES + 1)) <= MAX_BODY_BYTES:
        return body
    discard_body(environ)
    raise TooLargeError(f"the body is larger than {MAX_BODY_BYTES >> 20} MiB")


def receive_form(environ: WSGIEnvironment) -> None:
    """Before `request.form` is used."""
    body = _on_the_side(environ, lambda stream: stream.read(MAX_FORM_BYTES + 1))
    if len(body) > MAX_FORM_BYTES:
        raise TooLargeError(f"the form is larger than {MAX_FORM_BYTES >> 10} KiB")
    environ["wsgi.input"] = BytesIO(body)


def discard_body(environ: WSGIEnvironment) -> None:
    """Many clients read no refusal until they have sent everything."""

    def drain(stream: IO[bytes]) -> bytes:
        for _ in range(4 * MAX_BODY_BYTES >> 20):
            if not stream.read(1 << 20):
                break
        return b""

    if environ["REQUEST_METHOD"] == "POST":
        with suppress(HTTPException):
            _on_the_side(environ, drain)


def _on_the_side(environ: WSGIEnvironment, read: Callable[[IO[bytes]], bytes]) -> bytes:
    if not _PLACES.acquire(blocking=False):
        abort(503, "Too many uploads are under way. Try again in a moment.")
    reading = _SIDE.submit(read, environ["wsgi.input"])
    reading.add_done_callback(lambda _: _PLACES.release())
    try:
        return reading.result(_STRANGER_SECONDS)
    except (OSError, RuntimeError):
        abort(408, "The request did not arrive whole, in time.")


def body_reader(kind: type[T], what: str, first_try: type[T] | None = None) -> Callable[[bytes], T]:
    """`first_try` is a narrower kind, which is quicker to decode when the body fits it."""
    decode = Decoder(kind).decode
    decode_narrow = Decoder(first_try).decode if first_try else None

    def read(body: bytes) -> T:
        refuse_dense_json(body)
        body = body.removeprefix(codecs.BOM_UTF8)
        try:
            if decode_narrow:
                with suppress(ValidationError):
                    return decode_narrow(body)
            return decode(body)
        except UnicodeError:
            raise InputError("the body is not UTF-8") from None
        except ValueError as error:
            raise InputError(f"the body is not {what}: {error}") from None

    return read
