"""Each safety finding, on both sides of its limits. Expected values are from the rules' table."""

from copy import deepcopy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cds.demo.builder import ASTHMA, COPD, SPO2, WHEEZE, coded, loinc, reference, snomed
from tests.support.bedside import found, read, safety_alert, with_asthma, with_copd
from tests.support.charts import cards_of, person
from tests.support.codes import BREATHLESS, HIP_FRACTURE, HOME_OXYGEN, icd

PATIENTS = {
    "attack": with_asthma,
    "infant": lambda: with_asthma(age=0),
    "toddler": lambda: with_asthma(age=3),
    "child": lambda: with_asthma(age=8),
    "asthma, breathless": lambda: with_asthma(BREATHLESS),
    "asthma, unexplained": lambda: with_asthma(None),
    "asthma, hip": lambda: with_asthma(HIP_FRACTURE, "IMP"),
    "asthma, no visit": lambda: with_asthma(setting=None),
    "exacerbation": with_copd,
    "exacerbation, clinic": lambda: with_copd(setting="AMB"),
    "COPD, unexplained": lambda: with_copd(None),
    "COPD, hip": lambda: with_copd(HIP_FRACTURE, "IMP"),
    "COPD, review": lambda: with_copd(COPD, "AMB"),
}


@pytest.mark.parametrize(
    ("patient", "readings", "expected"),
    [
        ("attack", {"spo2": 92}, ""),
        ("attack", {"spo2": 91.9}, "critical low-oxygen"),
        ("infant", {"spo2": 91}, "critical low-oxygen"),
        ("attack", {"pao2": 60}, ""),
        ("attack", {"pao2": 59}, "critical low-oxygen"),
        ("asthma, hip", {"spo2": 90}, "warning low-oxygen"),
        ("asthma, hip", {"spo2": 89}, "critical low-oxygen"),
        ("asthma, hip", {"spo2": 91, "breaths": 25}, "critical low-oxygen"),
        ("asthma, no visit", {"spo2": 85}, "critical low-oxygen"),
        ("exacerbation", {"spo2": 88, "pao2": 52.5}, ""),
        ("exacerbation", {"spo2": 87}, "critical low-oxygen"),
        ("exacerbation", {"pao2": 52}, "critical low-oxygen"),
        ("COPD, hip", {"spo2": 84}, "warning low-oxygen"),
        ("COPD, hip", {"spo2": 83}, "critical low-oxygen"),
        ("exacerbation", {"ph": 7.35, "paco2": 70}, ""),
        ("exacerbation", {"ph": 7.34, "paco2": 46}, "critical high-co2"),
        ("exacerbation", {"ph": 7.34, "paco2_kpa": 6.0}, "warning low-ph"),
        ("exacerbation", {"ph": 7.34, "paco2_kpa": 6.1}, "critical high-co2"),
        ("exacerbation", {"ph": 7.25, "paco2": 40}, "critical low-ph"),
        ("exacerbation", {"paco2": 60}, "warning recheck"),
        ("attack", {"ph": 7.4, "paco2": 46}, "critical high-co2"),
        ("asthma, hip", {"ph": 7.4, "paco2": 46}, ""),
        ("asthma, hip", {"ph": 7.1, "paco2": 30}, ""),
        ("asthma, breathless", {"ph": 7.26, "paco2": 30}, ""),
        ("asthma, breathless", {"ph": 7.25, "paco2": 30}, "critical low-ph"),
        ("asthma, breathless", {"ph": 7.34}, "critical low-ph"),
        ("COPD, hip", {"ph": 7.34}, "warning low-ph"),
        ("attack", {"paco2": 35, "breaths": 25}, "critical tiring fast-breathing"),
        ("attack", {"paco2": 34, "breaths": 25}, "warning fast-breathing"),
        ("attack", {"paco2": 40, "flow": 150}, "critical tiring peak-flow"),
        ("attack", {"paco2": 40, "breaths": 24}, ""),
        ("exacerbation", {"venous_ph": 7.34, "venous_pco2": 45}, ""),
        ("exacerbation", {"venous_ph": 7.34, "venous_pco2": 46}, "warning venous-gas"),
        ("COPD, hip", {"venous_ph": 7.25, "venous_pco2": 46}, "critical venous-gas"),
        ("asthma, hip", {"venous_ph": 7.2, "venous_pco2": 60}, ""),
        ("attack", {"glasgow": 14}, "critical danger-sign"),
        ("exacerbation", {"glasgow": 14}, ""),
        ("COPD, unexplained", {"glasgow": 13}, "critical danger-sign"),
        ("asthma, unexplained", {"glasgow": 8}, ""),
        ("COPD, hip", {"glasgow": 8, "breaths": 6}, ""),
        ("COPD, hip", {"glasgow": 8, "spo2": 86}, "critical danger-sign low-oxygen"),
        ("attack", {"breaths": 9}, ""),
        ("attack", {"breaths": 8}, "critical danger-sign"),
        ("attack", {"flow": 200}, ""),
        ("attack", {"flow": 199}, "warning peak-flow"),
        ("asthma, unexplained", {"flow": 119}, "critical peak-flow"),
        ("asthma, hip", {"flow": 119}, ""),
        ("child", {"flow": 100}, ""),
        ("exacerbation", {"flow": 100}, ""),
        ("exacerbation", {"spo2": 94, "oxygen": 2}, ""),
        ("exacerbation", {"spo2": 95, "oxygen": 12}, "warning too-much-oxygen"),
        ("exacerbation", {"spo2": 98}, ""),
        ("COPD, hip", {"spo2": 98, "oxygen": 2}, ""),
        ("COPD, hip", {"spo2": 98, "oxygen": 2, "paco2": 50}, "warning too-much-oxygen"),
        ("exacerbation", {"spo2": 90, "oxygen": 9}, ""),
        ("exacerbation", {"spo2": 90, "oxygen": 10}, "warning oxygen-need"),
        ("exacerbation", {"fio2": 40}, ""),
        ("exacerbation", {"fio2": 41}, "warning oxygen-need"),
        ("attack", {"spo2": 94, "oxygen": 2}, ""),
        ("attack", {"spo2": 93, "oxygen": 2}, "warning oxygen-need"),
        ("infant", {"breaths": 60}, ""),
        ("infant", {"breaths": 61}, "warning fast-breathing"),
        ("infant", {"breaths": 70}, "warning fast-breathing"),
        ("infant", {"breaths": 71}, "critical fast-breathing"),
        ("toddler", {"breaths": 40}, ""),
        ("toddler", {"breaths": 41}, "warning fast-breathing"),
        ("child", {"breaths": 30}, ""),
        ("child", {"breaths": 31}, "warning fast-breathing"),
        ("exacerbation", {"breaths": 30}, ""),
        ("exacerbation", {"breaths": 31}, "warning fast-breathing"),
        ("asthma, hip", {"breaths": 35, "pulse": 109}, ""),
        ("asthma, hip", {"breaths": 25, "pulse": 110}, "warning fast-breathing"),
        ("asthma, unexplained", {"breaths": 30}, ""),
        ("asthma, unexplained", {"breaths": 31}, "warning fast-breathing"),
        ("attack", {"pulse": 160}, ""),
        ("exacerbation, clinic", {"spo2": 90}, ""),
        ("exacerbation, clinic", {"spo2": 89}, "warning needs-hospital"),
        ("COPD, review", {"spo2": 93}, ""),
        ("COPD, review", {"spo2": 92}, "info chronic-low"),
        ("COPD, review", {"spo2": 84}, "warning chronic-low"),
        ("COPD, review", {"spo2": 83}, "critical low-oxygen"),
        ("COPD, review", {"spo2": 86, "breaths": 32}, "critical low-oxygen"),
    ],
)
def test_the_findings_turn_at_their_limits(patient, readings, expected):
    assert found(read(PATIENTS[patient](), **readings)) == expected


