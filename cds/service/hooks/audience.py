"""Whether this call's user and visit are among those that a site shows a routine topic to."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from urllib.parse import quote

from cds.chart.datatypes import read_concepts, read_reference
from cds.chart.pool import Pool
from cds.chart.resources import UNREADABLE, Resource
from cds.fhir.client import FhirError, FhirServer
from cds.history.visits import Visit
from cds.scoring import Topic
from cds.service.logs import log
from cds.site.config import NO_VISIT, Audience


class Viewer:
    """A user or a visit that cannot be told gets the card, since nobody notices a missing one."""

    def __init__(
        self,
        show_to: Mapping[str, Audience],
        user: str,
        visit: Visit | None,
        server: FhirServer | str,
    ) -> None:
        self._show_to, self._visit, self._server = show_to, visit, server
        self._user = "/".join(user.split("/")[-2:])  # an EHR may give it as a URL

    def why_not_shown(self, topic: Topic) -> str:
        audience = self._show_to.get(topic.id)
        if not audience:
            return ""
        if audience.visits and (kinds := self._kinds()) and kinds.isdisjoint(audience.visits):
            return "the site shows it only in other kinds of visit"
        if self._user in audience.users or not (audience.users or audience.specialties):
            return ""
        if audience.specialties:
            own = self._specialties
            if own is None or not own.isdisjoint(audience.specialties):
                return ""
        return "the site shows it only to other users"

    def _kinds(self) -> set[str] | None:
        if not (visit := self._visit):
            return {NO_VISIT}
        settings = [each.setting for each in (*visit.encounters[:1], *visit.present)]
        return None if None in settings else {each.kind for each in settings if each}

    @cached_property
    def _specialties(self) -> set[str] | None:
        """Each code, alone and as system|code."""
        try:
            concepts = [each for role in self._roles() for each in read_concepts(role.specialty)]
        except (FhirError, *UNREADABLE) as error:
            cause = str(error) if isinstance(error, FhirError) else "it could not be read"
            log.error("the user's specialty is not known, so the topic is shown", cause=cause)
            return None
        codings = (coding for each in concepts for coding in each.coding or ())
        return {form for c in codings for form in (str(c.code), f"{c.system}|{c.code}")}

    def _roles(self) -> list[Resource]:
        if isinstance(self._server, str):
            raise FhirError(self._server)
        kind, _, own_id = self._user.rpartition("/")
        pool, escaped = Pool(), quote(own_id, safe="")
        if kind == "PractitionerRole":
            pool.add(self._server.read(f"PractitionerRole/{escaped}"))
        else:
            for page in self._server.pages(f"PractitionerRole?practitioner={escaped}"):
                pool.add(page)
        if not (roles := pool.by_type["PractitionerRole"]):
            raise FhirError("the server has no PractitionerRole for the user")
        active = [role for role in roles if role.active is not False]
        if kind == "PractitionerRole":
            return active
        # A server may have ignored the search's filter.
        whose = (pool.resolve(read_reference(e.practitioner), "Practitioner") for e in active)
        return [e for e, ref in zip(active, whose, strict=True) if ref == f"Practitioner/{own_id}"]
