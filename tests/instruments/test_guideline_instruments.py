"""The guideline instruments, on typed values, against vectors that were worked out apart."""

import json

import pytest

from tests.support.calculators import calc
from tests.support.charts import all_instruments
from tests.support.paths import DATA

VECTORS = json.loads((DATA / "guideline_vectors.json").read_text())


@pytest.mark.parametrize("vector", VECTORS, ids=lambda each: each["instrument"])
def test_each_vector_gives_its_score_band_and_risk(vector):
    got = calc(vector["instrument"], **vector["inputs"])
    assert got["bands"] == [vector["band"]]
    for field in ("score", "risk"):
        want = vector[field]
        assert got.get(field) == (None if want is None else {"min": want, "max": want})


def test_a_low_symptom_score_alone_gives_group_a_marked_as_assumed():
    stable = {"fev1_fvc_post": 0.6, "copd_moderate_exacerbations": 0, "copd_admissions": 0}
    got = calc("gold", mmrc=1, **stable)
    assert got["bands"] == ["group-a"]
    assert "assumed" in got["inputs"]["cat_total"]
    assert calc("gold", **stable)["bands"] == ["group-a", "group-b"]
    assert "mmrc" not in calc("gold", cat_total=10, **stable)["inputs"]


@pytest.mark.parametrize("instrument", all_instruments().values(), ids=lambda each: each.id)
def test_every_scoring_input_can_be_asked_for_and_no_setting_can(instrument):
    assert all(each.prompt and each.question for each in instrument.rule.inputs)
    assert set(instrument.settings).isdisjoint(instrument.rule.inputs)