@pytest.mark.parametrize(
    ("patient", "earlier", "later", "expected"),
    [
        ("attack", {"spo2": 97}, {"spo2": 89}, "critical low-oxygen"),
        ("attack", {"spo2": 89}, {"spo2": 97}, "info improved"),
        ("attack", {"spo2": 89}, {"spo2": 97, "oxygen": 2}, "warning improved"),
        ("exacerbation", {"spo2": 80}, {"spo2": 91, "oxygen": 2}, "info improved"),
        ("asthma, hip", {"spo2": 94}, {"spo2": 80}, "warning recheck"),
        ("asthma, hip", {"spo2": 93}, {"spo2": 80}, "critical low-oxygen"),
        ("COPD, hip", {"spo2": 90}, {"spo2": 85}, "warning recheck"),
        ("COPD, hip", {"spo2": 89}, {"spo2": 85}, "warning low-oxygen"),
        ("asthma, hip", {"spo2": 97}, {"spo2": 85, "pulse": 120}, "critical low-oxygen"),
        ("attack", {"pao2": 50}, {"spo2": 97}, "info improved"),
        ("attack", {"flow": 320}, {"flow": 250}, "warning peak-flow"),
        ("attack", {"flow": 100}, {"flow": 320}, "info improved"),
        ("attack", {"glasgow": 12}, {"glasgow": 15}, "info improved"),
        ("exacerbation", {"ph": 7.2, "paco2": 70}, {"pao2": 70}, "critical high-co2"),
        ("exacerbation", {"ph": 7.2, "paco2": 70}, {"venous_ph": 7.35}, "info improved"),
        ("exacerbation", {"ph": 7.2, "paco2": 70}, {"venous_ph": 7.34}, "critical high-co2"),
        ("attack", {"ph": 7.2, "paco2": 70}, {"venous_ph": 7.4}, "critical high-co2"),
        ("exacerbation", {"venous_ph": 7.3, "venous_pco2": 60}, {"ph": 7.38, "paco2": 50}, ""),
        ("exacerbation", {"paco2": 70}, {"ph": 7.3}, "warning low-ph"),
        ("exacerbation", {"spo2": 99, "oxygen": 6}, {"fio2": 21}, ""),
    ],
)
def test_a_later_reading_changes_what_an_earlier_one_means(patient, earlier, later, expected):
    assert found(read(read(PATIENTS[patient](), 120, **earlier), **later)) == expected


