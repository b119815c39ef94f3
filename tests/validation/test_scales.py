"""What patients are ranked by, for each kind of instrument."""

from collections import Counter

import pytest
from pytest import approx

from cds.scoring import Band, Formula, Instrument, Number, Outcome, Urgency, between
from cds.validation.analysis import analyse
from cds.validation.cohort import Case, Cohort, Prediction, possible_outcomes
from cds.validation.page import render
from cds.validation.spreadsheet import read_cohort
from tests.support.charts import all_instruments
from tests.validation.cohorts import as_csv, by_pairs

LOWER_IS_WORSE = ("act", "spirometry")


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


def test_gold_is_ranked_by_its_group_and_not_its_grade(validate):
    header = "fev1_fvc_post,fev1_percent_predicted,copd_moderate_exacerbations,copd_admissions,"
    rows = ["0.5,25,0,0,0,0", "0.5,40,0,0,3,0", "0.5,85,0,1,0,1"]
    report = validate("gold", header + "mmrc,outcome\n" + "\n".join(rows))
    assert (report["ranked_by"], report["auc"]) == ("band", 1)
