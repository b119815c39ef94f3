"""What an instrument declares, and how it is scored."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from cds.errors import InputError, unknown_name
from cds.scoring.assessment import Assessment, Status
from cds.scoring.bands import Band, Urgency
from cds.scoring.facts import Fact, Facts, KnownFacts
from cds.scoring.inputs import AGE, DECEASED, Input, Number, Setting
from cds.scoring.items import ItemRule
from cds.scoring.population import Excludes, Needs, Screening, screen, screen_age
from cds.scoring.rules import Rule
from cds.scoring.spans import Span
from cds.scoring.topics import Topic


class Instrument:
    """Subclass it in a file of its own, and name an instance INSTRUMENT."""

    id: str
    name: str  # as it reads on a card
    score_name = ""  # before a score, where that is not its name
    title: str
    version = "1"  # raise it when any patient's result would change
    topic: Topic
    rank = 50  # on a card, the lower rank leads when urgency is equal
    supporting = False  # it leads only when it calls for action, and orders tests only if telling
    judges = ""  # on a card, only instruments that judge the same thing can disagree
    mapping: Path | None = None  # for an instrument from another package

    citation: str
    url: str = ""
    limits: str  # of the evidence, in a sentence or two
    caveat = ""  # which figures are reconstructed, secondary or unconfirmed

    population: str
    ages: Span
    age: Number = AGE  # the input that `ages` limits
    criteria: tuple[Needs | Excludes, ...] = ()

    rule: Rule
    required: tuple[Input, ...] = ()
    second_choices: tuple[Input, ...] = ()  # the band can be settled without them: no summary asks
    settings: tuple[Setting, ...] = ()
    bands: tuple[Band, ...]  # lowest risk first
    out_of: int | None = None  # the greatest score
    subject: str  # what it tells, such as "risk of admission"
    outcome = ""  # what the risk is of, with its horizon
    mortality = False  # such a risk stays out of a card's summary

    @cached_property
    def scored_inputs(self) -> tuple[Input, ...]:
        return (*self.rule.inputs, *self.settings)

    @cached_property
    def chart_inputs(self) -> tuple[Input, ...]:
        """Everything that is read from a chart, for the population or for the score."""
        screened = (each for criterion in self.criteria for each in criterion.inputs)
        return tuple(dict.fromkeys((DECEASED, self.age, *screened, *self.scored_inputs)))

    def prepare(self) -> None:
        """Spend a little time now, to score many charts sooner."""
        if isinstance(self.rule, ItemRule):
            self.rule.prepare()

    def assess(self, facts: Facts) -> Assessment:
        """Screen a chart's facts against the population, then score them."""
        screening = screen(self.ages, self.criteria, facts, self.age)
        if screening.reason:
            return Assessment(
                self, Status.NOT_APPLICABLE, facts, screening.reason, screening.undecided
            )
        return self._score(facts, screening, (self.age,))

    def parse(self, typed: Mapping[str, str]) -> KnownFacts:
        """Read values typed by input id. A blank, or "unknown", is unknown."""
        inputs = {each.id: each for each in self.scored_inputs} | {AGE.id: self.age}
        facts = {}
        for name, text in typed.items():
            if not (wanted := inputs.get(name.casefold().replace("-", "_"))):
                raise InputError(unknown_name(f"input of {self.id}", name, inputs))
            if text.strip().casefold() not in ("", "unknown"):
                facts[wanted.id] = Fact(wanted.parse(text))
        return KnownFacts(facts)

    def calculate(self, facts: Facts) -> Assessment:
        """Score typed values. Only age decides whether it applies, and only if it is given."""
        screening = screen_age(facts[self.age].value, self.ages)
        if screening.reason:
            return Assessment(self, Status.NOT_APPLICABLE, facts, screening.reason)
        return self._score(facts, screening, ())

    def _score(self, source: Facts, screening: Screening, needed: Iterable[Input]) -> Assessment:
        given = {each.id: source[each] for each in self.scored_inputs}
        for setting in self.settings:
            if given[setting.id].value is None:
                given[setting.id] = Fact(setting.default)
        given = self.complete(given)
        assessment = Assessment(
            self, Status.INSUFFICIENT, source, inputs=given, assumed_absent=screening.assumed_absent
        )
        assessment.known = {
            each: fact
            for each in self.scored_inputs
            if (fact := given[each.id]).value is not None or fact.unable
        }
        lacking = [e for e in (*needed, *self.requires(given)) if assessment.fact(e).value is None]
        if lacking:
            assessment.lacks(tuple(dict.fromkeys(lacking)))
            return assessment
        facts = given | self._age_in_population(given) if self.age.id in given else given
        assessment.could_be(self.rule.spread(KnownFacts(facts)))
        assessment.telling = self.tells(assessment)
        return assessment

    def _age_in_population(self, given: dict[str, Fact]) -> dict[str, Fact]:
        fact = given[self.age.id]
        if fact.is_within(self.ages):
            return {}
        ages = self.age.possible(fact) & self.ages
        return {self.age.id: replace(fact, value=ages and self.age.narrow(ages))}

    # An instrument overrides what follows only where the default does not fit it.

    def complete(self, given: dict[str, Fact]) -> dict[str, Fact]:
        """Apply the instrument's own defaults and assumptions before scoring."""
        return given

    def requires(self, given: dict[str, Fact]) -> tuple[Input, ...]:
        return self.required

    def tells(self, assessment: Assessment) -> bool:
        """Whether a result says enough for a line on a card."""
        if self.supporting:
            return assessment.decided or len(assessment.missing) <= 1
        return assessment.informative

    def standing(self, assessment: Assessment) -> int:
        """Among equally urgent results, the lowest leads the card."""
        calls_for_action = assessment.bands and self.urgency(assessment) > Urgency.ROUTINE
        in_support = self.supporting and not calls_for_action
        return self.rank + 1000 * (not assessment.telling) + 2000 * in_support

    def outputs(self, assessment: Assessment) -> dict[str, str | float]:
        """Results beside the score, risk and band."""
        return {}

    def finding(self, assessment: Assessment) -> str:
        """The result in a few words, for a summary."""
        score = self.score_text(assessment)
        if assessment.risk and not self.mortality:
            return f"{assessment.risk_text} risk of {self.outcome} ({score})"
        return f"{assessment.bands_text} ({score})"

    def headline(self, assessment: Assessment) -> str:
        """The result that opens its line of the detail."""
        narrowed = assessment.informative and assessment.telling
        return (
            f"{self.score_text(assessment)}: {assessment.bands_text if narrowed else 'not settled'}"
        )

    def score_text(self, assessment: Assessment) -> str:
        """Such as "ESEx 2-4/6"."""
        name = self.score_name or self.name
        if not (score := assessment.score):
            return name
        low, high = f"{score.min:g}", f"{score.max:g}"
        ends = low if low == high else f"{low}{'-' if self.out_of else ' to '}{high}"
        return f"{name} {ends}/{self.out_of}" if self.out_of else f"{name} {ends}"

    def action(self, assessment: Assessment) -> str:
        return assessment.lowest_band.action

    def advice(self, assessment: Assessment) -> str:
        return assessment.lowest_band.advice

    def risk_text(self, assessment: Assessment) -> str:
        return f"Risk of {self.outcome}: {assessment.risk_text}."

    def remarks(self, assessment: Assessment) -> Iterable[str]:
        """Further sentences for the detail."""
        return ()

    def urgency(self, assessment: Assessment) -> Urgency:
        return assessment.lowest_band.urgency