@pytest.mark.parametrize(
    ("age", "breaths", "pulse"),
    [(0, 61, 161), (1, 41, 141), (5, 41, 141), (6, 31, 126), (11, 31, 126), (12, 25, 110)],
)
def test_each_age_has_its_own_fast_breathing_and_fast_pulse(age, breaths, pulse):
    def at(breaths, pulse):
        return found(read(with_asthma(HIP_FRACTURE, "IMP", age), breaths=breaths, pulse=pulse))

    assert at(breaths, pulse) == "warning fast-breathing"
    assert at(breaths - 1, pulse) == at(breaths, pulse - 1) == ""


@pytest.mark.parametrize(
    ("age", "best", "readings", "expected"),
    [
        (1, None, {"breaths": 71}, "warning fast-breathing"),
        (5, 300, {"flow": 99}, ""),
        (6, 300, {"flow": 99}, "warning peak-flow"),
        (6, 300, {"flow": 98}, "critical peak-flow"),
        (17, None, {"flow": 150}, ""),
        (18, None, {"flow": 150}, "warning peak-flow"),
    ],
)
def test_the_limits_that_begin_at_an_age(age, best, readings, expected):
    chart = read(with_asthma(age=age), **readings)
    if best:
        chart.observe(loinc("83368-1"), best, "L/min", 30)
    assert found(chart) == expected


@pytest.mark.parametrize(("apart", "expected"), [(30, "critical high-co2"), (31, "warning low-ph")])
def test_values_within_30_minutes_are_one_gas(apart, expected):
    assert found(read(read(with_copd(), 20 + apart, paco2=70), 20, ph=7.3)) == expected


def test_the_worse_of_two_readings_at_one_instant_counts():
    assert found(read(read(with_asthma(), spo2=97), spo2=85)) == "critical low-oxygen"


def test_a_saturation_put_right_in_minutes_without_oxygen_is_forgotten():
    assert found(read(read(with_asthma(), 24, spo2=85), 20, spo2=97)) == ""
    assert found(read(read(with_asthma(), 26, spo2=85), 20, spo2=97)) == "info improved"


@pytest.mark.parametrize(
    ("hours", "expected"), [(11.9, "critical low-oxygen"), (12.1, "warning recheck"), (25, "")]
)
def test_a_reading_grows_stale_in_an_open_visit(hours, expected):
    assert found(read(with_asthma(setting="IMP", hours=40), hours * 60, spo2=85)) == expected


