"""This visit, its saturations and its peak flows."""

import pytest

from cds.demo.builder import (
    ASTHMA,
    COPD_EXACERBATION,
    HEART_RATE,
    PEAK_FLOW,
    SPO2,
    coded,
    loinc,
    quantity,
    reference,
    snomed,
)
from tests.support.charts import (
    applies,
    assessed,
    asthma_attack,
    cards_of,
    copd_patient,
    evidence_of,
    measured_copd,
    result_of,
    set_aside,
    value_of,
)

VITAL_SIGNS = [coded("http://terminology.hl7.org/CodeSystem/observation-category", "vital-signs")]


def spo2(chart):
    return assessed(chart, "chop").get("inputs", {}).get("room_air_spo2", {})


def test_the_first_and_the_latest_peak_flow_of_the_visit_are_used():
    chart = asthma_attack(180, 350, 260)
    chart.observe(PEAK_FLOW, 450, "L/min", days=1)
    assert value_of(chart, "chop", "first_peak_flow") == 180
    assert value_of(chart, "chop", "repeat_peak_flow") == 260


def test_a_duplicate_of_the_first_flow_is_not_a_repeat():
    chart = asthma_attack(180)
    chart.measure(PEAK_FLOW, 3, "L/s", minutes=100)
    assert value_of(chart, "chop", "first_peak_flow") == 180
    assert value_of(chart, "chop", "repeat_peak_flow") is None


def test_both_flows_may_be_answered_in_one_form():
    chart = asthma_attack()
    chart.answer("chop", first_peak_flow=180, repeat_peak_flow=260)
    assert value_of(chart, "chop", "first_peak_flow") == 180
    assert value_of(chart, "chop", "repeat_peak_flow") == 260


def test_a_value_that_names_another_encounter_is_not_this_visits():
    chart = asthma_attack()
    chart.measure(PEAK_FLOW, 300, "L/min", 30, encounter={"reference": "Encounter/clinic"})
    assert set_aside(chart, "chop", "first_peak_flow") == ["not from this visit"]


def test_undocumented_air_is_assumed_and_marked():
    chart = asthma_attack(250)
    chart.spo2(96, component=None)
    assert (spo2(chart)["value"], spo2(chart)["assumed"]) == (96, "room air")


@pytest.mark.parametrize(
    ("part", "on_air"),
    [
        ({"code": loinc("3151-8"), "valueQuantity": quantity(0, "L/min")}, True),
        ({"code": loinc("3151-8"), "valueQuantity": quantity(2, "l/min")}, False),
        ({"code": loinc("3150-0"), "valueQuantity": quantity(21, "%")}, True),
        ({"code": loinc("3150-0"), "valueQuantity": {"value": 0.21}}, True),
        ({"code": loinc("3150-0"), "valueQuantity": {"value": 0.28}}, False),
        ({"code": loinc("3150-0"), "valueQuantity": quantity(40, "%")}, False),
        ({"code": loinc("3152-6"), "valueCodeableConcept": snomed("722742002")}, True),
        ({"code": loinc("3152-6"), "valueCodeableConcept": snomed("336623009")}, False),
        ({"code": loinc("3152-6"), "valueCodeableConcept": {"text": "NC"}}, False),
    ],
)
@pytest.mark.parametrize("where", ["component", "separate"])
def test_oxygen_support_is_read_wherever_it_is_charted(part, on_air, where):
    chart = asthma_attack(250)
    chart.spo2(96, minutes=60, component=[part] if where == "component" else None)
    if where == "separate":
        chart.add("Observation", effectiveDateTime=chart.ago(hours=1.5), **part)
    assert spo2(chart).get("value") == (96 if on_air else None)
    assert "assumed" not in spo2(chart)


def test_oxygen_that_was_started_later_does_not_spoil_the_first_reading():
    chart = asthma_attack(250)
    chart.spo2(93, minutes=110, component=None)
    chart.measure(snomed("371825009"), 4, "L/min", minutes=90)
    assert spo2(chart)["value"] == 93


def test_a_reading_on_oxygen_is_set_aside_for_a_later_one_on_air():
    chart = asthma_attack(250)
    chart.spo2(99, minutes=110, oxygen=6)
    chart.spo2(94, minutes=30)
    assert spo2(chart)["value"] == 94
    assert set_aside(chart, "chop", "room_air_spo2") == ["on oxygen"]


