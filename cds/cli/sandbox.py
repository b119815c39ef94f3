"""`cds sandbox`"""

from __future__ import annotations

from pathlib import Path

import click

from cds.analyst.searching import SANDBOXES, find_airway_patients
from cds.cli import options
from cds.cli.charts import SECONDS_A_PATIENT
from cds.cli.output import heading, print_json, warn
from cds.cli.panels import draw_hook_cards
from cds.demo.ehr import LocalService, hook_call
from cds.demo.upload import upload_demo_patients
from cds.errors import InputError, unknown_name
from cds.fhir.addresses import BaseUrl
from cds.fhir.authorities import check_authorities
from cds.fhir.client import FhirError, FhirServer
from cds.jsondata import without_empty
from cds.site import load_site


@click.command("sandbox", epilog="\b\n" + "\n".join(f"{k}: {v}" for k, v in SANDBOXES.items()))
@click.argument("server")
@click.option("--limit", type=click.IntRange(1, 200), default=5, show_default=True)
@options.patient_option("patients", multiple=True, help="Skip the search.")
@click.option("--upload", is_flag=True, help="First write the demo patients to the server.")
@options.token_option
@options.at_option
@options.config_option
@options.json_option
def command(
    server: str,
    limit: int,
    patients: tuple[str, ...],
    upload: bool,
    token: str | None,
    at: str | None,
    config: Path | None,
    as_json: bool,
) -> None:
    """Find patients with asthma, COPD or wheeze on SERVER, call the hook, and print the cards.

    SERVER is a FHIR R4 base URL or a name below. Without --upload it is only read.
    """
    base, site = _base(server, token), load_site(config)
    check_authorities()
    when = options.evaluation_time(at, site)
    try:
        uploaded = upload_demo_patients(base, token, when) if upload else []
        source = FhirServer(base, token, SECONDS_A_PATIENT)
        found = patients or uploaded or find_airway_patients(source, site.assessor.mappings, limit)
    except FhirError as error:
        hint = (
            "; if it cannot search Conditions by code, use --patient" if error.status == 400 else ""
        )
        raise InputError(f"{base}: {error}{hint}") from None
    if not found:
        warn(f"{base} has no patient with asthma, COPD or wheeze. --upload adds the demo patients.")
    access = without_empty(
        fhirServer=str(base), fhirAuthorization=token and {"access_token": token}
    )
    service, refused = LocalService(when, config, base), 0
    for patient_id in found:
        try:
            cards = service.cards(hook_call(patient_id) | access)
        except InputError as error:
            refused += 1
            warn(f"Patient {patient_id}: {error}")
            continue
        if as_json:
            print_json({"patient": patient_id, "cards": cards})
        else:
            heading(f"\nPatient {patient_id}")
            draw_hook_cards(cards)
    if found and refused == len(found):
        raise InputError(f"{base}: no patient could be scored")


def _base(server: str, token: str | None) -> BaseUrl:
    if server in SANDBOXES:
        if token:
            raise InputError(f"{server} is public and needs no token; unset CDS_FHIR_TOKEN")
        return BaseUrl(SANDBOXES[server])
    try:
        return BaseUrl(server)
    except ValueError as error:
        problem = str(error) if "/" in server else unknown_name("sandbox", server, SANDBOXES)
        raise InputError(problem) from None
