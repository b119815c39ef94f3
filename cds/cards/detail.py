"""A card's detail: the result, the inputs, what is missing or assumed, and the limits."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from cds.alerts import Alert
from cds.cards.escaping import markdown
from cds.cards.reading import dissenters, questions, told, urgency
from cds.chart.pool import Gap
from cds.scoring import Assessment, Fact, Input, Status, Urgency
from cds.wording import capital, listing

_MOST_GAPS = 8


def write_detail(
    assessments: Sequence[Assessment], alert: Alert | None, gaps: list[Gap], notes: list[str]
) -> str:
    lead, others = assessments[:1], assessments[1:]
    shown = told(assessments)
    untold = [each.instrument.name for each in others if not each.telling]
    facts = dict(alert.inputs) if alert else {}
    for each in shown:
        facts |= each.known
    paragraphs = [
        f"**{capital(alert.finding)}.** {alert.advice}" if alert else None,
        *(_lead_result(each, advise=_may_advise(each, alert)) for each in lead),
        "\n".join(_other_result(each, lead[0], alert) for each in shown[1:]),
        *_disagreements(shown),
        "Based on:\n" + "\n".join(map(_input_line, facts.items())) if facts else None,
        _missing(shown),
        f"Too little is known yet for {listing(untold)}." if untold else None,
        _assumed_absent(shown),
        *notes,
        gaps_line(gaps),
        (limits := _limits(shown)) and f"*{limits}*",
    ]
    return "\n\n".join(filter(None, paragraphs))


def result_line(assessment: Assessment) -> str:
    instrument = assessment.instrument
    if assessment.status is Status.INSUFFICIENT:
        return f"**{instrument.name} cannot be scored yet.**"
    risk = assessment.risk and instrument.risk_text(assessment)
    sentences = [f"**{instrument.headline(assessment)}.**", risk]
    return " ".join(filter(None, [*sentences, *instrument.remarks(assessment)]))


def _may_advise(assessment: Assessment, alert: Alert | None) -> bool:
    """Beside an alert there is no room for reassurance, and beside a critical one, for anything."""
    return alert is None or (
        alert.indicator != "critical" and urgency(assessment) > Urgency.ROUTINE
    )


def _lead_result(lead: Assessment, *, advise: bool) -> str:
    advice = lead.instrument.advice(lead) if advise and lead.decided else ""
    if advice and lead.status is Status.UNSETTLED and lead.worth_asking:
        advice += " Nothing that is missing could call for less."
    return f"{result_line(lead)} {advice}".rstrip()


def _other_result(other: Assessment, lead: Assessment, alert: Alert | None) -> str:
    line = f"- {result_line(other)}"
    if not other.decided or urgency(other) is Urgency.ROUTINE or not _may_advise(other, alert):
        return line
    action = other.instrument.action(other)
    return line if lead.bands and action == lead.instrument.action(lead) else f"{line} {action}."


def _disagreements(shown: Sequence[Assessment]) -> Iterator[str]:
    scored = [each for each in shown if each.bands]
    if len(scored) < 2:
        return
    for judged in dict.fromkeys(each.instrument.judges for each in scored):
        peers = [each for each in scored if each.instrument.judges == judged]
        highest = max(peers, key=lambda each: each.lowest_band.urgency)
        if names := [each.instrument.name for each in dissenters(highest, peers)]:
            decides = ", and the higher decides the action" * (highest is shown[0])
            yield (
                f"The instruments disagree: {highest.instrument.name} is higher than "
                f"{listing(names)}{decides}."
            )


def fact_text(of: Input, fact: Fact) -> str:
    """Plain text, such as "250 m (2024-05-16)"."""
    value = "unable to complete" if fact.value is None else of.show(fact.value)
    by = fact.author and f"answered by {fact.author[:80]}"
    when = fact.date if fact.minutes_ago is None else f"{fact.date}, {_ago(fact.minutes_ago)}"
    asides = filter(None, [when, by, fact.note, fact.assumed and f"assumed: {fact.assumed}"])
    return f"{value} ({aside})" if (aside := "; ".join(asides)) else value


def _ago(minutes: int) -> str:
    return f"{minutes} min ago" if minutes < 120 else f"{minutes // 60} h ago"


def _input_line(pair: tuple[Input, Fact]) -> str:
    return f"- {capital(pair[0].label)}: {markdown(fact_text(*pair))}"


def _missing(assessments: Sequence[Assessment]) -> str | None:
    facts = {each: a.fact(each) for a in reversed(assessments) for each in a.missing}

    def described(each: Input) -> str:
        fact = facts[each]
        if fact.value is not None:
            return f"{each.label} (exact value)"
        return f"{each.label} ({markdown(fact.note)})" if fact.note else each.label

    if not (wanted := questions(assessments)):
        return None
    settled = all(each.status is Status.SETTLED for each in assessments)
    heading = "Missing, though it cannot change the band" if settled else "Missing"
    return f"**{heading}:** {'; '.join(map(described, wanted))}."


def _assumed_absent(assessments: Sequence[Assessment]) -> str | None:
    labels = dict.fromkeys(label for each in assessments for label in each.assumed_absent)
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


def _limits(assessments: Sequence[Assessment]) -> str:
    def sentences() -> Iterator[str]:
        for place, each in enumerate(assessments):
            if each.bands and not each.telling and not each.risk:
                continue  # it has shown no figure to qualify
            instrument = each.instrument
            limits = "" if place else instrument.limits
            if text := f"{limits} {instrument.caveat if each.bands else ''}".strip():
                yield f"{instrument.name}: {text}"

    return " ".join(sentences())
