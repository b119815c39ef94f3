"""A card's detail: the risk, the values behind the action, and anything that could not be read.

Everything else is on the evidence page, one link away.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from cds.advice.acute.safety import Safety
from cds.advice.treatment.base import Treatment
from cds.advice.treatment.steps import Step
from cds.assess import Result
from cds.cards.brevity import Line, Need, within_limits
from cds.chart.pool import Gap
from cds.decision import Conclusion
from cds.decision.policy import FOLLOW_LOCAL, LOCAL_ADVICE
from cds.scoring import AGE, UNKNOWN, Advice, Fact, Flag, Input, Score, Setting, Status, Urgency
from cds.text import markdown
from cds.wording import ago, capital, listing

_MOST_CARE_GAPS, _MOST_VALUES, _MOST_QUESTIONS, _MOST_UNREAD = 2, 4, 3, 3
_LONGEST_REASON = 12  # words
_SMALL_WORDS = frozenset({"a", "an", "and", "the", "or", "to", "of", "at", "then", "give"})
_NEGATIONS = frozenset({"no", "not", "never"})


def write_detail(conclusion: Conclusion, result: Result) -> str:
    listed = [e for e in conclusion.unscored if e.is_listed and not _is_said_already(e, conclusion)]
    care_gaps = [each for each in listed if _is_care_gap(each)][:_MOST_CARE_GAPS]
    advised = [ln for e in listed if not _is_care_gap(e) for ln in _advice_lines(e, conclusion)]
    scored, values = list(_score_lines(conclusion)), Line(Need.IMPORTANT, _values(conclusion))
    a_score_leads = _leading_score(conclusion) is not None
    has_an_action = (listed and not a_score_leads) or _is_decided(conclusion)
    # What bears on the summary comes first.
    lines = [*scored[:1], values, *advised] if a_score_leads else [*advised, values, *scored[:1]]
    lines += scored[1:]
    lines += (Line(Need.IMPORTANT, each) for each in conclusion.disagreements[:1])
    lines.append(Line(Need.USEFUL if has_an_action else Need.IMPORTANT, _missing(conclusion)))
    if ordered := conclusion.already_ordered:
        lines.append(Line(Need.IMPORTANT, f"Already ordered: {listing(map(markdown, ordered))}."))
    lines += (line for each in care_gaps for line in _advice_lines(each, conclusion))
    lines += _unchecked_lines(conclusion, result)
    lines.append(Line(Need.ESSENTIAL, conclusion.closing))
    return within_limits(lines) or conclusion.summary


def _leading_score(conclusion: Conclusion) -> Score | None:
    return next((each for each in conclusion.advice[:1] if isinstance(each, Score)), None)


def _is_said_already(advice: Advice, conclusion: Conclusion) -> bool:
    if not isinstance(advice, Treatment):
        return False
    if advice.rule.said_by_closing and conclusion.closing:
        return True
    lead = conclusion.advice[0]
    step_is_settled = isinstance(lead, Step) and not lead.missing
    return advice.rule.said_by_step and step_is_settled and lead.urgency >= advice.urgency


def _is_care_gap(advice: Advice) -> bool:
    return advice.rule.supporting and advice.urgency < Urgency.ACT


def _is_decided(conclusion: Conclusion) -> bool:
    return any(each.assessment.decided and each.worth_showing for each in conclusion.scores[:1])


def _advice_lines(advice: Advice, conclusion: Conclusion) -> Iterator[Line]:
    if isinstance(advice, Safety):
        lines = (f"- **{capital(each.text)}.** {each.action}." for each in advice.findings)
        yield Line(Need.ESSENTIAL, "\n".join(lines))
        yield Line(Need.ESSENTIAL, markdown(advice.instruction))
        return
    instruction = "" if _is_local(advice) else beyond_the_action(advice)
    caveat = f" ({advice.rule.caveat})" if advice.rule.caveat and not _is_care_gap(advice) else ""
    if advice is conclusion.advice[0]:
        if _is_local(advice):
            yield _local_lead(advice)
        # The summary has its finding and its action.
        yield Line(Need.IMPORTANT, markdown(f"{instruction}{caveat}".strip()))
        return
    said = " ".join(f"{each}." for each in (capital(advice.finding), _action(advice)) if each)
    if isinstance(advice, Step) and not _is_local(advice):  # the lead may have said the same
        said, instruction = (_beyond(each, conclusion.summary) for each in (said, instruction))
    if not (said := markdown(said)):
        return
    if advice.urgency >= Urgency.ACT:
        said = f"**{said}**"
    is_critical = advice.urgency is Urgency.CRITICAL
    yield Line(Need.ESSENTIAL if is_critical else Need.IMPORTANT, said + markdown(caveat))
    if not _is_care_gap(advice):
        yield Line(Need.USEFUL, markdown(instruction))


def beyond_the_action(advice: Advice) -> str:
    """Its instruction, which may open by repeating the action."""
    return advice.instruction.removeprefix(f"{advice.action}.").strip()


def _is_local(advice: Advice) -> bool:
    """The site's words stand in place of ours, and not only after them."""
    return advice.instruction.startswith(LOCAL_ADVICE)


