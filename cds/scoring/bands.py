"""The bands that an instrument sorts patients into."""

from enum import IntEnum

from msgspec import Struct


class Urgency(IntEnum):
    """Compares bands across instruments. From ACT upward, a band makes its card a warning."""

    ROUTINE = 0
    WATCH = 1
    ACT = 2
    ACT_EARLY = 3


class Band(Struct, frozen=True, kw_only=True):
    id: str
    label: str
    urgency: Urgency
    action: str  # a few words, for a summary
    advice: str  # the action in full
    orders: tuple[str, ...] = ()  # keys of `orders` in the mappings


NO_BAND = Band(id="", label="", urgency=Urgency.ROUTINE, action="", advice="")
