"""From chart to card, for the guideline instruments of wheeze and asthma."""

import pytest

from cds.demo.builder import ACT, ASTHMA, ASTHMA_ATTACK, ECZEMA, loinc, snomed
from tests.support.charts import (
    IGE_MITE,
    assessed,
    asthma_attack,
    asthmatic,
    cards_of,
    span,
    wheezy_child,
)
from tests.support.codes import GINA_SIGNS


def test_an_asthmatic_with_no_answers_gets_a_short_prompt():
    chart = asthmatic()
    chart.encounter("AMB", ASTHMA, 300, 0.02)
    (card,) = cards_of(chart).values()
    assert card.summary.endswith("Ask about the last 4 weeks' symptoms and reliever use.")
    assert (card.indicator, len(card.detail) < 300) == ("info", True)


@pytest.mark.parametrize(
    ("yeses", "words"),
    [
        (0, "well controlled"),
        (1, "partly controlled"),
        (2, "partly controlled"),
        (3, "uncontrolled"),
    ],
)
def test_gina_turns_at_one_and_three(yeses, words):
    chart = asthmatic()
    chart.answer("gina-control", **{name: place < yeses for place, name in enumerate(GINA_SIGNS)})
    card = cards_of(chart)["asthma-control"]
    assert f": {words} (GINA {yeses}/4)" in card.summary
    assert card.indicator == ("warning" if yeses else "info")


@pytest.mark.parametrize(("days", "scores"), [(85, (1, 4)), (95, (0, 4))])
def test_a_control_answer_holds_for_three_months(days, scores):
    chart = asthmatic()
    chart.answer("gina-control", days, night_waking=True)
    assert span(assessed(chart, "gina-control")) == scores


@pytest.mark.parametrize(
    ("total", "words"),
    [
        (20, "well controlled"),
        (19, "not well controlled"),
        (16, "not well controlled"),
        (15, "very poorly controlled"),
    ],
)
def test_act_turns_at_sixteen_and_twenty(total, words):
    chart = asthmatic()
    chart.observe(ACT, total, "{score}")
    assert f": {words} (ACT {total}/25)" in cards_of(chart)["asthma-control"].summary


def test_act_takes_no_childhood_total_and_no_child():
    chart = asthmatic(12)
    chart.observe(snomed("905301000000103"), 22, "{score}")
    assert assessed(chart, "act")["status"] == "insufficient"
    assert assessed(asthmatic(11), "act")["status"] == "not-applicable"


def test_when_gina_and_act_disagree_the_worse_decides():
    chart = asthmatic()
    chart.observe(ACT, 15, "{score}")
    chart.answer("gina-control", **dict.fromkeys(GINA_SIGNS, False))
    card = cards_of(chart)["asthma-control"]
    assert "ACT 15/25" in card.summary
    assert "disagree: ACT is higher than GINA" in card.detail


@pytest.mark.parametrize(
    ("attacks", "eosinophils", "band"),
    [(3, 4, "stringent-positive"), (2, 4, "loose-positive"), (3, 3.9, "negative")],
)
def test_api_turns_at_three_attacks_and_four_percent(attacks, eosinophils, band):
    chart = wheezy_child()
    chart.observe(loinc("713-8"), eosinophils, "%")
    chart.answer(
        "api",
        wheeze_attacks=attacks,
        wheeze_without_cold=True,
        eczema=False,
        parental_asthma=False,
        allergic_rhinitis=False,
    )
    assert f"API: {band.replace('-', ' ')}." in cards_of(chart)["preschool-wheeze"].detail


def test_only_a_parents_asthma_is_a_major_criterion():
    chart = wheezy_child()
    chart.relative("SIS", ASTHMA)
    assert len(assessed(chart, "api")["bands"]) == 3
    chart.relative("FTH", ASTHMA)
    got = assessed(chart, "api")
    assert (span(got, "risk"), got["missing"]) == ((0.59, 0.76), ["wheeze_attacks"])


