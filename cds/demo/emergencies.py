"""Demo patients for the safety rules: four in danger, and one who only looks it."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import datetime

from cds.demo.builder import (
    ASTHMA,
    COPD,
    COPD_EXACERBATION,
    HEART_RATE,
    WHEEZE,
    ChartBuilder,
    coded,
    loinc,
    reference,
)

_ICD_10_CM = "http://hl7.org/fhir/sid/icd-10-cm"


def _vital_signs(chart: ChartBuilder, spo2: float, breaths: float, pulse: float) -> None:
    chart.spo2(spo2, minutes=15)
    chart.measure(loinc("9279-1"), breaths, "/min", minutes=15)
    chart.measure(HEART_RATE, pulse, "/min", minutes=15)


def emergencies(at: datetime) -> Iterator[tuple[str, ChartBuilder]]:
    chart = ChartBuilder("demo-copd-hypercapnic", "male", 66, at)
    chart.condition(COPD)
    chart.arrive(COPD_EXACERBATION)
    _vital_signs(chart, 90, 28, 100)
    chart.measure(loinc("2744-1"), 7.31, "[pH]", minutes=20)
    chart.measure(loinc("2019-8"), 8.3, "kPa", minutes=20)
    chart.answer(
        "decaf", emrcd="1-4", eosinophil_count=0.2, consolidation=False, atrial_fibrillation=False
    )
    yield "A COPD exacerbation with a low DECAF score and a rising PaCO2", chart

    chart = ChartBuilder("demo-copd-clinic-hypoxic", "female", 72, at)
    chart.condition(COPD)
    chart.arrive(None, "AMB", hours=0.5)
    _vital_signs(chart, 82, 32, 118)
    yield "COPD in a clinic, breathless and hypoxic, with no reason coded", chart

    chart = ChartBuilder("demo-wheeze-hypoxic", "male", 2, at)
    chart.arrive(WHEEZE, hours=0.5)
    _vital_signs(chart, 86, 56, 170)
    yield "A wheezing toddler with no diagnosis and a low oxygen saturation", chart

    chart = ChartBuilder("demo-asthma-respiratory-failure", "female", 35, at)
    chart.condition(ASTHMA)
    chart.arrive(coded(_ICD_10_CM, "J96.01"), hours=1)
    _vital_signs(chart, 84, 34, 130)
    yield "Asthma, in a visit coded only as respiratory failure", chart

    chart = ChartBuilder("demo-asthma-head-injury", "female", 58, at)
    visit = chart.arrive(coded(_ICD_10_CM, "S06.6X0A"))
    chart.condition(ASTHMA, encounter=reference(visit))
    _vital_signs(chart, 97, 16, 84)
    chart.measure(loinc("9269-2"), 13, "{score}", minutes=15)
    yield "A head injury with incidental asthma, which gets no card", chart
