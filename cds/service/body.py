"""Decodes a request's body."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from msgspec import ValidationError
from msgspec.json import Decoder

from cds.errors import InputError
from cds.limits import refuse_dense_json
from cds.text import utf8_of

T = TypeVar("T")


def body_reader(kind: type[T], what: str, first_try: type[T] | None = None) -> Callable[[bytes], T]:
    """`first_try` is a narrower kind, which is quicker to decode when the body fits it."""
    decode = Decoder(kind).decode
    decode_narrow = Decoder(first_try).decode if first_try else None

    def read(body: bytes) -> T:
        refuse_dense_json(body)
        try:
            text = utf8_of(body)
            if decode_narrow:
                with suppress(ValidationError):
                    return decode_narrow(text)
            return decode(text)
        except UnicodeError:
            raise InputError("the body is not UTF-8") from None
        except ValueError as error:
            raise InputError(f"the body is not {what}: {error}") from None

    return read