@pytest.mark.parametrize(("attacks", "positive"), [(4, True), (3, False)])
def test_mapi_turns_at_four_attacks_and_a_negative_does_not_lead(attacks, positive):
    chart = wheezy_child()
    chart.observe(IGE_MITE, 2, "k[IU]/L")
    chart.answer("mapi", wheeze_attacks=attacks, wheeze_confirmed=True)
    card = cards_of(chart)["preschool-wheeze"]
    assert ("modified Asthma Predictive Index" in card.summary) == positive
    assert card.indicator == ("warning" if positive else "info")


def test_two_positive_indices_do_not_disagree():
    chart = wheezy_child()
    chart.condition(ECZEMA, days=300)
    chart.answer("mapi", wheeze_attacks=4)
    assert assessed(chart, "mapi")["missing"] == ["wheeze_confirmed"]
    chart.answer("mapi", wheeze_confirmed=True)
    assert "disagree" not in cards_of(chart)["preschool-wheeze"].detail


def examined(spo2=None, age=8, **signs):
    chart = asthma_attack(spo2=99, age=age) if spo2 else asthma_attack(age=age)
    if spo2:
        chart.spo2(spo2, minutes=10)
    chart.answer("pram", **signs)
    return chart


@pytest.mark.parametrize(
    ("spo2", "air_entry", "wheeze", "words", "indicator"),
    [
        (95, "normal", "expiratory", "mild attack (PRAM 3/12)", "info"),
        (94, "normal", "expiratory", "moderate attack (PRAM 4/12)", "warning"),
        (92, "reduced-apex-and-base", "inspiratory", "moderate attack (PRAM 7/12)", "warning"),
        (92, "reduced-apex-and-base", "audible-or-silent", "severe attack (PRAM 8/12)", "warning"),
        (91, "normal", "absent", "SpO2 91%", "critical"),
    ],
)
def test_pram_turns_on_the_latest_values(spo2, air_entry, wheeze, words, indicator):
    chart = examined(
        spo2,
        suprasternal_retraction=True,
        scalene_contraction=False,
        air_entry=air_entry,
        wheeze_on_exam=wheeze,
    )
    card = cards_of(chart)["acute-asthma"]
    assert (words in card.summary, card.indicator) == (True, indicator)


def test_pram_ranges_over_what_was_not_examined():
    chart = examined(suprasternal_retraction=True, scalene_contraction=True)
    assert "moderate or severe attack (PRAM 4-12/12)" in cards_of(chart)["acute-asthma"].summary


@pytest.mark.parametrize(("age", "applies"), [(1, False), (2, True), (17, True), (18, False)])
def test_pram_is_for_ages_two_to_seventeen(age, applies):
    assert (assessed(examined(age=age), "pram")["status"] != "not-applicable") == applies


@pytest.mark.parametrize("age", [1, 8, 60])
@pytest.mark.parametrize(
    ("signs", "words"),
    [
        ({"air_entry": "minimal-or-absent", "wheeze_on_exam": "absent"}, "silent chest"),
        ({"air_entry": "minimal-or-absent"}, "silent chest"),
        ({"wheeze_on_exam": "audible-or-silent"}, "silent chest"),
        ({"drowsiness": True}, "drowsy"),
        ({"cyanosis": True}, "cyanosis"),
    ],
)
def test_a_danger_sign_is_critical_at_any_score_and_age(age, signs, words):
    card = cards_of(examined(98, age, **signs))["acute-asthma"]
    assert (card.indicator, words in card.summary) == ("critical", True)
    assert "salbutamol and reassess" not in card.detail


def test_a_low_saturation_in_a_clinic_visit_for_an_attack_is_critical():
    chart = asthmatic(8)
    chart.arrive(ASTHMA_ATTACK, "AMB")
    chart.spo2(88)
    assert cards_of(chart)["acute-asthma"].indicator == "critical"
