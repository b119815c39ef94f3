"""Each statistic against its definition, worked out here apart from the product."""

import itertools
import random
from collections import Counter
from math import exp, log, sqrt
from pathlib import Path

import pytest
from pytest import approx

from tests.validation.cohorts import DERIVATION, VALIDATION, as_csv, by_pairs, logit, patients

ESEX_RISK = (0.009, 0.038, 0.148, 0.433, 0.769, 0.934, 0.980)
ESEX_INPUTS = "copd_admissions,six_minute_walk,five_sit_to_stand,outcome\n"


@pytest.mark.parametrize(("groups", "auc"), [(DERIVATION, 0.718), (VALIDATION, 0.649)])
def test_the_chop_papers_table_gives_its_aucs(validate, groups, auc):
    report = validate("chop", as_csv(patients(groups)))
    assert round(report["auc"], 3) == auc
    assert report["n"] == sum(n for _, n in groups)
    assert "warnings" not in report


def test_risks_are_perfectly_calibrated_in_the_cohort_that_they_came_from(validate):
    report = validate("chop", as_csv(patients(DERIVATION)))
    assert report["calibration_intercept"] == approx(0, abs=1e-6)
    assert report["calibration_slope"] == approx(1)
    assert report["nagelkerke_r2"] == approx(report["nagelkerke_r2_as_published"])
    assert all(band["observed"] == approx(band["predicted"]) for band in report["bands"])


def test_each_measure_agrees_with_its_definition(validate):
    rows = patients(VALIDATION)
    report = validate("chop", as_csv(rows))
    pairs = [(DERIVATION[g - 1][0] / DERIVATION[g - 1][1], y) for g, y in rows]
    n, rate = 1335, 276 / 1335
    brier = sum((p - y) ** 2 for p, y in pairs) / n
    assert report["brier"] == approx(brier)
    assert report["scaled_brier"] == approx(1 - brier / (rate * (1 - rate)))

    def r2(risks):
        fit = sum(log(p if y else 1 - p) for p, (_, y) in zip(risks, pairs, strict=True))
        null = 276 * log(rate) + 1059 * log(1 - rate)
        return (1 - exp(2 * (null - fit) / n)) / (1 - exp(2 * null / n))

    def risks(intercept, slope):
        return [1 / (1 + exp(-intercept - slope * logit(p))) for p, _ in pairs]

    assert report["nagelkerke_r2_as_published"] == approx(r2(risks(0, 1)))
    # At the most likely intercept and slope, the residuals sum to zero, plain and weighted.
    assert sum(risks(report["recalibrated_intercept"], 1)) == approx(276)
    slope, intercept = report["calibration_slope"], 0
    for _ in range(60):
        intercept += (276 - sum(risks(intercept, slope))) / 300
    fitted = risks(intercept, slope)
    residuals = (logit(p) * (y - q) for q, (p, y) in zip(fitted, pairs, strict=True))
    assert sum(residuals) == approx(0, abs=1e-4)
    assert report["nagelkerke_r2"] == approx(r2(fitted))

    cut = next(each for each in report["cut_offs"] if each["threshold"] == 4)
    tp, fp, fn, tn = 189, 466, 87, 593
    assert [cut[key] for key in ("sensitivity", "specificity", "ppv", "npv")] == approx(
        [tp / 276, tn / 1059, tp / (tp + fp), tn / (tn + fn)]
    )
    assert cut["lr_positive"] == approx((tp / 276) / (fp / 1059))
    assert cut["lr_negative"] == approx((fn / 276) / (tn / 1059))
    at_20 = next(each for each in report["decision_curve"] if each["threshold"] == 0.2)
    assert at_20["as_published"] == approx((tp - fp / 4) / n)


def test_the_bootstrap_interval_agrees_with_delongs_and_ignores_row_order(validate):
    rows = patients(VALIDATION)
    report = validate("chop", as_csv(rows))
    cases, controls = (Counter(s for s, y in rows if y == wanted) for wanted in (1, 0))
    variance = 0
    for own, other, sign in ((cases, controls, 1), (controls, cases, -1)):
        for score, count in own.items():
            beaten = sum(
                k * ((sign * score > sign * s) + (score == s) / 2) for s, k in other.items()
            )
            variance += count * (beaten / other.total() - report["auc"]) ** 2 / own.total() ** 2
    margin = 1.96 * sqrt(variance)
    assert report["auc_interval"] == approx([0.649 - margin, 0.649 + margin], abs=0.004)
    random.Random(1).shuffle(rows)
    assert validate("chop", as_csv(rows)) == report


def test_unsettled_patients_are_counted_and_bound_by_every_way_that_they_could_settle(validate):
    exact = "0,400,10,0\n1,400,10,0\n1,300,10,1\n2,300,10,0\n2,200,20,1\n"
    report = validate("esex", ESEX_INPUTS + exact + "0,,10,1\n1,,20,0\n2,400,,1\n0,400,10,\n")
    known = [(0, 0), (1, 0), (2, 1), (3, 0), (5, 1)]
    ways = [
        [*known, (a, 1), (b, 0), (c, 1)]
        for a, b, c in itertools.product((0, 1, 2), (2, 3, 4), (2, 3, 4))
    ]
    briers = [sum((ESEX_RISK[s] - y) ** 2 for s, y in way) / 8 for way in ways]
    assert (report["n"], report["n_unsettled"], sum(report["left_out"].values())) == (8, 3, 1)
    assert report["auc"] == approx(by_pairs(known))
    assert report["bounds"]["auc"] == approx([f(map(by_pairs, ways)) for f in (min, max)])
    assert report["bounds"]["brier"] == approx([min(briers), max(briers)])
    assert sum(band["n"] for band in report["bands"]) == 8
    assert "Too few events" in report["warnings"][0] and "3 of 8" in report["warnings"][1]


def test_a_cohort_with_no_exact_score_gets_bounds_and_a_report(validate):
    report = validate("esex", ESEX_INPUTS + "0,,10,0\n2,,30,1\n0,,20,1\n", "--out", "r.html")
    assert "auc" not in report and report["bounds"]["auc"] == [0.5, 1]
    assert "0.50 to 1.00" in Path("r.html").read_text()


def test_a_blank_score_could_be_anything(validate):
    assert validate("esex", as_csv([(1, 0), (4, 1), ("", 1)]))["bounds"]["auc"] == [0.5, 1]


def test_perfect_separation_gives_no_slope_and_says_so(validate):
    report = validate("esex", as_csv([(0, 0), (1, 0), (5, 1), (6, 1)]))
    assert report["auc"] == 1 and "calibration_slope" not in report
    assert any("do not overlap" in each for each in report["warnings"])
