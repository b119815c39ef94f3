"""The escaping that keeps a chart's text as text."""

from __future__ import annotations

import re

_SPECIAL = re.compile(r"[\\`*_\[\]#|~$<>&]|://|www\.|@|[\x00-\x1f\x7f-\x9f\u2028-\u202e]", re.I)
_JOINER = "\u2060"  # invisible; it stops an address from becoming a link
_REPLACEMENTS = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}


def _escape(found: re.Match[str]) -> str:
    text = found[0]
    if text in _REPLACEMENTS:
        return _REPLACEMENTS[text]
    if len(text) > 1 or text == "@":
        return text[:-1] + _JOINER + text[-1]
    return f"\\{text}" if text.isprintable() else " "


def markdown(text: str) -> str:
    """Escape text that will stand inside a line of Markdown."""
    return _SPECIAL.sub(_escape, text)
