"""Text on its way in, from bytes, and on its way out, to a terminal or a card."""

from __future__ import annotations

import codecs
import re

UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_SPECIAL = re.compile(r"[\\`*_\[\]#|~$<>&]|://|www\.|@|[\x00-\x1f\x7f-\x9f\u2028-\u202e]", re.I)
_JOINER = "\u2060"  # invisible; it stops an address from becoming a link
_REPLACEMENTS = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}


def text_of(data: bytes, *, or_utf16: bool = False) -> str:
    """UTF-8, with or without a byte-order mark. Anything else raises a UnicodeError that names it.

    `or_utf16` is for the files that Windows programs save as "Unicode text".
    """
    is_utf16 = data.startswith(UTF16_MARKS)
    if is_utf16 and not or_utf16:
        raise UnicodeError("it is UTF-16, not UTF-8")
    try:
        return data.decode("utf-16" if is_utf16 else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise UnicodeError(f"it is not UTF-8 text, at line {line}") from None


def utf8_of(data: bytes) -> bytes:
    """Checked as by `text_of`, for the JSON decoder, which does not check the text that it skips.

    Given text, the decoder would first encode it again, and that doubles its time.
    """
    if not data.isascii():
        text_of(data)
    return data.removeprefix(codecs.BOM_UTF8)


def printable(text: str) -> str:
    """Keep a chart's text from steering the terminal."""
    return "".join(c if c.isprintable() or c == "\n" else "\ufffd" for c in text)


def markdown(text: str) -> str:
    """Escape text that will stand inside a line of Markdown."""
    return _SPECIAL.sub(_escape, text)


def _escape(found: re.Match[str]) -> str:
    text = found[0]
    if text in _REPLACEMENTS:
        return _REPLACEMENTS[text]
    if len(text) > 1 or text == "@":
        return text[:-1] + _JOINER + text[-1]
    return f"\\{text}" if text.isprintable() else " "