def _action(advice: Advice) -> str:
    is_a_pointer = _is_local(advice) and advice.action.casefold().endswith(FOLLOW_LOCAL.casefold())
    return advice.instruction.removesuffix(".") if is_a_pointer else advice.action


def _local_lead(advice: Advice) -> Line:
    """The site's words in full, where the summary only points to them."""
    is_needed = _action(advice) != advice.action
    return Line(Need.ESSENTIAL, markdown(advice.instruction) if is_needed else None)


def _beyond(instruction: str, said: str) -> str:
    """Less the sentences that have been said, in much the same words."""
    known = {word.strip(".,;:")[:5] for word in said.casefold().split()}

    def is_new(sentence: str) -> bool:
        words = [word.strip(".,;:") for word in sentence.casefold().split()]
        new = [word for word in words if word[:5] not in known and word not in _SMALL_WORDS]
        return len(new) > 1 or not _NEGATIONS.isdisjoint(new) or len(words) < 3 * len(new)

    sentences = (each.removesuffix(".") for each in instruction.strip().split(". ") if each)
    return " ".join(f"{each}." for each in sentences if is_new(each))


def _score_lines(conclusion: Conclusion) -> Iterator[Line]:
    beside_a_finding = any(isinstance(each, Safety) for each in conclusion.alerts)
    for score in conclusion.scores:
        if not score.worth_showing:
            continue
        leads, rule = score is conclusion.advice[0], score.rule
        is_first = score is conclusion.scores[0]
        # Beside a finding, a low risk of death would only reassure.
        risk = "" if rule.mortality and beside_a_finding else score.risk_text
        is_main_risk = risk and not rule.supporting and not rule.mortality
        if is_main_risk and (leads or score.assessment.status is Status.SETTLED):
            need = Need.ESSENTIAL
        else:
            # A reassuring result must never take the room of a worrying one.
            worries = score.urgency > Urgency.ROUTINE and score.assessment.decided
            need = Need.IMPORTANT if is_first or is_main_risk or worries else Need.USEFUL
        caveat = rule.caveat.rstrip(".") if rule.brief_caveat is None else rule.brief_caveat
        figure = f"**{score.headline}.** {risk}".rstrip()
        if caveat and risk:
            figure = f"{figure.removesuffix('.')} ({caveat})."
        elif caveat and is_first:
            figure = f"{figure} ({capital(caveat)}.)"
        if leads:
            yield Line(need, figure if risk or caveat else None)  # the summary has the rest
            if _is_local(score):
                yield _local_lead(score)
            else:
                yield Line(Need.IMPORTANT, markdown(_beyond(score.instruction, conclusion.summary)))
            yield from (Line(Need.USEFUL, each) for each in score.remarks)
        else:
            is_routine = score.urgency is Urgency.ROUTINE
            matters = not is_routine or (is_first and not conclusion.may_reassure)
            if matters and score.action not in conclusion.summary:
                figure = f"{figure} {markdown(_action(score))}."
            yield Line(need, figure)


