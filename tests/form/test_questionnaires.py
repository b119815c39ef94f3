"""The Questionnaires that are served, and the order of a response's items."""

import pytest
from fhir.resources.R4B.questionnaire import Questionnaire

from cds.form.questionnaires import questionnaire
from cds.form.responses import response
from cds.registry import all_rules
from tests.support.charts import AT, all_instruments


@pytest.mark.parametrize("instrument", all_instruments().values(), ids=lambda each: each.id)
def test_each_questionnaire_is_served_and_valid(service, instrument):
    served = Questionnaire.model_validate(
        service.http.get(f"/fhir/Questionnaire/{instrument.id}").json
    )
    assert served.url == f"urn:airway-cds:questionnaire:{instrument.id}"
    assert {each.id for each in instrument.rule.inputs if each.question} <= {
        i.linkId for i in served.item
    }


def test_a_responses_items_are_in_its_questionnaires_order():
    rules = all_rules()
    asked = [item["linkId"] for item in questionnaire(rules["esex"], rules.values())["item"]]
    written = response(
        identifier="1",
        rule_id="esex",
        patient_id="p1",
        visit=None,
        author="",
        authored=AT,
        items=[{"linkId": name} for name in reversed(asked)],
    )
    assert [item["linkId"] for item in written["item"]] == asked
