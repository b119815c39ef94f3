"""`cds backup`"""

from __future__ import annotations

from pathlib import Path

import click

from cds.cli import options
from cds.cli.stored import opened_store
from cds.errors import InputError
from cds.population.scratch import orderly_exit, whole_or_nothing
from cds.store.backup import copy_store
from cds.text import printable
from cds.wording import counted


@click.command("backup")
@click.argument("file", type=Path)
@options.config_option
def command(file: Path, config: Path | None) -> None:
    """Copy a SQLite store, whole, to a new file. The service may be running."""
    with opened_store(config, upgrade=False) as store:
        if not (own := store.database.file):
            raise InputError("database: only a SQLite file is copied; for PostgreSQL, use pg_dump")
        if not store.database.has_table("cards"):
            raise InputError(f"database: there is no store at {own}")
        if file.exists():
            raise InputError(f"{file}: it exists already, and is never replaced; name a new file")
        with orderly_exit(), whole_or_nothing([file]) as drafts:
            count = copy_store(store.database, drafts[file])
    click.echo(printable(f"Copied the store, with {counted(count, 'card')}, to {file}."))
