"""What a topic's rule gives."""

from __future__ import annotations

from typing import Literal, Protocol

from msgspec import Struct

from cds.jsondata import Json
from cds.scoring import Fact, Facts, Input, Topic
from cds.scoring.assessment import fact_json

Indicator = Literal["info", "warning", "critical"]


class Alert(Struct, frozen=True, kw_only=True):
    rule: str
    topic: Topic
    indicator: Indicator
    finding: str
    action: str
    advice: str
    inputs: dict[Input, Fact]
    orders: tuple[str, ...] = ()

    def to_json(self) -> Json:
        return {
            "rule": self.rule,
            "indicator": self.indicator,
            "finding": self.finding,
            "action": self.action,
            "inputs": {each.id: fact_json(each, fact) for each, fact in self.inputs.items()},
        }


class AlertRule(Protocol):
    @property
    def id(self) -> str: ...

    @property
    def version(self) -> str: ...

    @property
    def chart_inputs(self) -> tuple[Input, ...]: ...

    def check(self, facts: Facts) -> Alert | None: ...
