"""An override hides the advice that was shown, and nothing that is new."""

import pytest
from msgspec.structs import replace

from cds.cards import compose_cards
from cds.scoring import Urgency
from cds.service.hooks.overrides import hides, state_of
from tests.support.charts import copd_patient, default_site, evidence_of
from tests.support.rules import Says

# As release 0.1.0 stored them, for these patients.
BANDS = (
    "warning;ado=under-10-percent,10-to-30-percent,over-30-percent;"
    "bode=quartile-1,quartile-2,quartile-3,quartile-4;dose=low,high;"
)
STABLE = BANDS + "esex=middle;gold=no-obstruction,group-a,group-b;"
DISCHARGED = BANDS + "gold=no-obstruction,group-e;recent admission for an exacerbation (2025-02-23)"


def card_with(*rules, discharged=False):
    chart, assessor = copd_patient(250, 18), default_site().assessor
    if discharged:
        chart.stay(20)
    assessor = replace(assessor, rules=[*assessor.rules, *rules])
    (card,) = compose_cards(assessor.assess(evidence_of(chart)))
    return card


def test_new_advice_under_the_same_bands_brings_the_card_back():
    state = state_of(card_with(Says("one")))
    assert hides(state, card_with(Says("one")))
    assert not hides(state, card_with(Says("one"), Says("another")))


def test_advice_that_has_gone_does_not_bring_the_card_back():
    assert hides(state_of(card_with(Says("one"), Says("another"))), card_with(Says("one")))


@pytest.mark.parametrize(("state", "discharged"), [(STABLE, False), (DISCHARGED, True)])
def test_an_override_from_the_first_release_holds_except_against_a_new_warning(state, discharged):
    assert hides(state, card_with(discharged=discharged))
    assert hides(state, card_with(Says("a care gap", Urgency.ROUTINE), discharged=discharged))
    assert not hides(state, card_with(Says("an unsafe drug"), discharged=discharged))
