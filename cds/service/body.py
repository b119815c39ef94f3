"""Reads a request's body, within the stated limits."""

from __future__ import annotations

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
from cds.text import text_of

T = TypeVar("T")
# granian waits for a body without end. A stranger's is read on the side, by a few threads only.
_STRANGERS, _STRANGER_SECONDS = 32, 5
_PLACES = BoundedSemaphore(_STRANGERS)
_SIDE = ThreadPoolExecutor(_STRANGERS, thread_name_prefix="body")


def read_body(environ: WSGIEnvironment) -> bytes:
    """A client's, in one read: Werkzeug's own stream would copy a long chart in small pieces."""
    if environ.get("HTTP_CONTENT_ENCODING", "identity") != "identity":
        discard_body(environ)
        abort(415, "send the body without a Content-Encoding")
    stated = int(environ.get("CONTENT_LENGTH") or 0)
    body: bytes = b""
    if stated <= MAX_BODY_BYTES:
        body = environ["wsgi.input"].read(_bytes_to_read(environ, MAX_BODY_BYTES + 1))
    if max(stated, len(body)) > MAX_BODY_BYTES:
        discard_body(environ)
        raise TooLargeError(f"the body is larger than {MAX_BODY_BYTES >> 20} MiB")
    return body


def _bytes_to_read(environ: WSGIEnvironment, most: int) -> int:
    """WSGI lets a server block on a read past the stated length, and Werkzeug's does."""
    if length := environ.get("CONTENT_LENGTH"):
        return max(0, min(int(length), most))
    is_http_1 = environ.get("SERVER_PROTOCOL", "").startswith("HTTP/1")
    return 0 if is_http_1 and "HTTP_TRANSFER_ENCODING" not in environ else most


def receive_form(environ: WSGIEnvironment) -> None:
    """Before `request.form` is used."""
    body = _on_the_side(
        environ, lambda stream: stream.read(_bytes_to_read(environ, MAX_FORM_BYTES + 1))
    )
    if len(body) > MAX_FORM_BYTES:
        raise TooLargeError(f"the form is larger than {MAX_FORM_BYTES >> 10} KiB")
    environ["wsgi.input"] = BytesIO(body)


def discard_body(environ: WSGIEnvironment) -> None:
    """Many clients read no refusal until they have sent everything."""

    def drain(stream: IO[bytes]) -> bytes:
        left = _bytes_to_read(environ, 4 * MAX_BODY_BYTES)
        while left and (piece := stream.read(min(left, 1 << 20))):
            left -= len(piece)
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
        try:
            text = text_of(body)
            if decode_narrow:
                with suppress(ValidationError):
                    return decode_narrow(text)
            return decode(text)
        except UnicodeError:
            raise InputError("the body is not UTF-8") from None
        except ValueError as error:
            raise InputError(f"the body is not {what}: {error}") from None

    return read
