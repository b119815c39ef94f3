"""The language that instruments are written in, and the arithmetic of unknown inputs."""

from cds.scoring.assessment import Assessment, Status
from cds.scoring.bands import Band, Urgency
from cds.scoring.facts import UNKNOWN, Fact, Facts, KnownFacts, SetAside, Value
from cds.scoring.formulas import Formula
from cds.scoring.inputs import AGE, DECEASED, NO, YES, Choice, Flag, Input, Number, Setting
from cds.scoring.instrument import Instrument
from cds.scoring.items import Item
from cds.scoring.points import Points
from cds.scoring.population import Excludes, Needs
from cds.scoring.rules import Outcome, Range
from cds.scoring.spans import OTHERWISE, Span, above, at_least, at_most, below, between
from cds.scoring.topics import Topic
from cds.scoring.trees import Tree

__all__ = [
    "AGE",
    "DECEASED",
    "NO",
    "OTHERWISE",
    "UNKNOWN",
    "YES",
    "Assessment",
    "Band",
    "Choice",
    "Excludes",
    "Fact",
    "Facts",
    "Flag",
    "Formula",
    "Input",
    "Instrument",
    "Item",
    "KnownFacts",
    "Needs",
    "Number",
    "Outcome",
    "Points",
    "Range",
    "SetAside",
    "Setting",
    "Span",
    "Status",
    "Topic",
    "Tree",
    "Urgency",
    "Value",
    "above",
    "at_least",
    "at_most",
    "below",
    "between",
]
