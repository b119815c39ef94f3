"""`cds instruments`"""

from __future__ import annotations

import click

from cds.cli.options import json_option
from cds.cli.output import heading, paragraph, print_json, table
from cds.instruments import all_instruments, find_instrument
from cds.scoring import Instrument
from cds.scoring.description import describe


@click.command("instruments")
@click.argument("instrument_id", metavar="[ID]", required=False)
@json_option
def command(instrument_id: str | None, as_json: bool) -> None:
    """List the instruments, or give one's population, inputs, bands, evidence and limits."""
    chosen = [find_instrument(instrument_id)] if instrument_id else list(all_instruments().values())
    if as_json:
        for instrument in chosen:
            print_json(describe(instrument))
    elif instrument_id:
        _print_one(chosen[0])
    else:
        table([(e.id, e.topic.label, e.title + " *" * bool(e.caveat)) for e in chosen], indent="")
        click.echo()
        paragraph(
            "* Some figures are reconstructed, secondary or unconfirmed: see `cds instruments ID`."
        )


def _print_one(instrument: Instrument) -> None:
    about = describe(instrument)
    heading(f"{instrument.name}: {instrument.title}")
    paragraph(instrument.population)
    if instrument.outcome:
        paragraph(f"Outcome: {instrument.outcome}.")
    heading("\nInputs")
    table(
        (each["id"], "; ".join(filter(None, [each["accepts"], each.get("points"), need])))
        for each in about["inputs"]
        for need in ["required" if each.get("required") else None]
    )
    if instrument.settings:
        heading("\nSettings")
        table((each.id, f"{each.accepts}; default {each.default}") for each in instrument.settings)
    heading("\nBands")
    table((b["id"], b.get("scores", ""), b.get("risk", ""), b["advice"]) for b in about["bands"])
    heading("\nEvidence")
    for text in filter(
        None, [instrument.citation, instrument.url, instrument.limits, instrument.caveat]
    ):
        paragraph(text, "  ")
