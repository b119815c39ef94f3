"""Charts for property tests."""

from hypothesis import strategies as st

from cds.demo.builder import COPD, COPD_EXACERBATION, PEAK_FLOW, SIT_TO_STAND, WALK
from cds.demo.patients import demo_patients
from tests.support.charts import AT, asthma_attack, copd_patient


@st.composite
def charts(draw):
    """Few distinct times and values, so that ties, thresholds and overlaps are common."""

    def several(*choices):
        return draw(st.lists(st.tuples(*map(st.sampled_from, choices)), max_size=4))

    kind = draw(st.sampled_from(["demo", "copd", "asthma"]))
    if kind == "demo":
        return draw(st.sampled_from(demo_patients(AT)))[1]
    if kind == "copd":
        chart = copd_patient()
        for metres, days in several([225, 350, 5000], [10, 50, 400]):
            chart.observe(WALK, metres, "m", days)
        for seconds, days in several([15, 25], [10, 50]):
            chart.observe(SIT_TO_STAND, seconds, "s", days)
        reasons = [COPD, COPD_EXACERBATION, None]
        for setting, reason, days in several(
            ["IMP", "EMER", "?"], reasons, [30, 150, 153, 170, 380]
        ):
            chart.encounter(setting, reason, days, 5)
        return chart
    chart = asthma_attack()
    for flow, minutes in several([120, 200, 300], [90, 60, 30]):
        chart.measure(PEAK_FLOW, flow, "L/min", minutes)
    for value, minutes, oxygen in several([91, 95], [90, 60], [0, 2]):
        chart.spo2(value, minutes, oxygen)
    return chart
