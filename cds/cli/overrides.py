"""`cds overrides`"""

from __future__ import annotations

from pathlib import Path
from time import time

import click
from msgspec.json import decode

from cds.cli import options
from cds.cli.output import heading, paragraph, print_json
from cds.cli.stored import opened_store, when
from cds.errors import InputError
from cds.jsondata import Json, without_empty
from cds.store.feedback import OVERRIDE_LASTS, Override


@click.command("overrides")
@options.patient_option(help="Only this patient's.")
@click.option("--user", metavar="TYPE/ID", help="Only this user's.")
@click.option("--lift", metavar="CARD", help="End the override of the card with this uuid.")
@options.config_option
@options.json_option
def command(
    patient: str | None, user: str | None, lift: str | None, config: Path | None, as_json: bool
) -> None:
    """List the overrides that are hiding cards, or lift one."""
    with opened_store(config) as store:
        found = store.feedback.in_force(
            0 if lift else time(),
            card_id=lift and lift.casefold(),
            patient=patient,
            user_id=user,
        )
        if lift is not None:
            if not found:
                raise InputError(f"--lift: no override of the card {lift!r} is in force")
            store.feedback.lift(found[0])
    for each in map(_account, found):
        if as_json:
            print_json(each)
            continue
        heading(f"{each['card']}  patient {each['patient']}  {each['user']}  {each['topic']}")
        end = f"while {each['visit']} lasts" if "visit" in each else f"until {each['until']}"
        remarks = ["Lifted" if lift else f"Hidden {end}", each.get("reason"), each.get("comment")]
        paragraph("; ".join(filter(None, remarks)), "  ")
    if not found and not as_json:
        click.echo("No override is in force.")


def _account(override: Override) -> Json:
    return without_empty(
        card=override.card_id,
        client=override.client,
        server=override.server,
        patient=override.patient,
        user=override.user_id,
        topic=override.topic,
        visit=override.visit,
        since=when(override.effective_at),
        until=when(override.effective_at + OVERRIDE_LASTS),
        reason=override.reason,
        comment=decode(override.details).get("comment"),
    )
