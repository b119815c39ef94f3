"""The safety rule for a COPD exacerbation. It is ours, and holds whichever scores apply."""

from __future__ import annotations

from msgspec.structs import replace

from cds.instruments.decaf import ACIDOSIS, ARTERIAL_PH
from cds.instruments.inputs import ADMITTED_WITH_EXACERBATION, MENTAL_STATUS_NOW
from cds.scoring import Advice, Facts, Input, Rule, Topic, Urgency

LATEST_PH = replace(ARTERIAL_PH, id="latest_arterial_ph", label="latest arterial pH")


class CopdSafety(Rule):
    id = "copd-safety"
    name = "COPD safety"
    title = "Danger signs in a COPD exacerbation"
    topic = Topic.COPD_EXACERBATION
    alert = True

    citation = "This project's own rule"
    limits = "No clinician has reviewed it."
    population = "In hospital with a COPD exacerbation."
    criteria = (ADMITTED_WITH_EXACERBATION,)

    inputs = (ARTERIAL_PH, LATEST_PH, MENTAL_STATUS_NOW)
    danger_inputs = (ARTERIAL_PH,)

    def advise(self, facts: Facts) -> Advice | None:
        findings: dict[Input, str] = {}
        first, latest = facts[ARTERIAL_PH], facts[LATEST_PH]
        if latest.value is not None and latest.is_within(ACIDOSIS):
            findings[LATEST_PH] = f"pH {LATEST_PH.show(latest.value)}"
        if facts[MENTAL_STATUS_NOW].value:
            findings[MENTAL_STATUS_NOW] = MENTAL_STATUS_NOW.label
        # An acidosis that has cleared still rules out usual care and early discharge.
        if not findings and first.value is not None and first.is_within(ACIDOSIS):
            since = "" if latest.value is None else f" (now {LATEST_PH.show(latest.value)})"
            findings[ARTERIAL_PH] = f"first pH {ARTERIAL_PH.show(first.value)}{since}"
        if not findings:
            return None
        return Advice(
            rule=self,
            urgency=Urgency.ACT,
            finding="; ".join(findings.values()),
            action="Reassess now, and consider a higher level of care",
            instruction=(
                f"Reassess now. A pH under {ACIDOSIS.high:.2f} or altered mental status "
                "outweighs a low score (our rule)."
            ),
            facts={each: facts[each] for each in findings},
        )
