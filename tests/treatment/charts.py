"""A treated patient, and what the cards advise."""

from tests.support.charts import MMRC, advice_of, cards_of, copd_patient, with_routine_care


def on(*drugs, mmrc=1, days=500):
    chart = with_routine_care(copd_patient())
    chart.spirometry(1.5, 3)
    chart.observe(MMRC, mmrc, "{score}", days=2)
    for drug in drugs:
        chart.takes(drug, days)
    return chart


def said(chart):
    return " ".join(f"{each.summary} {each.detail}" for each in cards_of(chart).values())


def steps(chart):
    advice = advice_of(chart)
    return (advice.get("copd-step") or advice["asthma-step"])["steps"]
