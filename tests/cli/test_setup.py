"""`cds setup epic`."""

import json

import pytest

from tests.support.charts import default_site
from tests.support.codes import LOCAL


def test_the_epic_sheet_has_every_query_unbroken_with_the_sites_codes(cds, write):
    added = {"six_minute_walk": {"add_codes": [{"system": LOCAL, "code": "W6"}]}}
    config = write("site.yaml", {"public_url": "https://cds.test", "mappings": {"concepts": added}})
    sheet = cds("setup", "epic", "--config", config).stdout
    expected = [
        "https://cds.test/cds-services/respiratory-patient-view",
        f"{LOCAL}|W6",
        "StableCopd",
    ]
    assert all(
        text in sheet for text in [*expected, "not-applicable", "https://cds.test/smart/launch"]
    )
    plain = cds("setup", "epic").stdout
    assert all(search.template in plain for search in default_site().assessor.mappings.searches)


@pytest.mark.parametrize("prefetch", ["full", "lean"])
def test_the_epic_sheet_asks_for_the_same_prefetch_as_discovery(cds, start, prefetch):
    service = start(prefetch=prefetch)
    offered = {e["hook"]: e["prefetch"] for e in service.http.get("/cds-services").json["services"]}
    sheet = json.loads(cds("setup", "epic", "--config", service.config, "--json").stdout)
    for title, hook in (
        ("Prefetch", "patient-view"),
        ("Prefetch for signing orders", "order-sign"),
    ):
        del sheet[title]["note"]
        assert sheet[title] == offered[hook]
