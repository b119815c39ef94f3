"""A card's detail: the result, the inputs, what is missing or assumed, and the limits."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from cds.advice.acute.safety import Safety
from cds.assess import Result
from cds.chart.pool import Gap
from cds.decision import Conclusion
from cds.decision.questions import worth_asking
from cds.scoring import UNKNOWN, Advice, Fact, Input, Score, Status, Urgency
from cds.text import markdown
from cds.wording import ago, capital, listing

_MOST_GAPS = 8


def write_detail(conclusion: Conclusion, result: Result) -> str:
    scores, shown = conclusion.scores, conclusion.shown_scores
    only_mentioned = [each.rule.name for each in scores[1:] if not each.worth_showing]
    facts = {of: fact for each in (*conclusion.unscored, *shown) for of, fact in each.facts.items()}
    hidden = [rule.name for rule in result.hidden_by_gaps if not conclusion.advice]
    already = list(map(markdown, conclusion.already_ordered))
    paragraphs = [
        *(_advice_lines(each) for each in conclusion.unscored if each.is_listed),
        *map(_lead_score, scores[:1]),
        "\n".join(_other_score(each, scores[0]) for each in shown[1:]),
        *conclusion.disagreements,
        "Based on:\n" + "\n".join(map(_input_line, facts.items())) if facts else None,
        _missing([*conclusion.unscored, *shown]),
        f"Too little is known yet for {listing(only_mentioned)}." if only_mentioned else None,
        _assumed_absent(shown),
        *dict.fromkeys(each.caution for each in conclusion.suggestions),
        f"Already ordered: {listing(already)}." if already else None,
        gaps_line(result.gaps),
        f"**Not checked:** {listing(map(str, result.failures))}." if result.failures else None,
        f"So it is not known whether {listing(hidden, 'or')} applies." if hidden else None,
        (limits := _limits(shown)) and f"*{limits}*",
        conclusion.closing,
    ]
    return "\n\n".join(filter(None, paragraphs))


def _advice_lines(advice: Advice) -> str:
    if isinstance(advice, Safety):
        lines = [f"- **{capital(each.text)}.** {each.action}." for each in advice.findings]
        return "\n\n".join(filter(None, ["\n".join(lines), advice.instruction]))
    said = advice.instruction or (advice.action and f"{advice.action}.")
    return f"**{capital(advice.finding)}.** {said} {advice.rule.caveat}".rstrip()


def score_line(score: Score) -> str:
    return " ".join(filter(None, [f"**{score.headline}.**", score.risk_text, *score.remarks]))


def _lead_score(lead: Score) -> str:
    instruction = lead.instruction
    if instruction and lead.assessment.status is Status.UNSETTLED and lead.questions:
        instruction += " Nothing that is missing could call for less."
    return f"{score_line(lead)} {instruction}".rstrip()


def _other_score(other: Score, lead: Score) -> str:
    adds_action = other.urgency > Urgency.ROUTINE and other.action not in ("", lead.action)
    return f"- {score_line(other)} {other.action}." if adds_action else f"- {score_line(other)}"


def fact_text(of: Input, fact: Fact) -> str:
    """Plain text, such as "250 m (2024-05-16)"."""
    value = "unable to complete" if fact.value is None else of.show(fact.value)
    by = fact.author and f"answered by {fact.author[:80]}"
    when = fact.date if fact.minutes_ago is None else f"{fact.date}, {ago(fact.minutes_ago)}"
    asides = filter(None, [when, by, fact.note, fact.assumed and f"assumed: {fact.assumed}"])
    return f"{value} ({aside})" if (aside := "; ".join(asides)) else value


def _input_line(pair: tuple[Input, Fact]) -> str:
    return f"- {capital(pair[0].label)}: {markdown(fact_text(*pair))}"


def _missing(advice: Sequence[Advice]) -> str | None:
    scores = [each.assessment for each in advice if isinstance(each, Score)]
    facts = {each: a.fact(each) for a in reversed(scores) for each in a.missing}

    def described(each: Input) -> str:
        fact = facts.get(each, UNKNOWN)
        if fact.value is not None:
            return f"{each.label} (exact value)"
        return f"{each.label} ({markdown(fact.note)})" if fact.note else each.label

    if not (wanted := worth_asking(advice)):
        return None
    settled = all(
        isinstance(each, Score) and each.assessment.status is Status.SETTLED
        for each in advice
        if each.questions or isinstance(each, Score)
    )
    heading = "Missing, though it cannot change the band" if settled else "Missing"
    return f"**{heading}:** {'; '.join(map(described, wanted))}."


def _assumed_absent(scores: Sequence[Score]) -> str | None:
    labels = dict.fromkeys(label for each in scores for label in each.assessment.assumed_absent)
    return f"Assumed absent: {'; '.join(labels)}." if labels else None


def gaps_line(gaps: list[Gap]) -> str | None:
    if not gaps:
        return None
    distinct = list(dict.fromkeys((gap.why, gap.what) for gap in gaps))
    by_reason = defaultdict(list)
    for why, what in distinct[:_MOST_GAPS]:
        by_reason[why].append(what)
    named = (markdown(f"{listing(parts)} ({why})") for why, parts in by_reason.items())
    more = f"; and {len(distinct) - _MOST_GAPS} more" if len(distinct) > _MOST_GAPS else ""
    return f"**Could not be read:** {'; '.join(named)}{more}."


def _limits(scores: Sequence[Score]) -> str:
    def sentences() -> Iterator[str]:
        for place, each in enumerate(scores):
            scored = each.assessment.bands
            if scored and not each.worth_showing and not each.risk_text:
                continue  # it has shown no figure to qualify
            limits = "" if place else each.rule.limits
            if text := f"{limits} {each.rule.caveat if scored else ''}".strip():
                yield f"{each.rule.name}: {text}"

    return " ".join(sentences())
