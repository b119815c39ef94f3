"""Plain output, light enough for the commands that must start quickly."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from shutil import get_terminal_size
from textwrap import fill

import click
from msgspec.json import encode

from cds.text import printable

_WIDEST = 100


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
    hang = " " * len(first)
    room = max(width(), len(first) + 30)
    options = {"break_long_words": False, "break_on_hyphens": False}
    wrapped = fill(text or "\0", room, initial_indent=first, subsequent_indent=hang, **options)  # type: ignore[arg-type]
    click.echo(printable(wrapped.rstrip("\0 ")))


def table(rows: Iterable[Sequence[str]], indent: str = "  ") -> None:
    """Aligned columns. The last one wraps."""
    rows = list(rows)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for *cells, last in rows:
        paragraph(
            last, indent + "".join(f"{c:<{w}}  " for c, w in zip(cells, widths, strict=False))
        )
