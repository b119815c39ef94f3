"""The services that we offer, one for each hook."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from cds.jsondata import Json
from cds.mapping.searches import Search

_MOMENTS = {
    "patient-view": "a chart is opened",
    "encounter-start": "a visit or admission begins",
    "encounter-discharge": "a patient is discharged",
}
HOOKS = {f"respiratory-{hook}": hook for hook in _MOMENTS}  # by service id


def discovery(searches_by_hook: Mapping[str, Iterable[Search]]) -> Json:
    return {
        "services": [
            {
                "id": service,
                "hook": hook,
                "title": f"Airway CDS ({hook})",
                "description": f"Scores asthma and COPD instruments when {_MOMENTS[hook]}, and "
                "gives the risk, the action and what is missing.",
                "prefetch": {search.key: search.template for search in searches_by_hook[hook]},
                "usageRequirements": "FHIR R4. Whatever is not prefetched is fetched from "
                "fhirServer, if the service's configuration lists that server.",
            }
            for service, hook in HOOKS.items()
        ]
    }
