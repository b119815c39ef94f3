"""Which encounters count as admissions for a COPD exacerbation."""

from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cds.chart.times import DAY, Moment
from cds.demo.builder import COPD, COPD_EXACERBATION, coded, reference, snomed
from cds.history.episodes import Event, count_episodes
from tests.support.charts import MAYBE_ONE, assessed, copd_patient, measured_copd, value_of
from tests.support.codes import icd

APPENDICITIS = snomed("74400008")
LOCAL_CODE = coded("urn:oid:1.2.3", "77")
LOCAL_CLASS = {"class": {"system": "urn:oid:1.2.3", "code": "6"}}


def admissions(chart):
    return value_of(chart, "esex", "copd_admissions")


def test_no_stay_is_zero_and_marked_as_assumed():
    count = assessed(copd_patient(), "esex")["inputs"]["copd_admissions"]
    assert count["value"] == 0
    assert count["assumed"]


@pytest.mark.parametrize(
    ("setting", "reason", "days", "count"),
    [
        ("IMP", COPD_EXACERBATION, 0.5, 1),
        ("ACUTE", COPD_EXACERBATION, 3, 1),
        ("OBSENC", COPD_EXACERBATION, 0.6, 1),
        ("EMER", COPD_EXACERBATION, 1, 1),
        ("EMER", COPD_EXACERBATION, 0.99, 0),
        ("AMB", COPD_EXACERBATION, 3, MAYBE_ONE),
        ("AMB", COPD_EXACERBATION, 0.1, 0),
        ("AMB", COPD, 3, 0),
        ("IMP", COPD, 3, MAYBE_ONE),
        ("IMP", None, 3, MAYBE_ONE),
        ("IMP", LOCAL_CODE, 3, MAYBE_ONE),
        ("IMP", {"text": "flare"}, 3, MAYBE_ONE),
        ("IMP", snomed("267036007"), 3, MAYBE_ONE),  # breathlessness is not yet a diagnosis
        ("IMP", APPENDICITIS, 3, 0),
        ("IMP", icd("J441"), 3, 1),
        ("IMP", coded("urn:oid:2.16.840.1.113883.6.103", "49121"), 3, 1),
        ("unmapped", COPD_EXACERBATION, 3, MAYBE_ONE),
        ("unmapped", None, 3, MAYBE_ONE),
        ("unmapped", None, 0.1, 0),
        ("unmapped", APPENDICITIS, 3, 0),
    ],
)
def test_class_reason_and_length_decide_what_is_an_admission(setting, reason, days, count):
    chart = copd_patient()
    chart.encounter(setting, reason, 200, days)
    assert admissions(chart) == count


@pytest.mark.parametrize(
    ("fields", "count"),
    [
        ({"class": {"code": "IMP"}}, 1),
        (LOCAL_CLASS | {"type": [snomed("32485007")]}, 1),
        ({"status": "cancelled"}, 0),
        ({"status": "entered-in-error"}, 0),
        ({"status": "planned"}, 0),
        ({"subject": {"reference": "Patient/p2"}}, 0),
        ({"period": {"start": "2024-08-01"}, "status": "in-progress"}, 1),
        ({"period": {"start": "2024-08"}}, 1),
        ({"period": {"start": "2024"}}, MAYBE_ONE),
        ({"period": None}, MAYBE_ONE),
        ({"period": {"start": "2025-04-01"}}, 0),
    ],
)
def test_an_untidy_stay_counts_as_far_as_it_can_be_read(fields, count):
    chart = copd_patient()
    chart.stay(200, **fields)
    assert admissions(chart) == count


@pytest.mark.parametrize("field", ["reasonReference", "diagnosis", "contained", "points back"])
def test_a_linked_condition_gives_the_reason(field):
    chart = copd_patient()
    flare, stay = chart.condition(COPD_EXACERBATION, 200, "resolved"), chart.stay(200, None)
    if field == "points back":
        flare["encounter"] = reference(stay)
    elif field == "contained":
        chart.resources.remove(flare)
        stay.update(contained=[flare], reasonReference=[{"reference": f"#{flare['id']}"}])
    else:
        link = reference(flare)
        stay[field] = [{"condition": link, "rank": 2} if field == "diagnosis" else link]
    assert admissions(chart) == 1


def test_a_refuted_exacerbation_is_no_reason():
    chart = copd_patient()
    refuted = coded("http://terminology.hl7.org/CodeSystem/condition-ver-status", "refuted")
    stay = chart.stay(200, APPENDICITIS)
    chart.condition(COPD_EXACERBATION, 200, verificationStatus=refuted, encounter=reference(stay))
    assert admissions(chart) == 0


@pytest.mark.parametrize("role", [{"use": coded("urn:example:role", "CM")}, {"rank": 3}])
def test_copd_as_a_comorbidity_is_no_exacerbation(role):
    chart = copd_patient()
    chart.stay(200, APPENDICITIS, diagnosis=[{"condition": reference(chart.resources[1]), **role}])
    assert admissions(chart) == 0


