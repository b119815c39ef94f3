"""Ruling out by a chart's codes gives the cards that applying every rule would."""

import pytest

from cds.demo import builder as b
from cds.demo.patients import demo_patients
from cds.mapping.cues import Cues
from cds.registry import all_rules
from cds.scoring import Needs, Rule
from tests.support.charts import AT, asthmatic, default_site, evidence_of, person

HYPERTENSION = b.snomed("38341003")
MODIFIED = {"modifierExtension": [{"url": "urn:example:unknown"}]}


@pytest.mark.parametrize("damaged", ["diagnosis", "stay", "this visit"])
@pytest.mark.parametrize("code", [HYPERTENSION, b.WHEEZE, b.ASTHMA, b.COPD])
def test_a_record_whose_codes_alone_can_be_read_changes_no_card(
    service, monkeypatch, code, damaged
):
    chart = person(age=68)
    chart.condition(code, status="resolved")
    if damaged == "this visit":
        chart.arrive(HYPERTENSION).update(MODIFIED)
    else:
        add = chart.condition if damaged == "diagnosis" else lambda c: chart.stay(20, c)
        add(HYPERTENSION).update(MODIFIED)

    def shown():
        return [(card["summary"], card["detail"]) for card in service.cards(chart)]

    staged = shown()
    monkeypatch.setattr(Cues, "unmet", lambda *_: {})
    assert staged == shown()


def test_another_illness_that_cannot_be_read_gives_no_card_for_past_copd(service):
    chart = person(age=30)
    chart.condition(b.COPD, status="resolved")
    chart.condition(HYPERTENSION, onsetDateTime="last month")
    assert service.cards(chart) == []


def test_a_faulty_rule_that_is_ruled_out_costs_no_other_card(monkeypatch):
    monkeypatch.setattr("cds.assess.Failure", lambda rule, _: rule.id)
    monkeypatch.setattr(all_rules()["esex"], "ages", (40, 99))
    result = default_site().assessor.assess(evidence_of(asthmatic()))
    assert result.failures == ["esex"]
    assert result.shown


def test_any_input_can_be_the_criterion_of_another_packages_rule():
    selectors, rules = default_site().assessor.mappings.selectors, []
    for each in selectors.inputs.values():
        if each in selectors.shared:
            rules.append(rule := Rule())
            rule.id, rule.criteria = each.id, (Needs(each, otherwise="not shown"),)
    cues, ruled_out = Cues(selectors, rules), 0
    for _, chart in demo_patients(AT):
        evidence = evidence_of(chart)
        for rule, criterion in cues.unmet(evidence.chart.concepts).items():
            ruled_out += 1
            assert criterion.verdict(evidence.facts_for("")) is False, rule.id
    assert ruled_out > 100
