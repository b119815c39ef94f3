"""After a COPD admission: patients who are never stable enough to score need prevention most."""

from __future__ import annotations

from datetime import date, timedelta

from cds.instruments.esex import INSTRUMENT as ESEX
from cds.instruments.inputs import IN_HOSPITAL, RECENT_COPD_EXACERBATION
from cds.scoring import AGE, Advice, Alternative, Facts, Flag, Needs, Rule, Topic, Urgency

RECENT_ADMISSION = Flag(id="recent_copd_admission", label="exacerbation stay in the last 90 days")
STABLE_AFTER = timedelta(days=90)
_FOLLOW_UP = "Follow up within a month of discharge, and at three."


class AfterCopdAdmission(Rule):
    id = "after-copd-admission"
    name = "After a COPD admission"
    title = "Prevention after a COPD admission"
    version = "2"
    topic = Topic.STABLE_COPD
    alert = True
    warned_in_0_1_0 = True

    citation = "This project's own rule"
    limits = "It sees only the admissions on this chart."
    population = "During a stay for a COPD exacerbation, and for 90 days after it."
    criteria = (Needs(RECENT_ADMISSION, otherwise="no recent stay for a COPD exacerbation"),)

    inputs = (AGE, RECENT_ADMISSION, IN_HOSPITAL, RECENT_COPD_EXACERBATION)
    orders = ("pulmonary_rehab",)

    def reports_gaps(self, facts: Facts) -> bool:
        """Any unread record could be such a stay, even in a patient who never had COPD."""
        return False

    def advise(self, facts: Facts) -> Advice:
        admission, ongoing = facts[RECENT_ADMISSION], facts[IN_HOSPITAL].value
        if ongoing:
            finding = "in hospital with an exacerbation"
            action = "Before discharge, offer pulmonary rehab and review treatment"
            otherwise = "Before discharge, review treatment"
        else:
            finding = f"recent admission for an exacerbation ({admission.date})"
            action, otherwise = "Offer pulmonary rehab and review treatment", "Review treatment"
        follow_up = f"{_FOLLOW_UP} {_when_esex_applies(facts)}".rstrip()
        return Advice(
            rule=self,
            urgency=Urgency.ACT,
            finding=finding,
            action=action,
            instruction=f"{action}. {follow_up}",
            facts={IN_HOSPITAL if ongoing else RECENT_ADMISSION: admission},
            orders=self.orders,
            alternative=Alternative("pulmonary_rehab", otherwise, f"{otherwise}. {follow_up}"),
        )


def _when_esex_applies(facts: Facts) -> str:
    last = facts[RECENT_COPD_EXACERBATION].date or ""
    if not AGE.possible(facts[AGE]) & ESEX.ages:
        return ""
    if facts[IN_HOSPITAL].value or len(last) < len("YYYY-MM-DD"):
        return "ESEx can be scored after 90 stable days."
    # The 90 days run out during their last day, so the next is the first whole one.
    first_day = date.fromisoformat(last) + STABLE_AFTER + timedelta(days=1)
    return f"ESEx can be scored from {first_day}, if there is no further exacerbation."
