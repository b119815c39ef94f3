"""A chart is read in one way. `explain` only records what was set aside."""

import pytest
from hypothesis import given
from msgspec.structs import replace

from cds.demo.builder import COPD_EXACERBATION, WALK, reference
from tests.support.charts import copd_patient, evidence_of, result_of, value_of
from tests.support.codes import HYPERTENSION
from tests.support.strategies import charts


def every_fact(chart, explained):
    evidence = evidence_of(chart, explained=explained)
    wanted = [(each, "") for each in evidence.selectors.shared]
    wanted += [(each, rule) for rule, own in evidence.selectors.own.items() for each in own]
    return {each: replace(evidence.fact(*each), set_aside=()) for each in wanted}


@given(charts())
def test_explaining_changes_no_fact(chart):
    assert every_fact(chart, explained=False) == every_fact(chart, explained=True)


@pytest.mark.parametrize("explained", [False, True])
@pytest.mark.parametrize(
    ("time", "walk"), [("2016-12-31T23:59:60Z", 400), ("2016-12-31T23:61:00Z", None)]
)
def test_a_leap_second_is_a_time_and_an_impossible_one_may_be_the_newest(time, walk, explained):
    chart = copd_patient(stand=10)
    for days in (10, 20, 30, 40):
        chart.observe(WALK, 400, "m", days)
    chart.observe(WALK, 100, "m", effectiveDateTime=time)
    assert value_of(chart, "esex", "six_minute_walk", explained=explained) == walk


def test_a_routine_visit_is_read_when_a_condition_points_at_it():
    chart = copd_patient()
    visit = chart.encounter("AMB", HYPERTENSION, 100, 0.02)
    chart.add("Condition", code=COPD_EXACERBATION, encounter=reference(visit))
    assert value_of(chart, "gold", "copd_moderate_exacerbations") == 1


@pytest.mark.parametrize(
    "period",
    [
        {"start": "2025-01-02T10:00:00Z", "end": "2025-01-02T09:00:00Z"},
        {"start": "2025-02-30T09:00:00Z", "end": "2025-02-30T10:00:00Z"},
    ],
)
def test_a_routine_visit_with_an_impossible_time_is_still_a_gap(period):
    chart = copd_patient()
    visit = chart.encounter("AMB", HYPERTENSION, 100, 0.02)
    visit["period"] = period
    assert [gap.what for gap in result_of(chart).gaps] == [f"Encounter/{visit['id']}"]


def test_a_routine_visit_that_is_under_way_is_this_visit():
    chart = copd_patient()
    visit = chart.encounter("AMB", HYPERTENSION, 0.01, 0.02)
    assert evidence_of(chart).visit.ref == f"Encounter/{visit['id']}"
