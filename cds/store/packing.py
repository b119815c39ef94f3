"""Compresses the JSON documents of one record together, since they repeat each other."""

from __future__ import annotations

import zlib
from collections.abc import Iterable
from pathlib import Path

from cds.text import text_of

# Phrases that many records hold. Stored records cannot be read without these very bytes.
_COMMON = Path(__file__).with_name("common.txt").read_bytes()
_PRIMED = zlib.compressobj(3, zdict=_COMMON)


def pack(documents: Iterable[str]) -> bytes:
    """Each is compact JSON, and so has no line break."""
    packer = _PRIMED.copy()
    return packer.compress("\n".join(documents).encode()) + packer.flush()


def unpack(packed: bytes) -> list[str]:
    return text_of(zlib.decompressobj(zdict=_COMMON).decompress(packed)).split("\n")
