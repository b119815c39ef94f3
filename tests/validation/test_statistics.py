import itertools
import random
import re
import sys
from collections import Counter
from math import exp, log, sqrt
from pathlib import Path

import pytest
from pytest import approx

from cds.registry import all_instruments
from cds.scoring import Band, Formula, Instrument, Number, Outcome, Urgency, between
from cds.validation.analysis import analyse
from cds.validation.cohort import Case, Cohort, Prediction, possible_outcomes
from cds.validation.page import render
from cds.validation.spreadsheet import read_cohort
from tests.validation.cohorts import DERIVATION, VALIDATION, as_csv, by_pairs, logit, patients

ESEX_RISK = (0.009, 0.038, 0.148, 0.433, 0.769, 0.934, 0.980)
LOWER_IS_WORSE = ("act", "spirometry")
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


def test_caps_is_ranked_by_risk_where_only_its_band_is_certain(validate):
    names = "wheeze_disturbs_sleep,wheeze_without_cold,ige_cat_dog_mite,family_asthma_or_allergy"
    report = validate("caps", f"age,{names},outcome\n2,n,n,n,n,0\n3,y,y,y,y,1\n9,y,y,y,y,1\n")
    assert (report["ranked_by"], report["n"], report["n_unsettled"]) == ("risk", 2, 0)


def test_one_missing_answer_does_not_change_the_scale_for_everyone(validate):
    names = "wheeze_disturbs_sleep,wheeze_without_cold,ige_cat_dog_mite,family_asthma_or_allergy"
    report = validate("caps", f"age,{names},outcome\n1,n,n,n,n,0\n1,y,n,n,n,1\n5,y,y,y,,1\n")
    assert (report["ranked_by"], report["auc"], report["n_unsettled"]) == ("score", 1, 1)


def band(name):
    return Band(id=name, label=name, urgency=Urgency.ROUTINE, action="", advice="")


class Control(Instrument):
    """A total with no risk, on which higher is better."""

    id = name = title = citation = limits = "control"
    ages = between(0, 130)
    bands = (band("good"), band("fair"), band("poor"))
    rule = Formula(
        lambda total: Outcome("good" if total >= 20 else "fair" if total >= 16 else "poor", total),
        Number(id="total", label="total", plausible=between(5, 25), whole=True),
        bands=("good", "fair", "poor"),
    )


@pytest.mark.parametrize("column", ["score", "total"])
def test_a_score_that_falls_with_risk_is_turned_round(write, column):
    rows = [(24, 0), (21, 0), (22, 1), (17, 0), (15, 1), (9, 1)]
    path = write("cohort.csv", as_csv(rows).replace("score", column))
    report = analyse(Control(), read_cohort(path, Control()))
    assert report["auc"] == approx(1 - by_pairs(rows)) and "brier" not in report
    cut = next(each for each in report["cut_offs"] if each["threshold"] == 15)
    assert (cut["label"], cut["sensitivity"]) == ("score 15 or less", approx(2 / 3))
    assert "ROC curve" in render(Control(), report)


def test_an_instrument_with_only_bands_is_ranked_by_them():
    cases = {("good", False): 3, ("good", True): 1, ("poor", False): 1, ("poor", True): 3}
    counted = Counter({Case(Prediction(bands=(b,)), y): n for (b, y), n in cases.items()})
    report = analyse(Control(), Cohort("cohort", counted))
    assert (report["ranked_by"], report["auc"]) == ("band", 0.75)


def test_a_formulas_many_risks_are_grouped(validate):
    header = "sex,tlco,alveolar_volume,post_bd_mef50,post_bd_vc,post_bd_pef,outcome\n"
    rows = [(4 + n / 20, int(n % 7 < n / 14)) for n in range(100)]
    report = validate("asthma-or-copd", header + "".join(f"M,{t},6,2,4,6,{y}\n" for t, y in rows))
    assert report["auc"] == approx(by_pairs(rows))
    assert [level["n"] for level in report["levels"]] == approx([10] * 10, abs=1)


@pytest.mark.parametrize("name", all_instruments())
def test_every_instrument_ranks_its_worst_score_above_its_best(cds, write, validate, name):
    instrument = all_instruments()[name]
    scores = sorted(each.score for each in possible_outcomes(instrument))
    if scores:
        worst, best = (scores[0], scores[-1]) if name in LOWER_IS_WORSE else (scores[-1], scores[0])
        report = validate(name, as_csv([(f"{best:g}", 0), (f"{worst:g}", 1)]))
        assert (report.get("auc") or report["bounds"]["auc"][0]) == 1
    else:
        assert "has no score" in cds("validate", name, write("c.csv", as_csv([(1, 1)]))).stderr


def test_a_continuous_score_is_taken_as_it_is(write):
    instrument = Control()
    first, second = (Number(id=name, label=name, plausible=between(1, 9)) for name in "ab")
    instrument.rule = Formula(
        lambda a, b: Outcome("good" if a > b else "poor", a - b), first, second
    )
    rows = [(1.25, 0), (-0.5, 0), (0.1, 1), (-2.75, 1)]
    assert analyse(instrument, read_cohort(write("z.csv", as_csv(rows)), instrument))["auc"] == 0.75


def test_the_report_has_three_curves_beside_the_published_figures(cds, write):
    done = cds(
        "validate", "chop", write("<i>.csv", as_csv(patients(VALIDATION))), "--out", "r.html"
    )
    page = Path("r.html").read_text()
    assert page.count("data:image/svg+xml") == 3 and "US derivation" in page
    assert "&lt;i&gt;.csv" in page and not re.search("<script|https?:", page)
    assert re.search(r"AUC +0\.649", done.stdout)


def test_without_the_extra_it_says_how_to_install_it(cds, monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn", None)
    done = cds("validate", "esex", "cohort.csv")
    assert done.exit_code == 2 and "pip install -e '.[validate]'" in done.stderr


def test_gold_is_ranked_by_its_group_and_not_its_grade(validate):
    header = "fev1_fvc_post,fev1_percent_predicted,copd_moderate_exacerbations,copd_admissions,"
    rows = ["0.5,25,0,0,0,0", "0.5,40,0,0,3,0", "0.5,85,0,1,0,1"]
    report = validate("gold", header + "mmrc,outcome\n" + "\n".join(rows))
    assert (report["ranked_by"], report["auc"]) == ("band", 1)