def test_a_diagnosis_that_we_were_not_sent_may_be_an_exacerbation():
    chart = copd_patient()
    chart.stay(200, APPENDICITIS, diagnosis=[{"condition": {"reference": "Condition/absent"}}])
    assert admissions(chart) == MAYBE_ONE


def test_an_emergency_visit_a_ward_and_intensive_care_are_one_stay():
    chart = copd_patient()
    ward = chart.encounter("AMB", None, 200, 9)
    chart.encounter("EMER", COPD_EXACERBATION, 200.2, 0.2, partOf=reference(ward))
    chart.encounter("ACUTE", None, 198, 2, partOf=reference(ward))
    assert admissions(chart) == 1


def test_an_earlier_inpatient_class_makes_a_stay():
    chart = copd_patient()
    phase = {"class": {"code": "IMP"}, "period": {"start": chart.ago(200), "end": chart.ago(199.5)}}
    chart.encounter("EMER", COPD_EXACERBATION, 200, 0.5, classHistory=[phase])
    assert admissions(chart) == 1


def test_a_long_course_of_care_does_not_swallow_the_stays_inside_it():
    chart = copd_patient()
    chart.encounter("unmapped", None, 340, 240)
    chart.stay(300)
    chart.stay(150)
    assert admissions(chart) == {"min": 2, "max": 3}


@pytest.mark.parametrize(("gap", "count"), [(0, 1), (29, 1), (29.9, 1), (30, 2)])
def test_a_readmission_within_29_days_is_the_same_exacerbation(gap, count):
    chart = copd_patient()
    chart.stay(250, nights=5)
    chart.stay(245 - gap)
    assert admissions(chart) == count


@pytest.mark.parametrize(("days", "count"), [(365, 1), (365.1, 0)])
def test_an_admission_counts_for_365_days(days, count):
    chart = copd_patient()
    chart.stay(days)
    assert admissions(chart) == count


@pytest.mark.parametrize(
    ("kind", "fields"),
    [
        ("Encounter", {"period": "last spring"}),
        ("Encounter", {"period": {"start": "2024-05-02", "end": "2024-05-01"}}),
        ("Encounter", {"subject": None}),
        ("Condition", {"code": ["J44.1"]}),
    ],
)
def test_an_unreadable_encounter_or_condition_makes_the_count_a_lower_bound(kind, fields):
    chart = copd_patient(300, 10)
    chart.stay(200)
    chart.add(kind, **fields)
    assert admissions(chart) == {"min": 1}
    assert value_of(chart, "esex", "six_minute_walk") == 300


@pytest.mark.parametrize(
    ("reason", "told", "count"),
    [(COPD_EXACERBATION, 0, 1), (COPD_EXACERBATION, 3, 3), (None, 0, 0), (None, 1, 1)],
)
def test_the_larger_of_the_chart_and_an_answer_counts(reason, told, count):
    chart = copd_patient()
    chart.stay(200, reason)
    chart.answer("esex", copd_admissions=told)
    assert admissions(chart) == count


@pytest.mark.parametrize("spelling", ["encounter", "ENCOUNTER", "Encounter ", ""])
def test_a_misspelt_resource_type_makes_the_count_a_lower_bound(spelling):
    chart = copd_patient()
    chart.stay(200)
    chart.stay(300)["resourceType"] = spelling
    assert admissions(chart) == {"min": 1}


def test_an_answer_does_not_settle_a_doubtful_stay_that_came_after_it():
    chart = copd_patient()
    chart.answer("esex", 300, copd_admissions=0)
    chart.stay(200, None)
    assert admissions(chart) == MAYBE_ONE


def test_an_answer_from_months_ago_does_not_make_up_for_an_unreadable_encounter():
    chart = copd_patient()
    chart.answer("esex", 300, copd_admissions=1)
    chart.add("Encounter", period="?")
    assert admissions(chart) == {"min": 1}


def half_days(first, last):
    return st.integers(2 * first, 2 * last).map(lambda halves: halves / 2)


@settings(max_examples=260)
@given(st.lists(st.tuples(half_days(-60, 200), half_days(0, 40), st.booleans()), max_size=7))
def test_the_count_equals_brute_force_over_the_doubtful_stays(stays):
    def episodes(chosen):
        count, discharged = 0, -1000
        for start, nights, _ in sorted(each for each in chosen if each[0] >= 0):
            count += start - discharged >= 30
            discharged = max(discharged, start + nights)
        return count

    choices = product(*([[stay]] if stay[2] else [[stay], []] for stay in stays))
    counts = [episodes([stay for part in choice for stay in part]) for choice in choices]
    events = [Event(Moment(s * DAY, s * DAY, ""), (s + n) * DAY, sure) for s, n, sure in stays]
    assert count_episodes(events, 0, 30 * DAY) == (min(counts), max(counts))


@pytest.mark.parametrize("days", [(380, 355), (380, 350, 320, 290)])
def test_a_stay_from_before_the_year_hides_none_within_it(days):
    chart = measured_copd()
    for each in days:
        chart.stay(each)
    assert value_of(chart, "gold", "copd_admissions") == 1
