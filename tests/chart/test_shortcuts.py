"""What is skipped for speed never changes a result. With `explain`, no reading is skipped."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from cds.demo.builder import COPD_EXACERBATION, WALK, reference, snomed
from cds.demo.patients import demo_patients
from tests.chart.test_invariance import charts, rewritten
from tests.support.charts import AT, asthma_attack, copd_patient, default_site, result_of, value_of

HYPERTENSION = snomed("59621000")


def every_fact(chart, explained):
    evidence, mappings = (
        result_of(chart, explained=explained).evidence,
        default_site().assessor.mappings,
    )
    wanted = [(name, "") for name in mappings.lookups]
    wanted += [(name, scope) for scope, own in mappings.overrides.items() for name in own]
    return {
        (name, scope): replace(evidence.fact(mappings.inputs[name], scope), set_aside=())
        for name, scope in wanted
    }


def assert_no_shortcut_matters(chart):
    assert every_fact(chart, explained=False) == every_fact(chart, explained=True)


@pytest.mark.parametrize("story", demo_patients(AT), ids=lambda story: story[1].patient["id"])
def test_one_resource_alone_wakes_every_selector_that_reads_it(story):
    patient, *others = story[1].resources
    for resource in others:
        assert_no_shortcut_matters(rewritten(story[1], [patient, resource]))


@given(charts(), st.data())
def test_nor_does_any_part_of_a_chart(chart, data):
    patient, *others = chart.resources
    kept = [each for each in others if data.draw(st.booleans())]
    assert_no_shortcut_matters(rewritten(chart, [patient, *kept]))


def test_long_series_give_what_reading_them_whole_does():
    chart = asthma_attack(200, spo2=93)
    for days in range(1, 400, 20):
        chart.spo2(88, minutes=days * 1440, encounter=None)
        chart.observe(WALK, 300 + days, "m", days)
    assert_no_shortcut_matters(chart)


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
    assert [gap.what for gap in result_of(chart).evidence.chart.all_gaps()] == [
        f"Encounter/{visit['id']}"
    ]


def test_a_routine_visit_that_is_under_way_is_this_visit():
    chart = copd_patient()
    visit = chart.encounter("AMB", HYPERTENSION, 0.01, 0.02)
    assert result_of(chart).evidence.visit.ref == f"Encounter/{visit['id']}"