def _values(conclusion: Conclusion) -> str | None:
    """The vital signs, or what the leading score rests on. Other advice names its own values."""
    safeties = (each for each in conclusion.advice if isinstance(each, Safety))
    facts = next((e.facts for e in (_leading_score(conclusion), *safeties) if e and e.facts), {})
    named = [(of, fact) for of, fact in facts.items() if _is_worth_naming(of, fact)]
    by_time = defaultdict(list)
    for of, fact in named if conclusion.alerts else named[:_MOST_VALUES]:
        when = fact.date if fact.minutes_ago is None else ago(fact.minutes_ago)
        by_time[when].append(_value(of, fact))
    groups = ("; ".join(own) + (f" ({when})" if when else "") for when, own in by_time.items())
    return markdown(" ".join(f"{capital(each)}." for each in groups))


def _is_worth_naming(of: Input, fact: Fact) -> bool:
    """A no, and what the clinician can see, are left to the evidence page."""
    is_obvious = of is AGE or isinstance(of, Setting) or not (fact.date or fact.assumed)
    return fact.value is not False and not is_obvious


def _value(of: Input, fact: Fact) -> str:
    if fact.value is None:
        return f"{of.label} not completed"
    shown = of.label if isinstance(of, Flag) else f"{of.label}: {of.show(fact.value)}"
    if fact.assumed:
        return f"{shown}, assumed"
    return f"{shown} on oxygen" if fact.note == "on oxygen" else shown


def _missing(conclusion: Conclusion) -> str | None:
    """What would decide, with why the chart's own result for the first of them does not serve."""
    wanted = conclusion.deciding_questions[:_MOST_QUESTIONS]
    if not wanted or any(isinstance(each, Safety) for each in conclusion.alerts):
        return None
    scores = (each.assessment for each in reversed(conclusion.scores))
    facts = {each: score.fact(each) for score in scores for each in score.missing}
    notes = {each: facts.get(each, UNKNOWN).note for each in wanted}
    explained = next((each for each in wanted if notes[each]), None)
    labels = (f"{e.label} ({notes[e]})" if e is explained else e.label for e in wanted)
    return f"Missing: {markdown('; '.join(labels))}."


def _unchecked_lines(conclusion: Conclusion, result: Result) -> Iterator[Line]:
    if result.gaps:
        yield Line(Need.ESSENTIAL, _unread(result.gaps))
    if failed := [each.rule.name for each in result.failures]:
        yield Line(Need.ESSENTIAL, f"**Not checked:** {listing(failed)} (the rule failed).")
    if result.hidden_by_gaps and not conclusion.advice:
        hidden = listing((rule.name for rule in result.hidden_by_gaps), "or")
        yield Line(Need.IMPORTANT, f"So it is not known whether {hidden} applies.")


def _unread(gaps: Sequence[Gap]) -> str:
    by_reason = defaultdict(list)
    distinct = list(dict.fromkeys((gap.why, gap.what) for gap in gaps))
    for why, what in distinct[:_MOST_UNREAD]:
        by_reason[why].append(what)
    is_short = sum(len(why.split()) for why in by_reason) <= _LONGEST_REASON
    named = [
        f"{', '.join(parts)} ({why})" if is_short else ", ".join(parts)
        for why, parts in by_reason.items()
    ]
    more = f"; and {len(distinct) - _MOST_UNREAD} more" if distinct[_MOST_UNREAD:] else ""
    return f"**Could not be read:** {markdown('; '.join(named))}{more}."


def fact_text(of: Input, fact: Fact) -> str:
    """Plain text, such as "250 m (2024-05-16)"."""
    value = "unable to complete" if fact.value is None else of.show(fact.value)
    by = fact.author and f"answered by {fact.author[:80]}"
    when = fact.date if fact.minutes_ago is None else f"{fact.date}, {ago(fact.minutes_ago)}"
    asides = filter(None, [when, by, fact.note, fact.assumed and f"assumed: {fact.assumed}"])
    return f"{value} ({aside})" if (aside := "; ".join(asides)) else value
