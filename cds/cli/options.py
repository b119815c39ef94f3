"""Options that several commands share."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from cds.cli.output import warn
from cds.errors import InputError

if TYPE_CHECKING:
    from cds.fhir.addresses import BaseUrl
    from cds.site import Site
    from cds.store.answers import KeptAnswers


def base_url(text: str) -> BaseUrl:
    from cds.fhir.addresses import BaseUrl  # `cds calc` shares this module and must start quickly

    return BaseUrl(text)


def patient_id(text: str) -> str:
    """An id may be pasted as a reference."""
    return text.strip().removeprefix("Patient/")


def evaluation_time(text: str | None, site: Site, option: str = "--at") -> datetime:
    if text is None:
        return datetime.now(UTC).replace(microsecond=0)
    try:
        return site.assessor.clock.evaluation_time(text)
    except InputError as error:
        raise InputError(f"{option}: {error}") from None


def stored_answers(
    config: Path | None,
    site: Site,
    client: str | None,
    server: str | None,
    only: Sequence[str] = (),
) -> dict[str, KeptAnswers]:
    if not config:
        return {}
    from cds.cli.kept import kept_answers  # the store is slow to import

    return kept_answers(config, site, client, server, only)


def warn_of_mistakes(site: Site) -> None:
    """A faulty rule from another package does not stop the others."""
    for rule_id, mistake in site.assessor.mistakes.items():
        warn(f"{rule_id}: {mistake}. It will not be applied, and cards will say so.")


at_option = click.option(
    "--at", metavar="TIME", help="The evaluation time; nothing later is used.  [default: now]"
)
config_option = click.option(
    "--config", type=Path, metavar="FILE", help="The site's configuration, in YAML."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, one line a result.")
paths_argument = click.argument("paths", nargs=-1, type=Path, metavar="[FILE]...")
fhir_option = click.option(
    "--fhir", type=base_url, metavar="URL", help="A FHIR R4 server's base URL."
)
token_option = click.option(
    "--token", envvar="CDS_FHIR_TOKEN", show_envvar=True, help="A bearer token for that server."
)
patient_option = partial(click.option, "--patient", type=patient_id, metavar="ID")
port_option = click.option("--port", type=click.IntRange(1, 65535), default=8000, show_default=True)
client_option = click.option(
    "--client",
    metavar="ISSUER",
    help="Only the store's records from this client, or ISSUER#TENANT.",
)
server_option = click.option(
    "--server", metavar="URL", help="Only the store's records from this FHIR server."
)
