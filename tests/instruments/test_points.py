"""Sums of points on scales that none of our instruments has."""

import pytest

from cds.scoring import NO, OTHERWISE, YES, Fact, Flag, Item, KnownFacts, Points, at_most, below

A, B, C = (Flag(id=name, label=name) for name in "abc")
ITEMS = Item(A, {YES: -1, NO: 0}), Item(B, {YES: 1.5, NO: 0}), Item(C, {YES: 3, NO: 0.5})
BANDS = {below(1): "low", at_most(3): "middle", OTHERWISE: "high"}


@pytest.mark.parametrize(
    ("known", "scores", "bands"),
    [
        ({}, {-0.5, 0.5, 1, 2, 3, 3.5, 4.5}, {"low", "middle", "high"}),
        ({"b": NO, "c": NO}, {-0.5, 0.5}, {"low"}),
        ({"a": YES, "b": YES, "c": YES}, {3.5}, {"high"}),
    ],
)
def test_negative_and_half_points_add_up(known, scores, bands):
    facts = KnownFacts({name: Fact(value) for name, value in known.items()})
    possible = Points(*ITEMS, bands=BANDS).possibilities(facts)
    assert (possible.scores, possible.bands) == (scores, bands)


def test_risks_may_be_keyed_by_score():
    points = Points(ITEMS[0], bands=BANDS, risk={-1: 0.1, 0: 0.2})
    assert points.possibilities(KnownFacts({})).risk == (0.1, 0.2)


def test_a_score_with_no_risk_or_no_band_is_named():
    with pytest.raises(ValueError, match="no rate for a score of -1"):
        Points(ITEMS[0], bands=BANDS, risk=[0.1, 0.2])
    with pytest.raises(ValueError, match=r"no band holds a score of 1\.5"):
        Points(ITEMS[1], bands={below(1): "low"})