def test_an_unusable_reading_is_to_be_rechecked_and_the_last_usable_still_alarms():
    chart = read(with_asthma(), 60, spo2=85)
    chart.measure(SPO2, 970, "%", minutes=5)
    assert found(chart) == "critical low-oxygen recheck"
    chart = with_copd()
    chart.measure(loinc("2019-8"), 8, "", 5, valueQuantity={"value": 8})
    assert found(chart) == "warning recheck"


def test_a_bound_and_a_bare_date_alarm():
    chart = with_asthma()
    chart.measure(SPO2, 0, "%", 5, valueQuantity={"value": 70, "comparator": "<", "code": "%"})
    assert safety_alert(chart)["finding"] == "SpO2 under 70%"
    chart = read(with_asthma(), 200, spo2=97)
    chart.measure(SPO2, 85, "%", 5, effectiveDateTime="2025-03-10")
    assert found(chart) == "critical low-oxygen"


@pytest.mark.parametrize(
    ("baseline", "days", "expected"),
    [
        (85, 100, "warning chronic-low"),
        (86, 100, "critical low-oxygen"),
        (85, 10, "critical low-oxygen"),
    ],
)
def test_a_low_saturation_is_chronic_only_near_its_baseline(baseline, days, expected):
    chart = read(with_copd(COPD, "AMB"), spo2=82)
    chart.observe(SPO2, baseline, "%", days)
    assert found(chart) == expected
    chart.stay(days + 1, HIP_FRACTURE)
    assert found(chart) == "critical low-oxygen"


@pytest.mark.parametrize(
    ("spo2", "expected"), [(80, "warning chronic-low"), (79, "critical low-oxygen")]
)
def test_no_baseline_makes_a_saturation_under_80_chronic(spo2, expected):
    chart = read(with_copd(COPD, "AMB"), spo2=spo2)
    chart.observe(SPO2, 81, "%", 100)
    assert found(chart) == expected


def test_home_oxygen_sends_an_exacerbation_to_hospital_and_explains_a_lowish_saturation():
    unwell, well = with_copd(setting="AMB"), read(with_copd(COPD, "AMB"), spo2=90)
    for chart in (unwell, well):
        chart.condition(HOME_OXYGEN)
    assert (found(unwell), found(well)) == ("warning needs-hospital", "")


@pytest.mark.parametrize(
    ("code", "flow", "finding"),
    [("83368-1", 251, None), ("83368-1", 250, "50% of best"), ("69974-4", 160, "32% of predicted")],
)
def test_a_peak_flow_is_judged_against_the_patients_own(code, flow, finding):
    chart = read(with_asthma(age=8), flow=flow)
    chart.observe(loinc(code), 500, "L/min", 300)
    assert (safety_alert(chart) or {}).get("finding") == (finding and f"peak flow {finding}")


@pytest.mark.parametrize(
    ("specimen", "expected"),
    [
        ({}, "warning venous-gas"),
        ({"specimen": {"display": "Blood, arterial"}}, "critical high-co2"),
        (
            {
                "specimen": {"reference": "#s"},
                "contained": [{"resourceType": "Specimen", "id": "s", "type": snomed("122552005")}],
            },
            "critical high-co2",
        ),
    ],
)
def test_blood_of_no_stated_kind_is_venous_unless_its_specimen_is_arterial(specimen, expected):
    chart = with_copd()
    chart.measure(loinc("11558-4"), 7.3, "[pH]", 10, **specimen)
    chart.measure(loinc("11557-6"), 60, "mm[Hg]", 10, **specimen)
    assert found(chart) == expected


def test_the_method_of_delivery_says_that_a_saturation_was_on_oxygen():
    chart = with_copd()
    chart.measure(SPO2, 99, "%", 10)
    mask = {"valueQuantity": None, "valueCodeableConcept": snomed("336602003")}
    chart.measure(loinc("107117-4"), 0, "", 12, **mask)
    assert found(chart) == "warning too-much-oxygen"


