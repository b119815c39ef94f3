"""Opens the facts that 0.1.0 stored with an acute card: single values, where we keep series."""

from __future__ import annotations

from cds.advice.acute.inputs import EVERY_SERIES
from cds.scoring import UNKNOWN, Fact, Sample
from cds.scoring.series import newest_first

# What 0.1.0 kept of a safety rule's inputs, by the series that it is a reading of.
_FIRST_READINGS = {
    "spo2_readings": ("first_spo2", "latest_spo2"),
    "arterial_ph_readings": ("arterial_ph", "latest_arterial_ph"),
    "peak_flow_readings": ("asthma-safety/first_peak_flow", "asthma-safety/repeat_peak_flow"),
    "altered_mind_readings": ("drowsiness", "mental_status_altered_now"),
    "cyanosis_readings": ("cyanosis",),
    "air_entry_readings": ("air_entry",),
    "wheeze_readings": ("wheeze_on_exam",),
}
_FIRST_NAMES = {
    "asthma_attack": ("visit_for_asthma_attack", "visit_for_suspected_asthma"),
    "copd_attack": ("visit_for_copd_exacerbation", "in_hospital_for_copd", "copd_exacerbation_now"),
    "suspected_copd": ("copd",),
    "emergency_visit_under_way": ("emergency_visit",),
    "in_a_visit": ("hospital_visit", "visit_for_asthma_attack"),
}


def upgrade_first_release(facts: dict[str, Fact]) -> None:
    for name, earlier in _FIRST_NAMES.items():
        if any(facts.get(each, UNKNOWN).value for each in earlier):
            facts[name] = Fact(True)
    for series in EVERY_SERIES:
        kept = (facts[each] for each in _FIRST_READINGS.get(series.id, ()) if each in facts)
        samples = [
            sample
            for fact in kept
            if fact.value is not None
            for sample in series.samples(
                fact.value, Sample(fact.minutes_ago or 0, None, "", fact.date)
            )
        ]
        facts[series.id] = Fact(series=newest_first(samples))
