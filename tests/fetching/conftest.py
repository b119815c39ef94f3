import pytest

from tests.support.charts import copd_patient
from tests.support.service import assessment_in, call_for


@pytest.fixture
def chart(fhir):
    """COPD with two admissions, on the server."""
    chart = copd_patient(250, 18)
    chart.stay(300)
    chart.stay(150)
    fhir.resources = chart.resources
    return chart


@pytest.fixture
def admissions(start, fhir, chart):
    """Calls the service with no prefetch, and gives the count of admissions that it found."""

    def count(**config):
        cards = start(allow=[fhir.url], **config).answer(call_for(chart, server=fhir.url))
        return assessment_in(cards, "esex")["inputs"].get("copd_admissions", {}).get("value")

    return count