def test_the_mind_is_altered_by_its_latest_dated_assessment():
    chart = with_asthma()
    chart.add("Condition", code=icd("R41.82"), encounter=reference(chart.visit))
    assert found(chart) == ""
    voice = {"valueQuantity": None, "valueCodeableConcept": loinc("LA17108-4")}
    chart.measure(loinc("67775-7"), 0, "", 30, **voice)
    assert found(chart) == "critical danger-sign"
    assert found(read(chart, 10, glasgow=15)) == "info improved"


def test_a_first_value_typed_later_does_not_clear_a_charted_finding():
    chart = read(with_asthma(), 60, spo2=85)
    chart.answer("chop", room_air_spo2=97)
    assert found(chart) == "critical low-oxygen"
    chart.answer("chop", 0.01, spo2_now=97)
    assert found(chart) == "info improved"


def test_who_is_covered():
    unconfirmed, toddler, older, nobody = person(), person(age=5), person(age=6), person()
    unconfirmed.condition(ASTHMA, verificationStatus=coded("urn:any", "provisional"))
    for child in (toddler, older):
        child.condition(WHEEZE, days=90)
    charts = [read(each, spo2=84) for each in (unconfirmed, toddler, older, nobody)]
    assert [bool(found(each)) for each in charts] == [True, True, False, False]
    both = read(with_asthma(), spo2=89)
    both.condition(COPD)
    assert found(both) == ""


def test_the_rules_hold_when_the_hooks_encounter_cannot_be_found():
    assert found(read(with_asthma(), spo2=85), visit="absent") == "critical low-oxygen"


@pytest.mark.parametrize(
    ("reason", "diagnoses", "heading"),
    [
        (ASTHMA, [], "Acute asthma"),
        (coded("http://hl7.org/fhir/sid/icd-10", "J46.X"), [], "Acute asthma"),
        (None, [("J45.909", 1), ("I10", 2)], "Acute asthma"),
        (None, [("I10", 1), ("J45.909", 2)], "Breathing"),
        (None, [("I10", 1), ("J45.901", 5)], "Acute asthma"),
        (None, [("J06.9", None), ("J45.909", None)], "Acute asthma"),
        (None, [("S06.6X0A", None), ("J45.909", None)], "Breathing"),
        (icd("J96.01"), [], "Breathing"),
    ],
)
def test_a_card_names_an_attack_only_when_the_visit_is_for_one(reason, diagnoses, heading):
    chart = read(with_asthma(reason), spo2=84)
    chart.visit["diagnosis"] = [
        {"condition": reference(chart.condition(icd(code), 30)), "rank": rank}
        for code, rank in diagnoses
    ]
    (card,) = cards_of(chart).values()
    assert card.summary.partition(":")[0] == heading
    assert ("Cause not established" in card.detail) == (heading == "Breathing")


def test_a_stay_keeps_the_reason_of_its_emergency_visit():
    chart = with_asthma(icd("E86.0"), "IMP", hours=3)
    chart.encounter("EMER", icd("J45.901"), 8 / 24, 4 / 24)
    assert found(read(chart, spo2=91)) == "critical low-oxygen"


@pytest.mark.parametrize(
    ("chart", "action"),
    [
        (read(with_copd(), ph=7.26, paco2=62), "Treat, repeat the gas within 1 hour"),
        (
            read(with_copd(), ph=7.26, paco2=62, spo2=80, oxygen=2),
            "Treat, repeat the gas within 1 hour;",
        ),
        (read(with_copd(), ph=7.25, paco2=62), "Call intensive care now"),
        (read(with_copd(), ph=7.3, paco2=62, glasgow=12), "Call intensive care now"),
        (read(with_copd(), spo2=80), "Give oxygen to reach 88-92%"),
        (read(with_asthma(), spo2=80), "Give oxygen to reach 94-98%"),
        (read(with_asthma(setting="AMB"), spo2=80), "Treat now and call an ambulance. Give oxygen"),
    ],
)
def test_the_action_fits_the_patient_and_the_place(chart, action):
    assert safety_alert(chart)["action"].startswith(action)


