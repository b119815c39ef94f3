"""Keeps a detail short enough for ten seconds' reading."""

from __future__ import annotations

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple


class Need(IntEnum):
    """How much a line is needed, as the most words that a detail may have with it."""

    USEFUL = 55
    IMPORTANT = 100
    ESSENTIAL = 1_000_000


class Line(NamedTuple):
    need: Need
    text: str | None


def within_limits(lines: Sequence[Line]) -> str:
    """The lines in their order, less those that there is no room for. The most needed go first."""
    kept: dict[int, str] = {}
    words = 0
    for place, (need, text) in sorted(enumerate(lines), key=lambda pair: -pair[1].need):
        length = len(text.split()) if text else 0
        if text and words + length <= need and text not in kept.values():
            kept[place], words = text, words + length
    return "\n\n".join(kept[place] for place in sorted(kept))
