"""Plain output, light enough for the commands that must start quickly."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from shutil import get_terminal_size
from textwrap import fill

import click
from msgspec.json import encode

from cds.text import printable

_NARROWEST, _WIDEST = 30, 100


def width() -> int:
    return min(get_terminal_size((_WIDEST, 24)).columns, _WIDEST)


def print_json(content: object) -> None:
    click.echo(encode(content))


def heading(text: str) -> None:
    click.secho(printable(text), bold=True)


def warn(text: str) -> None:
    click.secho(printable(text), fg="yellow", err=True)


def paragraph(text: str, first: str = "") -> None:
    """Wrapped text, which hangs from `first`."""
    wrapped = fill(
        text,
        max(width(), len(first) + _NARROWEST),
        initial_indent=first,
        subsequent_indent=" " * len(first),
        break_long_words=False,
        break_on_hyphens=False,
    )
    click.echo(printable(wrapped or first.rstrip()))


def table(rows: Iterable[Sequence[str]], indent: str = "  ") -> None:
    """Aligned columns. The last one wraps."""
    rows = list(rows)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for *cells, last in rows:
        padded = (cell.ljust(room + 2) for cell, room in zip(cells, widths, strict=False))
        paragraph(last, indent + "".join(padded))