def test_no_rule_fires_in_intensive_care_and_another_visits_record_silences_nothing():
    sick = read(with_copd(setting="IMP"), spo2=80, ph=7.3, paco2=62)
    ventilated, on_a_mask, in_a_bed, long_ago = (deepcopy(sick) for _ in range(4))
    under_way = {"status": "in-progress", "encounter": reference(sick.visit)}
    for chart in (ventilated, on_a_mask):
        chart.add("Procedure", code=snomed("40617009"), **under_way)
    on_a_mask.add("Procedure", code=snomed("428311008"), **under_way)
    in_a_bed.resources.append(
        {"resourceType": "Location", "id": "u", "type": [snomed("309904001")]}
    )
    in_a_bed.visit["location"] = [{"location": {"reference": "Location/u"}, "status": "active"}]
    stay = long_ago.stay(300, serviceType=snomed("309904001"))
    long_ago.add("Procedure", code=snomed("40617009"), **under_way | {"encounter": reference(stay)})
    assert (found(ventilated), found(in_a_bed)) == ("", "")
    assert safety_alert(on_a_mask)["action"] == "Call intensive care now"
    assert found(long_ago) == "critical high-co2 low-oxygen"
    in_a_bed.visit["location"][0]["status"] = "completed"
    assert found(in_a_bed) == "critical high-co2 low-oxygen"


@pytest.mark.parametrize(("care", "level"), [("385763009", "info"), ("103735009", "critical")])
def test_only_end_of_life_care_caps_a_card(care, level):
    chart = read(with_copd(), spo2=80)
    chart.condition(snomed(care), 20)
    (card,) = cards_of(chart).values()
    assert (card.indicator, "care plan" in card.summary) == (level, level == "info")


# From inside its target range, ever further out. A falling PaCO2 is left out: in an attack a
# normal one is the danger. So is a rising SpO2 without COPD, whose range has no real top.
FURTHER = [
    ("spo2", [92, 91, 90, 89, 88, 87, 85, 84, 83, 80, 79, 60]),
    ("breaths", [18, 23, 24, 25, 30, 31, 40, 41, 61, 71]),
    ("breaths", [18, 9, 8, 4]),
    ("pulse", [80, 109, 110, 126, 141, 161]),
    ("flow", [450, 300, 250, 199, 149, 119, 60]),
    ("ph", [7.4, 7.35, 7.34, 7.26, 7.25, 7.0]),
    ("paco2", [40, 45, 46, 60, 100]),
    ("pao2", [90, 60, 59, 52, 35]),
    ("venous_ph", [7.38, 7.34, 7.25, 7.0]),
    ("venous_pco2", [42, 46, 80]),
    ("glasgow", [15, 14, 13, 3]),
]
LEVELS = ["info", "warning", "critical"]
REASSURANCES = ("early discharge", "usual care", "continue treatment", "salbutamol and reassess")
some_readings = st.fixed_dictionaries(
    {}, optional={name: st.sampled_from(values) for name, values in FURTHER[::-1]}
)


def with_low_scores(patient):
    chart = PATIENTS[patient]()
    low = {"bun": 10, "heart_rate": 80, "altered_mental_status": False, "first_peak_flow": 420}
    low |= {"room_air_spo2": 97, "ever_admitted_for_asthma": False, "air_entry": "normal"}
    low |= {"suprasternal_retraction": False, "scalene_contraction": False}
    chart.answer("pram", 0.22, wheeze_on_exam="absent", **low)
    return chart


@settings(max_examples=250)
@given(
    st.sampled_from(sorted(PATIENTS)),
    some_readings,
    some_readings,
    st.sampled_from([0, 2, 12]),
    st.sampled_from(FURTHER),
)
def test_a_worse_reading_never_lowers_the_indicator_or_adds_reassurance(
    patient, earlier, others, oxygen, further
):
    name, values = further
    usual = {"spo2": 94, "breaths": 18, "pulse": 80, "oxygen": oxygen}
    last_level, could_reassure = 0, True
    for value in values:
        chart = read(with_low_scores(patient), 200, **earlier)
        cards = cards_of(read(chart, **usual | others | {name: value})).values()
        level = max((LEVELS.index(card.indicator) for card in cards), default=0)
        text = " ".join(card.summary + card.detail for card in cards).casefold()
        reassures = any(words in text for words in REASSURANCES)
        assert (level >= last_level, could_reassure or not reassures) == (True, True), value
        last_level, could_reassure = level, reassures
