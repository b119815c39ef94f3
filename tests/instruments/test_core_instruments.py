"""The five core instruments against their papers, on both sides of every threshold."""

from math import exp, log

import pytest

from tests.support.calculators import calc
from tests.support.charts import span


@pytest.mark.parametrize(
    ("admissions", "walk", "stand", "score", "band", "risk"),
    [
        (0, 350, 15, 0, "low", 0.009),
        (0, 349.9, 15, 1, "low", 0.038),
        (0, 350, 15.1, 1, "low", 0.038),
        (0, 225, 24.9, 2, "middle", 0.148),
        (1, 250, 18, 3, "middle", 0.433),
        (0, 224.9, 25, 4, "high", 0.769),
        (1, 100, 40, 5, "high", 0.934),
        (2, 100, 40, 6, "high", 0.98),
        (7, 100, 40, 6, "high", 0.98),
    ],
)
def test_esex_follows_its_table(admissions, walk, stand, score, band, risk):
    got = calc("esex", copd_admissions=admissions, six_minute_walk=walk, five_sit_to_stand=stand)
    assert (span(got), got["bands"], span(got, "risk")) == ((score, score), [band], (risk, risk))


@pytest.mark.parametrize(("age", "applies"), [(39, False), (40, True), (80, True), (81, False)])
def test_esex_is_for_ages_40_to_80(age, applies):
    assert (calc("esex", age=age)["status"] != "not-applicable") == applies


def test_a_bound_can_settle_an_item():
    got = calc("esex", copd_admissions=">=2", six_minute_walk="<225", five_sit_to_stand=">15")
    assert (span(got), got["missing"]) == ((5, 6), ["five_sit_to_stand"])


CAPS_NO = {
    "ige_cat_dog_mite": "no",
    "family_asthma_or_allergy": "no",
    "wheeze_disturbs_sleep": "no",
    "wheeze_without_cold": "no",
}


@pytest.mark.parametrize(
    ("age", "points"), [(1, (0, 0)), (2, (1, 2)), (3, (2, 3)), (4, (3, 4)), (5, (4, 4))]
)
def test_caps_age_points_stay_an_interval_with_nothing_missing(age, points):
    got = calc("caps", age=age, **CAPS_NO)
    assert span(got) == points
    assert "missing" not in got
    assert "reconstructed" in got["caveat"]


@pytest.mark.parametrize(
    ("age", "yes", "score", "band", "risk"),
    [
        (1, ["ige_cat_dog_mite"], 2, "low", 0.216),
        (1, ["wheeze_without_cold", "family_asthma_or_allergy"], 3, "intermediate", 0.427),
        (5, ["wheeze_disturbs_sleep"], 6, "intermediate", 0.427),
        (5, ["wheeze_disturbs_sleep", "family_asthma_or_allergy"], 7, "high", 0.743),
        (5, list(CAPS_NO), 11, "high", 0.743),
    ],
)
def test_caps_bands_change_at_3_and_7(age, yes, score, band, risk):
    got = calc("caps", age=age, **CAPS_NO | dict.fromkeys(yes, "yes"))
    assert (span(got), got["bands"], span(got, "risk")) == ((score, score), [band], (risk, risk))


PARC_NONE = {
    "sex": "female",
    "age": 1,
    "wheeze_without_cold": "no",
    "wheeze_attacks": 3,
    "wheeze_limits_activity": "never",
    "wheeze_breathless": "never",
    "exercise_trigger": "no",
    "allergen_trigger": "no",
    "eczema": "no",
    "mother_wheeze_asthma_bronchitis": "no",
    "father_wheeze_asthma_bronchitis": "no",
}


@pytest.mark.parametrize(
    ("name", "value", "points"),
    [
        ("sex", "male", 1),
        ("age", 2, 1),
        ("age", 3, 1),
        ("wheeze_attacks", 4, 2),
        ("wheeze_limits_activity", "a-little", 1),
        ("wheeze_limits_activity", "a-lot", 2),
        ("wheeze_breathless", "sometimes", 2),
        ("wheeze_breathless", "always", 3),
        *((name, "yes", 1) for name, value in PARC_NONE.items() if value == "no"),
    ],
)
def test_each_parc_item_gives_its_published_points(name, value, points):
    assert span(calc("parc", **PARC_NONE | {name: value})) == (points, points)


