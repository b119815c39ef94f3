"""Referral and follow-up in asthma, and the review of a small child who has had an attack."""

from __future__ import annotations

from cds.advice.treatment.base import (
    ASTHMA_ALONE,
    OPTION,
    WARNING,
    Treatment,
    TreatmentRule,
    absent_unless_recorded,
    dated,
    days_to_review,
    known,
    least,
    sentences,
)
from cds.advice.treatment.inputs import (
    ASTHMA_ADMISSIONS,
    ASTHMA_EMERGENCY_VISITS,
    EVER_VENTILATED,
    LONG_TERM_STEROID,
    REGIMEN,
    UNREVIEWED_ATTACK,
    WHEEZE_ADMISSIONS,
    WHEEZE_EPISODES,
)
from cds.advice.treatment.regimen import Regimen, names_of
from cds.instruments.inputs import ASTHMA, ASTHMA_ATTACK, HOSPITAL_VISIT, IN_A_VISIT, RECENT_WHEEZE
from cds.scoring import AGE, Facts, Needs, Topic, at_most
from cds.scoring.products import ICS
from cds.wording import counted


class AsthmaRefer(TreatmentRule):
    id = "asthma-refer"
    name = "Asthma referral"
    title = "Specialist referral in asthma"
    rank = 40
    is_concern = True

    citation = "National Review of Asthma Deaths, 2014; GINA 2026, in extracts"
    population = "Asthma without COPD, at any age."
    criteria = ASTHMA_ALONE
    inputs = (ASTHMA_ADMISSIONS, ASTHMA_EMERGENCY_VISITS, EVER_VENTILATED, LONG_TERM_STEROID)

    def advise(self, facts: Facts) -> Treatment | None:
        stays, visits = facts[ASTHMA_ADMISSIONS], facts[ASTHMA_EMERGENCY_VISITS]
        urgency, last = WARNING, stays if least(stays) else visits
        if least(stays):
            finding = f"{counted(least(stays), 'admission')} in 12 months"
        elif least(visits) >= 2:
            finding = f"{least(visits)} emergency visits in 12 months"
        elif facts[EVER_VENTILATED].value:
            urgency, finding = OPTION, dated("ventilated for an attack", facts[EVER_VENTILATED])
        elif facts[LONG_TERM_STEROID].value:
            urgency, finding = OPTION, "on long-term oral steroids"
        else:
            return None
        return Treatment(
            rule=self,
            urgency=urgency,
            heading="Asthma",
            finding=finding,
            action="Refer to a specialist, unless already under one",
            instruction=f"The last was on {last.date}." if urgency is WARNING and last.date else "",
            facts=known(facts, *self.inputs) | absent_unless_recorded(facts, EVER_VENTILATED),
        )


class AttackFollowUp(TreatmentRule):
    id = "attack-follow-up"
    name = "Follow-up after an attack"
    title = "Review after an asthma attack"
    rank = 25
    joins_when_safe = said_by_closing = True

    citation = "GINA 2026, in extracts"
    population = "Asthma without COPD, from an attack until a clinic visit, for up to 30 days."
    criteria = ASTHMA_ALONE
    inputs = (AGE, UNREVIEWED_ATTACK, ASTHMA_ATTACK, HOSPITAL_VISIT, IN_A_VISIT)

    def advise(self, facts: Facts) -> Treatment | None:
        if not (attack := facts[UNREVIEWED_ATTACK]).value:
            return None
        age = AGE.possible(facts[AGE]).low
        finding = f"{dated('attack', attack)} with no record of a review since"
        action = f"Arrange a review: it is due within {days_to_review(age)} days of an attack"
        instruction = "Check the inhaled steroid, the technique and the action plan."
        if facts[ASTHMA_ATTACK].value:
            preferred = ", preferably ICS-formoterol daily and as needed," if age >= 12 else ""
            finding, action = "this attack needs follow-up", f"Review in {days_to_review(age)} days"
            instruction = f"Going home needs an inhaled steroid{preferred} and an action plan."
        elif facts[IN_A_VISIT].value and facts[HOSPITAL_VISIT].value is False:
            action = "Review the attack at this visit"
        return Treatment(
            rule=self,
            urgency=WARNING,
            heading="Asthma",
            finding=finding,
            action=action,
            instruction=instruction,
            facts=known(facts, AGE, UNREVIEWED_ATTACK),
        )


class PreschoolReview(TreatmentRule):
    id = "preschool-review"
    name = "Preschool review"
    title = "Review of a child under 6 after an attack"
    topic = Topic.PRESCHOOL_WHEEZE
    rank = 20
    replaces_waiting = True

    citation = "This project's own rule"
    population = "Under 6, with an attack, or hospital care for wheeze, in 12 months."
    ages = at_most(5)
    criteria = (Needs(ASTHMA, RECENT_WHEEZE, otherwise="no asthma or wheeze"),)
    inputs = (WHEEZE_EPISODES, WHEEZE_ADMISSIONS, REGIMEN)

    def advise(self, facts: Facts) -> Treatment | None:
        if not facts[AGE].is_within(self.ages):
            return None
        episodes, stays = facts[WHEEZE_EPISODES], least(facts[WHEEZE_ADMISSIONS])
        if not (count := max(least(episodes), stays)):
            return None
        regimen = Regimen(facts[REGIMEN])
        steroids = names_of(each for each in regimen.sure if each.has(ICS))
        finding = f"{counted(count, 'attack')} in 12 months"
        finding += f", with {counted(stays, 'admission')}" if stays else ""
        then = "ask for specialist advice" if steroids else "consider a daily inhaled steroid"
        unsure = "If one is taken already, ask for specialist advice."
        return Treatment(
            rule=self,
            urgency=WARNING if stays or count >= 2 else OPTION,
            finding=finding,
            action=f"Review now, and {then}",
            instruction=sentences(
                f"Taking {steroids}." if steroids else "",
                unsure if not steroids and (regimen.unread or regimen.doubt) else "",
            ),
            facts=known(facts, *self.inputs),
        )
