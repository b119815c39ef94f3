"""Cuts an export's files into pieces of whole lines, and reads those pieces."""

from __future__ import annotations

import gzip
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from io import BufferedIOBase
from math import inf
from pathlib import Path

from msgspec import Struct, json

from cds.chart.files.documents import GZIP
from cds.chart.resources import UNREADABLE
from cds.errors import InputError
from cds.limits import MAX_BODY_BYTES
from cds.population import spill
from cds.text import UTF16_MARKS, text_of

_BLOCK = 1 << 20
_GZIP_RATIO = 10  # about how much NDJSON shrinks; it only sizes the tasks


class DamagedFileError(Exception):
    """The rest of a file is lost."""


class Piece(Struct, frozen=True):
    file: Path  # as the user knows it
    path: Path  # where the bytes are
    weight: int  # bytes of the user's file, for progress
    place: int = 0  # its order within the file
    start: int = 0
    end: float = inf
    gzipped: bool = False
    temporary: bool = False
    damage: str | None = None  # what was wrong with the file after this piece


def plan(files: Sequence[Path], folder: Path, workers: int) -> Iterator[list[Piece]]:
    """The pieces for each task. It is lazy, so unpacking keeps only just ahead of the workers."""
    fair_share = sum(file.stat().st_size for file in files) / (2 * workers)
    task: list[Piece] = []
    held = 0
    for file in files:
        for piece in _cut(file, folder, fair_share if workers > 1 else inf):
            task.append(piece)
            held += piece.weight * (_GZIP_RATIO if piece.gzipped else 1)
            if held >= spill.BATCH_BYTES or piece.temporary:
                yield task
                task, held = [], 0
    if task:
        yield task


def _cut(file: Path, folder: Path, fair_share: float) -> Iterator[Piece]:
    size, path = file.stat().st_size, file.absolute()
    with file.open("rb") as stream:
        gzipped = stream.read(2) == GZIP
        if _may_be_document(file) and size <= MAX_BODY_BYTES:
            yield Piece(file, path, size, gzipped=gzipped)
        elif not gzipped:
            start = 0
            while start < size:
                stream.seek(start + spill.BATCH_BYTES)
                rest_of_line = len(stream.readline(MAX_BODY_BYTES + 1))
                _check_length(rest_of_line, file)
                end = min(size, start + spill.BATCH_BYTES + rest_of_line)
                yield Piece(file, path, end - start, start, start, end)
                start = end
        elif size > max(fair_share, spill.BATCH_BYTES / _GZIP_RATIO):
            stream.seek(0)
            yield from _unpack(file, stream, folder)
        else:
            yield Piece(file, path, size, gzipped=True)


def _unpack(file: Path, packed: BufferedIOBase, folder: Path) -> Iterator[Piece]:
    """Gzip can only be read from its start, so one reader hands it out to all the workers."""
    held: list[bytes] = []
    place = done = 0

    def piece(damage: str | None = None) -> Piece:
        path = spill.write_private(folder, held).absolute()
        return Piece(file, path, packed.tell() - done, place, temporary=True, damage=damage)

    try:
        for block in _blocks(gzip.GzipFile(fileobj=packed), file):
            held.append(block)
            if sum(map(len, held)) >= spill.BATCH_BYTES:
                yield piece()
                held, place, done = [], place + 1, packed.tell()
    except DamagedFileError as error:
        yield piece(str(error))
    else:
        yield piece()


def read(piece: Piece) -> Iterator[bytes]:
    """Blocks of whole lines. Raises DamagedFileError after the last that can be read."""
    with gzip.open(piece.path) if piece.gzipped else piece.path.open("rb") as stream:
        if piece.start:
            stream.seek(piece.start)
        blocks = _blocks(stream, piece.file, piece.end - piece.start)
        if _may_be_document(piece.file) and piece.end == inf and not piece.temporary:
            blocks = _document_on_one_line(blocks)
        for block in blocks:
            if block.startswith(UTF16_MARKS):
                raise InputError(f"{piece.file}: it is UTF-16; save it as UTF-8, as NDJSON must be")
            yield block
    if piece.damage:
        raise DamagedFileError(piece.damage)


def _may_be_document(file: Path) -> bool:
    return file.name.casefold().removesuffix(".gz").endswith(".json")


def _document_on_one_line(blocks: Iterator[bytes]) -> Iterator[bytes]:
    """A .json file holds either one document, perhaps indented, or NDJSON."""
    text = bytearray()
    for block in blocks:
        text += block
        if len(text) > MAX_BODY_BYTES:
            break
    whole = bytes(text)
    with suppress(*UNREADABLE):
        whole = json.format(text_of(whole), indent=-1).encode() + b"\n"
    yield whole
    yield from blocks


def _blocks(stream: BufferedIOBase, file: Path, left: float = inf) -> Iterator[bytes]:
    rest = bytearray()
    try:
        # read1 gives what precedes any damage, where read would lose it.
        while left and (data := stream.read1(int(min(_BLOCK, left)))):
            left -= len(data)
            cut = data.rfind(b"\n") + 1
            if cut:
                yield b"".join((rest, memoryview(data)[:cut]))
                rest.clear()
            rest += data[cut:]
            _check_length(len(rest), file)
    except EOFError:
        raise DamagedFileError("the gzip file is cut short") from None
    except (gzip.BadGzipFile, zlib.error):
        raise DamagedFileError("the gzip file is damaged") from None
    if rest:
        yield bytes(rest)


def _check_length(line_length: int, file: Path) -> None:
    if line_length > MAX_BODY_BYTES:
        limit = f"{MAX_BODY_BYTES >> 20} MiB"
        raise InputError(f"{file}: a line is longer than {limit}; NDJSON has one resource a line")