@pytest.mark.parametrize(
    ("more", "band", "risk"),
    [
        ({}, "low", 0.28),
        ({"sex": "male"}, "medium", 0.36),
        ({"sex": "male", "age": 2, "wheeze_limits_activity": "a-lot"}, "medium", 0.64),
        (
            {"sex": "male", "age": 2, "wheeze_limits_activity": "a-lot", "eczema": "yes"},
            "high",
            0.72,
        ),
    ],
)
def test_parc_bands_change_at_6_and_10(more, band, risk):
    got = calc("parc", **PARC_NONE | {"wheeze_attacks": 4, "wheeze_breathless": "always"} | more)
    assert (got["bands"], span(got, "risk")) == ([band], (risk, risk))


def test_parc_with_no_answers_is_not_scored_as_zero_and_asks_the_weightiest_first():
    got = calc("parc", sex="female", age=1)
    assert span(got) == (0, 13)
    assert got["missing"][0] == "wheeze_breathless"


@pytest.mark.parametrize(
    ("sex", "admitted", "spo2", "first", "repeat", "group", "risk"),
    [
        ("female", "no", 95, 120, "", 1, 84 / 957),
        ("female", "no", 95, 119, "", 6, 20 / 73),
        ("male", "no", 95, 150, "", 1, 84 / 957),
        ("male", "no", 95, 149, "", 6, 20 / 73),
        ("female", "yes", "", 300, "", 2, 11 / 97),
        ("female", "yes", "", 299, "", 4, 50 / 195),
        ("female", "yes", "", 200, "", 4, 50 / 195),
        ("female", "yes", "", 199, "", 7, 114 / 240),
        ("male", "yes", "", 400, "", 2, 11 / 97),
        ("male", "yes", "", 399, "", 4, 50 / 195),
        ("male", "yes", "", 250, "", 4, 50 / 195),
        ("male", "yes", "", 249, "", 7, 114 / 240),
        ("female", "no", 94.9, 199, 200, 3, 12 / 92),
        ("female", "no", 94, 200, 299, 5, 44 / 171),
        ("female", "no", 94, 300, "", 5, 44 / 171),
    ],
)
def test_chop_follows_its_tree_to_each_group(sex, admitted, spo2, first, repeat, group, risk):
    got = calc(
        "chop",
        sex=sex,
        ever_admitted_for_asthma=admitted,
        room_air_spo2=spo2,
        first_peak_flow=first,
        repeat_peak_flow=repeat,
    )
    assert span(got) == (group, group)
    assert got["risk"]["min"] == pytest.approx(risk, abs=1e-4)
    assert got["bands"] == ["below-average" if group <= 3 else "above-average"]
    assert "missing" not in got


def test_chop_without_a_first_peak_flow_has_no_score():
    got = calc("chop", sex="male", room_air_spo2=97)
    assert (got["status"], got["missing"]) == ("insufficient", ["first_peak_flow"])
    assert not {"score", "risk", "bands"} & got.keys()


def lung(sex, *values):
    names = ("tlco", "alveolar_volume", "post_bd_mef50", "post_bd_vc", "post_bd_pef")
    return calc("asthma-or-copd", sex=sex, **dict(zip(names, values, strict=True)))


def test_asthma_or_copd_reproduces_the_papers_examples():
    woman, man = lung("female", 7.8, 4.9, 6.8, 4.2, 10.17), lung("male", 4.4, 6.6, 0.8, 4.4, 5.18)
    assert (woman["bands"], man["bands"]) == (["asthma"], ["copd"])
    assert woman["risk"]["min"] == pytest.approx(0.988, abs=0.001)
    assert man["risk"]["min"] == pytest.approx(0.095, abs=0.001)
    assert "score" not in woman


def test_a_bounded_measurement_passes_through_the_band_between_its_ends():
    got = lung("male", ">=4.4", 6.6, 0.8, 4.4, 5.18)
    rest = -1.23 - 8.14 * log(6.6) + 0.64 * log(0.8) + 2.87 * log(4.4) + 1.31 * log(5.18)
    assert got["bands"] == ["copd", "indeterminate", "asthma"]
    assert got["risk"]["max"] == pytest.approx(1 / (1 + exp(-rest - 5.45 * log(20))), abs=1e-4)
