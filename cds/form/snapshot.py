"""The facts behind a card, kept so that it can be judged again with answers and no chart."""

from __future__ import annotations

from datetime import datetime

from msgspec import Struct, convert, field
from msgspec.json import decode

from cds.assess import Assessor, Result
from cds.mapping.mappings import Mappings
from cds.scoring import UNKNOWN, Fact, Input, Topic


class Snapshot(Struct, omit_defaults=True):
    """Stores hold it as JSON, under the names given here."""

    rules: list[str] = field(name="readers")
    facts: dict[str, Fact] = {}  # by _key; what is plainly unknown is left out
    # Where a fact is an answer: what the chart says without it.
    charted: dict[str, Fact] = field(default_factory=dict, name="beneath")
    name: str = ""  # with the birth date, so that the user can see whose form it is
    born: str = ""
    visit: str | None = None
    pinned_at: datetime | None = None

    def kept(self, mappings: Mappings, of: Input, rule_id: str) -> tuple[Fact, Fact]:
        """The fact, and what it would be without earlier answers."""
        key = _key(of, rule_id, mappings)
        fact = self.facts.get(key, UNKNOWN)
        return fact, self.charted.get(key, fact)


def _key(of: Input, rule_id: str, mappings: Mappings) -> str:
    """A rule that has a selector of its own for an input has a fact of its own."""
    if of in mappings.selectors.own.get(rule_id, ()):
        return f"{rule_id}/{of.id}"
    return mappings.names.get(of, of.id)


def take_snapshot(
    topic: Topic, result: Result, assessor: Assessor, pinned_at: datetime | None
) -> Snapshot:
    """It has every rule of the topic, since an answer may make one apply that did not."""
    failed = [each.rule for each in result.failures]
    rules = [each for each in assessor.rules if each.topic == topic and each not in failed]
    snapshot = Snapshot(
        [rule.id for rule in rules],
        name=result.patient.name[:120],
        born=result.patient.born,
        visit=result.visit if topic.acute else None,
        pinned_at=pinned_at,
    )
    for rule in rules:
        facts = result.facts.facts_for(rule.id)
        for each in rule.chart_inputs:
            key = _key(each, rule.id, assessor.mappings)
            if key not in snapshot.facts and (fact := facts[each]) != UNKNOWN:
                snapshot.facts[key] = fact
                if fact.from_a_form:
                    snapshot.charted[key] = result.charted_facts.facts_for(rule.id)[each]
    return snapshot


def read_snapshot(text: str) -> Snapshot:
    stored = decode(text)
    for fact in (*stored.get("facts", {}).values(), *stored.get("beneath", {}).values()):
        if isinstance(span := fact.get("value"), dict):  # JSON writes an infinite end as null
            fact["value"] = {name: end for name, end in span.items() if end is not None}
    return convert(stored, Snapshot)
