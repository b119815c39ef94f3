"""The sheet that an analyst types into Epic, which does not read discovery."""

from __future__ import annotations

from typing import NamedTuple

from cds.scoring.rules import ORDER_SIGN
from cds.service.bedside.links import LAUNCH_PATH, REDIRECT_PATH
from cds.service.bedside.smart import default_scope
from cds.service.hooks.wire import OVERRIDE_REASONS, OVERRIDE_SYSTEM, TOPIC_SYSTEM
from cds.site import Site
from cds.site.policy import topics_of

_ORDER_SYSTEM = "urn:com.epic.cdshooks.action.code.system.preference-list-item"
_CLASS_SYSTEM = "urn:oid:1.2.840.114350.1.72.1.7.7.10.696784.13260"


class Section(NamedTuple):
    title: str
    note: str
    values: dict[str, str]


def epic_sheet(site: Site) -> list[Section]:
    base, mappings = site.config.public_url or "https://YOUR-PUBLIC-URL", site.assessor.mappings
    service = f"{base}/cds-services/respiratory-patient-view"
    signing = f"{base}/cds-services/respiratory-{ORDER_SIGN}"
    prefetch, topics = site.prefetch_by_hook, topics_of(site.assessor.rules).values()
    return [
        Section(
            "Service",
            "This sheet follows Epic's CDS Hooks documentation. It has not been tried on a live "
            "Epic. Register the endpoint exactly as shown, or calls arrive without their data. "
            "Use the one service for the chart-opened (60), admission (26) and discharge (27) "
            "triggers: all arrive as patient-view, and the cards follow from the chart."
            + ("" if site.config.public_url else " Set public_url to fill in the address."),
            {"Hook": "patient-view", "Endpoint": service, "Feedback": f"{service}/feedback"},
        ),
        Section(
            "Token",
            "In the configuration, add a client with Epic's issuer, its jku as jwks_url and its "
            "FHIR base under fhir_servers. List the audience under that client's audiences too, "
            "since feedback may carry it.",
            {"Audience (aud)": service, "Algorithm": "RS384"},
        ),
        Section(
            "Prefetch",
            "Type each key and query. One that is left out is fetched during the call. Print this "
            "sheet again after changing the mappings: a stale query would hide the new codes.",
            {search.key: search.template for search in prefetch["patient-view"]},
        ),
        Section(
            "Signing orders",
            "A second service, for the sign-orders trigger (23). It answers only when a draft is "
            "unsafe or duplicates a class. Its endpoint is its token's audience too.",
            {"Hook": ORDER_SIGN, "Endpoint": signing, "Feedback": f"{signing}/feedback"},
        ),
        Section(
            "Prefetch for signing orders",
            "Type these under the second service.",
            {search.key: search.template for search in prefetch[ORDER_SIGN]},
        ),
        Section(
            "Topic codes",
            f"Epic remembers an override by source.topic.code, in the system {TOPIC_SYSTEM}.",
            {topic.code: topic.label for topic in topics},
        ),
        Section(
            "Override reasons",
            f"Map each code, in the system {OVERRIDE_SYSTEM}, to an acknowledgement reason.",
            site.config.override_reasons or OVERRIDE_REASONS,
        ),
        Section(
            "Orders",
            f"Epic places an order by a key of your own. Under mappings.orders, give each of these "
            f"the system {_ORDER_SYSTEM} and that key. The codes now sent:",
            {
                name: f"{o.code.system}|{o.code.code}  ({o.label})"
                for name, o in mappings.orders.items()
            },
        ),
        Section(
            "Encounter classes",
            f"Epic is reported to send local classes, under {_CLASS_SYSTEM}. Until they are "
            "mapped, stays only widen a range and no visit is known to be an emergency. "
            "`cds coverage` lists yours, with overlay lines.",
            {},
        ),
        Section(
            "SMART app",
            "Epic hides a SMART link that is not registered. Register the form, then put its id "
            "under the client's smart.client_id. Until then, cards carry a signed link.",
            {
                "Launch URL": base + LAUNCH_PATH,
                "Redirect URL": base + REDIRECT_PATH,
                "Scopes": default_scope(mappings.searches),
            },
        ),
    ]
