"""Refitting an instrument's risks to a site's own cohort."""

import pytest
from pytest import approx

from cds.site import load_site
from tests.support.charts import assessed, copd_patient
from tests.validation.cohorts import logit


def cohort(*groups):
    """Each group is a score, its events and its patients."""
    rows = (f"{score},{int(n < k)}\n" for score, k, size in groups for n in range(size))
    return "score,outcome\n" + "".join(rows)


def test_with_enough_events_cards_show_the_cohorts_own_rates(validate, write):
    """A line through two scores fits both exactly. Their published risks are 14.8% and 76.9%."""
    report = validate("esex", cohort((2, 40, 400), (4, 90, 300)))
    slope = (logit(0.3) - logit(0.1)) / (logit(0.769) - logit(0.148))
    line = {"intercept": logit(0.1) - slope * logit(0.148), "slope": slope, "patients": 700}
    assert report["local_risk"] == approx(line, abs=1e-4)
    assert [each["local"] for each in report["levels"]] == approx([0.1, 0.3], abs=1e-4)
    site = load_site(write("site.yaml", report["configuration"]))
    esex = assessed(copd_patient(200, 30), "esex", site)
    assert (esex["risk"], esex["local_risk"]) == ({"min": 0.3, "max": 0.3}, {"patients": 700})
    assert esex["bands"] == assessed(copd_patient(200, 30), "esex")["bands"]


def test_with_fewer_only_the_intercept_is_refitted(validate, cds, write):
    text = cohort((2, 20, 200), (4, 45, 150))
    report = validate("esex", text)
    low, high = (each["local"] for each in report["levels"])
    assert (report["local_risk"]["slope"], 200 * low + 150 * high) == (1, approx(65, abs=0.01))
    assert cds("validate", "esex", write("c.csv", text)).stdout.endswith(report["configuration"])


@pytest.mark.parametrize(
    ("groups", "why"),
    [([(2, 9, 200), (4, 20, 150)], "need 30"), ([(2, 90, 300), (4, 40, 400)], "does not go with")],
)
def test_a_cohort_that_cannot_bear_them_gives_no_local_risks(validate, groups, why):
    report = validate("esex", cohort(*groups))
    assert why in report["no_local_risk"] and "configuration" not in report
