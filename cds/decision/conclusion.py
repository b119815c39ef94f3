"""What is said on one topic. Cards, forms, calculators and the worklist all show this."""

from __future__ import annotations

from msgspec import Struct

from cds.scoring import Advice, Indicator, Input, Orderable, Score, Topic, Urgency


class Conclusion(Struct, frozen=True, kw_only=True, eq=False):
    topic: Topic
    urgency: Urgency
    summary: str
    action: str  # alone, in a few words
    # The lead comes first. An action or instruction that may not be given has been emptied.
    advice: list[Advice] = []
    closing: str = ""  # the last thing said
    questions: list[Input] = []  # most useful first
    deciding_questions: list[Input] = []  # those that could change what is advised
    correctable: list[Input] = []  # what the chart gave, and a clinician may know better
    bedside_questions: list[Input] = []  # those that could reveal danger, whatever the scores
    on_oxygen: bool = False  # so nothing may ask for a value on room air
    may_reassure: bool = True  # a low risk may be drawn, or shown as good
    follows_an_attack: bool = False  # or a discharge, or the patient is in danger
    disagreements: list[str] = []
    suggestions: list[Orderable] = []
    already_ordered: list[str] = []
    withheld: str = ""  # why it gets no card

    @property
    def indicator(self) -> Indicator:
        return self.urgency.indicator

    @property
    def scores(self) -> list[Score]:
        return [each for each in self.advice if isinstance(each, Score)]

    @property
    def unscored(self) -> list[Advice]:
        return [each for each in self.advice if not isinstance(each, Score)]

    @property
    def alerts(self) -> list[Advice]:
        return [each for each in self.unscored if each.is_alert]

    @property
    def other_advice(self) -> list[Advice]:
        """As JSON lists it: that which is neither a score nor an alert."""
        return [each for each in self.unscored if each.is_listed and not each.is_alert]

    @property
    def shown_scores(self) -> list[Score]:
        return shown_among(self.scores)


def shown_among(scores: list[Score]) -> list[Score]:
    """The first, and any other with something to say. The rest take no more than a mention."""
    return [each for each in scores if each.worth_showing or each is scores[0]]
