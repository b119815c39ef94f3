"""A card never reassures from a value that something later has overtaken."""

import pytest

from cds.demo.builder import ACT, ASTHMA, ASTHMA_ATTACK, COPD_EXACERBATION, HEART_RATE, PEAK_FLOW
from tests.support.charts import (
    MMRC,
    assessed,
    asthma_attack,
    cards_of,
    copd_patient,
    person,
    value_of,
)
from tests.support.codes import GINA_SIGNS


@pytest.mark.parametrize(
    ("first", "latest", "unit", "indicator"),
    [(97, 0.85, "%", "warning"), (97, 85, "mmHg", "warning"), (85, 0.85, "%", "critical")],
)
def test_a_latest_saturation_that_cannot_be_used_is_to_be_rechecked(first, latest, unit, indicator):
    chart = asthma_attack(350, spo2=first)
    chart.spo2(0, minutes=5, valueQuantity={"value": latest, "unit": unit})
    card = cards_of(chart)["acute-asthma"]
    assert card.indicator == indicator
    assert "latest SpO2 cannot be used" in card.detail
    assert "latest SpO2 cannot be used" in card.detail


def test_a_saturation_in_percent_sat_is_read():
    chart = asthma_attack(350, spo2=97)
    chart.spo2(0, minutes=5, valueQuantity={"value": 85, "unit": "% sat"})
    assert "SpO2 85%" in cards_of(chart)["acute-asthma"].summary


def test_an_unusable_peak_flow_warns_only_while_it_is_the_latest():
    assert "peak flow cannot be used" in cards_of(asthma_attack(320, 0))["acute-asthma"].summary
    assert cards_of(asthma_attack(320, 0, 330))["acute-asthma"].alerts == []


@pytest.mark.parametrize("setting", ["IMP", "OBSENC"])
@pytest.mark.parametrize(
    ("spo2", "flows", "critical"), [(84, (), True), (97, (300, 100), True), (97, (100, 320), False)]
)
def test_on_a_ward_for_plain_asthma_the_present_state_is_an_alarm(setting, spo2, flows, critical):
    chart = person()
    chart.arrive(ASTHMA, setting)
    chart.spo2(spo2)
    for place, flow in enumerate(flows):
        chart.measure(PEAK_FLOW, flow, "L/min", minutes=60 - place)
    indicators = [card.indicator for card in cards_of(chart).values()]
    assert ("critical" in indicators) == critical


def test_a_later_reading_on_oxygen_leaves_pram_no_room_air_value():
    chart = asthma_attack(spo2=96, age=6)
    chart.spo2(93, minutes=5, oxygen=6)
    assert value_of(chart, "pram", "room_air_spo2") is None
    assert "room air" not in cards_of(chart)["acute-asthma"].detail


@pytest.mark.parametrize(("gap_hours", "first"), [(-1, 128), (6, 128), (6.1, 88)])
def test_a_ward_visit_takes_in_the_emergency_visit_that_led_to_it(gap_hours, first):
    chart = copd_patient()
    chart.visit = chart.encounter("EMER", COPD_EXACERBATION, (6 + gap_hours) / 24, 4 / 24)
    chart.measure(HEART_RATE, 128, "/min", minutes=60 * (5 + gap_hours))
    chart.arrive(COPD_EXACERBATION, "IMP")
    chart.measure(HEART_RATE, 88, "/min", minutes=30)
    assert value_of(chart, "bap-65", "heart_rate") == first


def test_an_emergency_visit_does_not_take_in_the_ward_that_followed():
    chart = copd_patient()
    emergency = chart.encounter("EMER", COPD_EXACERBATION, 6 / 24, 3 / 24)
    chart.arrive(COPD_EXACERBATION, "IMP")
    chart.measure(HEART_RATE, 88, "/min", minutes=30)
    assert value_of(chart, "bap-65", "heart_rate", visit=emergency["id"]) is None


@pytest.mark.parametrize(
    ("setting", "reason", "days", "overtaken"),
    [
        ("IMP", ASTHMA, 10, True),
        ("EMER", ASTHMA, 10, True),
        ("AMB", ASTHMA_ATTACK, 10, True),
        ("AMB", ASTHMA, 10, False),
        ("IMP", ASTHMA_ATTACK, 50, False),
    ],
)
@pytest.mark.parametrize("instrument", ["act", "gina-control"])
def test_an_attack_overtakes_an_earlier_good_result(instrument, setting, reason, days, overtaken):
    chart = person()
    chart.condition(ASTHMA)
    chart.encounter(setting, reason, days, 0.2)
    if instrument == "act":
        chart.observe(ACT, 23, "{score}", days=40)
    else:
        chart.answer(instrument, 40, **dict.fromkeys(GINA_SIGNS, False))
    card = cards_of(chart)["asthma-control"]
    assert assessed(chart, instrument)["bands"] == ["well-controlled"]
    assert ("does not reflect the attack" in card.scores[0].finding) == overtaken
    assert not overtaken or "continue" not in (card.summary + card.detail).casefold()
    assert ("well controlled" in card.summary + card.detail) != overtaken


def test_with_asthma_too_gold_keeps_the_inhaled_steroid():
    chart = copd_patient()
    chart.spirometry(1.5, 3)
    chart.observe(MMRC, 3, "{score}")
    assert "steroid" not in cards_of(chart)["stable-copd"].detail
    chart.condition(ASTHMA)
    card = cards_of(chart)["stable-copd"]
    assert "Start an inhaled steroid" in card.summary
    assert "LABA plus LAMA" not in card.summary + card.detail