@pytest.mark.parametrize(
    ("fields", "value"),
    [
        ({"code": loinc("2708-6"), "category": VITAL_SIGNS}, 96),
        ({"code": loinc("2708-6")}, None),
        ({"code": {"coding": SPO2["coding"] + loinc("89276-0")["coding"]}}, None),  # on exercise
        ({"valueQuantity": quantity(0.96, "1")}, 96),
        ({"valueQuantity": quantity(0.96, "%")}, None),
        ({"valueQuantity": None, "valueString": "96%"}, 96),
    ],
)
def test_only_resting_oximetry_with_a_plausible_value_is_a_saturation(fields, value):
    chart = asthma_attack(250)
    chart.spo2(96).update(fields)
    assert spo2(chart).get("value") == value


def test_with_no_reason_yet_a_peak_flow_shows_that_the_visit_is_for_asthma():
    with_flow, without = asthma_attack(250), asthma_attack()
    for chart in (with_flow, without):
        del chart.visit["reasonCode"]
    assert (applies(with_flow, "chop"), applies(without, "chop")) == (True, False)


def test_a_visit_for_something_else_is_not_for_asthma():
    chart = asthma_attack(250)
    chart.visit["reasonCode"] = [snomed("74400008")]
    assert not applies(chart, "chop")


def test_a_visit_left_open_for_months_is_not_this_visit():
    chart = asthma_attack()
    chart.visit["period"] = {"start": chart.ago(100)}
    assert not applies(chart, "chop")


def test_a_visit_that_ended_after_the_evaluation_time_was_open_then():
    chart = asthma_attack(250)
    chart.visit.update(
        status="finished", period={"start": chart.ago(hours=2), "end": chart.ago(-1)}
    )
    assert applies(chart, "chop")


@pytest.mark.parametrize(("hours", "current"), [(11, True), (13, False)])
def test_the_hooks_encounter_is_this_visit_until_12_hours_after_it_ends(hours, current):
    chart = asthma_attack(250)
    period = {"start": chart.ago(hours=hours + 3), "end": chart.ago(hours=hours)}
    chart.visit.update(status="finished", period=period)
    assert bool(result_of(chart, visit=chart.visit["id"]).visit) == current
    assert not applies(chart, "chop", visit=chart.visit["id"])  # CHOP ends with the emergency visit


def test_the_hooks_encounter_may_still_be_planned():
    chart = asthma_attack(250)
    chart.visit.update(status="planned", period=None)
    assert value_of(chart, "chop", "first_peak_flow", visit=chart.visit["id"]) == 250


def test_the_stay_that_this_visit_leads_to_is_not_an_earlier_admission():
    chart = asthma_attack(250)
    chart.visit["partOf"] = reference(chart.encounter("IMP", ASTHMA, 0.02, None))
    assert value_of(chart, "chop", "ever_admitted_for_asthma") is None


@pytest.mark.parametrize(("setting", "days", "admitted"), [("IMP", 2, True), ("EMER", 0.2, None)])
def test_only_a_stay_is_an_asthma_admission_however_long_ago(setting, days, admitted):
    chart = asthma_attack(250)
    chart.encounter(setting, None, 7000, days, type=[snomed("183478001")])
    assert value_of(chart, "chop", "ever_admitted_for_asthma") is admitted


@pytest.mark.parametrize(
    ("percent", "value", "assumed"),
    [(21, 96, None), (0.21, 96, None), (0, 96, "room air"), (7, None, None), (0.1, None, None)],
)
def test_only_the_oxygen_of_air_documents_room_air(percent, value, assumed):
    chart = asthma_attack()
    inspired = {"code": loinc("3150-0"), "valueQuantity": quantity(percent, "%")}
    chart.spo2(96, component=[inspired])
    found = evidence_of(chart).fact_named("room_air_spo2")
    assert (found.value, found.assumed) == (value, assumed)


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
    ("named", "part", "over"), [(False, False, True), (True, False, False), (False, True, False)]
)
def test_a_separate_clinic_visit_ends_an_unclosed_stay(named, part, over):
    chart = measured_copd()
    stay = chart.encounter("IMP", COPD_EXACERBATION, 70, None)
    chart.encounter("AMB", None, 30, 0.1, partOf=reference(stay) if part else None)
    cards = cards_of(chart, visit=stay["id"] if named else None)
    assert ("copd-exacerbation" not in cards) == over
