"""Spirometry and the bronchodilator response, against the standards and pyspiro."""

import random

import pytest

from cds.instruments import gli
from cds.instruments.gli import COEFFICIENTS
from tests.support.calculators import calc


def test_gli_global_gives_the_worked_example():
    norm = gli.norm("fev1", "male", 40, 175)
    assert (norm.predicted, norm.spread, norm.lower_limit) == pytest.approx(
        (3.8355, 0.13809, 2.9388), abs=5e-5
    )


def test_z_scores_agree_with_pyspiro_over_ten_thousand_cases():
    from pyspiro import BOWERMAN_2022

    oracle, rng = BOWERMAN_2022(), random.Random(2022)
    names = oracle.Parameters
    parameters = {"fev1": names.FEV1, "fvc": names.FVC, "ratio": names.FEV1FVC}
    worst = 0
    for _ in range(10_000):
        sex, age = rng.randrange(2), rng.uniform(3, 95)
        height = min(80 + 6 * age, 170) * rng.uniform(0.85, 1.15)
        measure = rng.choice(list(parameters))
        norm = gli.norm(measure, ("female", "male")[sex], age, height)
        value = norm.predicted * rng.uniform(0.25, 1.2)
        expected = oracle.zscore(sex, age, height, parameters[measure].value, value)
        worst = max(worst, abs(norm.z(value) - expected))
    assert worst < 0.01


@pytest.mark.parametrize(("age", "applies"), [(2.99, False), (3, True), (95, True), (95.01, False)])
def test_spirometry_gives_no_result_outside_its_ages(age, applies):
    got = calc("spirometry", age=age, sex="male", height=120, fev1=1, fvc=1.3)
    assert (got["status"] != "not-applicable") == applies


@pytest.mark.parametrize(
    ("z", "severity"),
    [
        (-1.644, "none"),
        (-1.646, "mild"),
        (-2.499, "mild"),
        (-2.501, "moderate"),
        (-3.999, "moderate"),
        (-4.001, "severe"),
    ],
)
def test_severity_follows_the_unrounded_z_score(z, severity):
    median, spread, skew = 3.8355, 0.13809, 1.22703  # of the worked example
    fev1 = round(median * (1 + z * skew * spread) ** (1 / skew), 5)
    got = calc("spirometry", age=40, sex="male", height=175, fev1=fev1, fvc=4.8)
    assert got["outputs"]["severity"] == severity


def test_an_fev1_above_the_fvc_is_not_scored():
    got = calc("spirometry", age=40, sex="male", height=175, fev1=4.8, fvc=3.4)
    assert (got["status"], got["missing"]) == ("insufficient", ["fev1", "fvc"])


def test_both_bronchodilator_rules_give_a_verdict():
    got = calc(
        "bronchodilator-response",
        fev1_pre=3,
        fev1_post=3.32,
        fev1_predicted=3,
        fvc_pre=4,
        fvc_post=4,
        fvc_predicted=4,
    )
    assert got["outputs"] == {"rule_2022": "met", "rule_2005": "not met"}


def test_a_small_change_with_no_predicted_value_cannot_meet_only_the_older_rule():
    got = calc("bronchodilator-response", fev1_pre=1, fev1_post=1.15, fvc_pre=2, fvc_post=2)
    assert (got["bands"], got["missing"]) == (
        ["not-significant", "significant"],
        ["fev1_predicted"],
    )


@pytest.mark.parametrize(
    "row",
    [
        "male fev1 -11.399108 2.462664 -0.011394 -2.256278 0.080729 1.22703 0",
        "male fvc -12.629131 2.727421 0.009174 -2.195595 0.068466 0.9346 0",
        "male ratio 1.022608 -0.218592 -0.027586 -2.882025 0.068889 3.8243 -0.3328",
        "female fev1 -10.901689 2.385928 -0.076386 -2.364047 0.129402 1.21388 0",
        "female fvc -12.055901 2.621579 -0.035975 -2.310148 0.120428 0.899 0",
        "female ratio 0.9189568 -0.1840671 -0.0461306 -3.171582 0.144358 6.649 -0.992",
    ],
)
def test_gli_globals_coefficients_are_as_published_to_the_last_digit(row):
    sex, measure, *published = row.split()
    assert COEFFICIENTS[sex, measure] == tuple(map(float, published))


@pytest.mark.parametrize(("after", "verdict"), [(1.199, "not met"), (1.2, "met")])
def test_the_2005_rule_needs_200_ml_however_great_the_percentage(after, verdict):
    got = calc("bronchodilator-response", fev1_pre=1, fev1_post=after, fvc_pre=2, fvc_post=2)
    assert got["outputs"]["rule_2005"] == verdict
