"""The answers that the service has kept, for the commands that score charts."""

from __future__ import annotations

from collections.abc import Collection
from pathlib import Path

from cds.cli.output import warn
from cds.cli.stored import chosen, listed, opened_store
from cds.errors import InputError
from cds.site import Site
from cds.store.answers import KeptAnswers
from cds.store.keys import ChartKey, Source, are_several, server_key


def kept_answers(
    config: Path, site: Site, client: str | None, server: str | None, only: Collection[str] = ()
) -> dict[str, KeptAnswers]:
    """By patient id. `server` is where the charts are from, if that is known."""
    with opened_store(config, upgrade=False) as store:
        patients = store.answers.patients() if store.database.has_table("responses") else {}
        sources = chosen(patients, client, server)
        sources = [each for each in sources if each[1] or _may_be_on(server, each, site)]
        if client and patients and all(each != client for each, _ in patients):
            raise InputError(f"--client: the store has answers only from:\n{listed(patients)}")
        if are_several(sources):
            warn(
                "The store's answers are left out, since an id may be a different patient at each "
                f"of these. Say which these charts are from:\n{listed(sources)}"
            )
            return {}
        ids = {patient for each in sources for patient in patients[each]}
        owner, on = max(sources, default=("", ""))  # a named server, if there is one
        with_unnamed = (owner, "") in sources
        return {
            each: store.answers.of(ChartKey(owner, on, each, sole_server=with_unnamed))
            for each in (ids.intersection(only) if only else ids)
        }


def _may_be_on(server: str | None, unnamed: Source, site: Site) -> bool:
    """As for a card: a call that named no server meant its client's only one."""
    issuer = unnamed[0].partition("#")[0]
    own = {
        url for each in site.config.clients if each.issuer == issuer for url in each.fhir_servers
    }
    return not server or own <= {server_key(server)}
