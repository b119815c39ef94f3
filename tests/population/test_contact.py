"""The worklist's columns for finding and calling a patient."""

from cds.demo.builder import COPD_EXACERBATION
from tests.support.charts import copd_patient
from tests.support.codes import HIP_FRACTURE
from tests.support.exports import worklist

COLUMNS = ("record_number", "phone", "clinician", "last_visit", "last_attack", "run_date")


def test_a_row_says_whom_to_call_and_when_they_were_last_seen(cds):
    chart = copd_patient(200, 30)
    chart.patient |= {
        "identifier": [
            {"type": {"coding": [{"code": "SS"}]}, "value": "999-11-2222"},
            {"type": {"coding": [{"code": "MR"}]}, "value": "old", "use": "old"},
            {"type": {"coding": [{"code": "MR"}]}, "value": "00123"},
        ],
        "telecom": [
            {"system": "email", "value": "a@example.org"},
            {"system": "phone", "value": "555-0100", "rank": 1, "period": {"end": "2024"}},
            {"system": "phone", "value": "555-0101", "use": "work"},
            {"system": "phone", "value": "555-0102", "use": "mobile"},
        ],
        "generalPractitioner": [{"reference": "Practitioner/7"}],
    }
    chart.resources.append({"resourceType": "Practitioner", "id": "7", "name": [{"family": "Gp"}]})
    chart.stay(100, nights=5)  # it is 2025-03-10
    chart.stay(40, HIP_FRACTURE)
    chart.encounter("AMB", None, 9, 0.01)
    chart.encounter("AMB", COPD_EXACERBATION, 2, 0.01, status="entered-in-error")
    chart.encounter("AMB", COPD_EXACERBATION, -3, 0.01)
    (row,) = worklist(cds, [chart])
    assert [row[each] for each in COLUMNS] == [
        *("00123", "555-0102", "Gp", "2025-03-01", "2024-12-05", "2025-03-10")
    ]
    assert row["birth_date"] == chart.patient["birthDate"]


def test_what_is_absent_or_unreadable_is_left_empty_and_the_rest_stays_text(cds):
    chart = copd_patient(200, 30)
    chart.patient |= {"identifier": [{"value": "999-11-2222"}], "telecom": "555"}
    chart.encounter("AMB", None, 9, 0.01, participant=[{"individual": {"display": "=Dr"}}])
    (row,) = worklist(cds, [chart])
    assert [row[each] for each in COLUMNS[:5]] == ["", "", "'=Dr (last seen by)", "2025-03-01", ""]
