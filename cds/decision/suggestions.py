"""Which orders a card suggests."""

from __future__ import annotations

from collections.abc import Sequence

from cds.decision.questions import deciding_questions
from cds.decision.situation import Situation
from cds.scoring import Advice, Input, Orderable, Score

_MOST_TESTS = 3


def suggest(advice: Sequence[Advice], situation: Situation) -> tuple[list[Orderable], list[str]]:
    """The suggestions, and the names and dates of those that have been ordered already."""
    orders = situation.orders
    advised = [orders[name] for each in advice for name in each.orders if name in orders]
    # A test that would only complete a score must not distract from treatment.
    tests = dict.fromkeys(
        order
        for wanted in ([] if situation.in_danger else _worth_testing(advice))
        for order in orders.values()
        if wanted in order.supplies
    )
    suggestions, already_ordered = [], []
    for order in dict.fromkeys([*advised, *list(tests)[:_MOST_TESTS]]):
        if (placed := situation.facts[order.placed]).value:
            already_ordered.append(f"{order.name} ({placed.date})" if placed.date else order.name)
        else:
            suggestions.append(order)
    return suggestions, already_ordered


def _worth_testing(advice: Sequence[Advice]) -> list[Input]:
    scores = [each.assessment for each in advice if isinstance(each, Score)]
    # Once the action is decided, an instrument that is only mentioned is no ground for a test.
    if scores and scores[0].decided:
        advice = [each for each in advice if not isinstance(each, Score) or each.worth_showing]
    useful = deciding_questions(advice)
    if scores:
        useful.sort(key=lambda each: each not in scores[0].missing)
    # A result that could not be fetched may well exist already.
    unread = {each for score in scores for each in score.missing if score.fact(each).gap}
    return [each for each in useful if each not in unread]
