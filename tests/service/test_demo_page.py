"""The demo page, without a browser."""

import json
from io import BytesIO

import pytest

from cds.demo.builder import WALK
from cds.demo.ehr import IN_MEMORY
from cds.demo.web import create_demo_app
from cds.service.options import Options
from tests.support.charts import copd_patient


@pytest.fixture
def upload(tmp_path):
    (config := tmp_path / "site.yaml").write_text("time_zone: America/Chicago")
    http = create_demo_app(Options(config=config, no_auth=True, database=IN_MEMORY)).test_client()

    def send(chart, day):
        file = BytesIO(json.dumps(chart.bundle()).encode()), "chart.json"
        return http.post("/demo/upload", data={"chart": file, "day": day}, follow_redirects=True)

    return send


def test_a_day_ends_in_the_sites_time_zone(upload):
    chart = copd_patient(stand=18)
    chart.observe(WALK, 300, "m")["effectiveDateTime"] = "2025-03-10T20:00:00-05:00"
    assert "ESEx 2/6" in upload(chart, "2025-03-10").text
    assert "ESEx 1-3/6" in upload(chart, "2025-03-09").text


def test_a_day_that_is_no_date_is_refused_by_name(upload):
    response = upload(copd_patient(), "10/3/25")
    assert (response.status_code, "write 2024-06-15" in response.text) == (400, True)


def test_the_prescribing_panel_checks_the_drugs_that_are_ticked():
    http = create_demo_app(Options(no_auth=True, database=IN_MEMORY)).test_client()
    chart = http.get("/demo/patient/demo-asthma-reliever").location + "?hook=order-sign"
    assert "Choose drugs to sign" in http.get(chart).text
    assert "salmeterol with no inhaled steroid" in http.get(f"{chart}&drug=salmeterol").text
    assert "No card for these" in http.get(f"{chart}&drug=salmeterol&drug=fluticasone").text
    assert http.get(f"{chart}&drug=tea").status_code == 400
